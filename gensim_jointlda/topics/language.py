"""What training has found in one language."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from ..arrays.kernels import padded
from ..arrays.topic_tables import SparseTable, Table, pair_values
from ..common.arrays import share_of, shares
from ..concepts import Coverage, fold
from ..text import Preparation
from ..text.limits import Limits
from .vocabulary import Vocabulary, copy_dictionary

if TYPE_CHECKING:
    from gensim.corpora import Dictionary


@dataclass(frozen=True)
class LanguageResult:
    """One language's words, topics and training documents.

    `terms` are the lemmas where the language has analyses, and otherwise the `words`. The columns of a table of
    probabilities are padded with zeros to whole vectors.
    """

    dictionary: "Dictionary | Vocabulary"
    words: list[str]
    terms: list[str]
    frequencies: np.ndarray  # (words,)
    lengths: np.ndarray  # (documents,)
    coverage: Coverage
    word_topics: Table  # (words, topics): p(word | topic)
    word_counts: sparse.csr_array  # (words, topics): mean tokens
    document_counts: sparse.csr_array  # (documents, topics): mean tokens
    pooled_topics: Table | None = None  # (words, topics), if the dictionary grew
    lemma_topics: Table | None = None  # (terms, topics), with analyses: p(lemma | topic)
    forms: sparse.csr_array | None = None  # (words, terms), with analyses: p(form | lemma)
    boosts: sparse.csr_array | None = None  # (words, topics), added to eta
    ids: list[Any] | None = None
    preparation: Preparation | None = None
    limits: Limits | None = None  # those that made the vocabulary, if it came from texts

    @classmethod
    def untrained(
        cls, dictionary: "Dictionary", words: list[str], topics: int, boosts: sparse.csr_array | None
    ) -> "LanguageResult":
        """Make a language with no documents yet, whose topics are uniform."""
        background = padded(np.full(topics, 1 / len(words)))
        cells = sparse.csr_array((len(words), len(background)), dtype=np.float32)
        uniform = SparseTable(cells, np.ones(len(words), np.float32), background)
        by_word, by_document = (sparse.csr_array((rows, topics), dtype=np.float32) for rows in (len(words), 0))
        frequencies, lengths, coverage = np.zeros(len(words), np.int64), np.zeros(0, np.int64), Coverage(0, 0, 0, 0)
        return cls(
            dictionary, words, words, frequencies, lengths, coverage, uniform, by_word, by_document, boosts=boosts
        )

    @cached_property
    def id2word(self) -> "Dictionary":
        """The copy that users get. They may filter or extend it, and the kernels trust the ids in `dictionary`."""
        return copy_dictionary(self.dictionary, "the model")

    @cached_property
    def topic_tokens(self) -> np.ndarray:
        """The training tokens in each topic."""
        return self.word_counts.sum(axis=0, dtype=float)

    @property
    def topics(self) -> Table:
        """p(word | topic) as (topics, words), with no padding and no copy."""
        return self.word_topics[:, : self.word_counts.shape[1]].T

    @property
    def inference_topics(self) -> Table:
        """The (words, topics) table from which new documents get their topics."""
        return self.word_topics if self.pooled_topics is None else self.pooled_topics

    @property
    def term_topics(self) -> Table:
        """p(term | topic), (terms, topics)."""
        return self.word_topics if self.lemma_topics is None else self.lemma_topics

    @property
    def term_rates(self) -> np.ndarray:
        """Each term's probability over all topics."""
        return self.term_topics[:, : len(self.topic_tokens)] @ (self.topic_tokens / self.topic_tokens.sum())

    @cached_property
    def term_numbers(self) -> dict[str, int]:
        """Each term's number by its folded spelling. Of terms that differ only in case, the first has it."""
        keys = [(fold(term), number) for number, term in reversed(list(enumerate(self.terms)))]
        return {key.replace("_", " "): number for key, number in keys if "_" in key} | dict(keys)

    def terms_for(self, word: str) -> list[int]:
        """Return the term that a word is, or else the lemmas of that form."""
        number = self.dictionary.token2id.get(word)
        if self.forms is None and number is not None:
            return [number]
        if fold(word) in self.term_numbers:
            return [self.term_numbers[fold(word)]]
        return [] if self.forms is None or number is None else self.forms[[number]].indices.tolist()

    @cached_property
    def term_counts(self) -> sparse.csr_array:
        """The language's own training tokens of each term in each topic, (terms, topics)."""
        if self.forms is None:
            return self.word_counts
        cells = self.word_counts.tocoo()
        paths = self.forms[cells.row].tocoo()
        term, topic = paths.col, cells.col[paths.row]
        likelihood = paths.data * pair_values(self.term_topics, term, topic) + 1e-30
        tokens = share_of(likelihood, paths.row) * cells.data[paths.row]
        return sparse.csr_array((tokens, (term, topic)), (len(self.terms), cells.shape[1]))

    def own_terms(self, topic: int, topn: int) -> list[tuple[int, float]]:
        """Return the terms that the language's own documents use most in a topic, with their shares of its tokens."""
        own = slice(*self._by_topic.indptr[topic : topic + 2])
        terms, tokens = self._by_topic.indices[own], shares(self._by_topic.data[own])
        order = np.argsort(-tokens, kind="stable")[:topn]
        return list(zip(terms[order].tolist(), tokens[order].tolist(), strict=True))

    @cached_property
    def _by_topic(self) -> sparse.csr_array:
        return self.term_counts.T.tocsr()

    def top_terms(self, topic: int, topn: int) -> list[tuple[str, float]]:
        """Return a topic's likeliest terms, with their probabilities."""
        from gensim import matutils

        column = np.asarray(self.term_topics[:, topic])
        return [(self.terms[term], column[term]) for term in matutils.argsort(column, topn, reverse=True)]
