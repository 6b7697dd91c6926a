"""The sampler for tokens that are on this machine."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, groupby
from operator import itemgetter, methodcaller
from typing import Any

import numpy as np
from scipy import sparse

from .._native import tables
from ..arrays.kernels import aligned_zeros, kernels, padded
from ..arrays.workspace import Workspace
from ..priors.alphas import Alphas
from ..priors.words import WordPrior
from .counts import listed_rows
from .layout import Layout
from .sampler import Likelihood, Sampler, Summary, Sweep

# Past this many possible (document, topic) pairs, their mean would take more memory than the tokens.
MOST_AVERAGED_ENTRIES = 20_000_000
BATCH_RUNS, MOVED_TOKENS = 1 << 14, 1 << 20


class LocalSampler(Sampler):
    """Sweeps a `Layout` with up to `workers` threads. Randomness follows from `seed` and the count of `draws`."""

    def __init__(
        self, layout: Layout, alphas: Alphas, word_prior: WordPrior, normalised: bool, seed: int, workers: int,
        workspace: Workspace,
    ) -> None:  # fmt: skip
        super().__init__(alphas, word_prior, normalised, workspace)
        self.layout, self.seed, self.draws = layout, seed, 0
        self.documents = workspace.zeros(layout.rows.size, np.uint16)
        self.remembered = 0
        self.corpus_entries = layout.rows.most_entries  # A shard is told those of all shards.
        self.word_sums: sparse.csr_array | None = None
        self.group_sums: sparse.csr_array | None = None
        self._placed: np.ndarray | None = None
        self._workers = min(workers, max(grid.blocks for grid in layout.grids))
        self._pool = ThreadPoolExecutor(self._workers)  # Its threads end when it is collected.

    def take_priors(self) -> None:
        super().take_priors()
        self._extra_sums = self.prior.table.sum(axis=0, dtype=float)
        self.take_alphas(self.alphas)

    def take_alphas(self, alphas: Alphas) -> None:
        self.alphas = alphas
        self._lay_out_alphas()
        self._kernels = [kernels().Kernel(self, aligned_zeros) for _ in range(self._workers)]

    def place(self) -> None:
        if self._placed is None:
            self._pin()
        waiting = self.active if self._placed is None else self.active & ~self._placed
        if self._placed is None and self.word_prior.boosts is not None and self.word_prior.earlier is None:
            # Seed words go first and their documents follow. From a random start, chance outvotes a few words.
            seeds = waiting & self.word_prior.steered(len(waiting))
            self._on_batches("place_in_topics", seeds)
            self._count_in_documents(seeds)
            waiting, self._placed = waiting & ~seeds, seeds
        self._on_batches("place_in_topics", waiting)
        self._on_batches("place_on_edges", self.active, self.edges.share)
        self.recount()

    def move_topics(self, moves: np.ndarray) -> None:
        for grid, own in zip(self.layout.grids, moves.astype(np.uint16), strict=True):
            start, size = grid.runs["start"].min(initial=len(self.layout.tokens)), grid.runs["size"].sum()
            for first in range(start, start + size, MOVED_TOKENS):
                topics = self.layout.tokens["topic"][first : min(first + MOVED_TOKENS, start + size)]
                topics[:] = own[topics]

    def adopt_tokens(self, saved: np.ndarray) -> None:
        """Take the topics and edges of tokens that were laid out as these are, and count them."""
        tokens, choices = self.layout.tokens, np.diff(self.edges.first)
        tokens["topic"], tokens["edge"] = saved["topic"], saved["edge"]
        for _, runs in self._batches(self.active):
            if not tables.within_bounds(tokens, runs, self.topics, choices):
                raise ValueError("a token's topic or edge is out of range")
        self.recount()

    def recount(self) -> None:
        """Fill the tables, which `allocate` has emptied, from the tokens."""
        self.documents[:] = 0
        self._pin()
        self.side_by_side([partial(self._count_in_documents, self.active), self._count_in_concepts])
        self.side_by_side(self.layout.rows.sortings(self.documents))
        self._placed, self._row_lengths = self.active, self.layout.rows.lengths(self.documents).astype(np.int32)
        self._diagonals = [grid.diagonals(self.active) for grid in self.layout.grids]

    def sweep(self, how: Sweep) -> Likelihood | None:
        log_weight, self.prior.eta = 0.0, self.word_prior.eta * how.eta_factor
        for language, diagonals in enumerate(self._diagonals):
            self._load_alpha(language, how.alpha_factor)
            gain, offset = self._scale(language)
            sample = partial(self._sample_diagonal, language, gain, offset, self._next_seed(), how)
            log_weight += sum(map(sample, filter(None, diagonals)))
        if not how.measure:
            return None
        # The order of packed counts affects the draws. A run that resumes from here will find this order again.
        self.side_by_side(self.layout.rows.sortings(self.documents))
        lengths, alpha_sums = self._row_lengths, self.alphas.sums() * how.alpha_factor
        alpha_sums = self.layout.rows.by_row(alpha_sums) if len(alpha_sums) > 1 else alpha_sums
        divisors = (lengths * np.log(np.maximum(lengths - 1, 0) + alpha_sums)).sum()
        return Likelihood(float(log_weight - divisors), int(lengths.sum(dtype=np.int64)))

    def word_counts(self) -> sparse.csr_array:
        runs = np.concatenate([grid.runs_of(self.active) for grid in self.layout.grids])
        runs = runs[np.argsort(runs["word"], kind="stable")]
        write = partial(self._kernels[0].count_in_words, runs)
        return listed_rows(self.edges.lexicon.frequencies, self.topics, write).astype(np.float32)

    def group_counts(self) -> sparse.csr_array:
        return self.layout.rows.by_group(self.layout.rows.counts(self.documents))

    def sum_over_groups(self, summary: Summary) -> np.ndarray:
        return summary(self.group_counts(), self.layout.rows.groups)

    def edge_tokens(self) -> np.ndarray:
        tokens = np.zeros(len(self.edges.concept), np.int64)
        for _, runs in self._batches(self.active):
            self._kernels[0].count_edges(runs, tokens)
        return tokens

    def remember(self) -> None:
        self.remembered += 1
        if not self.edges.is_plain:
            self.word_sums = self.word_counts() + (0 if self.word_sums is None else self.word_sums)
        if self.corpus_entries <= MOST_AVERAGED_ENTRIES:
            self.group_sums = self.group_counts() + (0 if self.group_sums is None else self.group_sums)

    def mean_counts(self) -> tuple[sparse.csr_array | None, sparse.csr_array]:
        states = np.float32(self.remembered)
        groups = self.group_counts() if self.group_sums is None else self.group_sums / states
        if self.edges.is_plain:
            return None, groups
        return self.word_counts() if self.word_sums is None else self.word_sums / states, groups

    def finish(self) -> None:
        del self.layout.tokens, self._kernels, self._diagonals, self._row_lengths

    def side_by_side(self, tasks: Sequence[Callable[[], Any]]) -> list[Any]:
        return self._on_threads([lambda _kernel, task=task: task() for task in tasks])  # type: ignore[misc]

    def _on_threads(self, tasks: Sequence[Callable[[Any], Any]]) -> list[Any]:
        """Run the tasks, each with the kernel of the thread that takes it, and return their results."""
        results, queue = [None] * len(tasks), count()

        def work(kernel: Any) -> None:
            while (index := next(queue)) < len(tasks):
                results[index] = tasks[index](kernel)

        others = [self._pool.submit(work, kernel) for kernel in self._kernels[1 : len(tasks)]]
        work(self._kernels[0])
        for other in others:
            other.result()
        return results

    def _on_batches(self, method: str, words: np.ndarray, *arguments: Any) -> None:
        """Call a kernel's method that draws for each token apart."""
        for language, batches in groupby(self._batches(words), itemgetter(0)):
            self._load_alpha(language, 1)
            self._on_threads([methodcaller(method, runs, *arguments, self._next_seed()) for _, runs in batches])

    def _lay_out_alphas(self) -> None:
        """Make room for the kernel's table of alpha, and say which of its rows each document has."""
        rows, (table, chosen, weights, masks) = self.layout.rows, self.alphas
        self._allowed = np.ones((table.shape[1], 1), bool) if masks is None else padded(masks.table(rows.packed))
        if masks is not None:
            chosen = (np.minimum(masks.of_group, 1) if rows.packed else masks.of_group)[:, None]
        self.alpha, self._loaded = aligned_zeros((len(self._allowed), self.u.shape[1]), np.float32), (-1, 0.0)
        self.alpha_rows = None if chosen is None else rows.by_step(chosen.astype(np.int32))
        self.alpha_weights = None if weights is None else rows.by_step(weights.astype(np.float32))

    def _load_alpha(self, language: int, factor: float) -> None:
        if self._loaded != (wanted := (language % len(self.alphas.table), factor)):
            np.multiply(self._allowed, padded(self.alphas.in_language(language) * factor), out=self.alpha)
            self._loaded = wanted

    def _count_in_documents(self, words: np.ndarray) -> None:
        for _, runs in self._batches(words):
            self._kernels[0].count_in_documents(runs)

    def _count_in_concepts(self) -> None:
        for language, runs in self._batches(self.active):
            self._kernels[0].count_in_concepts(runs, self.totals[language])

    def _pin(self) -> None:
        if (pinned := self.layout.rows.pinned) is not None:
            self._kernels[0].pin(
                self.layout.rows.start, pinned.indptr.astype(np.int64), pinned.indices.astype(np.int32)
            )

    def _scale(self, language: int) -> tuple[np.ndarray, np.ndarray]:
        """A topic's weight is scaled by gain / (its tokens in this language + offset). Padding has no gain."""
        if self.normalised:
            gain, offset = self.u[language], self.pseudo_tokens[language] + 1
        else:
            others = (self.totals.sum(axis=0) - self.totals[language])[: self.topics]
            gain, offset = np.ones(self.topics), len(self.counts) * self.prior.eta + self._extra_sums + others
        return padded(gain[: self.topics]), padded(offset[: self.topics], fill=1)

    def _sample_diagonal(
        self, language: int, gain: np.ndarray, offset: np.ndarray, seed: int, how: Sweep,
        cells: list[tuple[int, np.ndarray]],
    ) -> float:  # fmt: skip
        totals, streams = self.totals[language], self.layout.grids[language].streams
        seen = np.empty((len(cells), 2 * len(totals)), np.int32)[:, : len(totals)]  # Gaps keep threads apart.
        seen[:] = totals
        log_weights = self._on_threads(
            [
                methodcaller("sample", runs, streams, gain, offset, own, seed, cell, how.measure, how.overrelaxed)
                for (cell, runs), own in zip(cells, seen, strict=True)
            ]
        )
        totals += (seen - totals).sum(axis=0, dtype=np.int32)
        return sum(log_weights)

    def _batches(self, words: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """Yield the runs of the chosen words with their language, in pieces between which Ctrl-C gets through."""
        for language, grid in enumerate(self.layout.grids):
            runs = grid.runs_of(words)
            yield from ((language, runs[start : start + BATCH_RUNS]) for start in range(0, len(runs), BATCH_RUNS))

    def _next_seed(self) -> int:
        self.draws += 1
        return (self.seed + self.draws * 0x9E3779B97F4A7C15) % (1 << 64)
