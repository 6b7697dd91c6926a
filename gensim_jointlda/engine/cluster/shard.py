"""What a worker computes: its shards' tokens, against its own copy of the shared counts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ...arrays.workspace import Workspace
from ...common.atomic import FilePath
from ...linking.edges import Edges
from ...priors.alphas import Alphas
from ...priors.words import WordPrior
from ..layout import Layout
from ..local import LocalSampler
from ..rows import Rows
from ..sampler import Likelihood, Summary, Sweep
from .pieces import LISTED_ROWS, Piece, Table, add_to, count_tables, joined
from .sources import ALREADY_READ, ShardDocuments

CHANGED = "A part of the corpus changed while it was in use. Keep its files as they are."
TOTALS, FIGURES = LISTED_ROWS + 1, LISTED_ROWS + 2
PARTS_OF_A_NAT = 1 << 20  # Only whole numbers are added up.


class OwnAlphas(NamedTuple):
    """The part of `Alphas` that has an item for each group, which a shard gets for its own groups only."""

    rows: np.ndarray | None = None
    weights: np.ndarray | None = None
    masks: np.ndarray | None = None

    @classmethod
    def of(cls, alphas: Alphas, groups: np.ndarray) -> "OwnAlphas":
        own = alphas.of_groups(groups)
        return cls(own.rows, own.weights, None if own.masks is None else own.masks.of_group)

    def within(self, shared: Alphas) -> Alphas:
        if shared.masks is not None and self.masks is not None:
            return shared._replace(masks=shared.masks._replace(of_group=self.masks))
        return shared if shared.rows is None else shared._replace(rows=self.rows, weights=self.weights)


class State(NamedTuple):
    """What the driver learns of an exchange."""

    totals: np.ndarray
    u: np.ndarray
    likelihood: Likelihood


class Shard:
    """Some of the documents. They are read when their tokens are first placed."""

    def __init__(
        self, sources: Sequence[ShardDocuments], seed: int, normalised: bool, folder: FilePath | None, *, threads: int
    ) -> None:
        self._sources, self._seed, self._normalised, self._threads = sources, seed, normalised, threads
        self._workspace, self.own_alphas = Workspace(folder), OwnAlphas()
        self.sampler: LocalSampler

    def allocate(self, edges: Edges, active: np.ndarray, alphas: Alphas, word_prior: WordPrior) -> None:
        alphas = self.own_alphas.within(alphas)
        if self._sources:
            self._read(edges, alphas, word_prior)
        self.sampler.alphas, self.sampler.word_prior = alphas, word_prior
        self.sampler.allocate(edges, active)

    def _read(self, edges: Edges, alphas: Alphas, word_prior: WordPrior) -> None:
        sizes = np.diff(edges.lexicon.word_starts).tolist()
        bags = []
        for (part, groups), words in zip(self._sources, sizes, strict=True):
            bags.append(part.bags(words, self._workspace.folder))
            ALREADY_READ.pop(part.key, None)
            if len(bags[-1].lengths) != len(groups):
                raise ValueError(CHANGED)
        _, local = np.unique(np.concatenate([source.groups for source in self._sources]), return_inverse=True)
        lengths = [part.lengths for part in bags]
        rows = Rows(lengths, np.split(local, np.cumsum(list(map(len, lengths)))[:-1]), alphas)
        layout, self._sources = Layout(bags, rows, edges, self._workspace), ()
        self.sampler = LocalSampler(
            layout, alphas, word_prior, self._normalised, self._seed, self._threads, self._workspace
        )


class Changes(NamedTuple):
    """The result of an order whose `tables` change the shared counts, after this many `sweeps`."""

    tables: list[Table]
    sweeps: int


class Summand(NamedTuple):
    """The result of an order whose `table` is added up for the driver."""

    table: Table


class Crew:
    """One worker's shards. Its methods are the orders that the driver gives."""

    def __init__(self, shards: Sequence[Shard]) -> None:
        self._shards = shards

    @property
    def _samplers(self) -> list[LocalSampler]:
        return [shard.sampler for shard in self._shards]

    def place(self, edges: Edges, active: np.ndarray, alphas: Alphas, word_prior: WordPrior) -> Changes:
        for shard in self._shards:
            shard.allocate(edges, active, alphas, word_prior)
        self._counts, self._totals = self._samplers[0].counts.copy(), self._samplers[0].totals.copy()
        return self.sweep(self._samplers[0].u, ())

    def sweep(self, u: np.ndarray, sweeps: Sequence[Sweep]) -> Changes:
        """Run the `sweeps`, or with none place the tokens, and return what that changed."""
        sums: list[Table] = []
        for sampler in self._samplers:
            sampler.u[:], likelihood = u, None
            if not sweeps:
                sampler.place()
            for how in sweeps:
                likelihood = sampler.sweep(how)
            nats, tokens = likelihood or (0, 0)
            figures = np.array([[round(nats * PARTS_OF_A_NAT), tokens, sampler.layout.rows.most_entries]], np.int64)
            tables = [*count_tables(sampler.counts, self._counts), sampler.totals - self._totals, figures]
            sums = [total + table for total, table in zip(sums, tables, strict=True)] if sums else tables
        return Changes(sums, len(sweeps))

    def take_changes(self, pieces: Sequence[Piece], sweeps: int) -> State:
        """Take the sum of every worker's changes, and follow it with a step of the normaliser for each sweep."""
        add_to(self._counts, pieces)
        self._totals += joined(pieces, TOTALS).toarray()
        parts, tokens, entries = joined(pieces, FIGURES).toarray()[0].tolist()
        for sampler in self._samplers:
            sampler.counts.cells[:], sampler.totals[:] = self._counts.cells, self._totals
            sampler.corpus_entries = entries
        if sampler.normalised:
            sampler.refresh_normaliser(sweeps)
        return State(self._totals.copy(), sampler.u.copy(), Likelihood(parts / PARTS_OF_A_NAT, tokens))

    def keep_alphas(self, own: Sequence[OwnAlphas]) -> None:
        for shard, alphas in zip(self._shards, own, strict=True):
            shard.own_alphas = alphas

    def take_alphas(self, alphas: Alphas) -> None:
        for shard in self._shards:
            shard.sampler.take_alphas(shard.own_alphas.within(alphas))

    def take_priors(self, weights: dict[str, np.ndarray], eta: float) -> None:
        for sampler in self._samplers:
            sampler.word_prior.eta = eta
            sampler.edges.set_learned_weights(weights)
            sampler.take_priors()

    def move_topics(self, moves: np.ndarray) -> None:
        for sampler in self._samplers:
            sampler.move_topics(moves)

    def remember(self) -> bool:
        """Say whether the groups' counts are among what is remembered."""
        for sampler in self._samplers:
            sampler.remember()
        return sampler.group_sums is not None

    def counts(self) -> list[Piece]:
        tables = enumerate(count_tables(self._counts))
        return [Piece.of(number, range(table.shape[0]), table) for number, table in tables]

    def edge_tokens(self) -> Summand:
        return Summand(np.sum([sampler.edge_tokens() for sampler in self._samplers], axis=0)[:, None])

    def summarise(self, summaries: Sequence[Summary]) -> list[np.ndarray]:
        return list(map(LocalSampler.sum_over_groups, self._samplers, summaries))

    def word_counts(self, states: int) -> Summand:
        """Count the present state or, given how many `states` were remembered, their sum."""
        return Summand(
            sum(_whole(own.mean_counts()[0] if states else own.word_counts(), states) for own in self._samplers)
        )

    def group_counts(self, states: Sequence[int]) -> list[Piece]:
        """The same for each shard's groups."""
        pieces = []
        for sampler, own in zip(self._samplers, states, strict=True):
            table = _whole(sampler.mean_counts()[1] if own else sampler.group_counts(), own)
            pieces.append(Piece.of(0, range(table.shape[0]), table))
        return pieces


def _whole(means: sparse.csr_array, states: int) -> sparse.csr_array:
    sums = np.rint(means.data * np.float64(max(states, 1))).astype(np.int64)
    return sparse.csr_array((sums, means.indices, means.indptr), means.shape)
