"""Products of the rows of two tables, which are too many to hold."""

from itertools import product
from typing import NamedTuple

import numpy as np

from ...arrays.kernels import kernels, width_of
from ...arrays.topic_tables import Table
from ...common.arrays import row_blocks
from ...common.threads import on_threads

# Products are made in pieces that fit in the cache.
TILE_ROWS, TILE_COLUMNS, PAIR_CELLS = 192, 512, 1 << 17
# Tiles are dealt to a grid with this side. The cells of a diagonal share nothing, so threads change no result.
GRID = 16


class Best(NamedTuple):
    """For each row, a heap of its largest products, and with which rows of the other table."""

    scores: np.ndarray
    numbers: np.ndarray
    least: np.ndarray

    @classmethod
    def empty(cls, rows: int, count: int) -> "Best":
        scores = np.full((rows, count), -np.inf, np.float32)
        return cls(scores, np.full((rows, count), -1, np.int32), scores[:, 0].copy())

    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        rows, places = np.nonzero(self.numbers >= 0)
        return rows, self.numbers[rows, places]


def nearest(left: np.ndarray, right: np.ndarray, count: int, workers: int = 1) -> tuple[np.ndarray, np.ndarray]:
    """The pairs of rows whose product is among the `count` largest of either."""
    right = np.pad(right, ((0, width_of(len(right)) - len(right)), (0, 0)), constant_values=np.nan)  # Never the larger.
    of_rows, of_columns = Best.empty(len(left), count), Best.empty(len(right), count)
    rows, columns = range(0, len(left), TILE_ROWS), range(0, len(right), TILE_COLUMNS)

    def search(cell: tuple[int, int]) -> None:
        row_part, column_part = cell
        for column, row in product(columns[column_part::GRID], rows[row_part::GRID]):
            tile = left[row : row + TILE_ROWS] @ right[column : column + TILE_COLUMNS].T
            kernels().offer_tile(tile, row, column, of_rows, of_columns)

    for shift in range(GRID):
        list(on_threads(search, [(part, (part - shift) % GRID) for part in range(GRID)], workers))
    (own_left, their_right), (own_right, their_left) = of_rows.pairs(), of_columns.pairs()
    return np.r_[own_left, their_left], np.r_[their_right, own_right]


def pair_products(first: Table, second: Table, left: np.ndarray, right: np.ndarray, workers: int = 1) -> np.ndarray:
    """`first[left[i]] @ second[right[i]]` for each i."""
    products = np.empty(len(left), np.float32)

    def multiply(pairs: slice) -> None:
        products[pairs] = np.einsum("ij,ij->i", first[left[pairs]], second[right[pairs]])

    list(on_threads(multiply, row_blocks(len(left), first.shape[1], PAIR_CELLS), workers))
    return products
