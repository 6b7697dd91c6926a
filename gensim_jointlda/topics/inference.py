"""The topics of new documents. It is deterministic, and each document is independent of the others."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import digamma, gammaln

from ..arrays.bags import Chunk
from ..arrays.kernels import kernels
from ..arrays.topic_tables import SparseTable, Table
from ..common.arrays import rows_of
from ..common.threads import on_threads
from ..priors.alphas import SMALLEST_PRIOR

# Entries times topics in one call to the kernel: enough to be worth a thread, and short enough for Ctrl-C.
BATCH_CELLS = 1 << 21
BOUND_STEPS = 10


class Inference(NamedTuple):
    """Infers with fixed `word_topics` (words, topics) and `alpha`, both padded to whole vectors.

    `alpha` is (topics,). For `gamma` alone it may have a row for each document.
    """

    word_topics: Table
    alpha: np.ndarray
    topics: int
    iterations: int
    tolerance: float

    def gamma(self, chunk: Chunk, workers: int = 1) -> np.ndarray:
        """Return alpha plus each document's expected topic counts. It costs entries times topics per iteration."""
        gamma = np.empty((len(chunk.starts) - 1, self.alpha.shape[-1]), np.float32)
        list(on_threads(partial(self._fill, gamma, chunk), self._batches(chunk), workers))
        # A topic whose alpha is 0 gets nothing, but gensim's tools take the logarithm of gamma.
        return np.maximum(gamma[:, : self.topics], SMALLEST_PRIOR)

    def word_shares(self, words: np.ndarray, gamma: np.ndarray) -> np.ndarray:
        """Return p(topic | word, document) for each of `words`, given one gamma or one per word."""
        shares = self.word_topics[words, : self.topics] * gamma
        return shares / shares.sum(axis=1, keepdims=True)

    def word_counts(self, chunk: Chunk, gamma: np.ndarray) -> np.ndarray:
        """Return the expected tokens of each word in each topic, (words, topics)."""
        total = np.zeros((len(self.word_topics), self.topics), np.float32)
        for rows in self._batches(chunk):
            counts, document = self._entries(chunk, rows)
            np.add.at(
                total, counts.indices, self.word_shares(counts.indices, gamma[rows][document]) * counts.data[:, None]
            )
        return total

    def bound(self, chunk: Chunk, gamma: np.ndarray, steps: int = BOUND_STEPS) -> float:
        """Return a lower bound on the documents' log-probability, after `steps` of variational Bayes."""
        alpha, total = np.maximum(self.alpha[: self.topics], SMALLEST_PRIOR).astype(float), 0.0
        for rows in self._batches(chunk):
            counts, document = self._entries(chunk, rows)
            phi, current = self.word_topics[counts.indices, : self.topics], gamma[rows].astype(float)
            for step in range(steps + 1):
                log_theta = digamma(current) - digamma(current.sum(axis=1, keepdims=True))
                theta = np.exp(log_theta)
                probability = np.einsum("ik,ik->i", theta[document], phi) + 1e-300
                if step < steps:
                    ratios = sparse.csr_array(
                        (counts.data / probability, np.arange(counts.nnz), counts.indptr), (len(theta), counts.nnz)
                    )
                    current = alpha + theta * (ratios @ phi)
            total += (counts.data * np.log(probability)).sum() + ((alpha - current) * log_theta).sum()
            total += (gammaln(current) - gammaln(alpha)).sum()
            total += (gammaln(alpha.sum()) - gammaln(current.sum(axis=1))).sum()
        return float(total)

    def _fill(self, gamma: np.ndarray, chunk: Chunk, rows: slice) -> None:
        (starts, words, counts), table = chunk, self.word_topics
        starts, tolerance = starts[rows.start : rows.stop + 1], self.tolerance * self.topics
        if isinstance(table, SparseTable):
            used, places = words[starts[0] : starts[-1]], np.arange(starts[-1] - starts[0])
            if len(starts) > 2:  # One document has no repeats to save.
                used, places = np.unique(used, return_inverse=True)
            starts, words, counts, table = starts - starts[0], places.astype(np.int32), counts[starts[0] :], table[used]
        alpha = self.alpha[None] if self.alpha.ndim == 1 else self.alpha[rows]
        kernels().infer(starts, words, counts, table, alpha, self.iterations, tolerance, gamma[rows])

    def _entries(self, chunk: Chunk, rows: slice) -> tuple[sparse.csr_array, np.ndarray]:
        counts = chunk.matrix(len(self.word_topics))[rows]
        return counts, rows_of(counts)

    def _batches(self, chunk: Chunk) -> list[slice]:
        size, documents = max(1, BATCH_CELLS // self.alpha.shape[-1]), len(chunk.starts) - 1
        if len(chunk.words) <= size:
            return [slice(0, documents)]
        bounds = sorted(
            {0, documents, *np.searchsorted(chunk.starts, np.arange(size, len(chunk.words), size)).tolist()}
        )
        return [slice(first, last) for first, last in zip(bounds, bounds[1:], strict=False)]
