"""The word for each written form, worked out once per form."""

import re
from collections.abc import Collection, Iterable
from fnmatch import translate
from functools import lru_cache

from .._native.tokens import looked_up
from .markup import social_pattern
from .rules import Rules
from .spelling import HYPHENS, is_number, is_word
from .usage import Usage
from .words import BOUNDARY, Piece, Stop, Tagged, Unchosen, text_of

MAX_CACHED, RECENT_PIECES = 500_000, 1 << 16
MAX_WORD_LENGTH = 48
NOUNS = frozenset({"NOUN", "PROPN"})
FUNCTION_POS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "SCONJ"})
# A single letter of an alphabet is no word. From Thai on in Unicode, one character can be.
FIRST_WORD_CHARACTER = "\u0e00"
# Published stop lists hold fragments such as `won` for `won't`, whose lemmas are not meant.
SHORTEST_INFLECTED = 4
CLITIC_SIGNS = "'’ʼ´`:"
_SKIN_TONES = re.compile("[\U0001f3fb-\U0001f3ff\ufe0f]")
# What a model's words were once spelled without.
_LOOSE = str.maketrans({"ı": "i", '"': None, "'": None})


class WordCache(dict[Piece, tuple[str, ...]]):
    """A cache from a piece of text to one word for each of its forms. Looking a piece up analyses it.

    A word is the key of a lemma. `function_words` are dropped unless they are read as names, and `dropped` words in
    any inflection and with any capitals. Those may hold `*`.
    """

    def __init__(
        self,
        rules: Rules,
        usage: Usage,
        function_words: Iterable[str],
        dropped: Collection[str] = (),
        *,
        lemmatize: bool = True,
        numbers: bool = True,
        pos: Collection[str] = (),
        social: Collection[str] = (),
    ) -> None:
        super().__init__()
        self.rules, self.social = rules, social_pattern(social)
        self._usage, self.lemmatize, self._numbers, self._pos = usage, lemmatize, numbers, pos
        self.function_words = frozenset(map(rules.spell, function_words))
        self._dropped = frozenset(key for word in dropped if "*" not in word for key in self.keys_of(word))
        patterns = [wildcard(rules.spell(word)) for word in dropped if "*" in word]
        self._is_dropped = re.compile("|".join(patterns)).match if patterns else None
        self._saved = {rules.spell(word).translate(_LOOSE): word for word in usage.vocabulary}
        self._saved |= {word: word for word in usage.vocabulary}
        # A form recurs with many signs around it.
        self._known_word = lru_cache(MAX_CACHED)(self.word)
        self.trimmed_forms = lru_cache(RECENT_PIECES)(self._trimmed_forms)

    def words(self, pieces: Iterable[Piece]) -> list[str]:
        """One word for each form of the pieces."""
        return looked_up(pieces, self)

    def __missing__(self, piece: Piece) -> tuple[str, ...]:
        is_short = len(piece if isinstance(piece, str) else piece.text) <= MAX_WORD_LENGTH
        words = tuple(map(self._known_word if is_short else self.word, self.forms(piece)))
        if len(self) >= MAX_CACHED:
            self.clear()
        if is_short:
            self[piece] = words
        return words

    def forms(self, piece: Piece) -> list[Piece]:
        """The forms of a piece, each with the piece's tags."""
        text = piece if isinstance(piece, str) else piece.text
        if self.social and self.social.fullmatch(text):
            return [text]
        forms: list = self.rules.forms(text, hyphens=not self._saved)
        if isinstance(piece, str):
            return forms
        lemma = piece.lemma if len(forms) == 1 and piece.lemma and len(self.rules.forms(piece.lemma)) == 1 else ""
        return [Tagged(form, lemma, piece.pos) for form in forms]

    def written(self, form: str) -> str:
        """A form in its tidy spelling, or nothing if it is a sign, an address or encoded data."""
        if len(form) > MAX_WORD_LENGTH and form.isascii():
            return ""
        if not (form.isalnum() or is_word(form)) and not (len(form) > 1 and form[0] in CLITIC_SIGNS):
            return ""
        return self.rules.tidy(form)

    def word(self, form: Piece) -> str:
        """A form's token, or else a `Stop` or `Unchosen` for it."""
        text, given_lemma, pos = (form, "", "") if isinstance(form, str) else form
        if self.social and self.social.fullmatch(text):
            return self._unless_dropped(_SKIN_TONES.sub("", text.lower().replace("＃", "#")) or text, "")
        if not (written := self.written(text[1:] if self._saved and text[0] == "@" and text[1:] else text)):
            return BOUNDARY
        key = self.rules.key(written)
        if self._saved and not given_lemma and (saved := self._saved_word(key)):
            return saved
        if not key.isalpha() and is_number(key):
            lemma = key if self._numbers else ""
        else:
            lemma = self._tagged_lemma(written, key, given_lemma, pos) if given_lemma else self.lemma(written)
        word = self.rules.key(lemma) if lemma and self.lemmatize and lemma != written else key
        if not lemma or not word or (len(word) == 1 and word < FIRST_WORD_CHARACTER):
            return Stop(key)
        if self._pos and pos not in self._pos:
            return Unchosen(word)
        if pos in FUNCTION_POS and not self._pos:
            return Stop(word)
        return self._unless_dropped(word, key) if self._dropped or self._is_dropped else word

    def lemma(self, written: str) -> str:
        """The lemma of a written form, with its capitals. A function word has none."""
        learned = self._usage.lemmas.get(written)
        return self.usual_lemma(written) if learned is None else learned

    def usual_lemma(self, written: str) -> str:
        """The same, without what the corpus showed about this form."""
        rules = self.rules
        if not written.isalnum():
            if rules.is_clitic(written):
                return ""
        elif not written.isalpha():
            return written  # A code such as `b2b` has no lemma.
        if rules.key(written) in self.function_words:
            return written if len(written) > 1 and written.isupper() and rules.is_listed_name(written) else ""
        lemma = rules.usual_lemma(written) if len(written) <= MAX_WORD_LENGTH else written
        if lemma == written:
            may_be_name = rules.inflects_names and written[0].isupper() and self._usage.shown
            if may_be_name and not rules.lemmas.listed(written):
                return next(
                    (name for name in rules.uninflected(written) if rules.key(name) in self._usage.shown), lemma
                )
            return lemma
        return self.unless_function_word(lemma)

    def unless_function_word(self, lemma: str) -> str:
        return "" if not lemma[0].isupper() and self.rules.key(lemma) in self.function_words else lemma

    def keys_of(self, typed: str) -> set[str]:
        """The keys by which a word that the user typed matches its inflections."""
        rules, written = self.rules, self.rules.tidy(typed.strip())
        keys = {rules.key(written)}
        if self.lemmatize and rules.has_tagger:
            pieces = [own for own in rules.entry_pieces(typed) if isinstance(own, str) or own.pos not in FUNCTION_POS]
            if len(pieces) == 1 and isinstance(pieces[0], Tagged):
                keys.add(rules.spell(pieces[0].lemma))
        elif self.lemmatize and len(written) >= SHORTEST_INFLECTED:
            keys.add(rules.key(self._usage.lemmas.get(written) or rules.usual_lemma(written)))
        return keys

    def shown(self, tokens: list[str]) -> list[str]:
        """The tokens as the vocabulary writes them."""
        if self._saved:
            tokens = [self._saved.get(token) or self._saved.get(token.translate(_LOOSE), token) for token in tokens]
        return list(map(self._usage.shown.get, tokens, tokens)) if self._usage.shown else tokens

    def _trimmed_forms(self, piece: Piece) -> list[str]:
        """The text of each form, without a hyphen that ties it to the next."""
        return [text.rstrip(HYPHENS) or text for text in map(text_of, self.forms(piece))]

    def _tagged_lemma(self, written: str, key: str, lemma: str, pos: str) -> str:
        is_name = pos == "PROPN" and not written.islower()
        lemma = self.rules.tidy(lemma) or written
        if self._usage.lemmas.get(written) == "" or (key in self.function_words and not is_name):
            return ""
        return lemma if is_name or not self.lemmatize else self.unless_function_word(lemma)

    def _unless_dropped(self, word: str, key: str) -> str:
        if word in self._dropped or key in self._dropped:
            return Stop(word)
        return Stop(word) if self._is_dropped and (self._is_dropped(word) or self._is_dropped(key)) else word

    def _saved_word(self, key: str) -> str | None:
        """The word of a saved vocabulary that is this form's lemma, or else the form. Such words have no capitals."""
        if key in self.function_words or self.rules.is_clitic(key):
            return None
        words = [key, key.translate(_LOOSE)]
        if self.lemmatize and len(key) <= MAX_WORD_LENGTH:
            lemmas = [self.rules.lemma(word) for word in dict.fromkeys(reversed(words)) if word]
            lemmas.append(self.rules.key(self.rules.lemmas.guessed(key) or key))
            words[:0] = [lemma.translate(_LOOSE) for lemma in lemmas]
        saved = next(filter(None, map(self._saved.get, words)), None)
        return saved and self._unless_dropped(saved, key)


def wildcard(typed: str) -> str:
    """The regular expression for a word in which `*` stands for any letters."""
    return translate(re.sub(r"([?\[])", r"[\1]", typed))
