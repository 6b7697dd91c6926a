"""How much of a corpus a concept map links, and which words it misses."""

from collections.abc import Iterable, Mapping
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from ..common.languages import language_code
from .concept_map import ConceptMap
from .tables import factorise
from .words import fold


class Coverage(NamedTuple):
    """How much of a language's text a dictionary links to another language."""

    words: int
    linked_words: int
    tokens: int
    linked_tokens: int

    @classmethod
    def of(cls, frequencies: np.ndarray, linked: np.ndarray) -> "Coverage":
        """Count a language's words that occur, given each word's frequency and whether it is linked."""
        some = frequencies[linked]
        return cls(*map(int, (np.count_nonzero(frequencies), np.count_nonzero(some), frequencies.sum(), some.sum())))

    def __str__(self) -> str:
        words, tokens = self.linked_words / max(self.words, 1), self.linked_tokens / max(self.tokens, 1)
        return (
            f"{self.linked_words:,} of {self.words:,} words ({words:.0%}) and "
            f"{self.linked_tokens:,} of {self.tokens:,} tokens ({tokens:.0%}) are linked"
        )


class CoverageReport(NamedTuple):
    """`unlinked` holds (word, count), the most frequent first, without words that another corpus spells alike."""

    coverage: Coverage
    unlinked: list[tuple[str, int]]


def linked_words(words: np.ndarray, terms: np.ndarray, linked_terms: np.ndarray, size: int) -> np.ndarray:
    """Whether each of `size` words is linked, which it is if any of its terms is among the ids `linked_terms`.

    The word `words[i]` may stand for the term `terms[i]`: itself, or one of its lemmas.
    """
    return np.bincount(words[np.isin(terms, linked_terms)], minlength=size) > 0


def dictionary_coverage(concepts: ConceptMap, counts: Mapping[str, Mapping[str, int]]) -> dict[str, CoverageReport]:
    """Report on each language, given how often each of its words occurs.

    A word is linked if it or one of its lemmas has a translation in another of the corpora. With only one corpus, any
    translation counts.
    """
    lemmas = {language: _lemmas(concepts, language, words) for language, words in counts.items()}
    terms = {language: factorise(list(chain.from_iterable(found))) for language, found in lemmas.items()}
    vocabularies = {language: vocabulary for language, (vocabulary, _) in terms.items()}
    lacking = [code for code in concepts.languages if code not in map(language_code, counts)]
    linked_terms = _linked(
        concepts, vocabularies | {code: concepts.words(code) for code in lacking if len(counts) == 1}
    )
    reports = {}
    for language, words in counts.items():
        owners = np.repeat(np.arange(len(words)), np.array(list(map(len, lemmas[language])), int))
        linked = linked_words(owners, terms[language][1], np.array(linked_terms[language]), len(words))
        alike = set().union(*(vocabularies[other] for other in counts if other != language))
        unlinked = [(word, int(n)) for word, n in compress(words.items(), ~linked) if fold(word) not in alike]
        coverage = Coverage.of(np.array(list(words.values())), linked)
        reports[language] = CoverageReport(coverage, sorted(unlinked, key=lambda item: (-item[1], item[0])))
    return reports


def _lemmas(concepts: ConceptMap, language: str, words: Iterable[str]) -> list[list[str]]:
    analyses = concepts.analyses.get(language_code(language), {})
    return [[lemma for lemma, _ in analyses.get(word, ())] or [word] for word in map(fold, words)]


def _linked(concepts: ConceptMap, vocabularies: Mapping[str, list[str]]) -> dict[str, list[int]]:
    """The ids of each language's terms that have a translation."""
    resolved = concepts.resolve(vocabularies)
    linked: dict[str, list[int]] = {language: [] for language in vocabularies}
    for languages, pairs in resolved.pairs.items():
        for language, ids in zip(languages, pairs[:2], strict=True):
            linked[language] += np.unique(ids).tolist()
    for synset in resolved.synsets:
        if len(dict(synset)) > 1 or len(vocabularies) == 1:
            for language, term in synset:
                linked[language].append(term)
    return linked
