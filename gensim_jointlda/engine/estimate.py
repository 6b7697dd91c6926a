"""Topics from the counts of several sweeps. Their average is less noisy than any one state of the chain."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from .kernels import padded
from .sampler import Sampler


class LanguageEstimate(NamedTuple):
    """Rows of topics are padded to whole vectors. The last two fields are None in a language without analyses."""

    word_topics: np.ndarray  # (words, topics): p(word | topic)
    word_counts: sparse.csr_array  # (words, topics)
    document_counts: sparse.csr_array  # (documents, topics)
    term_topics: np.ndarray | None  # (terms, topics): p(lemma | topic)
    forms: sparse.csr_array | None  # (words, terms): p(form | lemma)


class Snapshots:
    """Running sums of the sampler's counts."""

    def __init__(self, sampler: Sampler) -> None:
        self.taken = 0
        self.counts = sampler.workspace.zeros(sampler.counts.shape, np.float32)
        self.u = np.zeros_like(sampler.u)
        self.documents = sparse.csr_array((len(sampler.layout.rows.start) - 1, sampler.topics), dtype=np.int32)
        edges = sampler.edges
        # In plain LDA the concepts' counts are the words' counts.
        plain = np.array_equal(edges.concept, np.arange(len(edges.first) - 1))
        self.words = (
            self.counts if plain else sampler.workspace.zeros((len(edges.first) - 1, len(self.u.T)), np.float32)
        )

    def add(self, sampler: Sampler) -> None:
        self.taken += 1
        sampler.add_counts(self.counts, None if self.words is self.counts else self.words)
        self.u += sampler.u
        self.documents = self.documents + sampler.document_counts()

    def estimate(self, sampler: Sampler) -> list[LanguageEstimate]:
        """The estimate for each language."""
        edges, topics, scale = sampler.edges, sampler.topics, np.float32(1 / self.taken)
        concepts = self.counts * scale
        concepts += sampler.prior
        if sampler.normalised:
            concepts /= 1 + np.einsum("cl,lk->ck", sampler.reach, self.u * scale)
        _tell_apart(concepts, np.flatnonzero(~self.counts.any(axis=0)[:topics]))
        estimates = []
        for language, analysed in enumerate(edges.lexicon.analysed):
            words = edges.words_of(language)
            word_topics = term_topics = _normalised(edges.term_weights(language) @ concepts, topics)
            forms = edges.lexicon.path_matrix(language, edges.path_weight) if analysed else None
            if forms is not None:
                word_topics = forms @ term_topics
            if not sampler.active[words].all():
                word_topics = _with_background(
                    word_topics, sampler.active[words], edges.lexicon.frequencies[words], topics
                )
            counts = _sparse(self.words[words]) * scale
            counts.resize(counts.shape[0], topics)
            if sampler.priors.earlier is not None:
                counts = counts + sampler.priors.earlier[words]
            documents = sampler.layout.rows.of_documents(language) @ (self.documents.astype(np.float32) * scale)
            estimates.append(LanguageEstimate(word_topics, counts, documents, term_topics if analysed else None, forms))
        return estimates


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
