"""Where documents keep their topic counts."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy import sparse

from .._native import tables
from ..arrays.kernels import LANES, width_of
from ..priors.alphas import Alphas

ROW_UNIT = 16
PACKED_UNITS = 2 * LANES // ROW_UNIT
SORTED_ROWS = 4096
ROW_TOKENS = 65_533  # A moving token is counted twice for a moment, and a label's topic always once more.


class Rows:
    """Translations form a group and share their counts.

    Counts are 16-bit, so a longer group deals its tokens evenly to several rows. Rows start at multiples of `step`.
    """

    def __init__(self, lengths: Sequence[np.ndarray], groups: Sequence[np.ndarray], alphas: Alphas) -> None:
        self.groups, self.topics, masks = groups, alphas.table.shape[2], alphas.masks
        group_lengths = np.bincount(np.concatenate(groups), np.concatenate(lengths)).astype(np.int64)
        self.parts = np.maximum(1, -(-group_lengths // ROW_TOKENS)).astype(np.int32)
        self.first = np.concatenate(([0], np.cumsum(self.parts)), dtype=np.int64)
        row_lengths = np.repeat(-(-group_lengths // self.parts), self.parts)
        self.packed = _packing_pays(row_lengths, self.topics)
        self.pinned = masks.chosen[self.by_row(masks.of_group)].astype(np.float32) if self.packed and masks else None
        entries = np.minimum(row_lengths + (0 if self.pinned is None else np.diff(self.pinned.indptr)), self.topics)
        self.most_entries = int(entries.sum())
        self.step = PACKED_UNITS if self.packed else width_of(self.topics) // ROW_UNIT
        steps = np.minimum(entries + 1, self.topics) // LANES + 1 if self.packed else np.ones_like(entries)
        self.start = np.concatenate(([0], np.cumsum(steps * self.step)))
        self.size = int(self.start[-1]) * ROW_UNIT
        if self.start[-1] >= 1 << 32:
            raise ValueError("The documents' topic counts would take over 128 GB. Use fewer topics or documents.")

    def by_row(self, values: np.ndarray) -> np.ndarray:
        """Repeat each group's values for each of its rows."""
        return np.repeat(values, self.parts, axis=0)

    def by_step(self, values: np.ndarray) -> np.ndarray:
        """Repeat each group's values for each `step` of the table, where the kernel looks them up."""
        return np.repeat(self.by_row(values), np.diff(self.start) // self.step, axis=0)

    def counts(self, documents: np.ndarray) -> sparse.csr_array:
        """The table `documents` as a matrix of rows by topics."""
        starts = np.empty(len(self.start), np.int64)
        topics, counts = (np.empty(self.most_entries + 1, dtype) for dtype in (np.int32, np.float32))
        tables.list_document_counts(documents, self.start, self.packed, self.topics, starts, topics, counts)
        size = starts[-1]
        matrix = sparse.csr_array(
            (counts[:size], topics[:size], starts.astype(np.int32)), (len(starts) - 1, self.topics)
        )
        return matrix if self.pinned is None else matrix - self.pinned

    def by_group(self, counts: sparse.csr_array) -> sparse.csr_array:
        """`counts` with each group's rows added up."""
        rows = self.first[-1]
        if rows == len(self.parts):
            return counts
        return sparse.csr_array((np.ones(rows, np.float32), np.arange(rows), self.first)) @ counts

    def lengths(self, documents: np.ndarray) -> np.ndarray:
        """The tokens that each row of the table counts."""
        sums = tables.sum_document_counts(documents, self.start, self.packed)
        return sums if self.pinned is None else sums - np.diff(self.pinned.indptr)

    def sortings(self, documents: np.ndarray) -> list[Callable[[], None]]:
        """Tasks that give packed counts the one order that does not depend on their history."""
        firsts = range(0, len(self.start) - 1, SORTED_ROWS) if self.packed else ()
        return [partial(tables.sort_packed, documents, self.start[first : first + SORTED_ROWS + 1]) for first in firsts]


def _packing_pays(lengths: np.ndarray, topics: int) -> bool:
    """Compare the cost of a token, in dense vectors. A document uses about length ** 0.7 topics."""
    if not lengths.any():
        return False
    packed_vectors = np.minimum(lengths**0.7, topics) // LANES + 1
    return bool(9 + 1.5 * np.average(packed_vectors, weights=lengths) < topics / LANES)
