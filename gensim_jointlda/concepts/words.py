"""Lists of words that are folded, sorted and searched in compiled code, and the key on which words are matched."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import overload

import numpy as np

from .._native.cells import Numbering
from .._native.words import INNER, MARK, PLAIN, SPECIAL, containing, lowered, pack, ranked, unpack

INVISIBLE = re.compile("[\0\xad\u200b\u200e\u200f\ufeff]")
# The lower case and the kind of each character, which are filled in as they are met.
_LOWER, _KINDS = np.zeros(1 << 16, np.uint16), np.zeros(1 << 16, np.uint8)


def fold(word: str) -> str:
    """The key on which words are matched: lower case, composed (NFC), with single spaces."""
    key = word.lower()
    if key.isalnum():
        return unicodedata.normalize("NFC", key)
    # The lower case of the Turkish dotted I keeps a second dot, and a Tibetan word may end in a syllable mark.
    spaced = " ".join(INVISIBLE.sub("", key).replace("i\u0307", "i").split())
    return unicodedata.normalize("NFC", spaced).rstrip(" \u0f0b\u0f0c\u0f0d")


class Words(Sequence[str]):
    """An immutable list of words in one buffer of UTF-8. Making a string of each costs more than sorting them does.

    Word `i` is the bytes of `data` from `spans[i, 0]` to `spans[i, 1]`.
    """

    def __init__(self, data: np.ndarray, spans: np.ndarray) -> None:
        self.data, self.spans = data, spans

    @classmethod
    def of(cls, words: Iterable[str | None]) -> "Words":
        """Pack some strings. None becomes the empty one."""
        return words if isinstance(words, cls) else cls(*pack(list(words)))

    @classmethod
    def joined(cls, parts: Sequence["Words"]) -> "Words":
        """Lay one or more lists end to end."""
        if len(parts) == 1:
            return parts[0]
        starts = np.cumsum([0, *(len(part.data) for part in parts[:-1])])
        spans = [part.spans + start for part, start in zip(parts, starts, strict=True)]
        return cls(np.concatenate([part.data for part in parts]), np.concatenate(spans))

    @cached_property
    def _strings(self) -> list[str]:
        return unpack(self.data, self.spans)

    def __len__(self) -> int:
        return len(self.spans)

    def __iter__(self) -> Iterator[str]:
        return iter(self._strings)

    @overload
    def __getitem__(self, place: int) -> str: ...

    @overload
    def __getitem__(self, place: slice) -> list[str]: ...

    def __getitem__(self, place: int | slice) -> str | list[str]:
        if isinstance(place, slice):
            return unpack(self.data, np.ascontiguousarray(self.spans[place]))
        return unpack(self.data, self.spans[place, None])[0]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Words) and self._strings == other._strings

    def __reduce__(self) -> tuple[object, ...]:
        return Words.of, (self._strings,)

    def take(self, places: np.ndarray) -> "Words":
        """Return the words at these places."""
        return Words(self.data, self.spans.take(places, axis=0))

    def replaced(self, places: np.ndarray, words: Iterable[str | None]) -> "Words":
        """Return the list with other words at these places."""
        if not len(places):
            return self
        new, spans = Words.of(words), self.spans.copy()
        spans[places] = new.spans + len(self.data)
        return Words(np.concatenate([self.data, new.data]), spans)

    def filled(self) -> np.ndarray:
        """Say of each word whether it is not empty."""
        return self.spans[:, 1] > self.spans[:, 0]

    def containing(self, characters: str) -> np.ndarray:
        """Return the places of the words that have any of these characters."""
        return containing(self.data, self.spans, characters)

    def folded(self) -> "Words":
        """Return `fold` of each word. Nearly all need only the lower case of each character."""
        data, spans, kinds = lowered(self.data, self.spans, _LOWER, _KINDS, _describe)
        lower, marked = Words(data, spans), np.flatnonzero(kinds & MARK > 0)
        composed = np.array([unicodedata.is_normalized("NFC", word) for word in lower.take(marked)], bool)
        kinds[marked[~composed]] = SPECIAL
        special = np.flatnonzero(kinds & SPECIAL > 0)
        return lower.replaced(special, map(fold, self.take(special)))

    def distinct(self) -> tuple["Words", np.ndarray]:
        """Return the empty word and the distinct others in order of appearance, and the list as indices into them."""
        numbering = Numbering(len(self))
        ids = numbering.numbers(self.data, self.spans)
        return Words(*numbering.words()), ids

    def ranked(self) -> tuple["Words", np.ndarray]:
        """Return the distinct words, sorted, and the list as indices into them."""
        places, ranks = ranked(self.data, self.spans)
        words = self.take(places)
        # Every merge joins whole buffers, which would grow without end if the unused bytes were never dropped.
        is_wasteful = len(self.data) > 4 * (words.spans[:, 1].sum() - words.spans[:, 0].sum())
        return Words.of(list(words)) if is_wasteful else words, ranks

    def find(self, keys: "Words") -> np.ndarray:
        """Return the place of each key among these words, which are distinct, or -1."""
        distinct, ids = Words.joined([self, keys]).distinct()
        places = np.full(len(distinct), -1, np.int32)
        places[ids[: len(self)]] = np.arange(len(self))
        return places[ids[len(self) :]]


def _describe(character: str) -> tuple[int, int]:
    """Return a character's lower case, and the kind that says what else `fold` may do to a word that has it."""
    lower = character.lower()
    # The lower case of a sigma depends on its place.
    if len(lower) > 1 or character == "Σ" or fold(f"i{character}i") != f"i{lower}i":
        return ord(character), SPECIAL
    if fold(character) != lower:
        return ord(lower), INNER
    # Marks, and the letters that Korean syllables are made of, may compose with what is before them.
    composes = unicodedata.category(lower)[0] == "M" or "\u1100" <= lower <= "\u11ff"
    return ord(lower), MARK if composes else PLAIN
