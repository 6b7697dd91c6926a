"""Languages written with spaces that need a rule of their own."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

import regex

from .base import Rules

SHORTEST_PART = 4  # Of a compound. Shorter words are found inside others by chance.


class Compounding(Rules):
    """Compounds are one word, and inflect as their last part does."""

    def guess(self, word: str) -> str | None:
        lemma = self.lemmas.listed(word.capitalize()) or self.compound_lemma(word)
        return lemma or super().guess(word)

    def compound_lemma(self, word: str) -> str | None:
        for cut in range(2, len(word) - SHORTEST_PART + 1):
            if (tail := self._last_part(word[cut:])) and (len(word) - cut > 6 or self._is_first_part(word[:cut])):
                return word[:cut] + tail
        return None

    def _last_part(self, tail: str) -> str | None:
        lemma = self._listed_lemma(tail)
        return lemma if lemma and lemma[0] == tail[0] else None

    def _is_first_part(self, head: str) -> bool:
        listed, head = self.lemmas.listed, head.lower()
        heads = (head.removesuffix(link) for link in self.grammar.compound_links)
        return any(listed(own) or listed(own.capitalize()) for own in heads)


class Nordic(Compounding):
    """A colon joins an ending to an abbreviation: `EU:n`, `USA:s`."""

    special_forms = r"(?<=[\p{Lu}\d]):\p{Ll}{1,6}(?!\p{L})"


class German(Compounding):
    """Nouns have capitals. A gender form such as `Lehrer*innen` is a form of its noun, and the Swiss write ss for ß."""

    capital_nouns = True
    special_forms = r"\p{L}{3,}(?:[*:_/]-?[iI]n(?:nen)?(?!\p{L})|\(in(?:nen)?\))"
    _GENDER_FORM = regex.compile(r"(.+\p{Ll}{2})(?:[*:_/·(]-?[iI]|I)n(?:nen)?\)?")

    def tidy(self, form: str) -> str:
        written = super().tidy(form)
        if not (found := written.endswith(("In", "in", "nen", ")")) and self._GENDER_FORM.fullmatch(written)):
            return written
        stem = found[1]
        if stem.endswith("er") or not self.lemmas.listed(stem.capitalize() + "e"):
            return (
                stem if self.lemmas.listed(stem.capitalize()) or written[len(stem)] != "I" or "nn" in written else form
            )
        return stem + "e"

    def lemma(self, key: str) -> str:
        """Nouns are what topics are made of, so `daten` is read as `Daten`."""
        noun = key.capitalize()
        return self.key(self.name_lemma(noun) if self.is_listed_name(noun) else self.common_lemma(key))

    def common_lemma(self, word: str) -> str:
        return super().common_lemma(self._with_sharp_s(word))

    def name_lemma(self, written: str) -> str:
        written = self._with_sharp_s(written)
        if written.isupper() or not written.isalpha():
            return super().name_lemma(written)
        listed = self.lemmas.listed
        may_be_compound = len(written) > 7  # A shorter name such as `Assange` ends in a noun's form by chance.
        return (
            listed(written) or (may_be_compound and self.compound_lemma(written)) or self._adjective(written) or written
        )

    def _adjective(self, written: str) -> str | None:
        lemma = self.lemmas.listed(written.lower())
        return lemma.capitalize() if lemma and written.lower().startswith(lemma) and len(lemma) > 4 else None

    def _last_part(self, tail: str) -> str | None:
        lemma = self.lemmas.listed(tail.capitalize()) or self.lemmas.listed(tail)
        return lemma.lower() if lemma else None

    def _with_sharp_s(self, written: str) -> str:
        if "ss" not in written:
            return written
        lemma, sharp = self.lemmas.listed(written), "ß".join(written.rsplit("ss", 1))
        other = self.lemmas.listed(sharp)
        # The table reads `Strassen` as a form of `Strass`.
        return sharp if other and (not lemma or (lemma.endswith("ss") and other.endswith("ße"))) else written


class French(Rules):
    """An inclusive form such as `étudiant·e·s` is a form of its first part."""

    _INCLUSIVE = re.compile(r"·\w{1,5}(?:·s)?$")

    def tidy(self, form: str) -> str:
        return self._INCLUSIVE.sub("", super().tidy(form))


class Turkic(Rules):
    """The lower case of `I` is `ı`, and that of `İ` is `i`. Suffixes pile up after the stem."""

    @staticmethod
    def lower(written: str, /) -> str:
        return written.replace("I", "ı").replace("İ", "i").lower()

    def lemma(self, key: str) -> str:
        """Dictionaries are often put in lower case without that rule, so that `Işık` begins with `i`."""
        dotless = "ı" + key[1:]
        is_misspelled = key[:1] == "i" and not self.lemmas.listed(key) and self.lemmas.listed(dotless)
        return super().lemma(dotless if is_misspelled else key)


class Hebrew(Rules):
    """Conjunctions and prepositions are written as prefixes, which can pile up."""

    inflects_names = True
    _PREFIXES = re.compile("ו?(?:ש|כש)?[בלכמ]?ה?")
    # The first letter of these common acronyms is no prefix, and the table lacks some of them.
    _ACRONYMS = frozenset('מנכ"ל מזכ"ל מפכ"ל בג"ץ בע"מ מע"מ שב"כ ש"ח משא"ז מו"מ מח"ש מד"א מו"ל ל"ג כ"ץ'.split())  # noqa: SIM905

    def common_lemma(self, word: str) -> str:
        if '"' in word:
            return self.acronym(word)
        bare = re.sub("^(?:ו?ש|ו)", "", word)
        is_function_word = bare in self.function_words() and self.lemmas.listed(word) != word
        return bare if is_function_word else super().common_lemma(word)

    def guess(self, word: str) -> str | None:
        lemma = self.lemmas.guessed(word)
        if lemma is None and len(word) > 3 and word[0] in "ושכבלמה":
            return self.lemmas.listed(word[1:]) or self.guess(word[1:])
        return lemma

    def acronym(self, word: str) -> str:
        """An acronym without its prefixes. One that is not listed keeps at least three letters."""
        cuts = [cut for cut in range(word.index('"')) if self._PREFIXES.fullmatch(word[:cut])]
        known = (cut for cut in cuts if word[cut:] in self._ACRONYMS or self.lemmas.listed(word[cut:]))
        sure = (cut for cut in reversed(cuts) if len(word) - cut > 3 and not word[:cut].endswith(("מ", "ש", "כ")))
        return word[next(known, next(sure, 0)) :]

    def uninflected(self, name: str) -> Iterator[str]:
        return (name[cut:] for cut in range(1, len(name) - 3) if self._PREFIXES.fullmatch(name[:cut]))


class Arabic(Rules):
    """Conjunctions, prepositions, the article and pronouns are written with a word. The hamza is often left out."""

    _PREFIXES = re.compile("[وف]?(?:[بك]?ال|لل|[بلكس])?")
    _PRONOUNS = re.compile("(?:ها|هما|هم|هن|كم|نا|ه)$")
    _VERBAL_NOUN = re.compile("إ..ا.|[اإ](?:.ت.|ن..|ست..)ا.|ت..ي.")

    def common_lemma(self, word: str) -> str:
        stems = [word[cut:] for cut in range(min(len(word) - 1, 5)) if self._PREFIXES.fullmatch(word[:cut])]
        if word[0] == "و" and self.key(word[1:]) in self._function_keys:
            return self.lemmas.listed(word) or word[1:]
        bare = [own for stem in stems if len(own := self._PRONOUNS.sub("", stem)) > 2 and own != stem]
        for stem in [*stems, *(own[:-1] + "ة" for own in bare if own.endswith("ت")), *bare]:
            if lemma := self._stem_lemma(stem):
                return lemma
        definite = (stem for stem in stems if word[: -len(stem)].endswith(("ال", "لل")) and len(stem) > 3)
        return next(definite, None) or self.lemmas.guessed(word) or word

    def _stem_lemma(self, stem: str) -> str | None:
        """The table gives a verbal noun the lemma of its verb, and often lacks a plural or an accusative."""
        listed = self._listed
        if stem.startswith("ال") and len(stem) > 4:
            whole = listed(stem)  # A name or a noun such as `التزام` only seems to have the article.
            return whole if whole == stem and not listed(stem[2:]) else self._stem_lemma(stem[2:]) or whole
        if stem.endswith("ات") and len(stem) > 4 and not (listed(stem) or "").endswith("ة"):
            singulars = stem[:-2] + "ة", stem[:-2]
            found = [own for own in singulars if listed(own) == own] or list(filter(listed, reversed(singulars)))
            return found[0] if found else listed(stem)
        if not (lemma := listed(stem)):
            bare = re.sub("(?:ا|ون|ين)$", "", stem)
            return self._stem_lemma(bare) if len(stem) > len(bare) > 3 else None
        if lemma.startswith("ال") and len(lemma) > 5 and listed(lemma[2:]):
            lemma = lemma[2:]
        is_feminine_noun = stem[-1] == "ة" and lemma[-1] != "ة" and stem[:-1] != lemma
        is_noun = is_feminine_noun or self._VERBAL_NOUN.fullmatch(stem) or listed("ال" + stem) == stem
        return stem if is_noun else lemma

    def _listed(self, word: str) -> str | None:
        listed = self.lemmas.listed
        return listed(word) or (word[0] == "ا" and (listed("أ" + word[1:]) or listed("إ" + word[1:]))) or None

    @cached_property
    def _function_keys(self) -> frozenset[str]:
        return frozenset(map(self.spell, self.function_words()))


class Persian(Rules):
    """A suffix is written with or without a non-joiner before it."""

    _SUFFIX = re.compile("\u200c?(?:ها(?:یی|ی(?:م|ت|ش|مان|تان|شان)?)?)$|\u200c(?:ای|ی|ام|ات|اش|اند|شان|مان|تان)$")

    def common_lemma(self, word: str) -> str:
        listed, joined = self.lemmas.listed, word.replace("\u200c", "")
        parted = re.sub("^(ن?می)", "\\1\u200c", joined)
        if lemma := listed(parted) or listed(joined) or listed(word):
            return lemma
        stem = self._SUFFIX.sub("", word)
        return stem if stem != word and len(stem) > 1 else self.lemmas.guessed(word) or word


class Urdu(Rules):
    """Inside a word, ے looks like ی and is typed for it."""

    _INNER_YE = re.compile("ے(?=ں)")

    def tidy(self, form: str) -> str:
        return self._INNER_YE.sub("ی", super().tidy(form))


class Vietnamese(Rules):
    """The tone mark of `oa`, `oe` and `uy` at the end of a syllable stands on either vowel: `hoà`, `hòa`."""

    _LATE_TONE = re.compile(
        r"(?i)(o(?=[ae])|(?<!q)u(?=y))(.)([\u0300\u0301\u0303\u0309\u0323])(?![^\W_]|[\u0300-\u0323])"
    )

    def key(self, written: str) -> str:
        key = super().key(written)
        if key.isascii():
            return key
        return unicodedata.normalize("NFC", self._LATE_TONE.sub(r"\1\3\2", unicodedata.normalize("NFD", key)))
