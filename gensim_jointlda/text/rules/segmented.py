"""Languages whose words a segmenter finds, since spaces do not mark them."""

import re
import threading
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import accumulate, pairwise
from typing import Any

import regex

from ...common.extras import require
from ..phrases import Phrases
from ..words import Piece, Tagged
from .base import Rules
from .spaced import Vietnamese

_HAN = "\u3005\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af"
_KANA = "\u3041-\u309a\u309d-\u309f\u30a1-\u30fa\u30fc-\u30ff\uff66-\uff9f"
_THAI = "\u0e01-\u0e3a\u0e40-\u0e4e"


def _runs(letters: str) -> re.Pattern[str]:
    # The bound is for the segmenters, which refuse or slow down on very long input.
    return re.compile(f"([{letters}]{{1,4000}})")


class Segmented(Rules):
    """Only runs of the language's own script are segmented, so that words of other scripts stay whole."""

    joiner = ""
    has_segmenter = True
    runs: re.Pattern[str] | regex.Pattern[str]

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

    def phrases(self, tokens: Mapping[str, str], typed: frozenset[str]) -> Phrases:
        own = {key: token for key, token in tokens.items() if self.joiner or key in typed or not key.isascii()}
        return super().phrases(own, typed)

    def units(self, piece: str) -> Sequence[str]:
        """The smallest parts that a piece can be cut into."""
        return piece

    def segment(self, run: str, tagged: bool) -> Sequence[Piece]:
        raise NotImplementedError


class Chinese(Segmented):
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
        return dict(zip(words, self._simplify(unicodedata.normalize("NFC", "\n".join(words))).split(), strict=True))

    def tidy(self, form: str) -> str:
        word = super().tidy(form)
        return word if word.isascii() else self._simplify(word)


class Japanese(Segmented):
    """Sudachi's short units in their dictionary forms, except that a compound verb stays whole."""

    runs = _runs(_HAN + _KANA)
    has_tagger = True
    _POS = {
        "固有名詞": "PROPN",
        "数詞": "NUM",
        "助動詞語幹": "AUX",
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
    def _sudachi(self) -> tuple[Any, Any, threading.Lock]:
        require("sudachidict_core", "sudachipy sudachidict-core")
        sudachi = require("sudachipy", "sudachipy sudachidict-core")
        return sudachi.Dictionary().tokenizer(sudachi.SplitMode.C), sudachi.SplitMode.A, threading.Lock()

    def entry_pieces(self, entry: str) -> Sequence[Piece]:
        return self.pieces(entry)

    def segment(self, run: str, tagged: bool) -> Sequence[Piece]:
        tokenizer, short_units, lock = self._sudachi
        with lock:
            morphemes = tokenizer.tokenize(run)
        pieces: list[Tagged] = []
        for whole in morphemes:
            for part in (whole.part_of_speech()[0] != "動詞" and whole.split(short_units)) or [whole]:
                tags = part.part_of_speech()
                # A verb such as 見る or 行く is an auxiliary only after the te-form of another.
                helps = tags[1] == "非自立可能" and pieces and pieces[-1].text in ("て", "で")
                pos = "AUX" if helps else self._POS.get(tags[1]) or self._POS.get(tags[0], "PART")
                pieces.append(Tagged(part.surface(), part.dictionary_form(), pos))
        return pieces


class Korean(Segmented):
    """Kiwi's morphemes, without particles and endings. Verbs and adjectives take their dictionary forms."""

    # Kiwi needs the whole sentence, Latin letters and digits included, to tell a particle from a word.
    runs = re.compile(r"([^\n]{1,4000})")
    has_tagger = True
    _HANGUL = re.compile("[\uac00-\ud7a3]+")
    _POS = {"NNG": "NOUN", "NNP": "PROPN", "XR": "ADJ", "VV": "VERB", "VA": "ADJ", "MAG": "ADV", "NR": "NUM", "UN": "X"}

    @cached_property
    def _tokenize(self) -> Callable[[str], list[Any]]:
        kiwi = require("kiwipiepy", "kiwipiepy")
        return partial(_kiwi().tokenize, match_options=kiwi.Match.ALL | kiwi.Match.JOIN_NOUN_PREFIX)

    def entry_pieces(self, entry: str) -> Sequence[Piece]:
        return self.pieces(entry)

    def segment(self, run: str, tagged: bool) -> Sequence[Piece]:
        pieces: list[Piece] = []
        end = 0
        for token in self._tokenize(run):
            form = run[token.start : token.end]
            # A syllable can hold a stem and its ending. It goes to the first.
            if token.start >= end and self._HANGUL.fullmatch(form):
                pieces += run[end : token.start].split()
                pieces.append(Tagged(form, token.lemma, self._POS.get(token.tag.partition("-")[0], "PART")))
                end = token.end
        return pieces + run[end:].split()


@cache
def _kiwi() -> Any:
    """One for all preparations, since it takes seconds to load. Names of several words are left to the corpus."""
    return require("kiwipiepy", "kiwipiepy").Kiwi(num_workers=1, load_multi_dict=False)


class SegmentedVietnamese(Vietnamese, Segmented):
    """pyvi's words, most of which have several syllables with spaces between them."""

    joiner = "_"
    special_forms = r"[\p{L}\p{M}]+(?:[ _][\p{L}\p{M}]+)+"
    runs = regex.compile(r"(?<![^\s(\"“‘])([\p{L}\p{M}]+(?: [\p{L}\p{M}]+){1,1000})(?=[.,;:!?)\"”’…]*(?:\s|$))")

    @cached_property
    def _tokenize(self) -> Callable[[str], str]:
        return require("pyvi.ViTokenizer", "pyvi").tokenize

    def entry_pieces(self, entry: str) -> Sequence[Piece]:
        return [" ".join(entry.split())]

    def segment(self, run: str, tagged: bool) -> Sequence[Piece]:
        syllables, sizes = run.split(), [word.count("_") + 1 for word in self._tokenize(run).split()]
        if sum(sizes) != len(syllables):  # pyvi cuts at a combining mark that has no composed form.
            return syllables
        return [" ".join(syllables[start:end]) for start, end in pairwise(accumulate(sizes, initial=0))]

    def units(self, piece: str) -> Sequence[str]:
        return piece.split(" ")


class Brahmic(Segmented):
    """Khmer, Lao and Burmese, by the word lists of ICU."""

    runs = _runs("\u1780-\u17d3\u17dd\u0e81-\u0ecd\u0edc-\u0edf\u1000-\u103f\u104c-\u108f")

    @cached_property
    def _breaker(self) -> Callable[[str, str], Iterable[str]]:
        return require("icu4py.breakers", "icu4py").WordBreaker

    def segment(self, run: str, tagged: bool) -> Sequence[Piece]:
        return list(self._breaker(run, self.code))


class Thai(Segmented):
    """PyThaiNLP's words, as spaCy takes them."""

    runs = _runs(_THAI)

    @cached_property
    def _tokenize(self) -> Callable[[str], list[str]]:
        return require("pythainlp", "pythainlp").word_tokenize

    def segment(self, run: str, tagged: bool) -> Sequence[Piece]:
        return self._tokenize(run)
