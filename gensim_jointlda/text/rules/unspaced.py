"""Chinese, Japanese and Thai, whose words a segmenter finds."""

import re
import threading
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

from ...common.extras import require
from ..phrases import Phrases
from ..words import Piece, Tagged
from .base import Rules

_HAN = "\u3005\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KANA = "\u3041-\u309a\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
_THAI = "\u0e01-\u0e3a\u0e40-\u0e4e"


def _runs(letters: str) -> re.Pattern[str]:
    # The bound is for the segmenters, which refuse or slow down on very long input.
    return re.compile(f"([{letters}]{{1,4000}})")


class Unspaced(Rules):
    """Only runs of the language's own script are segmented, so that words of other scripts stay whole."""

    joiner = ""
    runs: re.Pattern[str]

    def pieces(self, text: str, tagged: bool = False) -> Sequence[Piece]:
        pieces: list[Piece] = []
        for place, part in enumerate(self.runs.split(text)):
            if place % 2:
                pieces += self.segment(part, tagged)
            elif part:
                pieces += part.split() or [part]
        return pieces

    def entry_pieces(self, entry: str) -> Sequence[Piece]:
        # An entry is a word however the segmenter would cut it: matching it as a phrase puts it together again.
        return entry.split()

    def phrases(self, tokens: Mapping[str, str]) -> Phrases:
        return super().phrases({key: token for key, token in tokens.items() if not key.isascii()})

    def segment(self, run: str, tagged: bool) -> Sequence[Piece]:
        raise NotImplementedError


class Chinese(Unspaced):
    """jieba's words, in simplified characters."""

    runs = _runs(_HAN)
    has_tagger = True
    # jieba's tags, whole or by first letter, as Universal Dependencies tags.
    _POS = (
        dict.fromkeys(["nr", "nrfg", "nrt", "ns", "nt", "nz", "j"], "PROPN")
        | dict.fromkeys(["n", "vn", "an", "s", "t", "l", "q"], "NOUN")
        | dict.fromkeys(["a", "b", "z"], "ADJ")
        | dict.fromkeys(["u", "y", "k", "h"], "PART")
        | {"v": "VERB", "i": "VERB", "d": "ADV", "m": "NUM", "r": "PRON", "p": "ADP", "f": "ADP", "c": "CCONJ"}
    )

    @cached_property
    def _jieba(self) -> Any:
        return require("rjieba", "rjieba opencc")

    @cached_property
    def _simplify(self) -> Callable[[str], str]:
        return require("opencc", "rjieba opencc").OpenCC("t2s").convert

    def segment(self, run: str, tagged: bool) -> Sequence[Piece]:
        simplified = self._simplify(run)
        if not tagged:
            return self._as_written(self._jieba.cut(simplified), simplified, run)
        words, tags = zip(*self._jieba.tag(simplified), strict=True)
        return [
            Tagged(word, "", self._POS.get(tag) or self._POS.get(tag[0], "X"))
            for word, tag in zip(self._as_written(words, simplified, run), tags, strict=True)
        ]

    @staticmethod
    def _as_written(words: Sequence[str], simplified: str, run: str) -> Sequence[str]:
        if simplified == run:
            return words
        return [run[start:end] for start, end in pairwise(accumulate(map(len, words), initial=0))]

    def plain_words(self, entries: Iterable[str]) -> dict[str, str]:
        words = list(filter(self.runs.fullmatch, entries))
        return dict(zip(words, self.spell("\n".join(words)).split(), strict=True))

    def spell(self, form: str) -> str:
        word = super().spell(form)
        return word if word.isascii() else self._simplify(word)


class Japanese(Unspaced):
    """Sudachi's short units and dictionary forms, as spaCy takes them."""

    runs = _runs(_HAN + _KANA)
    has_tagger = True
    _POS = {
        "固有名詞": "PROPN",
        "数詞": "NUM",
        "非自立可能": "AUX",
        "名詞的": "NOUN",
        "名詞": "NOUN",
        "接頭辞": "NOUN",
        "動詞": "VERB",
        "形容詞": "ADJ",
        "形状詞": "ADJ",
        "副詞": "ADV",
        "代名詞": "PRON",
    }

    @cached_property
    def _tokenizer(self) -> tuple[Any, threading.Lock]:
        require("sudachidict_core", "sudachipy sudachidict-core")
        sudachi = require("sudachipy", "sudachipy sudachidict-core")
        return sudachi.Dictionary().tokenizer(sudachi.SplitMode.A), threading.Lock()

    def entry_pieces(self, entry: str) -> Sequence[Piece]:
        return self.pieces(entry)

    def segment(self, run: str, tagged: bool) -> Sequence[Piece]:
        tokenizer, lock = self._tokenizer
        with lock:
            morphemes = tokenizer.tokenize(run)
        return [Tagged(m.surface(), m.dictionary_form(), self._pos(m.part_of_speech())) for m in morphemes]

    def _pos(self, tags: tuple[str, ...]) -> str:
        return self._POS.get(tags[1]) or self._POS.get(tags[0], "PART")


class Thai(Unspaced):
    """PyThaiNLP's words, as spaCy takes them."""

    runs = _runs(_THAI)

    @cached_property
    def _tokenize(self) -> Callable[[str], list[str]]:
        return require("pythainlp", "pythainlp").word_tokenize

    def segment(self, run: str, tagged: bool) -> Sequence[Piece]:
        return self._tokenize(run)
