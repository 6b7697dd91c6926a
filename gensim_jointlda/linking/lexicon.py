"""The words of all languages in one numbering, and the terms that they stand for.

A term is what a dictionary links: a lemma where the language has analyses, and otherwise the word itself.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..common.arrays import share_of
from ..common.languages import language_code
from ..concepts import ConceptMap, fold

# Words that training never saw still get a little weight, so that their topics come from their translations.
UNSEEN_COUNT = 0.1
# A lemma's weight grows with this power of the number of forms that it has in the corpus.
SUPPORT = 0.75
SHARE_STEPS = 3
# A form's lesser candidate is sampled if it can expect this many tokens, and this share of the form's.
FEWEST_TOKENS = 0.25
LEAST_SHARE = 0.05


class Paths(NamedTuple):
    """Each word's candidate terms, sorted by word. A word's shares sum to 1."""

    word: np.ndarray
    term: np.ndarray
    share: np.ndarray


class Lexicon:
    """Words and terms are numbered language after language. `prior_tokens` is eta summed over the topics."""

    def __init__(
        self, words: Mapping[str, Sequence[str]], frequencies: Sequence[np.ndarray], concepts: ConceptMap | None,
        prior_tokens: float = 1.0,
    ) -> None:  # fmt: skip
        self.languages, self.prior_tokens = tuple(words), prior_tokens
        self.frequencies = np.concatenate(frequencies)
        self.word_starts = np.cumsum([0, *map(len, words.values())])
        self.terms: dict[str, Sequence[str]] = {}
        self.analysed = []
        parts, first_term = [], 0
        for first_word, (language, vocabulary), counts in zip(
            self.word_starts, words.items(), frequencies, strict=False
        ):
            analyses = concepts.analyses.get(language_code(language)) if concepts and concepts.analyses else None
            self.terms[language], paths = _paths(vocabulary, counts, analyses or {})
            self.analysed.append(bool(analyses))
            parts.append((paths.word + first_word, paths.term + first_term, paths.share))
            first_term += len(self.terms[language])
        self.term_starts = np.cumsum([0, *map(len, self.terms.values())])
        self.term_language = np.repeat(np.arange(len(words)), np.diff(self.term_starts))
        self.paths = Paths(*map(np.concatenate, zip(*parts, strict=True)))
        self.term_counts = np.bincount(self.paths.term, self.path_counts())

    @cached_property
    def keys(self) -> list[str]:
        """Every term as a dictionary looks it up."""
        return [fold(term) for terms in self.terms.values() for term in terms]

    def words_of(self, language: int) -> slice:
        return slice(int(self.word_starts[language]), int(self.word_starts[language + 1]))

    def terms_of(self, language: int) -> slice:
        return slice(int(self.term_starts[language]), int(self.term_starts[language + 1]))

    def term_numbers(self, language: str, terms: Sequence[str]) -> np.ndarray:
        """The numbers, within their language, that earlier `terms` have now, or -1. New forms can change the lemmas."""
        numbers = {term: number for number, term in enumerate(self.terms[language])}
        return np.array([numbers.get(term, -1) for term in terms], np.int64)

    def renumbering(self, language: int, numbers: np.ndarray) -> sparse.csr_array:
        """`term_numbers` as a matrix of the present terms by the earlier ones."""
        kept, shape = np.flatnonzero(numbers >= 0), (np.diff(self.term_starts)[language], len(numbers))
        return sparse.csr_array((np.ones(len(kept), np.float32), (numbers[kept], kept)), shape)

    def path_counts(self) -> np.ndarray:
        """The tokens that each path can expect."""
        return np.maximum(self.frequencies, UNSEEN_COUNT)[self.paths.word] * self.paths.share

    def rates(self) -> np.ndarray:
        """Each term's relative frequency in its language."""
        return share_of(self.term_counts, self.term_language)

    def by_term(self, word_counts: sparse.csr_array) -> list[sparse.csr_array]:
        """Divide all words' (words, topics) counts among their terms, into a table for each language."""
        return [
            self.path_matrix(language, self.paths.share).T.tocsr() @ word_counts[self.words_of(language)]
            for language in range(len(self.languages))
        ]

    def path_matrix(self, language: int, values: np.ndarray) -> sparse.csr_array:
        """One value per path, as a matrix of the language's words by its terms."""
        matrix = sparse.csr_array((values.astype(np.float32), (self.paths.word, self.paths.term)))
        return matrix[self.words_of(language), self.terms_of(language)]


def _paths(
    vocabulary: Sequence[str], frequencies: np.ndarray, analyses: Mapping[str, Sequence[tuple[str, float]]]
) -> tuple[Sequence[str], Paths]:
    if not analyses:
        return vocabulary, Paths(np.arange(len(vocabulary)), np.arange(len(vocabulary)), np.ones(len(vocabulary)))
    candidates = [analyses.get(form) or ((form, 1.0),) for form in map(fold, vocabulary)]
    numbers: dict[str, int] = {}
    term = np.array([numbers.setdefault(lemma, len(numbers)) for row in candidates for lemma, _ in row])
    prior = np.array([weight for row in candidates for _, weight in row])
    word = np.repeat(np.arange(len(vocabulary)), list(map(len, candidates)))
    paths = _likely(_supported(Paths(word, term, prior), frequencies), frequencies)
    used, term = np.unique(paths.term, return_inverse=True)
    lemmas = list(numbers)
    return [lemmas[number] for number in used.tolist()], paths._replace(term=term)


def _supported(paths: Paths, frequencies: np.ndarray) -> Paths:
    """Favour the lemmas that other forms support. Each form counts once, or a frequent one would confirm itself."""
    share, present = paths.share, np.clip(frequencies, UNSEEN_COUNT, 1)[paths.word]
    for _ in range(SHARE_STEPS):
        share = share_of(paths.share * np.bincount(paths.term, present * share)[paths.term] ** SUPPORT, paths.word)
    return paths._replace(share=share)


def _likely(paths: Paths, frequencies: np.ndarray) -> Paths:
    """Without the candidates that would cost time in every sweep and almost never be drawn."""
    word, term, share = paths
    best = np.maximum.reduceat(share, np.searchsorted(word, np.arange(len(frequencies))))[word]
    least = np.maximum(FEWEST_TOKENS / np.maximum(frequencies, 1), LEAST_SHARE)[word]
    kept = share >= np.minimum(least, best / 2)
    return Paths(word[kept], term[kept], share_of(share[kept], word[kept]))
