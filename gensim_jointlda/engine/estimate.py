"""Topics from the counts of several sweeps. Their average is less noisy than any one state of the chain."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .growth.growing import Plans
from .kernels import padded
from .pooling import pool
from .sampler import Sampler
from .topic_tables import Table, background_of, blocks, built, mixed, normalised, smoothed

# A word's concepts count as this many of its own tokens.
CONCEPT_TOKENS = 5
MARKED_CONCEPTS = 200


class LanguageEstimate(NamedTuple):
    """Rows of topics are padded to whole vectors."""

    word_topics: Table  # (words, topics): p(word | topic)
    word_counts: sparse.csr_array  # (words, topics)
    document_counts: sparse.csr_array  # (documents, topics)
    pooled_topics: Table | None = None  # (words, topics), if the dictionary grew
    term_topics: Table | None = None  # (terms, topics), with analyses: p(lemma | topic)
    forms: sparse.csr_array | None = None  # (words, terms), with analyses: p(form | lemma)

    @property
    def evidence(self) -> Table:
        """The table from which new documents get their topics."""
        return self.word_topics if self.pooled_topics is None else self.pooled_topics


class Snapshots:
    """Running sums of the sampler's counts."""

    def __init__(self, sampler: Sampler) -> None:
        self.taken = 0
        self.counts = sparse.csr_array((len(sampler.counts), sampler.topics), dtype=np.float32)
        self.u = np.zeros_like(sampler.u)

    def add(self, sampler: Sampler) -> None:
        sampler.settle()
        self.taken += 1
        self.counts += sampler.counts.matrix().astype(np.float32)
        self.u += sampler.u

    def estimate(self, sampler: Sampler, plans: Plans, groups: Sequence[np.ndarray]) -> list[LanguageEstimate]:
        """The estimate for each language."""
        edges, concept_counts = sampler.edges, self.counts * np.float32(1 / self.taken)
        by_word, documents = sampler.mean_counts()
        word_counts = concept_counts if by_word is None else by_word
        if sampler.priors.earlier is not None:
            word_counts = word_counts + sampler.priors.earlier
        tables = _term_topics(sampler, concept_counts, self.u / np.float32(self.taken))
        sizes = (sampler.totals + sampler.pseudo_tokens + 1).astype(np.float32)
        pooled = pool(tables, sizes, plans)
        estimates = []
        for language, group in enumerate(groups):
            own = documents if np.array_equal(group, np.arange(documents.shape[0])) else documents[group]
            words = edges.words_of(language)
            table, counts = tables.pop(0), word_counts[words]
            if language in pooled and not edges.lexicon.analysed[language]:
                boosts = 0 if sampler.priors.boosts is None else sampler.priors.boosts[words].maximum(0)
                table = _following_own_tokens(table, counts + boosts, sizes, language)
            estimate = LanguageEstimate(table, counts, own, pooled.get(language))
            estimates.append(_in_words(estimate, sampler, language, sizes[language]))
        return estimates


def _term_topics(sampler: Sampler, counts: sparse.csr_array, u: np.ndarray) -> list[Table]:
    """For each language, p(term | topic) through the concepts' `counts`."""
    edges, eta, flat = sampler.edges, sampler.prior.eta, padded(np.ones(sampler.topics))
    counts = _told_apart(counts + sampler.prior.table, eta)
    counts.data = counts.data.clip(-eta * (1 - 1e-6))  # A prior near zero must survive rounding.
    concepts = smoothed(counts, np.full(counts.shape[0], eta), flat)
    if edges.is_plain and len(u) == 1:
        return [normalised(concepts)]

    def in_language(language: int) -> Table:
        weights = edges.term_weights(language)

        def compute(rows: slice) -> np.ndarray:
            used, places = np.unique((own := weights[rows]).indices, return_inverse=True)
            tokens = concepts[used]
            if sampler.normalised:  # The factor for each topic only keeps the cells in tokens.
                tokens *= (1 + u[language]) / (1 + np.einsum("cl,lk->ck", sampler.reach[used], u))
            return sparse.csr_array((own.data, places, own.indptr), (own.shape[0], len(used))) @ tokens

        return normalised(built(weights.shape[0], flat, compute))

    return list(map(in_language, range(len(u))))


def _following_own_tokens(table: Table, counts: sparse.csr_array, sizes: np.ndarray, language: int) -> Table:
    """Move each word from its concepts' topics to those of its own tokens, which predict its language better.

    Where the language has less than its share of a topic, that topic goes on reading through the translations.
    """
    size = sizes[language]

    def own_tokens(rows: slice) -> np.ndarray:
        own = table[rows] * size
        tokens = own.sum(axis=1, keepdims=True)
        own *= CONCEPT_TOKENS / tokens
        own[:, : counts.shape[1]] += counts[rows].toarray()
        own *= tokens / own.sum(axis=1, keepdims=True)
        return own

    trust = (size / sizes.mean(axis=0)).clip(max=1)
    sums = sum((own_tokens(rows).sum(axis=0, dtype=float) for rows in blocks(*table.shape)), np.zeros(len(size)))
    tied, own = size * (1 - trust), (size * trust / sums.clip(1e-30)).astype(np.float32)
    return normalised(
        built(len(table), background_of(table) * size, lambda rows: table[rows] * tied + own_tokens(rows) * own)
    )


def _in_words(estimate: LanguageEstimate, sampler: Sampler, language: int, size: np.ndarray) -> LanguageEstimate:
    """From an estimate whose tables are over the language's sampled terms. `size` has the topics' tokens."""
    lexicon, table, pooled = sampler.edges.lexicon, estimate.word_topics, estimate.pooled_topics
    words = lexicon.words_of(language)
    if lexicon.analysed[language]:
        forms = lexicon.path_matrix(language, sampler.edges.path_weight)
        estimate = estimate._replace(term_topics=table, forms=forms)
        table, pooled = _through(forms, table, size), None if pooled is None else _through(forms, pooled, size)
    if not sampler.active[words].all():
        table = _with_background(table, sampler.active[words], lexicon.frequencies[words], size)
    return estimate._replace(word_topics=table, pooled_topics=pooled)


def _through(forms: sparse.csr_array, table: Table, size: np.ndarray) -> Table:
    return normalised(built(forms.shape[0], background_of(table) * size, lambda rows: mixed(forms[rows], table) * size))


def _told_apart(counts: sparse.csr_array, eta: float) -> sparse.csr_array:
    """Topics without tokens would be identical, which breaks the scaling behind topic maps such as pyLDAvis's."""
    empty = np.flatnonzero(np.bincount(counts.indices, counts.data > 0, counts.shape[1]) == 0)
    if len(empty) < 2:
        return counts
    random, topics = np.random.default_rng(0), np.repeat(empty, min(MARKED_CONCEPTS, counts.shape[0]))
    concepts = random.integers(counts.shape[0], size=len(topics))
    return counts + sparse.csr_array((random.random(len(topics)) * eta / 2, (concepts, topics)), counts.shape)


def _with_background(table: Table, active: np.ndarray, frequencies: np.ndarray, size: np.ndarray) -> Table:
    """Words that were not sampled keep their overall rate in every topic."""
    rates = ((frequencies + 0.01) / (frequencies + 0.01).sum()).astype(np.float32)
    sums = mixed(sparse.csr_array(active[None].astype(np.float32)), table)[0]
    size, scale = size * (background_of(table) > 0), rates[active].sum() / sums.clip(1e-30)

    def compute(rows: slice) -> np.ndarray:
        return np.where(active[rows, None], table[rows] * scale, rates[rows, None]) * size

    return normalised(built(len(table), size, compute))
