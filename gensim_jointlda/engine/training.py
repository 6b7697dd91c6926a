"""The training loop."""

import logging
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from ..common.progress import progress_bar
from .estimate import LanguageEstimate, Snapshots
from .sampler import Sampler
from .schedule import MEASURE_EVERY, Schedule
from .wiring import Wiring

logger = logging.getLogger(__name__)

# Priors learned from the random start would be far too flat.
LEARN_AFTER = 20


class Training:
    """Runs a sampler through a schedule."""

    def __init__(self, sampler: Sampler, wiring: Wiring, schedule: Schedule) -> None:
        self.sampler, self.wiring, self.schedule = sampler, wiring, schedule
        self.snapshots: Snapshots | None = None

    def run(self, after_sweep: Callable[[], None], progress: bool | None) -> None:
        schedule = self.schedule
        with progress_bar(None, "Sampling", " sweeps", schedule.end, progress) as bar:
            while not schedule.finished:
                self._step()
                bar.total = schedule.end
                bar.update(schedule.done - bar.n)
                after_sweep()
        logger.info("sampled %i sweeps, and averaged those after sweep %s", schedule.done, schedule.burn_in)

    def estimate(self, groups: Sequence[np.ndarray]) -> list[LanguageEstimate]:
        """The topics so far. `groups` has each language's documents."""
        snapshots = self.snapshots
        if snapshots is None:
            snapshots = Snapshots(self.sampler)
            snapshots.add(self.sampler)
        return snapshots.estimate(self.sampler, self.wiring.plans, groups)

    def _step(self) -> None:
        sampler, schedule = self.sampler, self.schedule
        if not schedule.averaging and self.wiring.revise(sampler, schedule):
            sampler.connect(self.wiring.edges, self.wiring.active(schedule))
        sampler.set_heat(schedule.heat)
        # Turned draws would loosen the hold that seed words have on their topics.
        likelihood = sampler.sweep(schedule.measures_next, schedule.burning_in and sampler.priors.boosts is None)
        schedule.advance(None if likelihood is None else likelihood.nats / max(likelihood.tokens, 1))
        if likelihood is not None:
            logger.info("sweep %i: log-likelihood %.4f per token", *schedule.history[-1])
        if sampler.normalised:
            sampler.refresh_normaliser()
        if schedule.done % MEASURE_EVERY == 0 and schedule.done >= LEARN_AFTER and not schedule.averaging:
            self._learn()
        if schedule.takes_snapshot:
            self.snapshots = self.snapshots or Snapshots(sampler)
            sampler.side_by_side([partial(self.snapshots.add, sampler), sampler.remember])

    def _learn(self) -> None:
        sampler, priors = self.sampler, self.sampler.priors
        if priors.learn_alpha:
            priors.fit_alpha(sampler.tallies())
        if priors.learn_eta:
            u = sampler.u[:, : sampler.topics] if sampler.normalised else None
            priors.fit_eta(sampler.counts.matrix(), sampler.reach, u)
        if sampler.edges.has_choices:
            sampler.edges.learn_weights(sampler.edge_tokens())
        if priors.learn_alpha or priors.learn_eta or sampler.edges.has_choices:
            sampler.take_priors()
