"""The rules for a language written with spaces, which other languages adjust."""

import pkgutil
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path

from ..._native.pieces import plain_forms, spaced_pieces
from ..._native.tokens import places_of
from ..phrases import Phrases
from ..spelling import APOSTROPHES, HYPHENS, is_number, key_of, split_forms, tidy
from ..words import Piece, Stop
from .grammar import Grammar
from .lemmas import Lemmas, lemmas_for

FUNCTION_WORDS = Path(__file__).parents[1] / "function_words"
LONGEST_ACRONYM, MOST_APOSTROPHES = 5, 4
_UUENCODED = re.compile("M[!-`]{60,61}")  # A line of a file in a mail or a post. Its signs do not part words.
_APOSTROPHE, _HYPHEN = re.compile(f"[{APOSTROPHES}]"), re.compile(f"[{HYPHENS}]")
# A letter, a number or the Arabic article belongs to the word that it is hyphenated with: X-ray, COVID-19, al-Qaeda.
_CODE = re.compile(r"[^\W\d]-[^\W\d]{3,}|[^\W\d]+-\d{1,3}[^\W\d]?|[A-Z]\w*-[A-Z]|[AaEe]l-[A-Z]\w+")


class Rules:
    """How one language is split, spelled and lemmatised. Nothing is loaded before it is used.

    A form is a word as the text has it. `tidy` gives its written form, with capitals, and `key` what that is matched
    by. The methods that give lemmas take and return written forms.
    """

    joiner = "_"  # Between the words of a phrase.
    has_tagger = False
    has_segmenter = False
    lexicon_segments = False  # Whether the dictionary is what finds the words of a text.
    capital_nouns = False
    special_forms = ""  # A pattern for forms with signs inside.
    lower = staticmethod(str.lower)

    def __init__(self, code: str, grammar: Grammar) -> None:
        self.code, self.grammar = code, grammar
        self._letters, self._key_letters = (str.maketrans(*pair) for pair in (grammar.letters, grammar.key_letters))

    @cached_property
    def inflects_names(self) -> bool:
        """Whether `uninflected` can find anything."""
        return bool(self.grammar.name_endings)

    @property
    def has_prefixes(self) -> bool:
        """Whether a guessed lemma may lack the beginning of its form."""
        return self.code in ("ar", "fa", "he", "id", "tl")

    @cached_property
    def lemmas(self) -> Lemmas:
        return lemmas_for(self.code)

    def pieces(self, text: str, tagged: bool = False) -> Sequence[Piece]:
        """Parts of `text`, in order, that are short and recur, so that their analysis can be cached.

        The end of a heading or a paragraph is a piece too, so that the capital after it is not taken for a name's.
        """
        return spaced_pieces(text)

    def entry_pieces(self, entry: str) -> Sequence[Piece]:
        """The same for a dictionary entry."""
        return self.pieces(entry)

    def plain_words(self, entries: Iterable[str]) -> dict[str, str]:
        """The spelling of those entries that are one word and need no analysis, if that is quick to find for many."""
        return {}

    def forms(self, piece: str, hyphens: bool = True) -> list[str]:
        """The words and signs of a piece. With `hyphens`, those that a hyphen makes one word stay together."""
        if len(piece) > 60 and _UUENCODED.fullmatch(piece):
            return [piece]
        if plain := plain_forms(piece, not self.special_forms):
            return plain
        forms = split_forms(piece, self.special_forms)
        if piece.isalpha():
            return forms
        if _APOSTROPHE.search(piece):
            forms = [part for form in forms for part in (self._without_clitics(form) if len(form) > 2 else (form,))]
        return list(self._hyphenated(forms)) if hyphens and len(forms) > 1 and _HYPHEN.search(piece) else forms

    def is_clitic(self, written: str) -> bool:
        """Whether this is what `forms` cut off at an apostrophe."""
        return written[0] in "':" or (written[-1] == "'" and bool(self.grammar.elided))

    def tidy(self, form: str) -> str:
        if form.isascii() and form.isalnum():
            return form
        return tidy(form).translate(self._letters) if self._letters else tidy(form)

    def key(self, written: str) -> str:
        key = self.lower(written)
        if not key.isalnum() or "ß" in key:
            key = key_of(key)
        return key.translate(self._key_letters) if self._key_letters else key

    def spell(self, form: str) -> str:
        """The key of a form."""
        return self.key(self.tidy(form))

    def spellings(self, words: Sequence[str]) -> list[str]:
        """`spell` for each of many words in lower case."""
        plain = self.plain_words(words)
        return [word if word.isascii() and word.isalnum() else plain.get(word) or self.spell(word) for word in words]

    def lemma(self, key: str) -> str:
        """The key of a word's lemma, where its capitals are not known."""
        return self.key(self.common_lemma(key))

    def entry_lemma(self, entry: str) -> str:
        """The lemma of a dictionary's word in lower case, before any corpus is consulted."""
        return entry if self.is_noun_entry(entry) else self.common_lemma(entry)

    def is_noun_entry(self, entry: str) -> bool:
        """An entry has lost its capital, and `schule` is the noun rather than a form of `schulen`."""
        return self.capital_nouns and self.lemmas.listed(noun := entry.capitalize()) == noun

    def common_lemma(self, word: str) -> str:
        """The lemma of a word in lower case, read as a common word."""
        if self.grammar.nouns and word in self.grammar.nouns:
            return self.grammar.nouns[word]
        if not (self.grammar.noun_endings or self.grammar.stacked_suffixes):
            return self.lemmas.listed(word) or self.guess(word) or word
        lemma = self._listed_lemma(word) or self._without_suffixes(word) or self.guess(word) or word
        # Where suffixes pile up, the table often takes off only the last.
        while self.grammar.stacked_suffixes and (shorter := self._listed_lemma(lemma)) and shorter != lemma:
            if not lemma.startswith(shorter) or not re.fullmatch(self.grammar.stacked_suffixes, lemma[len(shorter) :]):
                break
            lemma = shorter
        return lemma

    def guess(self, word: str) -> str | None:
        """The lemma of a word that the table lacks."""
        if "-" in word:
            head, _, tail = word.rpartition("-")
            return f"{head}-{self.common_lemma(tail)}" if len(tail) > 2 and tail.isalpha() else word
        return self.lemmas.guessed(word) if word.isalpha() else None

    def name_lemma(self, written: str) -> str:
        """The lemma of a word that is read as a name: its form, unless the table has it as another name's."""
        lemma = self.lemmas.listed(written)
        return lemma if lemma and not lemma.islower() and not written.isupper() else written

    def usual_lemma(self, written: str) -> str:
        """The lemma of a word where no corpus tells whether its capitals make it a name."""
        word, listed = self.lower(written), self.lemmas.listed
        if word == written:
            return self.common_lemma(word)
        if self.is_listed_name(written):
            return self.name_lemma(written)
        if written.isupper() and self.is_listed_name(title := written[0] + word[1:]):
            return self.name_lemma(title)
        is_mixed = not written.isupper() and written[1:] != word[1:] and "-" not in word
        return self.common_lemma(word) if listed(word) and not is_mixed else self.name_lemma(written)

    def is_listed_name(self, written: str) -> bool:
        """Whether the table has a word with these capitals, as a form of a word with capitals."""
        lemma = self.lemmas.listed(written)
        return lemma is not None and not lemma.islower() and not (written.isupper() and len(written) > LONGEST_ACRONYM)

    def compound_lemma(self, written: str) -> str | None:
        """The lemma of a compound that the table lacks, if its parts are known."""
        return None

    def uninflected(self, name: str) -> Iterator[str]:
        """What a name may be a case form of, the likeliest first."""
        for cut in range(len(name) - 1, 2, -1) if self.grammar.name_endings else ():
            if re.fullmatch(self.grammar.name_endings, name[cut:]):
                yield from (base for ending in self.grammar.name_bases if (base := name[:cut] + ending) != name)

    def noun_lemma(self, word: str, lemma: str) -> str:
        """The lemma of a word that the corpus uses as a noun, where the table's `lemma` may be a verb or adjective."""
        grammar, listed = self.grammar, self.lemmas.listed
        plurals = ((word.removesuffix(plural) + singular, plural) for plural, singular in grammar.plurals)
        singulars = [singular for singular, plural in plurals if word.endswith(plural) and listed(singular)]
        if lemma == word or lemma in singulars or not re.search(grammar.not_nouns, f"{word} {lemma}"):
            return lemma
        return singulars[0] if singulars else word

    def restore_nouns(self, words: list[str], dropped: Collection[str]) -> None:
        """Make a token of each function word that is a noun after its article, in place: `lo stato`, `l'été`."""
        nouns, articles = self.grammar.nouns_after_articles, self.grammar.articles
        for place in places_of(words, Stop, nouns) if nouns else ():
            if place and words[place - 1] in articles:
                noun = nouns[words[place]]
                words[place] = Stop(noun) if noun in dropped else noun

    def function_words(self) -> frozenset[str]:
        """Our list of articles, pronouns, adpositions, conjunctions, auxiliaries and particles, or else spaCy's."""
        return _function_words(self.code)

    def phrase(self, words: Iterable[str]) -> str:
        """The token for the keys of a phrase's words."""
        return self.joiner.join(words)

    def phrases(self, tokens: Mapping[str, str], typed: frozenset[str]) -> Phrases:
        """What joins the phrases with these keys. The user typed some of them."""
        return Phrases(tokens, self.joiner, typed)

    def begins_collocation(self, word: str) -> bool:
        return type(word) is str and word[0].isalpha()

    def ends_collocation(self, word: str) -> bool:
        return type(word) is str and not is_number(word)

    def _listed_lemma(self, word: str) -> str | None:
        """The table's lemma, unless that is a verb's and the word is a noun too: Swedish `film`, not `filma`."""
        lemma = self.lemmas.listed(word)
        if lemma and lemma != word and (endings := self.grammar.noun_endings):
            may_be_noun = not (self.grammar.stacked_suffixes and len(word) - len(lemma) in (1, 2))
            return word if may_be_noun and any(self.lemmas.listed(word + own) == word for own in endings) else lemma
        return lemma

    def _without_suffixes(self, word: str) -> str | None:
        for cut in range(len(word) - 1, max(len(word) - 8, 2), -1) if self.grammar.stacked_suffixes else ():
            if re.fullmatch(self.grammar.stacked_suffixes, word[cut:]):
                # Hungarian lengthens a last vowel before a suffix.
                stem = word[: cut - 1] + {"á": "a", "é": "e"}.get(word[cut - 1], word[cut - 1])
                if lemma := self._listed_lemma(stem) or self._listed_lemma(word[:cut]):
                    return lemma
        return None

    def _without_clitics(self, form: str) -> list[str]:
        """Cut an elided word from the front, as in `all'Italia`, and a suffix from the end, as in `Obama's`."""
        grammar, signs = self.grammar, [found.start() for found in _APOSTROPHE.finditer(form, 1, len(form) - 1)]
        if not 0 < len(signs) <= MOST_APOSTROPHES or self.spell(form) in self.function_words():
            return [form]
        first, last = signs[0], signs[-1]
        if grammar.elided and re.fullmatch(grammar.elided, form[:first].lower()):
            return [form[: first + 1], *self._without_clitics(form[first + 1 :])]
        if re.fullmatch(grammar.suffixes, form[last + 1 :].rstrip(HYPHENS).lower()):
            return [form[:last], form[last:]]
        return [form]

    def _hyphenated(self, forms: list[str]) -> Iterator[str]:
        start = 0
        for end, form in enumerate(forms, 1):
            if form[-1] not in HYPHENS or end == len(forms):
                chain, start = forms[start:end], end
                yield from ["".join(chain)] if len(chain) > 1 and self._is_one_word("".join(chain)) else chain

    def _is_one_word(self, form: str) -> bool:
        written = self.tidy(form)
        if "'" in written or "." in written:
            return False
        listed = self.lemmas.listed
        return bool(
            _CODE.fullmatch(written)
            or listed(written)
            or listed(self.lower(written))
            or self.key(written) in self._hyphenated_function_words
        )

    @cached_property
    def _hyphenated_function_words(self) -> frozenset[str]:
        return frozenset(self.key(word) for word in _function_words(self.code) if "-" in word)


@cache
def _function_words(code: str) -> frozenset[str]:
    if path := {path.stem: path for path in FUNCTION_WORDS.iterdir()}.get({"bs": "hr"}.get(code, code)):
        return frozenset(path.read_text(encoding="utf-8").split())
    import spacy.lang

    if code not in {module.name for module in pkgutil.iter_modules(spacy.lang.__path__) if module.ispkg}:
        return frozenset()
    return frozenset(getattr(import_module(f"spacy.lang.{code}"), "STOP_WORDS", ()))
