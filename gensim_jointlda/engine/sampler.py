"""The state of the Markov chain, and one sweep over it."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from itertools import count

import numpy as np
from scipy import sparse

from .edges import Edges
from .kernels import aligned_zeros, kernels, padded, width_of
from .layout import Layout
from .priors import Priors
from .workspace import Workspace

U_RATE = 0.01  # of the Gamma prior on u, without which a small vocabulary has no fixed point


class Sampler:
    """Collapsed Gibbs sampling of every token's topic and edge.

    Shapes, with W the topics rounded up to whole vectors: `counts` (concepts, W), `totals` and `u` (languages, W).
    Only the tokens of `active` words are counted and sampled. `normalised` renormalises each topic in each language.
    """

    def __init__(
        self, layout: Layout, priors: Priors, normalised: bool, seed: int, workers: int, pool: Executor,
        workspace: Workspace,
    ) -> None:  # fmt: skip
        self.layout, self.priors, self.normalised = layout, priors, normalised
        self.topics = layout.rows.topics
        self.documents = workspace.zeros(layout.rows.size, np.uint16)
        self.seed, self.draws = seed, 0
        self._workers = min(workers, max(grid.blocks for grid in layout.grids))
        self._pool, self.workspace = pool, workspace
        self.active = np.zeros(0, bool)

    def connect(self, edges: Edges, active: np.ndarray) -> None:
        """Start, or go on with other edges or words. Tokens keep their topics; new ones follow their documents."""
        placed = self.active if len(self.active) else np.zeros_like(active)
        self.edges, self.active = edges, active
        width, languages = width_of(self.topics), range(len(self.layout.grids))
        self.counts = self.workspace.zeros((len(edges.reach), width), np.int32)
        self.totals = np.zeros((len(languages), width), np.int32)
        self.u = aligned_zeros((len(languages), width), np.float32)
        self.take_priors()
        kernel = self._kernels[0]
        for language in languages:
            for runs in _batches(self.layout.runs_of(language, active & ~placed)):
                kernel.place_in_topics(runs, self._next_seed())
        self.documents[:] = 0
        for language in languages:
            for runs in _batches(self.layout.runs_of(language, active)):
                kernel.place_on_edges(runs, edges.share, self._next_seed())
                kernel.count_in_documents(runs)
                kernel.count_in_concepts(runs, self.totals[language])
        self.row_lengths = self.document_counts().sum(axis=1)
        self._diagonals = [grid.diagonals(active) for grid in self.layout.grids]
        if self.normalised:
            self.u[:] = (self.totals + self.pseudo_tokens + 1) / (
                U_RATE + self.reach.sum(axis=0)[:, None] * self.priors.eta
            )
            self.refresh_normaliser(steps=2)

    def take_priors(self) -> None:
        """Follow a change to the priors or to the edges' weights."""
        self.reach = self.edges.reach_of(self.active)
        self.alpha = padded(self.priors.document_table())
        self.prior = self.priors.concept_table(self.edges)
        self.pseudo_tokens = padded(self.priors.pseudo_tokens(self.edges))
        rows = len(self.edges.reach) // len(self.prior)
        self._prior_sums = self.prior.sum(axis=0, dtype=float) * rows
        self._kernels = [kernels().Kernel(self, aligned_zeros) for _ in range(self._workers)]

    def sweep(self, measure: bool = False) -> float:
        """Resample every active token once. If `measure`, return the sum of the logs of their total weights."""
        log_weight = 0.0
        for language, diagonals in enumerate(self._diagonals):
            gain, offset = self._scale(language)
            seed = self._next_seed()
            for cells in diagonals:
                log_weight += self._sample_diagonal(cells, gain, offset, self.totals[language], seed, measure)
        return log_weight

    def refresh_normaliser(self, steps: int = 1) -> None:
        """Move `u` towards its fixed point. Costs concepts times topics."""
        for _ in range(steps):
            mass = np.zeros_like(self.u)
            kernels().add_language_mass(self.counts, self.prior, self.reach, self.u, mass)
            self.u[:] = (self.totals + self.pseudo_tokens + 1) / (U_RATE + mass)

    def document_counts(self) -> sparse.csr_array:
        """Rows by topics."""
        return self.layout.rows.counts(self.documents)

    def word_counts(self, table: np.ndarray | None = None) -> np.ndarray:
        """Words by topics, added to `table` if there is one."""
        if table is None:
            table = self.workspace.zeros((len(self.active), self.counts.shape[1]), np.float32)
        for language in range(len(self.layout.grids)):
            self._kernels[0].count_in_words(self.layout.runs_of(language, self.active), table)
        return table[:, : self.topics]

    def edge_tokens(self) -> np.ndarray:
        """How many tokens chose each edge."""
        tokens = np.zeros(len(self.edges.concept), np.int64)
        for language in range(len(self.layout.grids)):
            self._kernels[0].count_edges(self.layout.runs_of(language, self.active), tokens)
        return tokens

    def _scale(self, language: int) -> tuple[np.ndarray, np.ndarray]:
        """A topic's weight is scaled by gain / (its tokens in this language + offset). Padding has no gain."""
        if self.normalised:
            gain, offset = self.u[language], self.pseudo_tokens[language] + 1
        else:
            gain, offset = np.ones(self.topics), self._prior_sums + self.totals.sum(axis=0) - self.totals[language]
        return padded(gain[: self.topics]), padded(offset[: self.topics], fill=1)

    def _sample_diagonal(
        self, cells: list[tuple[int, np.ndarray]], gain: np.ndarray, offset: np.ndarray, totals: np.ndarray,
        seed: int, measure: bool,
    ) -> float:  # fmt: skip
        seen = np.tile(totals, (len(cells), 2))[:, : len(totals)]  # The gaps keep threads off each other's lines.
        log_weights = [0.0] * len(cells)
        queue = count()

        def work(sample: Callable[..., float]) -> None:
            while (index := next(queue)) < len(cells):
                cell, runs = cells[index]
                log_weights[index] = sample(runs, gain, offset, seen[index], seed, cell, measure)

        others = [self._pool.submit(work, kernel.sample) for kernel in self._kernels[1 : len(cells)]]
        work(self._kernels[0].sample)
        for other in others:
            other.result()
        totals += (seen - totals).sum(axis=0, dtype=np.int32)
        return sum(log_weights)

    def _next_seed(self) -> int:
        self.draws += 1
        return (self.seed + self.draws * 0x9E3779B97F4A7C15) % (1 << 64)


def _batches(runs: np.ndarray, size: int = 1 << 14) -> Iterator[np.ndarray]:
    """Short calls to the kernel, between which Ctrl-C gets through."""
    return (runs[start : start + size] for start in range(0, len(runs), size))
