"""The edges of JointLDA, and its staged start."""

import numpy as np

from .edges import Edges
from .sampler import Sampler
from .schedule import Schedule


class StagedWiring:
    """Samples only the `anchors` at first, so that topics begin shared, and then all words."""

    def __init__(self, edges: Edges, anchors: np.ndarray | None) -> None:
        self.edges, self.anchors = edges, anchors
        self.staged = anchors is not None

    def start(self, schedule: Schedule) -> tuple[Edges, np.ndarray]:
        if self.anchors is not None and schedule.staged:
            return self.edges, self.anchors
        return self.edges, np.ones(len(self.edges.first) - 1, bool)

    def revise(self, sampler: Sampler, schedule: Schedule) -> tuple[Edges, np.ndarray] | None:
        return self.start(schedule) if schedule.done == schedule.stage_end != 0 else None
