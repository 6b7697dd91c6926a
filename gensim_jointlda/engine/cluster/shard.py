"""What runs on a worker: one shard's tokens, against its own copy of the shared counts."""

import pickle
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..counts import ConceptCounts
from ..edges import Edges
from ..layout import Layout
from ..local import LocalSampler
from ..priors import Priors
from ..rows import Rows
from ..sampler import Likelihood
from ..workspace import Workspace
from .sources import ALREADY_READ, Source

CHANGED = "A part of the corpus changed while it was in use. Keep its files as they are."
# The shards that this process keeps, with how many orders each has carried out.
KEPT: dict[str, tuple["Shard", int]] = {}


class Changes(NamedTuple):
    """What to add to the shared counts, as the narrowest arrays that hold a CSR matrix, and to the `totals`."""

    steps: np.ndarray
    topics: np.ndarray
    sizes: np.ndarray
    totals: np.ndarray

    @classmethod
    def between(cls, before: ConceptCounts | None, after: ConceptCounts, totals: np.ndarray) -> "Changes":
        matrix, places = after.matrix(less=before), np.min_scalar_type(after.topics)
        narrowest = np.min_scalar_type(-int(np.abs(matrix.data).max(initial=0)) - 1)
        return cls(
            matrix.data.astype(narrowest), matrix.indices.astype(places), np.diff(matrix.indptr).astype(places), totals
        )

    def add_to(self, counts: ConceptCounts) -> None:
        counts.add(np.r_[0, self.sizes.cumsum(dtype=np.int64)], self.topics, self.steps)


class Shard:
    """Its methods are the orders that the driver gives."""

    def __init__(self, sources: Sequence[Source], seed: int, normalised: bool, threads: int, folder: Any) -> None:
        self._sources, self._seed, self._normalised, self._threads = sources, seed, normalised, threads
        self._workspace = Workspace(folder)
        self._groups, local = np.unique(np.concatenate([source.groups for source in sources]), return_inverse=True)
        self._local_groups = np.split(local, np.cumsum([len(source.groups) for source in sources])[:-1])
        self.sampler: LocalSampler

    def place(self, edges: Edges, active: np.ndarray, priors: Priors) -> Changes:
        if not hasattr(self, "sampler"):
            self._read(edges, priors)
        self.sampler.priors = self._own(priors)
        self.sampler.allocate(edges, active)
        self._shared = self.sampler.counts.copy()
        self.sampler.place()
        return Changes.between(None, self.sampler.counts, self.sampler.totals.copy())

    def take_priors(self, weights: dict[str, np.ndarray], alpha: np.ndarray, eta: float) -> None:
        self.sampler.priors.alpha, self.sampler.priors.eta = alpha, eta
        self.sampler.edges.set_learned_weights(weights)
        self.sampler.take_priors()

    def sweep(
        self, everyone: Changes, u: np.ndarray, sweeps: Sequence[tuple[float, bool, bool]]
    ) -> tuple[Changes, Likelihood | None]:
        """`everyone` has the last changes of all shards, this one's included, and the new totals.

        `sweeps` has each one's heat, and whether it is measured and turned. The likelihood is the last one's.
        """
        sampler = self.sampler
        everyone.add_to(self._shared)
        sampler.counts.cells[:], sampler.totals[:], sampler.u[:] = self._shared.cells, everyone.totals, u
        for heat, measure, turning in sweeps:
            sampler.set_heat(heat)
            likelihood = sampler.sweep(measure, turning)
        return Changes.between(self._shared, sampler.counts, sampler.totals - everyone.totals), likelihood

    def remember(self) -> None:
        self.sampler.remember()

    def report(self, name: str) -> Any:
        """The result of one of the sampler's methods that change nothing, and the numbers of this shard's groups."""
        return getattr(self.sampler, name)(), self._groups

    def _read(self, edges: Edges, priors: Priors) -> None:
        sizes = np.diff(edges.lexicon.word_starts).tolist()
        bags = []
        for (part, _), words in zip(self._sources, sizes, strict=True):
            bags.append(part.bags(words, self._workspace.folder))
            ALREADY_READ.pop(part.key, None)
        if [len(part.lengths) for part in bags] != list(map(len, self._local_groups)):
            raise ValueError(CHANGED)
        own = self._own(priors)
        rows = Rows([part.lengths for part in bags], self._local_groups, own.masks)
        layout, self._sources = Layout(bags, rows, edges, self._workspace), ()
        self.sampler = LocalSampler(layout, own, self._normalised, self._seed, self._threads, self._workspace)

    def _own(self, priors: Priors) -> Priors:
        masks = priors.masks
        return (
            replace(priors, masks=masks._replace(of_group=masks.of_group[self._groups])) if masks.restricts else priors
        )


def open_shard(key: str, arguments: bytes) -> str:
    """Keep a new shard on this worker, and return the worker's address."""
    from distributed import get_worker

    sources, seed, normalised, folder = pickle.loads(arguments)
    KEPT[key] = Shard(sources, seed, normalised, get_worker().state.nthreads, folder), 0
    return get_worker().address


def carry_out(key: str, number: int, order: bytes, counts: bool) -> tuple[bool, Any]:
    """Whether this worker has the shard after exactly `number` orders, and if so the order's result."""
    shard, done = KEPT.get(key, (None, -1))
    if shard is None or done != number:
        return False, None
    name, arguments = pickle.loads(order)
    result = getattr(shard, name)(*arguments)
    KEPT[key] = shard, done + counts
    return True, result


def close_shards(run: str) -> None:
    for key in [key for key in KEPT if key.startswith(run)]:
        del KEPT[key]
