"""Scores candidate translations between two languages, and turns the scores into links."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..._native.contexts import mean_of_best
from ...arrays.topic_tables import Table, smoothed
from ...common.arrays import rows_of, share_of
from ..links import Links, Origin
from ..transport import is_largest, scale_to_margins, support_of
from .contexts import Contexts
from .products import nearest, pair_products
from .spelling import similar_spellings

ROUNDS = 3
# From equal spellings alone, growth takes longer, and must lean harder on its surest links.
UNAIDED_ROUNDS, UNAIDED_POWER = 8, 3
# Early rounds only have to align the descriptions, which the commonest terms do.
EARLY_TERMS, EARLY_NEIGHBOURS = 8000, 10
NEIGHBOURS = 48
# Cosines are corrected for hubs by CSLS (Conneau and others, 2018), over this many neighbours.
HUB_NEIGHBOURS = 10

# The log-odds that a pair is a translation. Contexts count for more the more documents both terms are in, and
# spelling the longer both are. These weights and those below were chosen together, on development language pairs that
# docs/measurements.md does not report, by how often held-out documents found their translations.
CONTEXT, CONTEXT_PER_LOG_DOCUMENTS, MOST_LOG_DOCUMENTS = 10.0, 3.0, 5.0
CHANCE_SPELLING, SPELLING, SPELLING_PER_LETTER, MOST_LETTERS = 0.45, 8.5, 1.4, 9
RATE_GAP, BURST_GAP = 0.4, 0.7
GIVEN = 4.25
TOPICS = 5.0

MARGIN_EXPONENT = 0.8
SINKHORN_STEPS = 10
# A link weighs exp(LINK_CONTEXT * cosine). The bounds keep one sense of a word from silencing another.
LINK_CONTEXT, LINK_COSINES = 4.0, (-0.2, 0.5)
SMALLEST_PLANNED = 0.002
FEWEST_COMPANY = 0.25


class Side(NamedTuple):
    """One language's terms, and which of its described documents have a translation on the other side."""

    terms: Sequence[str]
    rates: np.ndarray
    contexts: Contexts
    translated: np.ndarray


