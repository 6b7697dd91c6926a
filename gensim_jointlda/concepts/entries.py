"""The content of a concept map in its one canonical form, so that equal sets are equal arrays."""

import math
import sys
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..common.stored import Stored, flattened
from .tables import Pairs, WordPairs, flipped, unique_pairs, usable
from .words import Words

Synset = tuple[tuple[str, str], ...]
Analyses = dict[str, tuple[tuple[str, float], ...]]
# Weights that sum to 1 within this are left alone, so that normalising twice changes nothing.
WEIGHT_TOLERANCE = 1e-9
# In place of a language, this marks the member that holds a synonym set's name. Sets of one name are one set.
IDENTIFIER = ""


def unnamed(column: int) -> str:
    """What stands for the language of a column until it is known."""
    return f"column {column + 1}"


def is_unnamed(language: str) -> bool:
    return language.startswith("column ")


class Block(NamedTuple):
    """Pairs whose ids index two lists of folded words. The lists may repeat words; "" drops a word's pairs."""

    languages: tuple[str, str]
    left_words: Words
    right_words: Words
    pairs: Pairs

    @classmethod
    def from_columns(cls, columns: WordPairs) -> "Block":
        (left_words, left), (right_words, right) = Words.of(columns.left).distinct(), Words.of(columns.right).distinct()
        weight = np.ones(len(left)) if columns.weights is None else np.asarray(columns.weights, np.float64)
        if len(wrong := np.flatnonzero(~np.isfinite(weight) | (weight < 0))):
            raise ValueError(
                f"The pair {columns.left[wrong[0]]!r}, {columns.right[wrong[0]]!r} has the weight {weight[wrong[0]]}. "
                "Weights are probabilities or counts, so finite and not negative."
            )
        return cls(columns.languages, left_words.folded(), right_words.folded(), Pairs(left, right, weight))


class Lookup(NamedTuple):
    """One direction's pairs as plain lists. Word `i` has the translations from `starts[i]` to `starts[i + 1]`."""

    words: list[str]
    starts: list[int]
    targets: list[str]

    @classmethod
    def of(cls, block: Block) -> "Lookup":
        """The block's words and pairs are sorted."""
        left, right, weight = block.pairs
        starts = np.append(0, np.bincount(left, minlength=len(block.left_words)).cumsum())
        targets = np.array(list(block.right_words), object)[right[np.lexsort((-weight, left))]]
        return cls(list(block.left_words), starts.tolist(), targets.tolist())

    def translations(self, word: str) -> list[str]:
        """The heaviest come first."""
        place = bisect_left(self.words, word)
        return (
            self.targets[self.starts[place] : self.starts[place + 1]] if word in self.words[place : place + 1] else []
        )


