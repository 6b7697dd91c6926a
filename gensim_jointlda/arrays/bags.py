"""Reads a gensim corpus once into checked, flat arrays."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .._native import tables
from ..common.atomic import FilePath
from ..common.progress import progress_bar
from ..common.values import is_iterable
from .workspace import Workspace

CHUNK_ENTRIES = 1 << 18
MOST_WORDS = 1 << 26
MOST_TOKENS = (1 << 31) - 1

Corpus = Iterable[Iterable[tuple[Any, Any]]]


class Chunk(NamedTuple):
    """Consecutive documents in CSR form."""

    starts: np.ndarray
    words: np.ndarray
    counts: np.ndarray

    def lengths(self) -> np.ndarray:
        """Tokens per document."""
        return np.diff(np.concatenate(([0], np.cumsum(self.counts, dtype=np.int64)))[self.starts])

    def matrix(self, words: int) -> sparse.csr_array:
        """Documents by words."""
        return sparse.csr_array((self.counts, self.words, self.starts), shape=(len(self.starts) - 1, words))


@dataclass
class Bags:
    """One language's documents: their `lengths` in tokens, their distinct `entries`, and the words' frequencies."""

    chunks: list[Chunk]
    lengths: np.ndarray
    entries: np.ndarray
    frequencies: np.ndarray

    @classmethod
    def read(
        cls,
        corpus: Corpus,
        words: int | None,
        name: str = "the corpus",
        progress: bool | None = None,
        folder: FilePath | None = None,
    ) -> "Bags":
        """Iterate over `corpus` once. With `words=None`, the largest id sets the size of the vocabulary."""
        workspace = Workspace(folder)
        chunks, lengths, frequencies = [], [np.zeros(0, np.int64)], np.zeros(words or 0, np.int64)
        with progress_bar(None, f"Reading {name}", " documents", show=progress) as bar:
            for chunk in read_chunks(corpus, words, name):
                chunks.append(Chunk(chunk.starts, workspace.copy(chunk.words), workspace.copy(chunk.counts)))
                lengths.append(chunk.lengths())
                added = np.bincount(chunk.words, chunk.counts, len(frequencies)).astype(np.int64)
                added[: len(frequencies)] += frequencies
                frequencies = added
                check_tokens(int(frequencies.sum()))
                bar.update(len(lengths[-1]))
        entries = np.concatenate([lengths[0], *(np.diff(chunk.starts) for chunk in chunks)], dtype=np.int32)
        return cls(chunks, np.concatenate(lengths), entries, frequencies)

    def matrix(self, documents: np.ndarray | None = None) -> sparse.csr_array:
        """Documents by words: all, or the chosen ones, which are in order."""
        words, sizes = len(self.frequencies), [len(chunk.starts) - 1 for chunk in self.chunks]
        parts = zip(self.chunks, self._by_part(documents, sizes), strict=False)
        blocks = [chunk.matrix(words)[rows] for chunk, rows in parts]
        return sparse.vstack([sparse.csr_array((0, words), dtype=np.int32), *blocks], format="csr")

    def _by_part(self, documents: np.ndarray | None, sizes: list[int]) -> list[np.ndarray]:
        """The chosen documents of each of some consecutive parts, counted from its start."""
        starts = np.cumsum([0, *sizes])
        chosen = np.arange(starts[-1]) if documents is None else documents
        parts = np.split(chosen, np.searchsorted(chosen, starts[1:-1]))
        return [rows - start for rows, start in zip(parts, starts, strict=False)]


def check_tokens(tokens: int) -> None:
    """Counts are 32-bit."""
    if tokens > MOST_TOKENS:
        raise ValueError(
            f"The corpus has more than {MOST_TOKENS:,} tokens, the most that one run takes. "
            "Train on a part of it and add the rest with update()."
        )


def read_chunks(corpus: Any, words: int | None, name: str = "the corpus") -> Iterator[Chunk]:
    """Checked chunks of a gensim corpus, or of a sparse matrix of documents by words."""
    done, limit = 0, MOST_WORDS if words is None else words
    for starts, pairs in _raw_chunks(corpus, words, name):
        ids, counts, wrong = tables.as_whole_numbers(pairs, limit)
        if wrong >= 0:
            document = done + np.searchsorted(starts, wrong, "right") - 1
            raise ValueError(f"Document {document} of {name} has {_fault(limit, *pairs[wrong].tolist())}")
        done += len(starts) - 1
        yield Chunk(starts, ids, counts)


def _fault(limit: int, word: float, count: float) -> str:
    if not (0 <= word < limit and word.is_integer()):
        return (
            f"the word id {word:.15g}, but ids run from 0 to {limit - 1}. Build the bags of words with the same "
            "Dictionary, after any call to filter_extremes()."
        )
    return (
        f"the count {count:g}. A Gibbs sampler gives each token a topic, so it needs whole counts from 0 to "
        f"{MOST_TOKENS - 1:,}, not TF-IDF or other weights. Pass the output of doc2bow()."
    )


def _raw_chunks(corpus: Any, words: int | None, name: str) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    if not isinstance(corpus, list):
        if sparse.issparse(getattr(corpus, "sparse", None)):  # gensim's Sparse2Corpus
            yield from _matrix_chunks(corpus.sparse.T.tocsr())
            return
        if sparse.issparse(corpus):
            yield from _matrix_chunks(_by_document(corpus, words, name))
            return
        if not is_iterable(corpus):
            raise ValueError(f"Expected bags of words for {name}, as in [dictionary.doc2bow(tokens), ...]: {corpus!r}")
    documents, more = iter(corpus), True
    while more:
        starts, pairs, more = tables.read_bags(documents, CHUNK_ENTRIES, name)
        if len(starts) > 1:
            yield starts, pairs


def _by_document(matrix: Any, words: int | None, name: str) -> sparse.csr_array:
    """Return a matrix of documents by words. gensim's `corpus2csc` makes one of words by documents, in CSC form."""
    (rows, columns), is_csc = matrix.shape, matrix.format == "csc"
    if rows == words != columns and (is_csc or columns > rows):
        return matrix.T.tocsr()
    if columns == words != rows or not (is_csc or rows == words != columns):
        return matrix.tocsr()
    raise ValueError(
        f"The matrix of {name} is {rows:,} by {columns:,}, and its documents could be its rows or its columns. Give "
        "gensim.matutils.Sparse2Corpus(matrix) for the result of corpus2csc, and add documents_columns=False if they "
        "are its rows."
    )


def _matrix_chunks(matrix: sparse.csr_array) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    cuts = np.searchsorted(matrix.indptr, np.arange(CHUNK_ENTRIES, matrix.nnz, CHUNK_ENTRIES))
    for first, last in pairwise(np.unique([0, *cuts, matrix.shape[0]])):
        starts = matrix.indptr[first : last + 1].astype(np.int64)
        entries = slice(starts[0], starts[-1])
        yield starts - starts[0], np.stack((matrix.indices[entries], matrix.data[entries]), axis=1, dtype=float)
