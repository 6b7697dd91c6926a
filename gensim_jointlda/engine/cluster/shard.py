"""What runs on a worker: one shard's tokens, against its own copy of the shared counts."""

import pickle
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..edges import Edges
from ..layout import Layout, Rows
from ..local import LocalSampler
from ..priors import Priors
from ..sampler import Likelihood
from ..workspace import Workspace
from .sources import ALREADY_READ, Source

# The shards that this process keeps, with how many orders each has carried out.
KEPT: dict[str, tuple["Shard", int]] = {}


class Changes(NamedTuple):
    """What to add to the shared counts: `steps` at `cells` of the flattened table, and `totals`."""

    cells: np.ndarray
    steps: np.ndarray
    totals: np.ndarray

    @classmethod
    def between(cls, before: np.ndarray, after: np.ndarray, totals: np.ndarray) -> "Changes":
        cells = np.flatnonzero(before != after)
        steps = after.ravel()[cells] - before.ravel()[cells]
        narrowest = np.min_scalar_type(-int(np.abs(steps).max(initial=0)) - 1)
        return cls(cells.astype(np.min_scalar_type(after.size)), steps.astype(narrowest), totals)

    def add_to(self, counts: np.ndarray) -> None:
        np.add.at(counts.ravel(), self.cells, self.steps.astype(counts.dtype))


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
        self.sampler.place()
        self._shared = np.zeros_like(self.sampler.counts)
        return Changes.between(self._shared, self.sampler.counts, self.sampler.totals.copy())

    def take_priors(self, weights: dict[str, np.ndarray], alpha: np.ndarray, eta: float) -> None:
        self.sampler.priors.alpha, self.sampler.priors.eta = alpha, eta
        self.sampler.edges.set_learned_weights(weights)
        self.sampler.take_priors()

    def sweep(self, everyone: Changes, u: np.ndarray, measure: bool) -> tuple[Changes, Likelihood | None]:
        """`everyone` has the last changes of all shards, this one's included, and the new totals."""
        sampler = self.sampler
        everyone.add_to(self._shared)
        sampler.counts[:], sampler.totals[:], sampler.u[:] = self._shared, everyone.totals, u
        likelihood = sampler.sweep(measure)
        return Changes.between(self._shared, sampler.counts, sampler.totals - everyone.totals), likelihood

    def remember(self) -> None:
        self.sampler.remember()

    def report(self, name: str) -> Any:
        """The result of one of the sampler's methods that change nothing, with tables made sparse."""
        result = getattr(self.sampler, name)()
        if name == "mean_counts":
            return None if result[0] is None else sparse.coo_array(result[0]), (self._groups, result[1])
        if name == "group_counts":
            return self._groups, result
        return sparse.coo_array(result) if name == "word_counts" else result

    def _read(self, edges: Edges, priors: Priors) -> None:
        sizes = np.diff(edges.lexicon.word_starts).tolist()
        bags = []
        for (part, _), words in zip(self._sources, sizes, strict=True):
            bags.append(part.bags(words, self._workspace.folder))
            ALREADY_READ.pop(part.key, None)
        if [len(part.lengths) for part in bags] != list(map(len, self._local_groups)):
            raise ValueError("A part of the corpus changed while it was in use. Keep its files as they are.")
        rows = Rows([part.lengths for part in bags], self._local_groups, len(priors.alpha), priors.allowed is not None)
        layout, self._sources = Layout(bags, rows, edges, self._workspace), ()
        self.sampler = LocalSampler(
            layout, self._own(priors), self._normalised, self._seed, self._threads, self._workspace
        )

    def _own(self, priors: Priors) -> Priors:
        return priors if priors.mask_of is None else replace(priors, mask_of=priors.mask_of[self._groups])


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