@dataclass(frozen=True, eq=False)
class Entries:
    """Never changed once made. Languages without content have no key."""

    words: dict[str, Words]  # the words of the pairs, sorted
    pairs: dict[tuple[str, str], Pairs]  # keys in alphabetical order; ids index `words`; unique and sorted
    synsets: list[Synset]  # sorted, as are the (language, word) members of each
    analyses: dict[str, Analyses]

    @classmethod
    def build(
        cls,
        blocks: Iterable[Block] = (),
        synsets: Iterable[Iterable[tuple[str, str]]] = (),
        analyses: Iterable[tuple[str, str, Iterable[tuple[str, float]]]] = (),
    ) -> "Entries":
        """Gather folded words. `analyses` are (language, form, weighted lemmas)."""
        return cls(*_gathered_pairs(blocks), _gathered_synsets(synsets), _gathered_analyses(analyses))

    @classmethod
    def merged(cls, parts: Sequence["Entries"]) -> "Entries":
        if len(parts) == 1:
            return parts[0]
        return cls.build(
            (block for part in parts for block in part.blocks()),
            (synset for part in parts for synset in part.synsets),
            (form for part in parts for form in part.forms()),
        )

    def renamed(self, names: Mapping[str, str]) -> "Entries":
        """The entries with their languages renamed one to one, and without the languages that `names` lacks."""
        kept = {IDENTIFIER: IDENTIFIER, **names}
        synsets = ([(kept[code], word) for code, word in synset if code in kept] for synset in self.synsets)
        forms = ((names[code], form, lemmas) for code, form, lemmas in self.forms() if code in names)
        blocks = [
            block._replace(languages=(names[block.languages[0]], names[block.languages[1]]))
            for block in self.blocks()
            if names.keys() >= set(block.languages)
        ]
        if len(blocks) < len(self.pairs):
            return self.build(blocks, synsets, forms)
        pairs = {
            (min(a, b), max(a, b)): pairs if a < b else unique_pairs([flipped(pairs)]) for (a, b), _, _, pairs in blocks
        }
        words = {names[code]: column for code, column in self.words.items()}
        ordered = dict(sorted(words.items())), {key: pairs[key] for key in sorted(pairs)}
        return Entries(*ordered, _gathered_synsets(synsets), _gathered_analyses(forms))

    def languages(self) -> list[str]:
        members = {language for synset in self.synsets for language, _ in synset}
        return sorted(members.union(self.words, self.analyses) - {IDENTIFIER})

    def all_words(self, language: str) -> list[str]:
        """The sorted words of a language's pairs and synonym sets."""
        members = {word for synset in self.synsets for code, word in synset if code == language}
        paired = self.words.get(language, ())
        return sorted(members.union(paired)) if members else list(paired)

    def blocks(self) -> list[Block]:
        return [Block((a, b), self.words[a], self.words[b], pairs) for (a, b), pairs in self.pairs.items()]

    def forms(self) -> list[tuple[str, str, tuple[tuple[str, float], ...]]]:
        return [(language, *item) for language, forms in self.analyses.items() for item in forms.items()]

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Entries)
            and (self.words, self.synsets, self.analyses) == (other.words, other.synsets, other.analyses)
            and self.pairs.keys() == other.pairs.keys()
            and all(all(map(np.array_equal, pairs, other.pairs[key])) for key, pairs in self.pairs.items())
        )

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        arrays: dict[str, Any] = {f"words.{number}": list(words) for number, words in enumerate(self.words.values())}
        for number, pairs in enumerate(self.pairs.values()):
            arrays |= {f"{name}.{number}": column for name, column in pairs._asdict().items()}
        forms = self.forms()
        arrays |= {
            "synset_sizes": np.array([len(synset) for synset in self.synsets], np.int32),
            "synset_members": [part for synset in self.synsets for member in synset for part in member],
            "forms": [part for language, form, _ in forms for part in (language, form)],
            "lemma_counts": np.array([len(lemmas) for *_, lemmas in forms], np.int32),
            "lemmas": [lemma for *_, lemmas in forms for lemma, _ in lemmas],
            "lemma_weights": np.array([weight for *_, lemmas in forms for _, weight in lemmas], np.float64),
        }
        return {"words": list(self.words), "pairs": [list(key) for key in self.pairs]}, flattened(arrays)

    @classmethod
    def from_arrays(cls, meta: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "Entries":
        stored = Stored(arrays)
        words = {language: stored.items(f"words.{number}") for number, language in enumerate(meta["words"])}
        pairs = {(a, b): _read_pairs(stored, n, len(words[a]), len(words[b])) for n, (a, b) in enumerate(meta["pairs"])}
        if any(a >= b for a, b in pairs) or any(column != sorted(column) for column in words.values()):
            raise ValueError("its words are out of order")
        members, forms = stored.items("synset_members"), stored.items("forms")
        synsets = _groups(list(zip(members[::2], members[1::2], strict=True)), arrays["synset_sizes"])
        lemmas = list(zip(stored.items("lemmas"), arrays["lemma_weights"].tolist(), strict=True))
        analyses = zip(forms[::2], forms[1::2], _groups(lemmas, arrays["lemma_counts"]), strict=True)
        return cls({code: Words.of(own) for code, own in words.items()}, pairs, synsets, _gathered_analyses(analyses))


def _gathered_pairs(blocks: Iterable[Block]) -> tuple[dict[str, Words], dict[tuple[str, str], Pairs]]:
    columns: dict[str, list[Words]] = defaultdict(list)  # the words in use, block after block

    def gather(language: str, words: Words, used: np.ndarray) -> np.ndarray:
        """Add the used words to the language's, and return the place there of each."""
        places = np.cumsum(used, dtype=np.int32) + (sum(map(len, columns[language])) - 1)
        columns[language].append(words.take(np.flatnonzero(used)))
        return places

    kept = []
    for (a, b), left_words, right_words, given in blocks:
        pairs, left_used, right_used = usable(given, left_words.filled(), right_words.filled())
        if len(pairs.weight):
            kept.append((a, b, gather(a, left_words, left_used), gather(b, right_words, right_used), pairs))
    words, ranks = {}, {}
    for language in sorted(columns):
        words[language], ranks[language] = Words.joined(columns[language]).ranked()
    parts = defaultdict(list)
    for a, b, left_places, right_places, (left, right, weight) in kept:
        pairs = Pairs(ranks[a].take(left_places).take(left), ranks[b].take(right_places).take(right), weight)
        parts[min(a, b), max(a, b)].append(pairs if a < b else flipped(pairs))
    return words, {key: unique_pairs(parts[key]) for key in sorted(parts)}


def _gathered_synsets(synsets: Iterable[Iterable[tuple[str, str]]]) -> list[Synset]:
    gathered: dict[object, set[tuple[str, str]]] = defaultdict(set)
    for number, synset in enumerate(synsets):
        members = {member for member in synset if member[1]}
        gathered[dict(members).get(IDENTIFIER, number)] |= members
    return sorted({tuple(sorted(members)) for members in gathered.values() if len(members) > 1})


def _gathered_analyses(analyses: Iterable[tuple[str, str, Iterable[tuple[str, float]]]]) -> dict[str, Analyses]:
    weights: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    for language, form, lemmas in analyses:
        for lemma, weight in lemmas:
            if not 0 <= weight < math.inf:
                raise ValueError(f"The lemma {lemma!r} of {form!r} has the weight {weight}. Give a number from 0 up.")
            if form and lemma and weight:
                weights[language, form][lemma] = max(weight, weights[language, form].get(lemma, 0))
    gathered: dict[str, Analyses] = defaultdict(dict)
    for (language, form), candidates in sorted(weights.items()):
        total = math.fsum(candidates.values())
        scale = 1.0 if abs(total - 1) < WEIGHT_TOLERANCE else total
        gathered[language][form] = tuple((lemma, weight / scale) for lemma, weight in sorted(candidates.items()))
    return dict(gathered)


def _groups(items: list[Any], sizes: np.ndarray) -> list[tuple[Any, ...]]:
    if sizes.sum() != len(items) or (sizes < 1).any():
        raise ValueError("its group sizes do not match its words")
    ends = np.cumsum(sizes).tolist()
    return [tuple(items[start:end]) for start, end in zip([0, *ends], ends, strict=False)]


def _read_pairs(stored: Stored, number: int, left_size: int, right_size: int) -> Pairs:
    left = stored.array(f"left.{number}", np.int32, None, within=(0, left_size - 1))
    right = stored.array(f"right.{number}", np.int32, len(left), within=(0, right_size - 1))
    weight = stored.array(f"weight.{number}", np.float64, len(left), within=(math.ulp(0), sys.float_info.max))
    if (np.diff(left.astype(np.int64) << 32 | right) <= 0).any():
        raise ValueError("its pairs are out of order")
    return Pairs(left, right, weight)