class Pairing:
    """Self-training: the links make the two languages' descriptions comparable, and the descriptions give more links.

    `links` are the given ones, reweighted, and the learned ones. `plan` is (terms, terms): how much of their use the
    two terms of each candidate pair have in common.
    """

    def __init__(self, first: Side, second: Side, given: Links, workers: int) -> None:
        self._workers = workers
        self.sides, self.given, self.links = (first, second), given, given
        self._open = [_has_linked_company(first, given.left), _has_linked_company(second, given.right)]
        self._is_unaided = bool((given.origin == Origin.SPELLING).all()) and not len(first.translated)
        self._spelling = _spelling_scores(first.terms, second.terms, self._is_unaided, workers)
        self._hubs = [np.zeros(len(side.terms), np.float32) for side in self.sides]
        self._anchor_weight = np.ones(len(given.left))
        rounds = UNAIDED_ROUNDS if self._is_unaided else ROUNDS
        for number in range(1, rounds + 1):
            vectors = self._aligned()
            self._gather(vectors, *((None, NEIGHBOURS) if number == rounds else (EARLY_TERMS, EARLY_NEIGHBOURS)))
            self._score(vectors)
            plan = self._relink(self._scores)
        left, right = self._pairs
        kept = np.maximum(share_of(plan, left), share_of(plan, right)) >= SMALLEST_PLANNED
        kept[self._given_at] = True
        ends = left[kept].astype(np.int32), right[kept].astype(np.int32)
        self.plan = sparse.csr_array((plan[kept].clip(1e-20).astype(np.float32), ends), self._spelling.shape)

    def weigh_topics(self, first: sparse.csr_array, second: sparse.csr_array) -> None:
        """Link again, knowing each term's (terms, topics) counts.

        The plan stays as it is: topics that it had shaped could only confirm themselves.
        """
        likeness = pair_products(_topic_roots(first), _topic_roots(second), *self._pairs, self._workers)
        self._relink(self._scores + TOPICS * likeness)

    def _aligned(self) -> list[np.ndarray]:
        """Vectors for all terms, whose products are the cosines of their associations with the linked terms."""
        weight, ends = self._anchor_weight, (self.links.left, self.links.right)
        # A term with many translations is still one piece of evidence.
        crowds = np.prod([np.bincount(terms, weight)[terms] for terms in ends], axis=0)
        scale = np.sqrt(weight / np.sqrt(crowds.clip(1))).astype(np.float32)[:, None]
        anchors = [
            np.vstack([side.contexts.axes(terms) * scale, side.contexts.document_axes(side.translated)])
            for side, terms in zip(self.sides, ends, strict=True)
        ]
        aligned = []
        for side, own in zip(self.sides, anchors, strict=True):
            vectors = side.contexts.vectors
            norms = np.sqrt(np.einsum("ij,ij->i", vectors @ (own.T @ own), vectors).clip(1e-12))
            aligned.append(vectors / norms[:, None])
        return [aligned[0] @ (anchors[0].T @ anchors[1]), aligned[1]]

    def _gather(self, vectors: list[np.ndarray], most_terms: int | None, neighbours: int) -> None:
        """The candidates: the given pairs, those spelled alike, and each term's nearest in context."""
        searched = [
            side.contexts.described[is_open[side.contexts.described]][:most_terms]
            for side, is_open in zip(self.sides, self._open, strict=True)
        ]
        # Two more columns take off each term's closeness to everything, as the previous round found it.
        left, right = nearest(
            np.c_[vectors[0], -self._hubs[0] / 2, np.ones_like(self._hubs[0])][searched[0]],
            np.c_[vectors[1], np.ones_like(self._hubs[1]), -self._hubs[1] / 2][searched[1]],
            neighbours,
            self._workers,
        )
        given = self.given.left << 32 | self.given.right
        alike = self._spelling.row.astype(np.int64) << 32 | self._spelling.col
        keys = np.sort(np.concatenate([given, alike, searched[0][left] << 32 | searched[1][right]]))
        keys = keys[np.diff(keys, prepend=-1) != 0]
        self._pairs = keys >> 32, keys & 0xFFFFFFFF
        self._given_at, self._alike_at = np.searchsorted(keys, given), np.searchsorted(keys, alike)

    def _score(self, vectors: list[np.ndarray]) -> None:
        (first, second), (left, right) = self.sides, self._pairs
        self._cosines = pair_products(vectors[0], vectors[1], left, right, self._workers)
        self._hubs = [
            mean_of_best(self._cosines, terms, len(side.terms), HUB_NEIGHBOURS)
            for side, terms in zip(self.sides, self._pairs, strict=True)
        ]
        documents = np.minimum(first.contexts.documents[left], second.contexts.documents[right])
        trust = CONTEXT + CONTEXT_PER_LOG_DOCUMENTS * np.log(documents.clip(1)).clip(max=MOST_LOG_DOCUMENTS)
        scores = trust * (self._cosines - (self._hubs[0][left] + self._hubs[1][right]) / 2).astype(float)
        scores -= RATE_GAP * np.abs(np.log(first.rates[left] / second.rates[right]))
        scores -= BURST_GAP * np.abs(first.contexts.burstiness[left] - second.contexts.burstiness[right])
        scores[self._alike_at] += self._spelling.data
        scores[self._given_at] += GIVEN + np.log(self.given.weight)
        self._scores = scores

    def _relink(self, scores: np.ndarray) -> np.ndarray:
        """Let the candidates compete for each term, link those that win on both sides, and return the plan."""
        left, right = self._pairs
        margins = [side.rates**MARGIN_EXPONENT for side in self.sides]
        kernel = np.exp(scores) * np.sqrt(margins[0][left] * margins[1][right])
        plan = scale_to_margins(left, right, kernel, margins[0], margins[1], SINKHORN_STEPS)
        support = support_of(plan, left, right)
        kept = is_largest(support, left) & is_largest(support, right) & self._open[0][left] & self._open[1][right]
        kept[self._given_at] = True
        weight, origin = (
            np.exp(LINK_CONTEXT * (self._cosines.clip(*LINK_COSINES) - 1.0)),
            np.full(len(plan), Origin.LEARNED, np.int8),
        )
        weight[self._given_at] *= self.given.weight
        origin[self._given_at] = self.given.origin
        self.links = Links(left, right, weight, origin).select(kept)
        trust = support[kept] ** (UNAIDED_POWER if self._is_unaided else 1)
        self._anchor_weight = trust * kept.sum() / max(trust.sum(), 1e-30)
        return plan


def _topic_roots(counts: sparse.csr_array) -> Table:
    """The square roots of each term's p(topic | term), smoothed by one token."""
    topics, scale = counts.shape[1], 1 / np.sqrt(counts.sum(axis=1) + 1)
    excess = (np.sqrt(counts.data + 1 / topics) - topics**-0.5) * scale[rows_of(counts)]
    return smoothed(
        sparse.csr_array((excess, counts.indices, counts.indptr), counts.shape), scale, np.full(topics, topics**-0.5)
    )


def _has_linked_company(side: Side, linked: np.ndarray) -> np.ndarray:
    """Which terms may get new links. A subject that nothing ties says nothing about the other language."""
    company = side.contexts.company_share(linked, side.translated)
    return company > FEWEST_COMPANY * company[side.contexts.described].mean()


def _spelling_scores(left: Sequence[str], right: Sequence[str], by_sound: bool, workers: int) -> sparse.coo_array:
    alike = similar_spellings(left, right, by_sound=by_sound, workers=workers).tocoo()
    letters = np.minimum(np.fromiter(map(len, left), int)[alike.row], np.fromiter(map(len, right), int)[alike.col])
    alike.data = (alike.data - CHANCE_SPELLING) * (SPELLING + SPELLING_PER_LETTER * letters.clip(max=MOST_LETTERS))
    return alike
