"""The topics that labelled documents may use."""

from typing import NamedTuple

import numpy as np
from scipy import sparse


class Masks(NamedTuple):
    """`chosen` is (masks, topics): those of the labels' topics, the first `label_topics`, that each mask allows.

    Every mask allows the later topics. Mask 0 chooses none, and allows all. `of_group` gives each group its mask.
    """

    chosen: sparse.csr_array
    of_group: np.ndarray
    label_topics: int

    @classmethod
    def none(cls, topics: int) -> "Masks":
        """One mask, and a number for it that broadcasts to all groups."""
        return cls(sparse.csr_array((1, topics)), np.zeros(1, np.int32), 0)

    @property
    def restricts(self) -> bool:
        return self.chosen.shape[0] > 1

    def sums(self, alpha: np.ndarray) -> np.ndarray:
        """Of each mask's topics."""
        return np.r_[alpha.sum(), (self.chosen @ alpha)[1:] + alpha[self.label_topics :].sum()]

    def by_topic(self, values: np.ndarray) -> np.ndarray:
        """For each topic, the sum of the values of the masks that allow it."""
        return np.where(self._is_free, values.sum(), values @ self.chosen + values[0])

    def table(self, packed: bool) -> np.ndarray:
        """Rows of topics for the kernel, to multiply by alpha.

        Dense documents have a row for each mask. Packed ones have two, without labels and with them, and then for each
        of those the topics that the documents' own lists decide.
        """
        every = np.ones(len(self._is_free), bool)
        if packed and self.restricts:
            return np.array([every, self._is_free, ~every, ~self._is_free])
        return np.vstack([every, (self.chosen[1:].toarray() > 0) | self._is_free])

    @property
    def _is_free(self) -> np.ndarray:
        return np.arange(self.chosen.shape[1]) >= self.label_topics
