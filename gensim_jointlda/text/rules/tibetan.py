"""Tibetan, which marks syllables and not words: the dictionary's headwords find the words."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ..phrases import Phrases
from ..words import CONTINUED, Parts, Piece, Stop, merge
from .base import Rules

TSHEG = "\u0f0b"
_LETTER = re.compile("[\u0f40-\u0f6c]")
_AFFIXES = "འིས|འི|འོ|འང|འམ"
_BEFORE_AFFIX = re.compile(f"(?<=[\u0f40-\u0fbc])(?=(?:{_AFFIXES})(?![\u0f40-\u0fbc]))")
_DETACHED_AFFIX = re.compile(f"{TSHEG}(?=(?:{_AFFIXES})(?:{TSHEG}|$))")
_SYLLABLE = re.compile(r"[^\s\u0f0b\u0f0c]+|\s")
# A syllable that ends in a vowel, written or inherent, takes the agentive and terminative particles as a last letter.
_OPEN_SYLLABLE = re.compile(f"(?:[\u0f71-\u0f7d\u0f90-\u0fbc]|(?:^|{TSHEG})[\u0f40-\u0f6c])$")
_CASE_PARTICLES = frozenset("གི ཀྱི གྱི གིས ཀྱིས གྱིས ཡིས འི འིས འོ འང འམ ནི ཏུ ཀྱང སྟེ ཏེ ཅིང ཞིང".split())  # noqa: SIM905
_FUNCTION_WORDS = "ནས པ བ པར བར མོ རེད ཡོད འདུག མེད དེར འདིར དེས འདིས ཁོ ཁོང ང ཚོས ཚོར ཞེས ཅེས བཞིན ལྟར བྱས བྱེད རྒྱུ"
_SUFFIXES = {suffix + case: suffix for suffix in ("པ", "བ", "པོ", "བོ", "མོ") for case in ("", "ས", "ར")}


class Tibetan(Rules):
    joiner = TSHEG
    lexicon_segments = True
    stop_edges = True  # Many words begin or end with a syllable that is a particle when alone.

    def pieces(self, text: str, tagged: bool = False) -> Sequence[Piece]:
        return _SYLLABLE.findall(_BEFORE_AFFIX.sub(TSHEG, text))

    def stop_words(self) -> set[str]:
        listed = {word.rstrip(TSHEG) for word in super().stop_words()} - set(self._content_words.split())
        return listed | _CASE_PARTICLES | set(_FUNCTION_WORDS.split())

    def phrase(self, words: Iterable[str]) -> str:
        return _DETACHED_AFFIX.sub("", TSHEG.join(words))

    def phrases(self, tokens: Mapping[str, str]) -> Phrases:
        headwords = {key: token for key, token in tokens.items() if key.partition(TSHEG)[0] not in _CASE_PARTICLES}
        inflected: dict[str, str] = {}
        for key, token in headwords.items():
            if key.endswith("འ"):  # This letter gives way to any affixed particle.
                inflected |= dict.fromkeys([key[:-1], key[:-1] + "ས", key[:-1] + "ར"], token)
            elif _OPEN_SYLLABLE.search(key):
                inflected |= dict.fromkeys([key + "ས", key + "ར"], token)
        return _Segmenter(inflected | headwords, TSHEG, stop_edges=True)


class _Segmenter(Phrases):
    def join(self, words: list[str], parts: Parts | None = None) -> None:
        """Match headwords. Then pair the syllables that no headword holds, since most words have two."""
        super().join(words)
        unknown = None
        for place, word in enumerate(words):
            if word is CONTINUED or TSHEG in word or not _LETTER.match(word):
                unknown = None
            elif unknown is not None and (word in _SUFFIXES or not (type(word) is Stop or word in self.tokens)):
                merge(words, unknown, place + 1, words[unknown] + TSHEG + _SUFFIXES.get(word, word))
                unknown = None
            elif type(word) is Stop:
                unknown = None
            elif word in self.tokens:
                words[place], unknown = self.tokens[word], None
            else:
                unknown = place
