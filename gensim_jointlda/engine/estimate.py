"""Topics from the counts of several sweeps. Their average is less noisy than any one state of the chain."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .growth.growing import Plans
from .kernels import kernels, padded
from .pooling import pool
from .sampler import Sampler

# A word's concepts count as this many of its own tokens.
CONCEPT_TOKENS = 5


class LanguageEstimate(NamedTuple):
    """Rows of topics are padded to whole vectors."""

    word_topics: np.ndarray  # (words, topics): p(word | topic)
    word_counts: sparse.csr_array  # (words, topics)
    document_counts: sparse.csr_array  # (documents, topics)
    pooled_topics: np.ndarray | None = None  # (words, topics), if the dictionary grew
    term_topics: np.ndarray | None = None  # (terms, topics), with analyses: p(lemma | topic)
    forms: sparse.csr_array | None = None  # (words, terms), with analyses: p(form | lemma)

    @property
    def evidence(self) -> np.ndarray:
        """The table from which new documents get their topics."""
        return self.word_topics if self.pooled_topics is None else self.pooled_topics


class Snapshots:
    """Running sums of the sampler's counts."""

    def __init__(self, sampler: Sampler) -> None:
        self.taken = 0
        self.counts = sampler.workspace.zeros(sampler.counts.shape, np.float32)
        self.u = np.zeros_like(sampler.u)

    def add(self, sampler: Sampler) -> None:
        self.taken += 1
        kernels().add_counts(sampler.counts, self.counts)
        self.u += sampler.u

    def estimate(self, sampler: Sampler, plans: Plans, groups: Sequence[np.ndarray]) -> list[LanguageEstimate]:
        """The estimate for each language."""
        edges, topics, scale = sampler.edges, sampler.topics, np.float32(1 / self.taken)
        by_word, documents = sampler.mean_counts()
        word_counts = _sparse(self.counts) * scale if by_word is None else _sparse(by_word)
        word_counts.resize(word_counts.shape[0], topics)
        if sampler.priors.earlier is not None:
            word_counts = word_counts + sampler.priors.earlier
        tables = self._term_topics(sampler)
        sizes = (sampler.totals + sampler.pseudo_tokens + 1).astype(np.float32)
        pooled = pool(tables, sizes, plans)
        estimates = []
        for language, (table, group) in enumerate(zip(tables, groups, strict=True)):
            own = documents if np.array_equal(group, np.arange(documents.shape[0])) else documents[group]
            blend = _normalised(pooled[language], topics) if language in pooled else None
            words = edges.words_of(language)
            estimate = LanguageEstimate(table, word_counts[words], own, blend)
            if blend is not None and not edges.lexicon.analysed[language]:
                boosts = 0 if sampler.priors.boosts is None else sampler.priors.boosts[words].maximum(0)
                _follow_own_tokens(table, estimate.word_counts + boosts, sizes[:, :topics], language)
            estimates.append(_in_words(estimate, sampler, language))
        return estimates

    def _term_topics(self, sampler: Sampler) -> list[np.ndarray]:
        edges, topics, scale = sampler.edges, sampler.topics, np.float32(1 / self.taken)
        concepts = np.multiply(self.counts, scale, out=sampler.workspace.zeros(self.counts.shape, np.float32))
        concepts += sampler.prior
        if sampler.normalised:
            concepts /= np.einsum("cl,lk->ck", sampler.reach, self.u * scale) + np.float32(1)
        _tell_apart(
            concepts, np.flatnonzero((self.counts.sum(axis=0) + sampler.pseudo_tokens.sum(axis=0))[:topics] == 0)
        )
        if edges.is_plain and len(self.u) == 1:
            return [_normalised(concepts, topics)]
        return [_normalised(edges.term_weights(language) @ concepts, topics) for language in range(len(self.u))]


def _follow_own_tokens(table: np.ndarray, counts: sparse.csr_array, sizes: np.ndarray, language: int) -> None:
    """Move each word from its concepts' topics to those of its own tokens, which predict its language better.

    Where the language has less than its share of a topic, that topic goes on reading through the translations.
    """
    topics = table[:, : sizes.shape[1]]
    tied = topics * sizes[language]
    tokens = tied.sum(axis=1, keepdims=True)
    tied *= CONCEPT_TOKENS / tokens
    own = counts.toarray() + tied
    own *= tokens / own.sum(axis=1, keepdims=True)
    trust = (sizes[language] / sizes.mean(axis=0)).clip(max=1)
    topics *= 1 - trust
    topics += own * (trust / own.sum(axis=0, dtype=float)).astype(np.float32)


def _in_words(estimate: LanguageEstimate, sampler: Sampler, language: int) -> LanguageEstimate:
    """From an estimate whose dense tables are over the language's sampled terms."""
    lexicon, table, pooled = sampler.edges.lexicon, estimate.word_topics, estimate.pooled_topics
    words = lexicon.words_of(language)
    if lexicon.analysed[language]:
        forms = lexicon.path_matrix(language, sampler.edges.path_weight)
        estimate = estimate._replace(term_topics=table, forms=forms)
        table, pooled = forms @ table, None if pooled is None else forms @ pooled
    if not sampler.active[words].all():
        table = _with_background(table, sampler.active[words], lexicon.frequencies[words], sampler.topics)
    return estimate._replace(word_topics=table, pooled_topics=pooled)


def _sparse(table: np.ndarray) -> sparse.csr_array:
    cells = np.flatnonzero(table != 0)
    starts = np.searchsorted(cells, np.arange(0, table.size + 1, table.shape[1]))
    return sparse.csr_array((table.ravel()[cells], (cells % table.shape[1]).astype(np.int32), starts), table.shape)


def _normalised(table: np.ndarray, topics: int) -> np.ndarray:
    table *= padded(1 / table.sum(axis=0, dtype=float)[:topics])
    return table


def _tell_apart(concepts: np.ndarray, empty: np.ndarray) -> None:
    """Topics without tokens would be identical, which breaks the scaling behind topic maps such as pyLDAvis's."""
    if len(empty) > 1:
        concepts[:, empty] *= 0.75 + np.random.default_rng(0).random((len(concepts), len(empty)), np.float32) / 2


def _with_background(word_topics: np.ndarray, active: np.ndarray, frequencies: np.ndarray, topics: int) -> np.ndarray:
    """Words that were not sampled keep their overall rate in every topic."""
    rates = (frequencies + 0.01) / (frequencies + 0.01).sum()
    word_topics = word_topics.copy()
    word_topics[~active] = rates[~active, None]
    if active.any():
        word_topics[active] = _normalised(word_topics[active], topics) * rates[active].sum()
    return _normalised(word_topics, topics)
