"""From similarities to decisions: the correction for documents that are close to everything, and one-to-one pairs."""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

NEIGHBOURS = 10
# These three are shares of a typical best similarity, which depends on the dictionary.
TEMPERATURE = 0.03
UNPAIRED_MARGIN = 0.1  # The margin over its neighbours at which a document would as soon stay unpaired.
BIDDING_ROUNDS = 20
HIGHEST_PRICE = 0.2  # Many documents can be about one event, and all of them should still find it.
CLEAR_LEAD = 0.3
# A logistic regression of "is the translation", fitted on collections that had from none to all of their counterparts.
BIAS, SIMILARITY_SLOPE, RIVAL_SLOPE, CLEAR_SLOPE = -6.6, 12.2, -7.7, 6.3
RIVAL_UNSEEN = 0.3  # What the best rival of a lone document might have reached.


class Neighbours(NamedTuple):
    """Each document's best candidates in the other language, best first. Position -1 pads short rows."""

    positions: np.ndarray
    similarities: np.ndarray

    @classmethod
    def best(cls, positions: np.ndarray, similarities: np.ndarray, size: int) -> "Neighbours":
        """From candidates in any order. Ties go to the earlier document."""
        order = np.lexsort((positions, np.where(positions < 0, np.inf, -similarities)))[:, :size]
        return cls(np.take_along_axis(positions, order, 1), np.take_along_axis(similarities, order, 1))

    def crowding(self) -> np.ndarray:
        """The mean similarity of the nearest candidates after the first, which may be a true counterpart."""
        others = slice(1, NEIGHBOURS + 1)
        present = self.positions[:, others] >= 0
        return (self.similarities[:, others] * present).sum(axis=1) / np.maximum(present.sum(axis=1), 1)

    def rival(self, rows: np.ndarray, partners: np.ndarray) -> np.ndarray:
        """The best similarity of each of these documents to any but its partner."""
        return self.similarities[rows, (self.positions[rows, 0] == partners).astype(np.intp)]

    def corrected(self, penalties: np.ndarray, size: int) -> "Neighbours":
        """The best `size` once each candidate's penalty, and half of the document's own crowding, are subtracted."""
        scores = self.similarities - penalties[self.positions] - self.crowding()[:, None] / 2
        return Neighbours.best(self.positions, scores, size)

    def edges(self) -> "Edges":
        rows, places = np.nonzero(self.positions >= 0)
        return Edges(rows, self.positions[rows, places], self.similarities[rows, places])


class Edges(NamedTuple):
    """Candidate pairs."""

    sources: np.ndarray
    targets: np.ndarray
    values: np.ndarray

    def take(self, chosen: np.ndarray) -> "Edges":
        return Edges(self.sources[chosen], self.targets[chosen], self.values[chosen])


def union(forward: Neighbours, backward: Neighbours) -> Edges:
    """The pairs in which either document is a candidate of the other."""
    ahead, back = forward.edges(), backward.edges()
    edges = Edges(*map(np.concatenate, zip(ahead, (back.targets, back.sources, back.values), strict=True)))
    return edges.take(np.unique(edges.sources << 32 | edges.targets, return_index=True)[1])


def prices(forward: Neighbours, backward: Neighbours) -> tuple[np.ndarray, np.ndarray]:
    """How much each document is wanted by those of the other language, in units of similarity.

    This is Sinkhorn's scaling with slack: a document spreads one unit over its candidates and staying unpaired, so
    nothing assumes that it has a counterpart.
    """
    edges, crowding = union(forward, backward), (forward.crowding(), backward.crowding())
    unit = max(forward.similarities[:, 0].mean(), backward.similarities[:, 0].mean(), 1e-9)
    margins = (edges.values - (crowding[0][edges.sources] + crowding[1][edges.targets]) / 2) / unit
    gains = np.exp(np.minimum(margins.astype(float) - UNPAIRED_MARGIN, 3) / TEMPERATURE)
    ends, found = (edges.sources, edges.targets), []
    for side in (0, 1):  # The side that bids first absorbs the scale, so each side's prices need a run of their own.
        own, bidders, scale = ends[side], ends[1 - side], np.ones(len(crowding[side]))
        for _ in range(BIDDING_ROUNDS):
            bids = 1 / (1 + np.bincount(bidders, gains * scale[own], len(crowding[1 - side])))
            scale = 1 / (1 + np.bincount(own, gains * bids[bidders], len(scale)))
        found.append((unit * np.minimum(-TEMPERATURE * np.log(scale), HIGHEST_PRICE)).astype(np.float32))
    return found[0], found[1]


def one_to_one(edges: Edges) -> np.ndarray:
    """The edges that a greedy choice by value keeps, best first, as indices."""
    order = np.lexsort((edges.targets, edges.sources, -edges.values))
    taken: tuple[set[int], set[int]] = (set(), set())
    kept = []
    rows = zip(order.tolist(), edges.sources[order].tolist(), edges.targets[order].tolist(), strict=True)
    for edge, source, target in rows:
        if source not in taken[0] and target not in taken[1]:
            taken[0].add(source)
            taken[1].add(target)
            kept.append(edge)
    return np.array(kept, np.intp)


def confidence(pairs: Edges, forward: Neighbours, backward: Neighbours) -> np.ndarray:
    """From 0 to 1: how likely each of these one-to-one pairs is to be a true one.

    A pair must be similar, and stand out from its documents' other candidates. It needs less of both where many
    pairs stand out, since most documents then have a counterpart.
    """
    sizes = len(forward.positions), len(backward.positions)
    rival = (forward.rival(pairs.sources, pairs.targets) + backward.rival(pairs.targets, pairs.sources)) / 2
    rival = np.maximum(rival, RIVAL_UNSEEN / math.sqrt(math.prod(sizes)), dtype=float)
    clear = (np.sum(rival < (1 - CLEAR_LEAD) * pairs.values) + 0.5) / (min(sizes) + 2)
    return special.expit(BIAS + SIMILARITY_SLOPE * pairs.values + RIVAL_SLOPE * rival + CLEAR_SLOPE * clear)
