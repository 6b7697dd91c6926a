"""Tables of counts in the form in which they travel. They hold whole numbers, so no sum depends on its order."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import sparse

from ..counts import ConceptCounts

Table: TypeAlias = np.ndarray | sparse.csr_array
# With fewer than one cell in this many filled, listing them saves more in bytes than it costs in time.
SPARSE_BELOW = 6
# The numbers of the tables that `count_tables` returns.
DENSE_ROWS, LISTED_ROWS = 0, 1


class Piece(NamedTuple):
    """Some `rows` of the table with the number `table`, in the narrowest arrays that hold them.

    `values` has all their cells, or else only those in `columns`, of which each row has `sizes`.
    """

    table: int
    rows: range
    width: int
    values: np.ndarray
    columns: np.ndarray | None = None
    sizes: np.ndarray | None = None

    @classmethod
    def of(cls, table: int, rows: range, cells: Table) -> "Piece":
        width = cells.shape[1]
        if isinstance(cells, np.ndarray):
            cells = narrowed(cells)
            if np.count_nonzero(cells) * SPARSE_BELOW >= cells.size:
                return cls(table, rows, width, cells)
            cells = _listed(cells)
        places = np.min_scalar_type(width)
        sizes = np.diff(cells.indptr).astype(places)
        return cls(table, rows, width, narrowed(cells.data), cells.indices.astype(places), sizes)

    def matrix(self, dtype: type = np.int64) -> sparse.csr_array:
        if self.sizes is None:
            return _listed(self.values).astype(dtype)
        return _matrix(self.values.astype(dtype), self.columns, self.sizes, self.width)


def narrowed(values: np.ndarray) -> np.ndarray:
    """Return whole numbers in the narrowest signed type that holds them."""
    lowest = min(int(values.min(initial=0)), -int(values.max(initial=0)) - 1)
    return values.astype(np.min_scalar_type(lowest), order="C")


def added(pieces: Sequence[Piece]) -> Table:
    """Add up pieces that have the same rows."""
    rows, width = len(pieces[0].rows), pieces[0].width
    dtype = np.int32 if max(piece.values.itemsize for piece in pieces) <= 2 else np.int64
    if sum(piece.values.size for piece in pieces) * SPARSE_BELOW < rows * width:
        return sum((piece.matrix(dtype) for piece in pieces[1:]), pieces[0].matrix(dtype))
    total = np.zeros((rows, width), dtype)
    for piece in pieces:
        if piece.sizes is None or piece.columns is None:
            total += piece.values
        else:
            total.ravel()[np.repeat(np.arange(rows) * width, piece.sizes) + piece.columns] += piece.values
    return total


def joined(pieces: Iterable[Piece], table: int = 0) -> sparse.csr_array:
    """Put a table together from its pieces."""
    own = [piece for piece in pieces if piece.table == table]
    rows = [np.arange(piece.rows.start, piece.rows.stop, piece.rows.step) for piece in own]
    return stacked(own, np.concatenate(rows), np.int64)


def stacked(pieces: Sequence[Piece], rows: np.ndarray, dtype: type) -> sparse.csr_array:
    """Return the matrix whose `rows` the pieces have, one after another."""
    lists = [piece if piece.sizes is not None else Piece.of(0, piece.rows, piece.matrix()) for piece in pieces]
    values, columns, sizes = zip(*(piece[3:] for piece in lists), strict=True)
    matrix = _matrix(
        np.concatenate(values, dtype=dtype),
        np.concatenate(columns, dtype=np.int32),
        np.concatenate(sizes),
        pieces[0].width,
    )
    return matrix if (rows[1:] > rows[:-1]).all() else matrix[np.argsort(rows, kind="stable")]


def count_tables(counts: ConceptCounts, less: ConceptCounts | None = None) -> list[Table]:
    """Return the dense rows of `counts`, in their own memory, and the listed ones.

    With `less`, return the changes since that copy. They overwrite `counts`, since new memory takes longer to fill.
    """
    listed = np.flatnonzero(counts.start >= counts.dense_cells)
    if less is not None:
        counts.cells[: counts.dense_cells] -= less.cells[: counts.dense_cells]
    return [_dense_rows(counts), counts.part(listed).matrix(None if less is None else less.part(listed))]


def add_to(counts: ConceptCounts, pieces: Iterable[Piece]) -> None:
    """Add the pieces of `count_tables`, and pass over those of any later tables."""
    is_listed = counts.start >= counts.dense_cells
    concepts = {DENSE_ROWS: np.flatnonzero(~is_listed), LISTED_ROWS: np.flatnonzero(is_listed)}
    for piece in pieces:
        rows = slice(piece.rows.start, piece.rows.stop, piece.rows.step)
        if piece.table == DENSE_ROWS and piece.sizes is None:
            _dense_rows(counts)[rows] += piece.values
        elif piece.table in concepts:
            matrix = piece.matrix(np.int32)
            counts.part(concepts[piece.table][rows]).add(matrix.indptr.astype(np.int64), matrix.indices, matrix.data)


def _dense_rows(counts: ConceptCounts) -> np.ndarray:
    return counts.cells[: counts.dense_cells].reshape(-1, counts.width)[:, : counts.topics]


def _listed(cells: np.ndarray) -> sparse.csr_array:
    filled, (rows, width) = np.flatnonzero(cells != 0), cells.shape
    sizes = np.diff(np.searchsorted(filled, np.arange(rows + 1) * width))
    return _matrix(cells.ravel()[filled], filled - np.repeat(np.arange(rows) * width, sizes), sizes, width)


def _matrix(values: np.ndarray, columns: np.ndarray | None, sizes: np.ndarray, width: int) -> sparse.csr_array:
    starts = np.zeros(len(sizes) + 1, np.int32 if len(values) < 1 << 31 else np.int64)
    np.cumsum(sizes, dtype=starts.dtype, out=starts[1:])
    return sparse.csr_array((values, np.asarray(columns, starts.dtype), starts), (len(sizes), width))
