"""The sampler as the driver sees it. The workers keep the counts, and it fetches only what the chain asks for."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from ...arrays.workspace import Workspace
from ...linking.edges import Edges
from ...priors.alphas import Alphas
from ...priors.words import WordPrior
from ..counts import ConceptCounts
from ..sampler import Likelihood, Sampler, Summary, Sweep
from .fleet import Fleet
from .pieces import add_to, joined, stacked
from .shard import CHANGED, OwnAlphas, State
from .sources import ShardDocuments

# Shards exchange their changes after each of the first sweeps, while topics form, and then after every other.
FORMING_SWEEPS, SWEEPS_PER_EXCHANGE = 20, 2


class ClusterSampler(Sampler):
    """Each shard sweeps against the counts as they stood at the last exchange (Newman and others, 2009)."""

    def __init__(
        self, client: Any, shards: Sequence[Sequence[ShardDocuments]], alphas: Alphas, word_prior: WordPrior,
        normalised: bool, seed: int, workspace: Workspace,
    ) -> None:  # fmt: skip
        super().__init__(alphas, word_prior, normalised, workspace)
        filled = [sources for sources in shards if any(len(source.groups) for source in sources)]
        seeds = np.random.SeedSequence(seed).generate_state(len(filled), np.uint64).tolist()
        arguments = [(sources, own, normalised, workspace.folder) for sources, own in zip(filled, seeds, strict=True)]
        self.fleet = Fleet(client, arguments, workspace)
        self._groups = [_distinct(np.concatenate([source.groups for source in sources])) for sources in filled]
        self._is_placed, self._swept, self._placed_at = False, 0, 0
        self._remembered = self._remembered_groups = 0
        self._waiting: list[Sweep] = []
        self._counts: ConceptCounts | None = None

    @property
    def counts(self) -> ConceptCounts:
        """The workers' counts, which are fetched if they have changed."""
        self.settle()
        if self._counts is None:
            self._counts = self._no_counts.copy()
            add_to(self._counts, self.fleet.ask_one("counts"))
        return self._counts

    @counts.setter
    def counts(self, empty: ConceptCounts) -> None:
        self._no_counts = self._counts = empty

    def allocate(self, edges: Edges, active: np.ndarray) -> None:
        self.settle()
        self._is_placed = False
        super().allocate(edges, active)

    def take_priors(self) -> None:
        self.settle()
        super().take_priors()
        if self._is_placed:
            self.fleet.tell_all("take_priors", self.edges.learned_weights(), self.word_prior.eta)

    def take_alphas(self, alphas: Alphas) -> None:
        self.settle()
        self.alphas = alphas
        self.fleet.tell_all("take_alphas", self._hand_out_alphas())

    def refresh_normaliser(self, steps: int = 1) -> None:
        """Once sweeps have begun, the workers do this after each exchange."""
        if self._swept == self._placed_at:
            super().refresh_normaliser(steps)

    def move_topics(self, moves: np.ndarray) -> None:
        self.settle()
        self.fleet.tell_all("move_topics", moves)

    def place(self) -> None:
        self._follow(self.fleet.tell_all("place", self.edges, self.active, self._hand_out_alphas(), self.word_prior))
        if self.counts.matrix().sum() != self.totals.sum():
            raise ValueError(CHANGED)
        self._is_placed, self._placed_at = True, self._swept

    def sweep(self, how: Sweep) -> Likelihood | None:
        self._waiting.append(how)
        self._swept += 1
        if how.measure or self._swept <= FORMING_SWEEPS or len(self._waiting) == SWEEPS_PER_EXCHANGE:
            self.settle()
        return self._likelihood if how.measure else None

    def settle(self) -> None:
        if self._waiting:
            sweeps, self._waiting = self._waiting, []
            self._follow(self.fleet.tell_all("sweep", self.u, sweeps))

    def word_counts(self) -> sparse.csr_array:
        return self._sum("word_counts", 0).astype(np.float32)

    def group_counts(self) -> sparse.csr_array:
        return self._group_means(0)

    def sum_over_groups(self, summary: Summary) -> np.ndarray:
        self.settle()
        # These are floats, so they are added in the order of the shards, whichever workers have them.
        return np.sum(self.fleet.tell_each("summarise", [summary] * len(self._groups), changes_state=False), axis=0)

    def edge_tokens(self) -> np.ndarray:
        return self._sum("edge_tokens").toarray().ravel()

    def remember(self) -> None:
        self.settle()
        self._remembered += 1
        self._remembered_groups += self.fleet.tell_all("remember")

    def mean_counts(self) -> tuple[sparse.csr_array | None, sparse.csr_array]:
        states, groups = self._remembered, self._group_means(self._remembered_groups)
        return None if self.edges.is_plain else _mean(
            self._sum("word_counts", states).astype(np.float32), states
        ), groups

    def _follow(self, state: State) -> None:
        self.totals[:], self.u[:], self._likelihood = state
        self._counts = None

    def _hand_out_alphas(self) -> Alphas:
        """Send each shard what `alphas` has for its own groups, and return the rest."""
        if self.alphas.rows is not None or self.alphas.masks is not None:
            self.fleet.tell_each("keep_alphas", [OwnAlphas.of(self.alphas, groups) for groups in self._groups])
        return self.alphas.of_groups(np.arange(0))

    def _sum(self, name: str, *arguments: int) -> sparse.csr_array:
        self.settle()
        return joined(self.fleet.tell_all(name, *arguments, changes_state=False))

    def _group_means(self, states: int) -> sparse.csr_array:
        self.settle()
        pieces = self.fleet.tell_each("group_counts", [states] * len(self._groups), changes_state=False)
        return _mean(stacked(pieces, np.concatenate(self._groups), np.float32), states)


def _mean(sums: sparse.csr_array, states: int) -> sparse.csr_array:
    if states:
        sums.data /= np.float32(states)
    return sums


def _distinct(values: np.ndarray) -> np.ndarray:
    """Return what `np.unique` does, many times as fast, since the values are nearly in order."""
    values = np.sort(values, kind="stable")
    return values[np.diff(values, prepend=-1) > 0]
