"""Longest match of a text's words against a list of phrases."""

from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate, pairwise

import numpy as np

from .._native.tokens import longest_phrases
from .words import Parts, Stop, merge

Spans = list[tuple[int, int]]
# Takes a text as numbers in a list of words. Tells for each word but the last whether it may be joined to the next.
Sieve = Callable[[np.ndarray], np.ndarray]


class Phrases:
    """`tokens` maps a phrase's key, which is its words' keys joined by `joiner`, to the token that stands for it.

    Function words often spell a phrase by chance. So a match needs a content word, and two characters need two, unless
    the key is one of `anywhere`.
    """

    def __init__(self, tokens: Mapping[str, str], joiner: str, anywhere: frozenset[str] = frozenset()) -> None:
        self.tokens = tokens
        self._joiner = joiner
        self._anywhere = anywhere
        self._prefixes: set[str] = set()
        for key in tokens:
            if joiner:
                self._prefixes.update(accumulate(key.split(joiner)[:-1], lambda head, word: head + joiner + word))
            else:
                self._prefixes.update(accumulate(key[:-1]))

    def __bool__(self) -> bool:
        return bool(self._prefixes)

    def sieve(self, keys: Sequence[str]) -> Sieve:
        """For words with these keys. It passes all neighbours that some phrase has, and a few others."""
        joiner = self._joiner
        pairs = [pair for key in self.tokens for pair in pairwise(key.split(joiner) if joiner else key)]
        if joiner:
            ends, starts = [key.rpartition(joiner)[2] for key in keys], [key.partition(joiner)[0] for key in keys]
        else:
            ends, starts = [key[-1:] for key in keys], [key[:1] for key in keys]
        bits = max(len(pairs).bit_length() + 6, 18)
        is_pair = np.zeros(1 << bits, bool)
        is_pair[_codes([a for a, _ in pairs], 0, bits) ^ _codes([b for _, b in pairs], 32, bits)] = True
        left, right = _codes(ends, 0, bits), _codes(starts, 32, bits)
        return lambda numbers: is_pair.take(left.take(numbers[:-1]) ^ right.take(numbers[1:]))

    def join(self, words: list[str], parts: Parts | None = None, keys: list[str] | None = None) -> Spans:
        """Merge the longest phrases in place, from left to right, and return where they were.

        `keys` has what each word is matched by, if that is not the word itself.
        """
        found = longest_phrases(words, keys or words, self.tokens, self._prefixes, self._joiner, self._anywhere, Stop)
        for start, end, token in found:
            merge(words, start, end, token, parts)
        return [(start, end) for start, end, _ in found]


def _codes(units: list[str], shift: int, bits: int) -> np.ndarray:
    """Some bits of each unit's hash."""
    return (np.fromiter(map(hash, units), np.int64, len(units)) >> shift & (1 << bits) - 1).astype(np.int32)
