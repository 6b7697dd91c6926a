"""Pairs of words as arrays of indices: the columns that a concept map is made of."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from .._native.pairs import joined, merged_pairs, usable_pairs

MAX_PAIRS = 200_000_000

Item = TypeVar("Item")


class Pairs(NamedTuple):
    """Word pairs as three arrays of one length: two of int32 ids and one of float64 weights."""

    left: np.ndarray
    right: np.ndarray
    weight: np.ndarray


class WordPairs(NamedTuple):
    """Word pairs as a reader found them. Without `weights`, each weighs 1."""

    languages: tuple[str, str]
    left: Sequence[str]
    right: Sequence[str]
    weights: Sequence[float] | np.ndarray | None = None


def factorise(column: Sequence[Item]) -> tuple[list[Item], np.ndarray]:
    """The distinct items of a column, and the column as indices into them."""
    index: dict[Item, int] = {}
    first_rows = np.fromiter(map(index.setdefault, column, range(len(column))), np.int32, len(column))
    rank = np.cumsum(first_rows == np.arange(len(column)), dtype=np.int32) - 1
    return list(index), rank[first_rows]


def unique_pairs(parts: Sequence[Pairs], add: bool = False) -> Pairs:
    """All the pairs once, sorted by ids. A repeated pair keeps its largest weight or, with `add`, their sum."""
    left, right, weight = parts[0] if len(parts) == 1 else map(np.concatenate, zip(*parts, strict=True))
    return Pairs(*merged_pairs(_ids(left), _ids(right), weight, add))


def select(pairs: Pairs, rows: np.ndarray | slice) -> Pairs:
    """Some rows, by mask, indices or slice."""
    return Pairs(pairs.left[rows], pairs.right[rows], pairs.weight[rows])


def flipped(pairs: Pairs) -> Pairs:
    """The pairs with their sides exchanged, in the same order."""
    return Pairs(pairs.right, pairs.left, pairs.weight)


def join(keys: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every (i, j) with `keys[i] == others[j]`, as two arrays. Keys are ids; `others` may hold -1 for none."""
    return joined(_ids(keys), _ids(others), MAX_PAIRS)


def usable(pairs: Pairs, left: np.ndarray, right: np.ndarray) -> tuple[Pairs, np.ndarray, np.ndarray]:
    """The pairs that have a weight and whose words these two masks allow, and the masks of the words that they use."""
    kept, left, right = usable_pairs(_ids(pairs.left), _ids(pairs.right), np.asarray(pairs.weight, float), left, right)
    return pairs if kept.all() else select(pairs, kept), left, right


def _ids(column: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(column, np.int32)
