"""The concepts' topic counts. extensions/concepts.pxi reads and writes them."""

import copy
from collections.abc import Callable

import numpy as np
from scipy import sparse

from ..arrays.kernels import kernels, width_of
from ..arrays.workspace import Workspace

HEADER_CELLS = 4
# With fewer topics, a dense row is as quick to read as a list.
LISTED_FROM_WIDTH = 128


def row_cells(tokens: np.ndarray, topics: int) -> np.ndarray:
    """The size of each row, given the most tokens that it may count: that of a list, if it is less than a dense one."""
    width = width_of(topics)
    return np.minimum(HEADER_CELLS + 2 * tokens, width) if width >= LISTED_FROM_WIDTH else np.full(len(tokens), width)


class ConceptCounts:
    """Dense rows for the frequent concepts, and after them lists for the rare. `tokens` bounds each one's sum."""

    def __init__(self, tokens: np.ndarray, topics: int, workspace: Workspace) -> None:
        self.topics, self.width, self._workspace = topics, width_of(topics), workspace
        sizes = row_cells(tokens, topics)
        listed = sizes < self.width
        order = np.argsort(listed, kind="stable")
        self.start = np.empty(len(sizes), np.int64)
        self.start[order] = np.cumsum(sizes[order]) - sizes[order]
        self.dense_cells, self.has_lists = int(sizes[~listed].sum()), bool(listed.any())
        self.cells = workspace.zeros(int(sizes.sum()), np.int32)
        self.cells[self.start[listed]] = tokens[listed]
        self._tokens = tokens

    def __len__(self) -> int:
        return len(self.start)

    def copy(self) -> "ConceptCounts":
        other = copy.copy(self)
        other.cells = self._workspace.zeros(len(self.cells), np.int32)
        other.cells[:] = self.cells
        return other

    def part(self, concepts: np.ndarray) -> "ConceptCounts":
        """The chosen concepts, in the same memory."""
        other = copy.copy(self)
        other.start, other._tokens = self.start[concepts], self._tokens[concepts]
        return other

    def matrix(self, less: "ConceptCounts | None" = None) -> sparse.csr_array:
        """Concepts by topics; with `less`, the changes since that copy."""
        most = self._tokens * (1 if less is None else 2)
        return listed_rows(most, self.topics, lambda sizes, pairs: kernels().list_counts(self, less, sizes, pairs))

    def add(self, starts: np.ndarray, topics: np.ndarray, steps: np.ndarray) -> None:
        """Add a CSR matrix, after which no concept may have more than its tokens."""
        kernels().add_counts(self, starts, topics.astype(np.int32), steps.astype(np.int32))


def listed_rows(tokens: np.ndarray, topics: int, write: Callable[[np.ndarray, np.ndarray], None]) -> sparse.csr_array:
    """The matrix that a kernel writes as its rows' sizes and their (topic, count) pairs. `tokens` bounds each size."""
    starts, pairs = np.zeros(len(tokens) + 1, np.int64), np.empty((np.minimum(tokens, topics).sum() + 1, 2), np.int32)
    write(starts[1:], pairs)
    starts = starts.cumsum(dtype=np.int32 if len(pairs) < 1 << 31 else np.int64)
    return sparse.csr_array(
        (pairs[: starts[-1], 1].copy(), pairs[: starts[-1], 0].copy(), starts), (len(tokens), topics)
    )
