"""Saves a run as it goes, so that the same call can resume it and reach the same model."""

import hashlib
import logging
import time
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from ..common.array_file import MALFORMED, damaged, read_arrays, write_arrays
from ..common.atomic import FilePath
from ..common.stored import Stored, flattened
from .estimate import Snapshots
from .links import Links
from .local import LocalSampler
from .schedule import MEASURE_EVERY, Schedule
from .training import Training

logger = logging.getLogger(__name__)

KIND, VERSION = "checkpoint", 1
SHORTEST_INTERVAL = 10  # seconds
# Saving takes at most about one part in this many of the run.
WORK_PER_SAVE = 20


class Checkpoint:
    """Make it before the first sweep. All that comes before is deterministic, so a resumed run simply repeats it."""

    def __init__(self, path: FilePath, training: Training) -> None:
        assert isinstance(training.sampler, LocalSampler)
        self.path, self.training, self.sampler = Path(path), training, training.sampler
        self._run = self._fingerprint()
        self._due = time.monotonic() + SHORTEST_INTERVAL
        if self.path.exists():
            self._resume()

    def save_if_due(self) -> None:
        started = time.monotonic()
        if started >= self._due and self.training.schedule.done % MEASURE_EVERY == 0:
            write_arrays(self.path, KIND, VERSION, *self._state())
            self._due = time.monotonic() + max(SHORTEST_INTERVAL, WORK_PER_SAVE * (time.monotonic() - started))

    def _fingerprint(self) -> str:
        """Covers the corpus, the edges, the priors, the seed and the schedule."""
        sampler, priors = self.sampler, self.sampler.priors
        settings = (
            asdict(self.training.schedule),
            sampler.normalised,
            priors.learn_alpha,
            priors.learn_eta,
            priors.eta,
            sampler.seed,
        )
        digest = hashlib.sha256(repr(settings).encode())
        arrays = [
            sampler.layout.tokens,
            *(grid.runs for grid in sampler.layout.grids),
            sampler.alpha,
            sampler.alpha_row,
        ]
        arrays += flattened({"prior": sampler.prior.table, "masks": priors.masks.chosen}).values()
        for array in (*arrays, priors.masks.of_group, sampler.edges.concept, sampler.edges.weight):
            digest.update(array.view(np.uint8).data)
        return digest.hexdigest()

    def _state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        sampler, snapshots = self.sampler, self.training.snapshots
        meta = {"run": self._run, "schedule": asdict(self.training.schedule), "eta": sampler.priors.eta}
        meta |= {"draws": sampler.draws, "remembered": sampler.remembered}
        tables: dict[str, Any] = {"tokens": sampler.layout.tokens.view(np.uint16), "alpha": sampler.priors.alpha}
        tables |= {"u": sampler.u, "active": sampler.active, **sampler.edges.learned_weights()}
        tables |= {
            "links": sampler.edges.links._asdict(),
            "word_sums": sampler.word_sums,
            "group_sums": sampler.group_sums,
        }
        if snapshots is not None:
            tables |= {"count_sums": snapshots.counts, "u_sums": snapshots.u}
        return meta, flattened(tables)

    def _resume(self) -> None:
        meta, arrays = read_arrays(self.path, KIND, VERSION, mmap="r")
        # The file is about to be replaced, so all that outlives this call is copied.
        arrays = {name: array if name == "tokens" else np.array(array) for name, array in arrays.items()}
        if meta.get("run") != self._run:
            raise ValueError(
                f"The checkpoint {self.path} is from a run with another corpus, dictionary, seed or options. Repeat "
                "that call to resume it, or delete the file to start afresh."
            )
        try:
            self._restore(meta, arrays)
        except MALFORMED as error:
            raise damaged(self.path, error) from error
        logger.info("resumed from %s after sweep %i", self.path, self.training.schedule.done)

    def _restore(self, meta: dict[str, Any], arrays: dict[str, np.ndarray]) -> None:
        """Only topics and edges are taken for the tokens, and checked, so the kernel can trust the tables again."""
        training, sampler, stored = self.training, self.sampler, Stored(arrays)
        terms = len(sampler.edges.lexicon.term_language)
        history = [(sweep, value) for sweep, value in meta["schedule"]["history"]]
        training.schedule = Schedule(**meta["schedule"] | {"history": history})
        edges = sampler.edges.with_links(Links.read(stored.under("links"), terms, terms))
        edges.set_learned_weights(arrays)
        training.wiring.adopt(edges)
        sampler.priors.alpha[:], sampler.priors.eta = arrays["alpha"], float(meta["eta"])
        sampler.draws, sampler.remembered = int(meta["draws"]), int(meta["remembered"])
        sampler.allocate(edges, np.array(arrays["active"], bool).reshape(sampler.active.shape))
        sampler.adopt_tokens(arrays["tokens"].view(sampler.layout.tokens.dtype))
        sampler.u[:] = arrays["u"]
        if "count_sums" in stored:
            snapshots = training.snapshots = Snapshots(sampler)
            snapshots.taken, snapshots.counts = sampler.remembered, stored.matrix("count_sums", *snapshots.counts.shape)
            snapshots.u[:] = arrays["u_sums"]
        if "word_sums" in stored:
            sampler.word_sums = stored.matrix("word_sums", len(sampler.active), sampler.topics)
        if "group_sums" in stored:
            sampler.group_sums = stored.matrix("group_sums", len(sampler.layout.rows.parts), sampler.topics)
