"""Turns similarities into rankings, one-to-one pairs and confidences.

A hub is a document that is close to everything. Cross-domain similarity local scaling (CSLS; Conneau et al., "Word
Translation Without Parallel Data", 2018) corrects for hubs, and Sinkhorn's scaling makes documents compete.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import special

NEIGHBOURS = 10  # CSLS averages over this many.
# The rest were tuned on language pairs that docs/matching.md does not report. The first three are shares of a typical
# best similarity, which depends on the dictionary.
TEMPERATURE = 0.03
UNPAIRED_MARGIN = 0.1  # With this margin over its neighbours, a document would as soon stay unpaired.
HIGHEST_PRICE = 0.2  # Many documents can be about one event, and all of them should still find it.
BIDDING_ROUNDS = 20
CLEAR_LEAD = 0.3  # A pair is clear if it leads its rivals by this share of its similarity.
RIVAL_UNSEEN = 0.3  # The best rival of a lone document might have reached this.
# A logistic regression of "is the translation" gave these, on collections with from none to all of their counterparts.
BIAS, SIMILARITY_SLOPE, RIVAL_SLOPE, CLEAR_SLOPE = -6.6, 12.2, -7.7, 6.3


class Neighbours(NamedTuple):
    """Holds each document's best candidates as (documents, n) arrays, best first. Position -1 pads short rows."""

    positions: np.ndarray
    similarities: np.ndarray

    @classmethod
    def best(cls, positions: np.ndarray, similarities: np.ndarray, size: int) -> "Neighbours":
        """Keep the best `size` of candidates that are in any order. Ties go to the earlier document."""
        order = np.lexsort((positions, np.where(positions < 0, np.inf, -similarities)))[:, :size]
        rows = np.arange(len(order))[:, None]
        return cls(positions[rows, order], similarities[rows, order])

    def hubness(self) -> np.ndarray:
        """Return CSLS's mean similarity to the neighbours, leaving out the first, which may be a true counterpart."""
        others = slice(1, NEIGHBOURS + 1)
        present = self.positions[:, others] >= 0
        return (self.similarities[:, others] * present).sum(axis=1) / np.maximum(present.sum(axis=1), 1)

    def rival(self, rows: np.ndarray, partners: np.ndarray) -> np.ndarray:
        """Return the best similarity of each of these documents to any but its partner."""
        return self.similarities[rows, (self.positions[rows, 0] == partners).astype(np.intp)]

    def csls(self, penalties: np.ndarray, size: int) -> "Neighbours":
        """Rank again after subtracting each candidate's penalty and half of the document's own hubness."""
        scores = self.similarities - penalties[self.positions] - self.hubness()[:, None] / 2
        return Neighbours.best(self.positions, scores, size)

    def candidates(self) -> "CandidatePairs":
        rows, places = np.nonzero(self.positions >= 0)
        return CandidatePairs(rows, self.positions[rows, places], self.similarities[rows, places])


class CandidatePairs(NamedTuple):
    """Holds candidate pairs as three arrays of one length."""

    sources: np.ndarray
    targets: np.ndarray
    values: np.ndarray

    def take(self, chosen: np.ndarray) -> "CandidatePairs":
        return CandidatePairs(self.sources[chosen], self.targets[chosen], self.values[chosen])


def union(forward: Neighbours, backward: Neighbours) -> CandidatePairs:
    """Return the pairs in which either document is a candidate of the other."""
    ahead, back = forward.candidates(), backward.candidates()
    candidates = CandidatePairs(
        *map(np.concatenate, zip(ahead, (back.targets, back.sources, back.values), strict=True))
    )
    return candidates.take(np.unique(candidates.sources << 32 | candidates.targets, return_index=True)[1])


def prices(forward: Neighbours, backward: Neighbours) -> tuple[np.ndarray, np.ndarray]:
    """Measure how much each document is wanted by those of the other language, in units of similarity.

    This is Sinkhorn's scaling with slack: a document spreads one unit over its candidates and staying unpaired, so
    nothing assumes that it has a counterpart.
    """
    candidates, hubness = union(forward, backward), (forward.hubness(), backward.hubness())
    unit = max(forward.similarities[:, 0].mean(), backward.similarities[:, 0].mean(), 1e-9)
    margins = (candidates.values - (hubness[0][candidates.sources] + hubness[1][candidates.targets]) / 2) / unit
    gains = np.exp(np.minimum(margins.astype(float) - UNPAIRED_MARGIN, 3) / TEMPERATURE)
    ends, found = (candidates.sources, candidates.targets), []
    for side in (0, 1):  # The side that bids first absorbs the scale, so each side's prices need a run of their own.
        own, bidders, scale = ends[side], ends[1 - side], np.ones(len(hubness[side]))
        for _ in range(BIDDING_ROUNDS):
            bids = 1 / (1 + np.bincount(bidders, gains * scale[own], len(hubness[1 - side])))
            scale = 1 / (1 + np.bincount(own, gains * bids[bidders], len(scale)))
        found.append((unit * np.minimum(-TEMPERATURE * np.log(scale), HIGHEST_PRICE)).astype(np.float32))
    return found[0], found[1]


def one_to_one(candidates: CandidatePairs) -> np.ndarray:
    """Choose pairs greedily by value, so that no document is in two, and return their indices, best first."""
    order = np.lexsort((candidates.targets, candidates.sources, -candidates.values))
    taken: tuple[set[int], set[int]] = (set(), set())
    kept = []
    rows = zip(order.tolist(), candidates.sources[order].tolist(), candidates.targets[order].tolist(), strict=True)
    for index, source, target in rows:
        if source not in taken[0] and target not in taken[1]:
            taken[0].add(source)
            taken[1].add(target)
            kept.append(index)
    return np.array(kept, np.intp)


def confidence(pairs: CandidatePairs, forward: Neighbours, backward: Neighbours) -> np.ndarray:
    """Estimate the probability that each of these one-to-one pairs is a true one.

    A pair must be similar, and stand out from its documents' other candidates. It needs less of both where many
    pairs stand out, since most documents then have a counterpart.
    """
    sizes = len(forward.positions), len(backward.positions)
    rival = (forward.rival(pairs.sources, pairs.targets) + backward.rival(pairs.targets, pairs.sources)) / 2
    rival = np.maximum(rival, RIVAL_UNSEEN / math.sqrt(math.prod(sizes)), dtype=float)
    clear = (np.sum(rival < (1 - CLEAR_LEAD) * pairs.values) + 0.5) / (min(sizes) + 2)
    return special.expit(BIAS + SIMILARITY_SLOPE * pairs.values + RIVAL_SLOPE * rival + CLEAR_SLOPE * clear)
