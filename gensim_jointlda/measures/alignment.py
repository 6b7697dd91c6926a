"""Measures whether a topic means the same in every language."""

from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import digamma

from .._native.measures import count_rivals
from ..common.arrays import shares
from .arrays import weight_table

TILE = 256


class Retrieval(NamedTuple):
    """Holds the shares of translations that rank first and in the first five, and their mean reciprocal rank."""

    first: float
    first_five: float
    reciprocal_rank: float


def shared_mass(token_counts: ArrayLike) -> float:
    """Measure from (K, L) token counts how far the languages use the same topics, from 0 (none) to 1 (equally).

    Each language's counts are scaled to sum to 1, and the smallest share of each topic is added up.
    """
    return float(shares(weight_table(token_counts, "token_counts"), axis=0).min(axis=1).sum())


def translation_retrieval(queries: ArrayLike, candidates: ArrayLike) -> Retrieval:
    """Rank `candidates` for each of `queries` by the Hellinger distance between their (D, K) topic mixtures.

    Row `i` of `candidates` is the translation of query `i`; any further rows only compete. Ties are scored as if
    broken at random, so giving every document the same mixture earns chance. Memory is linear in D.
    """
    left, right = _roots(queries, "queries"), _roots(candidates, "candidates")
    if not 0 < len(left) <= len(right) or left.shape[1] != right.shape[1]:
        raise ValueError(
            f"Need at least one query, each with a candidate over the same topics, not {left.shape} and {right.shape}."
        )
    ahead, level = np.zeros((2, len(left)), np.int64)
    rough_left, rough_right = left.astype(np.float32), right.astype(np.float32)
    for start, first_candidate in product(range(0, len(left), TILE), range(0, len(right), TILE)):
        rough = rough_left[start : start + TILE] @ rough_right[first_candidate : first_candidate + TILE].T
        count_rivals(rough, start, first_candidate, left, right, ahead, level)
    first, first_five = (float(np.clip((rank - ahead) / level, 0, 1).mean()) for rank in (1, 5))
    return Retrieval(first, first_five, float(((digamma(ahead + level + 1) - digamma(ahead + 1)) / level).mean()))


def _roots(mixtures: ArrayLike, name: str) -> np.ndarray:
    table = np.ascontiguousarray(shares(weight_table(mixtures, name)), np.float64)
    return np.sqrt(table, out=table)
