"""The words of all languages in one numbering, and the terms that they stand for.

A term is what a dictionary links: a lemma where the language has analyses, and otherwise the word itself.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..common.languages import language_code
from ..concepts import ConceptMap, fold

# Words that training never saw still get a little weight, so that their topics come from their translations.
UNSEEN_COUNT = 0.1
SHARE_STEPS = 2


class Paths(NamedTuple):
    """Each word's candidate terms, sorted by word. A word's shares sum to 1."""

    word: np.ndarray
    term: np.ndarray
    share: np.ndarray


class Lexicon:
    """Words and terms are numbered language after language."""

    def __init__(
        self, words: Mapping[str, Sequence[str]], frequencies: Sequence[np.ndarray], concepts: ConceptMap | None
    ) -> None:
        self.languages = tuple(words)
        self.frequencies = np.concatenate(frequencies)
        self.word_starts = np.cumsum([0, *map(len, words.values())])
        self.terms: dict[str, Sequence[str]] = {}
        self.analysed = []
        parts, first_term = [], 0
        for first_word, (language, vocabulary) in zip(self.word_starts, words.items(), strict=False):
            analyses = concepts.analyses.get(language_code(language)) if concepts and concepts.analyses else None
            self.terms[language], paths = _paths(vocabulary, analyses or {})
            self.analysed.append(bool(analyses))
            parts.append((paths.word + first_word, paths.term + first_term, paths.share))
            first_term += len(self.terms[language])
        self.term_starts = np.cumsum([0, *map(len, self.terms.values())])
        self.term_language = np.repeat(np.arange(len(words)), np.diff(self.term_starts))
        self.priors = Paths(*map(np.concatenate, zip(*parts, strict=True)))
        self.paths = self._weigh_paths()
        self.term_counts = np.bincount(self.paths.term, self.path_counts())

    def words_of(self, language: int) -> slice:
        return slice(int(self.word_starts[language]), int(self.word_starts[language + 1]))

    def terms_of(self, language: int) -> slice:
        return slice(int(self.term_starts[language]), int(self.term_starts[language + 1]))

    def path_counts(self) -> np.ndarray:
        """The tokens that each path can expect."""
        return np.maximum(self.frequencies, UNSEEN_COUNT)[self.paths.word] * self.paths.share

    def rates(self) -> np.ndarray:
        """Each term's relative frequency in its language."""
        return share_of(self.term_counts, self.term_language)

    def path_matrix(self, language: int, values: np.ndarray) -> sparse.csr_array:
        """One value per path, as a matrix of the language's words by its terms."""
        matrix = sparse.csr_array((values.astype(np.float32), (self.paths.word, self.paths.term)))
        return matrix[self.words_of(language), self.terms_of(language)]

    def _weigh_paths(self) -> Paths:
        """Favour the lemmas that other forms support."""
        word, term, share = self.priors
        for _ in range(SHARE_STEPS * any(self.analysed)):
            support = np.bincount(term, np.maximum(self.frequencies, UNSEEN_COUNT)[word] * share)
            share = share_of(self.priors.share * support[term], word)
        return Paths(word, term, np.maximum(share, 1e-9))


def share_of(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Each value over the sum of its group."""
    return values / np.bincount(groups, values)[groups]


def _paths(
    vocabulary: Sequence[str], analyses: Mapping[str, Sequence[tuple[str, float]]]
) -> tuple[Sequence[str], Paths]:
    if not analyses:
        return vocabulary, Paths(np.arange(len(vocabulary)), np.arange(len(vocabulary)), np.ones(len(vocabulary)))
    numbers: dict[str, int] = {}
    rows = [
        (word, numbers.setdefault(lemma, len(numbers)), weight)
        for word, form in enumerate(map(fold, vocabulary))
        for lemma, weight in analyses.get(form, ((form, 1.0),))
    ]
    return list(numbers), Paths(*map(np.array, zip(*rows, strict=True)))
