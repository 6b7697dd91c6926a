"""The edges of JointLDA through training: its staged start, and a dictionary that grows."""

import numpy as np

from .edges import Edges
from .growth.growing import Growth, Plans
from .lexicon import Lexicon
from .links import Links, Synsets
from .sampler import Sampler
from .schedule import Schedule

# Sweeps over all words before their topics have a say in the links.
REGROW_AFTER = 20


class Wiring:
    """Chooses the edges, and the words to sample, as training goes. This one never changes them.

    `plans` are the soft translations by which terms pool their topics.
    """

    staged = False

    def __init__(self, edges: Edges, plans: Plans | None = None, words: np.ndarray | None = None) -> None:
        self.edges, self.plans = edges, plans or {}
        self._words = np.ones(len(edges.first) - 1, bool) if words is None else words

    def active(self, schedule: Schedule) -> np.ndarray:
        """The words to sample."""
        return self._words

    def adopt(self, edges: Edges) -> None:
        """Go on with other edges."""
        self.edges = edges

    def revise(self, sampler: Sampler, schedule: Schedule) -> bool:
        """Before each sweep, make any change to `edges` or `active`, and say whether there is one."""
        return False


class JointWiring(Wiring):
    """Samples only linked and `steered` words at first, so that topics begin shared."""

    def __init__(
        self, lexicon: Lexicon, links: Links, synsets: Synsets, steered: np.ndarray, growth: Growth | None
    ) -> None:
        super().__init__(
            Edges(lexicon, growth.links() if growth else links, synsets), growth.plans() if growth else None
        )
        self._growth = growth
        linked = self.edges.linked_words()
        self.staged, self._first_words = bool(linked.any()), linked | steered

    def active(self, schedule: Schedule) -> np.ndarray:
        return self._first_words if schedule.staged else super().active(schedule)

    def revise(self, sampler: Sampler, schedule: Schedule) -> bool:
        if self._growth and schedule.stage_end is not None and schedule.done == schedule.stage_end + REGROW_AFTER:
            self._growth.weigh_topics(sampler.word_counts())
            self.adopt(self.edges.with_links(self._growth.links()))
            return True
        return schedule.done == schedule.stage_end != 0
