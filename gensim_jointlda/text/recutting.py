"""Corrects a segmenter where it has cut across the edge of a phrase or of a dictionary's entry."""

from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import compress, count, pairwise
from operator import add, itemgetter

from .rules import Segmented
from .word_cache import MAX_CACHED
from .words import Piece, text_of

LONGEST = 12  # In characters, or in Vietnamese syllables.


class Recutter:
    """Cuts pieces at the edges of the words that run across them, so that joining phrases can put those together.

    jieba reads `穿打底裤` as `穿打 底裤`, and the phrase `打底裤` needs `穿 打 底裤`.

    A phrase that the user `typed` always wins. Many `entries` of a dictionary match by chance, so one wins only
    if the segmenter does not know it and the pieces that it cuts are not entries themselves.
    """

    def __init__(self, rules: Segmented, typed: Collection[str], entries: Collection[str]) -> None:
        self._rules = rules
        self._units = lru_cache(MAX_CACHED)(self._spelled_units)
        self._is_unknown = lru_cache(MAX_CACHED)(lambda word: len(rules.pieces(word)) > 1)
        plain = rules.plain_words(entries)
        self._typed = set(map(self._spelled, typed))
        self._entries = {plain.get(entry) or self._spelled(entry) for entry in entries}
        self._typed_pairs = {pair for word in self._typed for pair in pairwise(rules.units(word))}
        self._pairs = {a + b for word in self._entries | self._typed for a, b in pairwise(rules.units(word))}

    def __call__(self, pieces: Sequence[Piece]) -> Sequence[Piece]:
        units = list(map(self._units, pieces))
        cuts: dict[int, set[int]] = {}
        edges = map(add, map(itemgetter(-1), units), map(itemgetter(0), units[1:]))
        for place in compress(count(1), map(self._pairs.__contains__, edges)):
            if self._may_cut(units[place - 1], units[place]):
                for piece, offset in self._cuts(units, place):
                    cuts.setdefault(piece, set()).add(offset)
        if not cuts:
            return pieces
        return [part for place, piece in enumerate(pieces) for part in self._parts(piece, cuts.get(place))]

    def _may_cut(self, left: Sequence[str], right: Sequence[str]) -> bool:
        return (left[-1], right[0]) in self._typed_pairs or not (self._is_entry(left) and self._is_entry(right))

    def _cuts(self, units: list[Sequence[str]], place: int) -> Iterator[tuple[int, int]]:
        """The pieces and offsets at which the longest word across the start of piece `place` begins and ends."""
        first = max(place - LONGEST, 0)
        near = [
            (unit, n, at) for n, own in enumerate(units[first : place + LONGEST], first) for at, unit in enumerate(own)
        ]
        middle = sum(map(len, units[first:place]))
        start, end = middle - 1, middle + 1
        while start > max(middle - LONGEST, 0) and near[start - 1][0] + near[start][0] in self._pairs:
            start -= 1
        while end < min(middle + LONGEST, len(near)) and near[end - 1][0] + near[end][0] in self._pairs:
            end += 1
        for a, b in sorted(((a, b) for a in range(start, middle) for b in range(middle + 1, end + 1)), key=_shortness):
            word = self._joined([unit for unit, *_ in near[a:b]])
            if word in self._typed or word in self._entries:
                edges = [near[edge] for edge in (a, b) if edge < len(near) and near[edge][2]]
                splits_latin = any(unit.isascii() and units[n][at - 1].isascii() for unit, n, at in edges)
                may_win = not any(self._is_entry(units[n]) for _, n, _ in edges)
                if edges and not (splits_latin and not self._rules.joiner):
                    if word in self._typed or (may_win and self._is_unknown(word)):
                        yield from ((n, at) for _, n, at in edges)
                        return
                elif not edges:
                    return

    def _is_entry(self, units: Sequence[str]) -> bool:
        return len(units) == 1 or self._joined(units) in self._entries

    def _joined(self, units: Sequence[str]) -> str:
        return (" " if self._rules.joiner else "").join(units)

    def _spelled(self, text: str) -> str:
        return self._joined(list(map(self._rules.spell, text.split())))

    def _spelled_units(self, piece: Piece) -> Sequence[str]:
        """A piece whose spelling has another length than its text cannot be cut, and is one unit."""
        text = text_of(piece)
        units = self._rules.units(self._spelled(text))
        return units if len(units) == len(self._rules.units(text)) else [text]

    def _parts(self, piece: Piece, offsets: set[int] | None) -> list[Piece]:
        if not offsets:
            return [piece]
        units = self._rules.units(text_of(piece))
        return [self._joined(units[start:end]) for start, end in pairwise([0, *sorted(offsets), len(units)])]


def _shortness(span: tuple[int, int]) -> int:
    return span[0] - span[1]
