"""The word for each written form, worked out once per form."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from .._native.tokens import looked_up
from .rules import Rules
from .spelling import is_number, is_word, split_forms
from .words import BOUNDARY, Piece, Stop, Tagged, Unchosen

MAX_CACHED = 500_000
MAX_WORD_LENGTH = 48
NOUNS = frozenset({"NOUN", "PROPN"})
FUNCTION_POS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"})
# A single letter of an alphabet is no word. From Thai on in Unicode, one character can be.
FIRST_WORD_CHARACTER = "\u0e00"
_DIGITS = frozenset("0123456789")  # A code such as `b2b` has no lemma, and guessing one is slow.


class Lexicon(dict[Piece, tuple[str, ...]]):
    """A cache from a piece of text to one word for each of its forms. Looking a piece up analyses it."""

    def __init__(
        self, rules: Rules, stop_words: Iterable[str], *, lemmatize: bool, numbers: bool, pos: Collection[str]
    ) -> None:
        super().__init__()
        self._rules = rules
        self.stop_words = frozenset(map(rules.spell, stop_words))
        self._lemmatize = lemmatize
        self._numbers = numbers
        self._pos = pos
        self._known_word = lru_cache(MAX_CACHED)(self._word)  # A form recurs with many signs around it.

    def words(self, pieces: Iterable[Piece]) -> list[str]:
        return looked_up(pieces, self)

    def __missing__(self, piece: Piece) -> tuple[str, ...]:
        text, lemma, pos = piece if isinstance(piece, Tagged) else (piece, "", "")
        forms = split_forms(text)
        lemma = lemma if lemma and len(forms) == len(split_forms(lemma)) == 1 else ""
        words = tuple(
            [(self._known_word if len(form) <= MAX_WORD_LENGTH else self._word)(form, lemma, pos) for form in forms]
        )
        if len(self) >= MAX_CACHED:
            self.clear()
        if len(text) <= MAX_WORD_LENGTH:
            self[piece] = words
        return words

    def _word(self, form: str, given_lemma: str, pos: str) -> str:
        spelled = self._rules.spell(form) if is_word(form) else ""
        if not spelled or (len(spelled) > MAX_WORD_LENGTH and spelled.isascii()):  # Encoded data, not a word.
            return BOUNDARY
        word = self._without_clitics(spelled) if "'" in spelled else spelled
        if is_number(word):
            if not self._numbers:
                return Stop(word)
        elif self._lemmatize and len(word) <= MAX_WORD_LENGTH and _DIGITS.isdisjoint(word):
            lemma = self._rules.spell(given_lemma) if given_lemma else self._rules.lemma(word)
            if word in self.stop_words:
                return Stop(lemma or word)
            word = lemma or word
        if spelled in self.stop_words or word in self.stop_words or (len(word) == 1 and word < FIRST_WORD_CHARACTER):
            return Stop(word)
        if self._pos:
            return word if pos in self._pos else Unchosen(word)
        return Stop(word) if pos in FUNCTION_POS else word

    def _without_clitics(self, word: str) -> str:
        """Drop what the stop words list with an apostrophe, such as `'s` and `l'`."""
        head, _, tail = word.rpartition("'")
        if "'" + tail in self.stop_words:
            return head
        head, _, tail = word.partition("'")
        return tail if head + "'" in self.stop_words else word
