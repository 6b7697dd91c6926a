"""Longest match of a text's words against a list of phrases."""

from collections.abc import Mapping
from itertools import accumulate, compress, count

from .._native.tokens import only_tokens
from .words import Parts, Stop, merge


class Phrases:
    """`tokens` maps a phrase's words, joined by `joiner`, to the token that stands for it.

    A phrase begins and ends with a content word, unless `stop_edges` is true.
    """

    def __init__(self, tokens: Mapping[str, str], joiner: str, stop_edges: bool = False) -> None:
        self.tokens = tokens
        self._joiner = joiner
        self._stop_edges = stop_edges
        self._prefixes: set[str] = set()
        for key in tokens:
            if joiner:
                self._prefixes.update(accumulate(key.split(joiner)[:-1], lambda head, word: head + joiner + word))
            else:
                self._prefixes.update(accumulate(key[:-1]))

    def join(self, words: list[str], parts: Parts | None = None) -> None:
        """Merge the longest phrases in place, from left to right."""
        tokens, prefixes, joiner, stop_edges = self.tokens, self._prefixes, self._joiner, self._stop_edges
        if not prefixes:
            return
        size = len(words)
        for start in compress(count(), map(prefixes.__contains__, words)):
            key = words[start]
            if type(key) is Stop and not stop_edges:
                continue
            end, token = start + 1, ""
            while end < size and key in prefixes and (word := words[end]):
                key += joiner + word
                end += 1
                if key in tokens and (stop_edges or type(word) is not Stop):
                    token, token_end = tokens[key], end
            if token and (stop_edges or only_tokens(words[start:token_end])):
                merge(words, start, token_end, token, parts)
