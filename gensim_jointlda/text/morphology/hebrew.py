"""The built-in Hebrew analyser: affix rules checked against simplemma's lexicon."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from .analysis import Analysis
from .hebrew_grammar import LONGEST_SUFFIX, PREFIXES, SUFFIXES, VERB_PATTERNS, Suffix, final, function_word, medial

# How far each kind of evidence is trusted, where a noun's form that both lexicon and rules give has 1. The values
# were chosen on the development part of the Hebrew treebank.
UNLISTED = 0.15  # A rule leads to a lemma, though the lexicon gives the form another or none.
IRREGULAR_NOUN, IRREGULAR_VERB = 0.5, 0.1  # The lexicon lists the form, and no rule explains it.
FROZEN = 0.05  # The lexicon lists a word with its prefix as a lemma of its own.
VERB, INFINITIVE = 0.5, 0.2
NOUN_LIKE_VERB = 0.25  # The lexicon has only a verb that is spelled so.
ATTESTED_NOUN = 2.0  # The lexicon has the noun with its article.
SHORT_SPELLING = 0.05
GUESS = 0.01  # for a lemma of four letters that the lexicon lacks
GUESS_PER_LETTER = 0.2
GUESSED_SUFFIX = 0.3
TWO_LETTERS = 0.5
# A reading needs this much of the best one's weight.
WEAKEST = 0.03
LONGEST_PREFIX = max(map(len, PREFIXES))
HEBREW_WORD = re.compile("[א-ת]{2,}")
_BARE, _PLURAL = Suffix("", 1, construct=True), Suffix("", 1)


class _Reading(NamedTuple):
    """Of a word without its prefix."""

    lemma: str
    weight: float
    pos: str
    construct: bool = False
    owned: bool = False
    finite: bool = False


def analyse_hebrew(form: str) -> list[Analysis]:
    """The readings of an unpointed word, in full spelling or without its vowel letters.

    Examples
    --------
    >>> max(analyse_hebrew("ובבתיהם"), key=lambda analysis: analysis.weight).lemma
    'בית'
    """
    if not HEBREW_WORD.fullmatch(form):
        return []
    found: list[tuple[str, float, str, bool, bool]] = []
    for cut in range(min(len(form) - 1, LONGEST_PREFIX + 1)):
        letters, stem = form[:cut], form[cut:]
        if (prefix := PREFIXES.get(letters)) is None:
            continue
        if letters and stem.startswith("וו") and len(stem) > 3:  # A consonant vav is doubled after a prefix.
            stem = stem[1:]
        if word := function_word(letters, stem):
            found.append(word)
        closes = letters in ("", "ה")
        for lemma, weight, pos, construct, owned, finite in _readings(stem):
            if not (finite and prefix.nominal) and not (owned and prefix.definite):
                found.append((lemma, weight * prefix.weight, pos, construct and not prefix.definite, closes))
    least = WEAKEST * max((reading[1] for reading in found), default=0)
    return [Analysis(*reading) for reading in found if reading[1] >= least]


@lru_cache(maxsize=1 << 16)
def _readings(written: str) -> list[_Reading]:
    lexicon, stem = _lexicon(), medial(written)
    listed, scale = lexicon.lemmas.get(stem), TWO_LETTERS if len(stem) == 2 else 1
    readings = [*_nominal(stem, listed), *_verbal(stem, listed)]
    explained = {reading.lemma for reading in readings}
    for form in [stem, *lexicon.full_spellings(stem)]:
        if (lemma := lexicon.lemmas.get(form)) and lemma not in explained:
            explained.add(lemma)
            pos = "VERB" if "VERB" in lexicon.tags[lemma] and form[0] != lemma[0] else lexicon.tags[lemma][0]
            weight = SHORT_SPELLING if form != stem else IRREGULAR_VERB if pos == "VERB" else IRREGULAR_NOUN
            readings.append(_Reading(lemma, weight, pos, construct=not stem.endswith("ימ")))
    return [
        _Reading(
            lexicon.spellings.get(one.lemma) or (written if one.lemma == stem else final(one.lemma)),
            one.weight * scale,
            *one[2:],
        )
        for one in readings
    ]


def _nominal(stem: str, listed: str | None) -> Iterator[_Reading]:
    """The readings as a noun or an adjective. A lemma that the lexicon lacks is a guess, for the corpus to confirm."""
    lexicon = _lexicon()
    splits = [(stem, _PLURAL if stem.endswith(("ימ", "ינ")) and len(stem) > 4 else _BARE)]
    for cut in range(max(2, len(stem) - LONGEST_SUFFIX), len(stem)):
        splits += [(stem[:cut] + suffix.ending, suffix) for suffix in SUFFIXES.get(stem[cut:], ())]
    for lemma, suffix in splits:
        if lemma in lexicon.frozen:
            known = [(lemma, FROZEN)]
        elif lemma in lexicon.tags:
            known = [(lemma, 1 / suffix.weight if lemma in (listed, stem) else UNLISTED)]
        else:
            known = [(full, SHORT_SPELLING) for full in lexicon.full_spellings(lemma) if full in lexicon.tags]
            if lemma == stem or len(lemma) > 2:
                trust = GUESS * GUESS_PER_LETTER ** max(len(lemma) - 4, 0) * (1 if lemma == stem else GUESSED_SUFFIX)
                yield _Reading(lemma, trust * suffix.weight, "NOUN", suffix.construct, suffix.owned)
        for full, trust in known:
            pos = lexicon.tags[full][0]
            if pos == "VERB":
                pos, trust = "NOUN", trust * NOUN_LIKE_VERB
            if pos == "NOUN" or not suffix.owned:
                trust *= ATTESTED_NOUN if full in lexicon.with_article else 1
                yield _Reading(full, trust * suffix.weight, pos, suffix.construct, suffix.owned)


def _verbal(stem: str, listed: str | None) -> Iterator[_Reading]:
    tags = _lexicon().tags
    for pattern, templates, finite in VERB_PATTERNS:
        if match := pattern.fullmatch(stem):
            for template in templates:
                if "VERB" in tags.get(lemma := template.format(*match.groups()), ()):
                    weight = INFINITIVE if stem[0] == "ל" != lemma[0] else VERB
                    yield _Reading(lemma, weight * (1 if lemma in (listed, stem) else UNLISTED), "VERB", finite=finite)


class _Lexicon:
    """simplemma's table of forms, without final letters. It gives each form one lemma, and no part of speech."""

    def __init__(self) -> None:
        from simplemma.strategies.dictionaries import DefaultDictionaryFactory

        self.lemmas: dict[str, str] = {}
        self.spellings: dict[str, str] = {}
        self.with_article: set[str] = set()
        self._by_consonants: dict[str, list[str]] = defaultdict(list)
        paradigms = defaultdict(list)
        table = DefaultDictionaryFactory().get_dictionary("he")
        written = list(table.values())
        forms, lemmas = (medial("\n".join(words)).split("\n") for words in (table, written))
        for form, lemma, spelling in zip(forms, lemmas, written, strict=True):
            if form == "ה" + lemma and lemma[0] != "נ":
                self.with_article.add(lemma)
            elif form[0] != "ה" or lemma[0] in "הנ":
                self.lemmas[form], self.spellings[lemma] = lemma, spelling
                paradigms[lemma].append(form)
        self.tags = {lemma: self._tags(lemma, forms) for lemma, forms in paradigms.items()}
        self.frozen = {
            lemma
            for lemma, forms in paradigms.items()
            if len(forms) == 1 and lemma[0] in PREFIXES and len(lemma) > 3 and lemma[1:] in self.lemmas
        }
        for form in self.lemmas:
            if (consonants := _consonants(form)) != form:
                self._by_consonants[consonants].append(form)

    def full_spellings(self, word: str) -> list[str]:
        """The forms that have one or two vowel letters more."""
        size = len(word)
        if size < 3 or not (longer := self._by_consonants.get(_consonants(word))):
            return []
        return [form for form in longer if size < len(form) <= size + 2 and _is_within(word, form)]

    def _tags(self, lemma: str, forms: list[str]) -> tuple[str, ...]:
        """The parts of speech that a lemma's forms suggest, a noun's or an adjective's first."""
        noun = lemma in self.with_article or any(form.endswith(("יהמ", "יכמ")) for form in forms)
        if len({form[0] for form in forms}.intersection("איתלמ") - {lemma[0]}) > 1:
            return ("NOUN", "VERB") if noun else ("VERB",)
        feminine = lemma + "ה" in forms or lemma + "ת" in forms
        return ("ADJ",) if feminine and not noun and lemma + "ו" not in forms else ("NOUN",)


_lexicon = cache(_Lexicon)


def is_short_for(word: str, full: str) -> bool:
    """Whether `word` is `full` with some vowel letters left out."""
    return _consonants(word) == _consonants(full) and _is_within(word, full)


def _is_within(word: str, full: str) -> bool:
    letters = iter(full)
    return all(letter in letters for letter in word)


def _consonants(word: str) -> str:
    return word[0] + word[1:-1].replace("ו", "").replace("י", "") + word[-1]
