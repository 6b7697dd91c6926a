"""What a model with analyses can tell about lemmas and their forms."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..concepts import fold
from ..text import Preparation
from .documents import unseen_lemmas
from .fit import Fit, LanguageFit
from .multilingual import MultilingualMethods
from .settings import whole

BATCH = 256


class TopicLemma(NamedTuple):
    """A lemma's probability in a topic, and its forms with their shares of it."""

    lemma: str
    probability: float
    forms: list[tuple[str, float]]


class LemmaChoice(NamedTuple):
    """A word of a document, the lemma chosen for it there, and that lemma's probability among the candidates."""

    form: str
    lemma: str
    probability: float


class MorphologyMethods(MultilingualMethods):
    """For a language that was trained with `morphology` or with `ConceptMap.from_analyses`."""

    def show_lemmas(self, topic: int, language: str | None = None, topn: int = 10, forms: int = 5) -> list[TopicLemma]:
        """A topic's likeliest lemmas, each with its most frequent `forms`."""
        part, shares = self._analysed(language)
        column = part.term_topics[:, self._topic(topic)]
        most = whole("forms", forms, 0)
        return [
            TopicLemma(part.terms[term], float(column[term]), _forms_of(part, shares, term)[:most])
            for term in np.argsort(-column, kind="stable")[: whole("topn", topn, 0)]
        ]

    def lemma_forms(self, lemma: str, language: str | None = None) -> list[tuple[str, float]]:
        """The forms that a lemma took in training, with their shares of it, the largest first."""
        part, shares = self._analysed(language)
        if (term := part.term_numbers.get(fold(lemma))) is None:
            raise ValueError(f"The model has no lemma {lemma!r}. To find a form's lemma, use choose_lemmas.")
        return _forms_of(part, shares, term)

    def choose_lemmas(self, documents: Iterable[Any], language: str | None = None) -> list[list[LemmaChoice]]:
        """For each token of each document, the likeliest lemma given the document's topics.

        A bag of words gets one choice for each entry. A form that training never saw is analysed now.
        """
        language = self._language(language)
        part, _ = self._analysed(language)
        if sparse.issparse(documents):
            raise ValueError("choose_lemmas takes texts, tokens or bags of words. Wrap a matrix in Sparse2Corpus.")
        chosen: list[list[LemmaChoice]] = []
        contents = self.tokenize(documents, language)
        while batch := list(islice(contents, BATCH)):
            batch = [list(document) if isinstance(document, Iterator) else document for document in batch]
            mixtures = self.infer(batch, language)
            tokens = [[_form(part, item) for item in document] for document in batch]
            candidates = _Candidates(self._fit, language, tokens)
            chosen += map(candidates.choose, tokens, mixtures)
        return chosen

    def set_analyser(self, analyser: Any, language: str | None = None) -> None:
        """Say how to analyse raw text and unseen forms, with any value of the option `morphology`.

        A model needs this after loading if its analyser was a function, or if its Hunspell files have moved.
        """
        language = self._language(language)
        part, _ = self._analysed(language)
        if not analyser:
            raise ValueError("Give an analyser: True, 'hspell', the path of a .dic or .conllu file, or a function.")
        preparation = replace(part.preparation or Preparation(language), lemmatize=True, morphology=analyser)
        parts = self._fit.languages | {language: replace(part, preparation=preparation)}
        self._fit = replace(self._fit, languages=parts)

    def _analysed(self, language: str | None) -> tuple[LanguageFit, sparse.csr_array]:
        part = self._in(language)
        if part.estimate.forms is None:
            raise ValueError(
                f"The model has no lemmas to choose among in {self._language(language)}. Train it with "
                "preparation={'morphology': True}, or with concepts from ConceptMap.from_analyses."
            )
        return part, part.estimate.forms


def with_new_analyses(fit: Fit) -> Fit:
    """`fit` with candidates for the words that an update adds."""
    for part in fit.languages.values():
        added = part.words[len(part.estimate.word_topics) :]
        if added and part.preparation and part.preparation.morphology:
            fit = replace(fit, concepts=part.preparation.analyses(added, fit.concepts))
    return fit


class _Candidates:
    """The lemmas of some documents' forms, each with p(form, lemma | topic) up to a factor for the form."""

    def __init__(self, fit: Fit, language: str, documents: Iterable[Sequence[str]]) -> None:
        part = fit.languages[language]
        forms = part.estimate.forms
        assert forms is not None
        self._sure: dict[str, LemmaChoice] = {}
        self._open: dict[str, tuple[int, int]] = {}
        self._lemmas: list[str] = []
        rows = [np.zeros((0, part.term_topics.shape[1]), np.float32)]
        for form in dict.fromkeys(form for document in documents for form in document):
            if (word := part.dictionary.token2id.get(form)) is not None:
                paths = slice(forms.indptr[word], forms.indptr[word + 1])
                lemmas = [part.terms[term] for term in forms.indices[paths].tolist()]
                topics = part.term_topics[forms.indices[paths]] * forms.data[paths, None]
            else:
                placed = unseen_lemmas(fit, language, form)
                lemmas, topics = [lemma for lemma, _ in placed], np.array([row for _, row in placed])
            if len(lemmas) > 1:
                self._open[form] = len(self._lemmas), len(lemmas)
                self._lemmas += lemmas
                rows.append(topics)
            else:
                best = (lemmas[0], 1.0) if lemmas else max(fit.lemmas_of(language, form), key=lambda one: one[1])
                self._sure[form] = LemmaChoice(form, *best)
        self._topics = np.concatenate(rows)[:, : len(fit.alpha)]

    def choose(self, tokens: Sequence[str], mixture: np.ndarray) -> list[LemmaChoice]:
        forms = [form for form in dict.fromkeys(tokens) if form in self._open]
        spans = [self._open[form] for form in forms]
        rows = [row for first, size in spans for row in range(first, first + size)]
        weights, here = iter(np.einsum("ik,k->i", self._topics[rows], mixture, dtype=float).tolist()), {}
        for form, (first, size) in zip(forms, spans, strict=True):
            own = list(islice(weights, size))
            here[form] = LemmaChoice(form, self._lemmas[first + own.index(max(own))], max(own) / sum(own))
        return [here.get(form) or self._sure[form] for form in tokens]


def _form(part: LanguageFit, item: Any) -> str:
    return item if isinstance(item, str) else part.words[int(item[0])]


def _forms_of(part: LanguageFit, forms: sparse.csr_array, term: int) -> list[tuple[str, float]]:
    entries = np.flatnonzero(forms.indices == term)
    entries = entries[np.argsort(-forms.data[entries], kind="stable")]
    words = np.searchsorted(forms.indptr, entries, side="right") - 1
    return [(part.words[word], float(share)) for word, share in zip(words, forms.data[entries], strict=True)]
