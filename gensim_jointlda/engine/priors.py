"""The Dirichlet priors, what else is known before sampling, and how the priors are learned."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import digamma

from .edges import Edges
from .kernels import padded

SMALLEST_PRIOR, LARGEST_PRIOR = 1e-8, 1e8
# A corpus that is too small or too plain would send a learned prior to zero or infinity.
LEARNED_RANGE = (1e-3, 10.0)
FIXED_POINT_STEPS = 5
SAMPLED_CONCEPTS = 2000
SPREAD_STEPS = 3


class Tallies(NamedTuple):
    """How many documents have each `mask` of topics and `length`, and each number of `tokens` in a `topic`."""

    mask: np.ndarray
    length: np.ndarray
    documents_like: np.ndarray
    topic: np.ndarray
    tokens: np.ndarray
    entries_like: np.ndarray

    @classmethod
    def of(cls, documents: sparse.csr_array, masks: np.ndarray) -> "Tallies":
        lengths = documents.sum(axis=1)
        return cls(*_tally(np.broadcast_to(masks, lengths.shape), lengths), *_tally(documents.indices, documents.data))


@dataclass
class Priors:
    """`alpha` is (topics,). A concept's prior is `eta`, plus its words' `boosts` and `earlier` counts (words, topics).

    With labels, `allowed` holds masks of topics and `mask_of` gives each group of documents its mask.
    """

    alpha: np.ndarray
    eta: float
    learn_alpha: bool = False
    learn_eta: bool = False
    boosts: sparse.csr_array | None = None
    earlier: sparse.csr_array | None = None
    allowed: np.ndarray | None = None
    mask_of: np.ndarray | None = None

    def steered(self, words: int) -> np.ndarray:
        """Which of the words have a boost in some topic."""
        return np.zeros(words, bool) if self.boosts is None else self.boosts.max(axis=1).toarray().ravel() > 0

    def document_table(self) -> np.ndarray:
        """Alpha for each mask of topics."""
        return self.alpha[None] if self.allowed is None else self.alpha * self.allowed

    def concept_table(self, edges: Edges) -> np.ndarray:
        """Beta by concept and topic, or one row for all concepts."""
        table = np.full((1, len(self.alpha)), self.eta, np.float32)
        if self.boosts is not None:
            table = table + (edges.spread(edges.share) @ self.boosts).toarray()
        if self.earlier is not None:
            table = table + _concept_counts(self.earlier, edges, self.eta)
        return padded(table.clip(SMALLEST_PRIOR), fill=1)

    def pseudo_tokens(self, edges: Edges) -> np.ndarray:
        """What the boosts and earlier counts add to each topic, by language."""
        languages = range(len(edges.lexicon.languages))
        totals = np.zeros((len(languages), len(self.alpha)))
        for table in (self.boosts, self.earlier):
            if table is not None:
                totals += [table[edges.words_of(language)].sum(axis=0) for language in languages]
        return totals.clip(0)

    def fit_alpha(self, tallies: Tallies) -> None:
        """Minka's fixed point, from the documents' topic counts."""
        masks = np.ones((1, len(self.alpha))) if self.allowed is None else self.allowed
        mask, length, documents_like, topic, count, entries_like = tallies
        for _ in range(FIXED_POINT_STEPS):
            alpha, sums = self.alpha[topic], (masks @ self.alpha)[mask]
            used = np.bincount(topic, entries_like * (digamma(count + alpha) - digamma(alpha)), len(self.alpha))
            offered = np.bincount(mask, documents_like * (digamma(length + sums) - digamma(sums)), len(masks)) @ masks
            self.alpha = np.clip(self.alpha * used / np.maximum(offered, 1e-9), *LEARNED_RANGE)

    def fit_eta(self, counts: np.ndarray, reach: np.ndarray, u: np.ndarray | None) -> None:
        """Minka's fixed point, from the concepts' topic counts. Without `u`, a topic is normalised as a whole."""
        frequency = np.bincount(np.minimum(counts[counts > 0], 1 << 16))
        count = np.flatnonzero(frequency)
        reach = reach[reach.any(axis=1)]
        if u is None:
            totals, prior_sum = counts.sum(axis=0), len(counts) * self.eta
            offered = len(counts) * (digamma(totals + prior_sum) - digamma(prior_sum)).sum()
        else:
            sample = reach[:: -(-len(reach) // SAMPLED_CONCEPTS)]
            offered = len(reach) * np.log1p(np.einsum("cl,lk->ck", sample, u), dtype=float).mean(axis=0).sum()
        for _ in range(FIXED_POINT_STEPS):
            used = (frequency[count] * (digamma(count + self.eta) - digamma(self.eta))).sum()
            self.eta = float(np.clip(self.eta * used / max(offered, 1e-9), *LEARNED_RANGE))


def _tally(groups: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The distinct (group, value) pairs, and how often each occurs."""
    keys, counts = np.unique(groups.astype(np.int64) << 32 | values.astype(np.int64), return_counts=True)
    return keys >> 32, keys & 0xFFFFFFFF, counts


def _concept_counts(word_counts: sparse.csr_array, edges: Edges, eta: float) -> np.ndarray:
    """Divide each word's count in each topic among its edges, as the sampler would have."""
    spread, weights = edges.spread(edges.share), edges.spread(edges.weight)
    counts = (spread @ word_counts).toarray()
    if len(edges.concept) > word_counts.shape[0]:
        for _ in range(SPREAD_STEPS):
            smoothed = (counts + np.float32(eta)) / edges.reach.sum(axis=1, keepdims=True, dtype=np.float32)
            counts = smoothed * (weights @ word_counts.multiply(1 / (weights.T @ smoothed))).toarray()
    return counts
