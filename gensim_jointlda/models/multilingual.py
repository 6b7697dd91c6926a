"""What a model can tell across its languages."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from ..common.arrays import shares
from ..concepts import ConceptMap, Coverage
from ..measures import Coherence, completion_perplexity, perplexity, topic_coherence
from . import documents as new_documents
from . import translation
from .fit import Label, LanguageFit
from .lda_api import LdaMethods
from .settings import by_language, find_language, whole


class MultilingualMethods(LdaMethods):
    """Where a method takes a `language`, a model of one language needs none.

    `documents` are raw strings (if the model was trained from raw text), lists of tokens, or bags of words.
    """

    @property
    def languages(self) -> tuple[str, ...]:
        """As they were given. A corpus given without a language is "und"."""
        return tuple(self._fit.languages)

    @property
    def concepts(self) -> ConceptMap | None:
        """The concept map that the model was given."""
        return self._fit.concepts

    @property
    def coverage(self) -> dict[str, Coverage]:
        """How many words and tokens of each language the given dictionary links."""
        return {language: part.coverage for language, part in self._fit.languages.items()}

    @property
    def preparations(self) -> dict[str, Any]:
        """Each language's `Preparation` of raw text, or None if it was trained on tokens."""
        return {language: part.preparation for language, part in self._fit.languages.items()}

    @property
    def topic_labels(self) -> list[Label | None]:
        """Each topic's label or seed words' name, or None for a free topic."""
        return list(self._fit.topic_labels)

    @property
    def history(self) -> list[tuple[int, float]]:
        """(sweep, mean log-probability of a token given the others' topics) from the latest training."""
        return list(self._fit.history)

    def word_counts(self, language: str | None = None) -> np.ndarray:
        """How often each word occurred in training."""
        return np.array(self._in(language).frequencies)

    def topic_token_counts(self) -> np.ndarray:
        """The training tokens of each topic in each language, (topics, languages)."""
        return np.column_stack([part.topic_tokens for part in self._fit.languages.values()])

    def topic_sizes(self) -> np.ndarray:
        """Each topic's share of all training tokens."""
        return _shares(self.topic_token_counts().sum(axis=1))

    def topic_language_shares(self) -> np.ndarray:
        """Each language's share of each topic's tokens, (topics, languages). Rows sum to 1."""
        return _shares(self.topic_token_counts())

    def training_topics(self, language: str | None = None) -> np.ndarray:
        """The mixtures of the training documents, (documents, topics), in their order and with empty ones."""
        return _shares(self._in(language).estimate.document_counts.toarray() + self.alpha)

    def training_lengths(self, language: str | None = None) -> np.ndarray:
        """The tokens of each training document."""
        return np.array(self._in(language).lengths)

    def document_ids(self, language: str | None = None) -> list[Any] | None:
        """The ids of the training documents, if the model was trained from texts. Those without go by their number."""
        part = self._in(language)
        return None if part.ids is None else [*part.ids, *range(len(part.ids), len(part.lengths))]

    def tokenize(self, documents: Iterable[Any], language: str | None = None) -> Iterator[Sequence[str]]:
        """Each document's tokens, prepared as the training texts were."""
        return new_documents.tokenize(self._fit, self._language(language), documents)

    def bags(self, documents: Iterable[Any], language: str | None = None) -> sparse.csr_array:
        """The documents' counts of the model's words, (documents, words)."""
        return new_documents.known_counts(self._fit, self._language(language), documents)

    def infer(self, documents: Iterable[Any], language: str | None = None) -> np.ndarray:
        """The mixtures of new documents, (documents, topics).

        A word that training never saw counts if the dictionary translates it to one that it did.
        """
        return _shares(self._gamma(documents, self._language(language))).astype(self.dtype, copy=False)

    def label_scores(self, documents: Iterable[Any], language: str | None = None) -> list[dict[Label, float]]:
        """For each document, each label's share of the labelled topics, largest first. Empty if no word is known."""
        labels, tokens = self._label_tokens(documents, language)
        rows, orders = _shares(tokens).tolist(), np.argsort(-tokens, kind="stable").tolist()
        return [
            {labels[label]: row[label] for label in order} if known else {}
            for row, order, known in zip(rows, orders, tokens.sum(axis=1) > 0, strict=True)
        ]

    def predict_labels(self, documents: Iterable[Any], language: str | None = None) -> list[Label | None]:
        """Each document's likeliest label, or None if no word is known. For several labels, see `label_scores`."""
        labels, tokens = self._label_tokens(documents, language)
        best = zip(tokens.argmax(axis=1).tolist(), tokens.sum(axis=1) > 0, strict=True)
        return [labels[label] if known else None for label, known in best]

    def perplexity(self, documents: Mapping[str, Iterable[Any]] | Iterable[Any]) -> float:
        """Document-completion perplexity over all the documents given, by language. It is e to the nats per word.

        Three quarters of each document give its topics, and the rest is predicted.
        """
        results = []
        for language, held_out in by_language(documents, self.languages, "documents").items():
            word_topics = self._in(language).estimate.word_topics[:, : self.num_topics]
            infer = partial(self.infer, language=language)
            results.append(completion_perplexity(infer, word_topics, self.bags(held_out, language)))
        return perplexity(*results)

    def coherence(
        self,
        texts: Mapping[str, Iterable[Any]] | Iterable[Any],
        measure: str = "c_npmi",
        topn: int = 20,
        window_size: int | None = None,
    ) -> dict[str, Coherence]:
        """`CoherenceModel`'s values for each language's texts. Top words that they lack are left out and counted."""
        results = {}
        for language, documents in by_language(texts, self.languages, "texts").items():
            part, tokens = self._in(language), self.tokenize(documents, language)
            topics = part.estimate.word_topics[:, : self.num_topics].T
            results[language] = topic_coherence(topics, part.words, tokens, measure, topn, window_size)
        return results

    def show_concepts(self, topic: int, topn: int = 10) -> list[tuple[dict[str, str], float]]:
        """A topic's likeliest words as ({language: word}, share of its tokens), with translations on one row."""
        return translation.top_concepts(self._fit, self._topic(topic), whole("topn", topn, 0))

    def translate(
        self, word: str, source: str, target: str, topn: int = 5, topic: int | None = None
    ) -> list[tuple[str, float]]:
        """The best translations of a word, given or learned, as (word, score), optionally within a topic."""
        chosen = None if topic is None else self._topic(topic)
        ranked = translation.translate(self._fit, word, self._language(source), self._language(target), chosen)
        return ranked[: whole("topn", topn, 0)]

    def word_links(self, source: str, target: str) -> translation.WordLinks:
        """The given and learned entries between two vocabularies, as arrays of word ids."""
        return translation.word_links(self._fit, self._language(source), self._language(target))

    def learned_concepts(self, min_support: float = translation.CREDIBLE_SUPPORT) -> ConceptMap:
        """The entries that training added, weighted by their support (0 to 1). The result has a `save` method."""
        return translation.learned_concepts(self._fit, min_support)

    def _language(self, language: str | None) -> str:
        return find_language(language, self.languages)

    def _in(self, language: str | None) -> LanguageFit:
        return self._fit.languages[self._language(language)]

    def _label_tokens(self, documents: Iterable[Any], language: str | None) -> tuple[list[Label], np.ndarray]:
        """The labels, and each document's expected tokens in the topics of each."""
        topics: dict[Label, list[int]] = {}
        for topic, label in enumerate(self._fit.topic_labels):
            if label is not None:
                topics.setdefault(label, []).append(topic)
        if not topics:
            raise ValueError("The model has no labels. Train it with labels= or seed_words=.")
        tokens = self._gamma(documents, self._language(language)) - self._fit.padded_alpha[: self.num_topics]
        return list(topics), np.column_stack([tokens[:, own].sum(axis=1, dtype=float) for own in topics.values()])

    def _gamma(self, documents: Iterable[Any], language: str) -> np.ndarray:
        fit, gammas = self._fit, [np.zeros((0, self.num_topics), np.float32)]
        for counted in new_documents.count(fit, language, documents):
            chunk, word_topics = new_documents.with_unseen(fit, language, *counted)
            gammas.append(self._inference(word_topics).gamma(chunk, self.workers))
        return np.concatenate(gammas)


def _shares(values: np.ndarray) -> np.ndarray:
    """A row of zeros gets equal shares."""
    return shares(values + ~values.any(axis=-1, keepdims=True), dtype=values.dtype)
