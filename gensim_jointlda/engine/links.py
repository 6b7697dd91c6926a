"""The pairs of terms that tie the languages together."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..common.stored import LARGEST, Stored
from ..concepts import ConceptMap, fold
from .lexicon import Lexicon


class Origin(IntEnum):
    """Where a link comes from. Of two links between the same terms, the lower origin stays."""

    DICTIONARY = 0
    SPELLING = 1
    LEARNED = 2


class Links(NamedTuple):
    """Pairs of terms, with `left` in the earlier language."""

    left: np.ndarray
    right: np.ndarray
    weight: np.ndarray
    origin: np.ndarray

    @classmethod
    def of(cls, left: np.ndarray, right: np.ndarray, weight: np.ndarray | float, origin: Origin) -> "Links":
        size = len(left)
        return cls(
            left.astype(np.int64), right.astype(np.int64), weight * np.ones(size), np.full(size, origin, np.int8)
        )

    @classmethod
    def union(cls, parts: Iterable["Links"]) -> "Links":
        """Sorted, with each pair once."""
        empty = cls.of(np.zeros(0), np.zeros(0), 1, Origin.DICTIONARY)
        links = cls(*map(np.concatenate, zip(empty, *parts, strict=True)))
        links = links.select(np.argsort(links.origin, kind="stable"))
        return links.select(np.unique(links.left << 32 | links.right, return_index=True)[1])

    @classmethod
    def read(cls, stored: Stored, left_terms: int, right_terms: int) -> "Links":
        """From a file, checked."""
        left = stored.array("left", np.int64, None, within=(0, left_terms - 1))
        return cls(
            left,
            stored.array("right", np.int64, len(left), within=(0, right_terms - 1)),
            stored.array("weight", np.float64, len(left), within=(0, LARGEST)),
            stored.array("origin", np.int8, len(left), within=(min(Origin), max(Origin))),
        )

    def select(self, chosen: np.ndarray) -> "Links":
        return Links(*(column[chosen] for column in self))

    def between(self, left: slice, right: slice) -> "Links":
        """The links between two ranges of terms, counted from the start of each."""
        inside = (
            (left.start <= self.left)
            & (self.left < left.stop)
            & (right.start <= self.right)
            & (self.right < right.stop)
        )
        return self.select(inside).shifted(-left.start, -right.start)

    def shifted(self, left: int, right: int) -> "Links":
        return self._replace(left=self.left + left, right=self.right + right)


Synsets = Sequence[np.ndarray]


def resolve(concepts: ConceptMap | None, lexicon: Lexicon) -> tuple[Links, Synsets]:
    """The entries of `concepts` among the lexicon's terms."""
    if concepts is None:
        return Links.union([]), []
    resolved = concepts.resolve(lexicon.terms)
    start = dict(zip(lexicon.languages, lexicon.term_starts, strict=False))
    links = Links.union(
        # Weights may be counts or probabilities; links that are added later weigh 1.
        Links.of(left, right, weight / weight.max(), Origin.DICTIONARY).shifted(start[a], start[b])
        for (a, b), (left, right, weight) in resolved.pairs.items()
        if len(left)
    )
    return links, [np.sort([start[language] + term for language, term in synset]) for synset in resolved.synsets]


def same_spellings(lexicon: Lexicon) -> Links:
    """Link the names, numbers and loanwords that two languages write alike."""
    parts = []
    if len(lexicon.languages) > 1:
        numbers = [
            {fold(term): number for number, term in enumerate(terms, start)}
            for terms, start in zip(lexicon.terms.values(), lexicon.term_starts, strict=False)
        ]
        for first, second in combinations(numbers, 2):
            pairs = [(number, second[term]) for term, number in first.items() if term in second]
            parts.append(_listed(pairs, Origin.SPELLING))
    return Links.union(parts)


def synset_pairs(synsets: Synsets, lexicon: Lexicon) -> Links:
    """The translations that synonym sets imply."""
    language = lexicon.term_language
    pairs = [(a, b) for synset in synsets for a, b in combinations(synset.tolist(), 2) if language[a] != language[b]]
    return Links.union([_listed(pairs, Origin.DICTIONARY)])


def _listed(pairs: list[tuple[int, int]], origin: Origin) -> Links:
    left, right = np.array(pairs, np.int64).reshape(-1, 2).T
    return Links.of(left, right, 1, origin)
