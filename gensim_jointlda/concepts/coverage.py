"""How much of a corpus a concept map links, and which words it misses."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ..common.languages import language_code
from .concept_map import ConceptMap
from .tables import fold


class Coverage(NamedTuple):
    """How much of a language's text a dictionary links to another language."""

    words: int
    linked_words: int
    tokens: int
    linked_tokens: int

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


def dictionary_coverage(concepts: ConceptMap, counts: Mapping[str, Mapping[str, int]]) -> dict[str, CoverageReport]:
    """Report on each language, given how often each of its words occurs.

    A word is linked if it or one of its lemmas has a translation in another of the corpora. With only one corpus, any
    translation counts.
    """
    lemmas = {language: _lemmas(concepts, language, words) for language, words in counts.items()}
    terms = {language: sorted(set().union(*found.values())) for language, found in lemmas.items()}
    lacking = [code for code in concepts.languages if code not in map(language_code, counts)]
    linked = _linked(concepts, terms | {code: concepts.words(code) for code in lacking if len(counts) == 1})
    reports = {}
    for language, words in counts.items():
        missed = [(word, int(n)) for word, n in words.items() if linked[language].isdisjoint(lemmas[language][word])]
        tokens = int(sum(words.values()))
        coverage = Coverage(len(words), len(words) - len(missed), tokens, tokens - sum(count for _, count in missed))
        alike = set().union(*(terms[other] for other in counts if other != language))
        unlinked = [item for item in missed if fold(item[0]) not in alike]
        reports[language] = CoverageReport(coverage, sorted(unlinked, key=lambda item: (-item[1], item[0])))
    return reports


def _lemmas(concepts: ConceptMap, language: str, words: Mapping[str, int]) -> dict[str, list[str]]:
    analyses = concepts.analyses.get(language_code(language), {})
    return {word: [lemma for lemma, _ in analyses.get(fold(word), ())] or [fold(word)] for word in words}


def _linked(concepts: ConceptMap, vocabularies: Mapping[str, list[str]]) -> dict[str, set[str]]:
    resolved = concepts.resolve(vocabularies)
    linked: dict[str, set[str]] = {language: set() for language in vocabularies}
    for languages, pairs in resolved.pairs.items():
        for language, ids in zip(languages, pairs[:2], strict=True):
            linked[language].update(map(vocabularies[language].__getitem__, np.unique(ids).tolist()))
    for synset in resolved.synsets:
        if len(dict(synset)) > 1 or len(vocabularies) == 1:
            for language, word in synset:
                linked[language].add(vocabularies[language][word])
    return linked
