"""The Dirichlet priors, what else is known before sampling, and how the priors are learned."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import digamma

from ..common.arrays import rows_of, share_of
from .edges import Edges
from .masks import Masks

SMALLEST_PRIOR, LARGEST_PRIOR = 1e-8, 1e8
# A corpus that is too small or too plain would send a learned prior to zero or infinity.
LEARNED_RANGE = (1e-3, 10.0)
FIXED_POINT_STEPS = 5
SAMPLED_CONCEPTS = 2000
SPREAD_STEPS = 3
# At full heat, alpha adds up to this times the root of a typical document's length, and eta to this share of a topic.
# With a hotter alpha in long documents, topics form so fast that distinct ones merge.
HOT_ALPHA, HOT_ETA = 1.5, 0.5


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
class ConceptPrior:
    """Beta is `eta` plus a `table` of concepts by topics, whose `lowest` value may be negative."""

    eta: float
    table: sparse.csr_array
    lowest: float

    @property
    def least(self) -> float:
        return max(self.eta + self.lowest, SMALLEST_PRIOR)


@dataclass
class Priors:
    """`alpha` is (topics,). A concept's prior is `eta`, plus its words' `boosts` and `earlier` counts (words, topics).

    Sparse priors make tokens cling to their first topics. So a run starts with `hot_alpha`, a sum over the topics, and
    `hot_eta`, if those are larger.
    """

    alpha: np.ndarray
    eta: float
    masks: Masks
    learn_alpha: bool = False
    learn_eta: bool = False
    boosts: sparse.csr_array | None = None
    earlier: sparse.csr_array | None = None
    hot_alpha: float = 0
    hot_eta: float = 0

    def steered(self, words: int) -> np.ndarray:
        """Which of the words have a boost in some topic."""
        return np.zeros(words, bool) if self.boosts is None else self.boosts.max(axis=1).toarray().ravel() > 0

    def set_heat(self, lengths: np.ndarray, concepts: int) -> None:
        """From the lengths of all documents."""
        self.hot_alpha = HOT_ALPHA * np.sqrt(lengths[lengths > 0].mean())
        self.hot_eta = HOT_ETA * lengths.sum() / (concepts * len(self.alpha))

    def at(self, heat: float) -> tuple[np.ndarray, float]:
        """Alpha and eta, which are hot at 1 and themselves at 0."""
        alpha_factor, eta_factor = max(1, self.hot_alpha / self.alpha.sum()), max(1, self.hot_eta / self.eta)
        return self.alpha * alpha_factor**heat, self.eta * eta_factor**heat

    def concept_prior(self, edges: Edges) -> ConceptPrior:
        table = sparse.csr_array((len(edges.reach), len(self.alpha)), dtype=np.float32)
        if self.boosts is not None:
            table += edges.spread(edges.share) @ self.boosts
        if self.earlier is not None:
            table += _concept_counts(self.earlier, edges, self.eta)
        values = table.data.clip(SMALLEST_PRIOR - self.eta).astype(np.float32)
        table = sparse.csr_array(
            (values, *(part.astype(np.int32) for part in (table.indices, table.indptr))), table.shape
        )
        return ConceptPrior(self.eta, table, float(values.min(initial=0)))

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
        mask, length, documents_like, topic, count, entries_like = tallies
        for _ in range(FIXED_POINT_STEPS):
            alpha, sums = self.alpha[topic], self.masks.sums(self.alpha)
            used = np.bincount(topic, entries_like * (digamma(count + alpha) - digamma(alpha)), len(self.alpha))
            by_mask = np.bincount(
                mask, documents_like * (digamma(length + sums[mask]) - digamma(sums[mask])), len(sums)
            )
            offered = self.masks.by_topic(by_mask)
            self.alpha = np.clip(self.alpha * used / np.maximum(offered, 1e-9), *LEARNED_RANGE)

    def fit_eta(self, counts: sparse.csr_array, reach: np.ndarray, u: np.ndarray | None) -> None:
        """Minka's fixed point, from the concepts' topic counts. Without `u`, a topic is normalised as a whole."""
        frequency = np.bincount(np.minimum(counts.data, 1 << 16))
        count = np.flatnonzero(frequency)
        reach = reach[reach.any(axis=1)]
        if u is None:
            totals, prior_sum = counts.sum(axis=0), counts.shape[0] * self.eta
            offered = counts.shape[0] * (digamma(totals + prior_sum) - digamma(prior_sum)).sum()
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


def _concept_counts(word_counts: sparse.csr_array, edges: Edges, eta: float) -> sparse.csr_array:
    """Divide each word's count in each topic among its edges, as the sampler would have."""
    counts = edges.spread(edges.share) @ word_counts
    if len(edges.concept) == word_counts.shape[0] or not counts.nnz:
        return counts
    cells = sparse.csr_array((np.arange(word_counts.nnz), word_counts.indices, word_counts.indptr), word_counts.shape)
    by_edge = cells[edges.word]
    edge, cell, topic = rows_of(by_edge), by_edge.data, by_edge.indices
    concept = edges.concept[edge]
    pull = edges.weight[edge] / edges.reach.sum(axis=1)[concept]
    for _ in range(SPREAD_STEPS):
        counts.sort_indices()
        parts = share_of((counts[concept, topic] + eta) * pull, cell) * word_counts.data[cell]
        counts = sparse.csr_array((parts, (concept, topic)), counts.shape)
    return counts
