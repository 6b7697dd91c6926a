"""The limits on a vocabulary: which words are too rare to learn from, and which too common to tell topics apart."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..concepts import ConceptMap, fold
from .counting import Counts

if TYPE_CHECKING:
    from gensim.corpora import Dictionary

SMALL_CORPUS = 100  # Fewer documents are too often on one subject for a common word to be uninformative.
FEWEST_NEW_DOCUMENTS = 2


class Candidates(NamedTuple):
    """The words that are not too rare, from the one in most documents down.

    `commonness` is each word's share of the documents over `no_above`, so that a word above 1 is too common.
    """

    words: list[str]
    commonness: np.ndarray
    no_below: int


@dataclass(frozen=True)
class Limits:
    """Which words to keep. The arguments are those of gensim's `filter_extremes`; None chooses by corpus.

    `too_common` lists the words that `no_above` has dropped from a model's vocabulary, which an update must not add.
    """

    no_below: int | None = None
    no_above: float | None = None
    keep_n: int | None = 100_000
    too_common: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if self.too_common is not None:
            object.__setattr__(self, "too_common", tuple(map(str, self.too_common)))
        for name, value in (("no_below", self.no_below), ("keep_n", self.keep_n)):
            if value is not None and not (isinstance(value, Integral) and value >= 1):
                raise ValueError(f"{name} must be a whole number of at least 1, not {value!r}.")
        if self.no_above is not None and not (isinstance(self.no_above, Real) and 0 < self.no_above <= 1):
            raise ValueError(f"no_above is a share of the documents, above 0 and at most 1, not {self.no_above!r}.")
        for name, kind in (("no_below", int), ("no_above", float), ("keep_n", int)):
            if (value := getattr(self, name)) is not None:  # A model saves these, and numpy's numbers are not JSON.
                object.__setattr__(self, name, kind(value))

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> "Limits":
        """The inverse of `dataclasses.asdict`."""
        try:
            return cls(**config)
        except TypeError as error:
            raise ValueError(f"The stored vocabulary limits are damaged: {error}.") from error

    def candidates(self, counts: Counts) -> Candidates:
        """The words that may stay. Whether the common ones do depends on their translations."""
        documents, tokens = counts.frequencies()
        size, total = max(counts.filled_documents, 1), tokens.sum()
        # An automatic limit gives way when it would take the substance of a corpus, as it does in small or narrow ones.
        usual = max(1, round(math.log10(size) - 0.2))
        fewest = self.no_below or next(n for n in range(usual, 0, -1) if tokens[documents < n].sum() <= total / 2)
        shares = (0.5, 0.9, 1) if size >= SMALL_CORPUS else (1,)
        share = self.no_above or next(s for s in shares if tokens[documents > s * size].sum() <= total / 3)
        kept = np.array(sorted(np.flatnonzero(documents >= fewest).tolist(), key=counts.words.__getitem__), np.intp)
        ranked = kept[np.argsort(-documents[kept], kind="stable")]
        if self.keep_n:
            ranked = ranked[: self.keep_n + np.count_nonzero(documents > share * size)]
        return Candidates(
            [counts.words[number] for number in ranked.tolist()], documents[ranked] / (share * size), fewest
        )

    def select(self, candidates: Candidates, dropped: Collection[str]) -> list[str]:
        """The words to keep, sorted."""
        return sorted([word for word in candidates.words if word not in dropped][: self.keep_n])

    def additions(self, counts: Counts, vocabulary: "Dictionary") -> list[str]:
        """The words of new documents that join a vocabulary which these limits made."""
        documents, size = counts.frequencies()[0].tolist(), counts.filled_documents
        fewest = max(FEWEST_NEW_DOCUMENTS, self.no_below or 0)
        most = (self.no_above or 1) * (size + vocabulary.num_docs)
        if self.too_common is None and vocabulary.num_docs >= SMALL_CORPUS and size >= SMALL_CORPUS / 2:
            most = size / 2  # Nothing says which words were dropped, and those were in over half of the documents.
        barred = {*vocabulary.token2id, *(self.too_common or ())}
        found = [(-n, word) for word, n in zip(counts.words, documents, strict=True) if fewest <= n <= most]
        room = self.keep_n and max(self.keep_n - len(vocabulary.token2id), 0)
        return [word for _, word in sorted(found) if word not in barred][:room]


def too_common(candidates: Mapping[str, Candidates], concepts: ConceptMap | None) -> dict[str, set[str]]:
    """The words that `no_above` drops from each language.

    A common word and its usual translations stay or go together, by the mean of the languages' commonness. To drop one
    side alone would make the languages seem to differ in what they talk about.
    """
    dropped: dict[str, set[str]] = {language: set() for language in candidates}
    for (language, word), translations in _translations_of_common_words(candidates, concepts).items():
        sides = {language: [word]} | {
            other: _usual(numbers, candidates[other].commonness) for other, numbers in translations.items()
        }
        if np.mean([candidates[code].commonness[numbers[0]] for code, numbers in sides.items()]) > 1:
            for code, numbers in sides.items():
                dropped[code].update(candidates[code].words[number] for number in numbers)
    return dropped


def _usual(numbers: Sequence[int], commonness: np.ndarray) -> list[int]:
    """The commonest of some words, and then those that are at least half as common."""
    return [number for number in sorted(numbers) if commonness[number] >= commonness[min(numbers)] / 2]


def _translations_of_common_words(
    candidates: Mapping[str, Candidates], concepts: ConceptMap | None
) -> dict[tuple[str, int], dict[str, list[int]]]:
    """For each word above the limit, the words of other languages that translate it or are spelled like it."""
    common: dict[tuple[str, int], dict[str, list[int]]] = {
        (language, number): defaultdict(list)
        for language, own in candidates.items()
        for number in np.flatnonzero(own.commonness > 1).tolist()
    }
    if not common or len(candidates) == 1:
        return common
    spelled = defaultdict(list)
    for language, own in candidates.items():
        for number, word in enumerate(own.words):
            spelled[fold(word)].append((language, number))
    groups: list[Sequence[tuple[str, int]]] = [spelled[fold(candidates[code].words[n])] for code, n in common]
    if concepts is not None:
        resolved = concepts.resolve({language: own.words for language, own in candidates.items()})
        groups += resolved.synsets
        for (a, b), (left, right, _) in resolved.pairs.items():
            rows = (candidates[a].commonness[left] > 1) | (candidates[b].commonness[right] > 1)
            groups += [((a, x), (b, y)) for x, y in zip(left[rows].tolist(), right[rows].tolist(), strict=True)]
    for group in groups:
        for member in filter(common.__contains__, group):
            for language, number in group:
                if language != member[0]:
                    common[member][language].append(number)
    return common
