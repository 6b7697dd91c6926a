"""Which forms of a corpus are names, nouns, or function words of another language."""

import functools
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable

import numpy as np

from ..rules import rules_for
from ..word_cache import MAX_WORD_LENGTH, WordCache
from .evidence import Case, Evidence

# Nouns are between an article and a function word in about a third of their uses, and verbs in under one in a hundred.
LEAST_NOUN_SHARE = 0.1
# A function word in capitals is emphasis, and not an acronym, while it is rarer than this beside its lower case.
LEAST_ACRONYM_SHARE = 0.2
FOREIGN_WINDOW = 3
LONG_NAME = 9  # Shorter names are often spelled like a common word's form, or end in one, by chance.
# These are written with a capital out of politeness.
POLITE = frozenset({"sie", "ihr", "du", "dein", "euer", "euch", "ihnen", "dich", "dir"})

Lemmas = dict[str, str]


def correct_lemmas(lemmas: Lemmas, evidence: Evidence, cache: WordCache, names: bool) -> None:
    """Correct the usual lemma of each written form by what the corpus shows about it."""
    _read_nouns(lemmas, evidence, cache)
    if names:
        _Capitals(lemmas, evidence, cache).read()
    else:
        for word in [word for word in lemmas if word != cache.rules.lower(word)]:
            lemmas[word] = _as_common_word(lemmas, cache, word)
    _join_unlisted(lemmas, evidence, cache)


def _read_nouns(lemmas: Lemmas, evidence: Evidence, cache: WordCache) -> None:
    """The table has one lemma for a form, and often that of a verb: `meeting`, `vacunas`."""
    rules = cache.rules
    if not rules.grammar.articles:
        return
    is_noun = (evidence.noun_uses >= LEAST_NOUN_SHARE * evidence.counts) & (evidence.case == Case.LOWER)
    for number in np.flatnonzero(is_noun & ~evidence.is_function_word).tolist():
        word = evidence.written[number]
        if word.isalpha() and len(word) <= MAX_WORD_LENGTH:
            lemmas[word] = cache.unless_function_word(rules.noun_lemma(word, rules.common_lemma(word)))
    # A noun's singular and plural go together, whichever of them showed it to be one.
    nouns = {lemmas[evidence.written[number]] for number in np.flatnonzero(is_noun).tolist()} - {""}
    for noun in sorted(nouns):
        plurals = (noun.removesuffix(own) + plural for plural, own in rules.grammar.plurals if noun.endswith(own))
        for word in (noun, *plurals):
            if lemmas.get(word) and lemmas[word] not in nouns and rules.noun_lemma(word, lemmas[word]) == noun:
                lemmas[word] = noun


def _as_common_word(lemmas: Lemmas, cache: WordCache, written: str) -> str:
    word = cache.rules.lower(written)
    if word in lemmas:
        return lemmas[word]
    # Most such words are names, for which guessing a lemma is slow and of no use.
    may_inflect = cache.rules.grammar.declines or cache.rules.grammar.compound_links or cache.rules.lemmas.listed(word)
    return cache.usual_lemma(word) if may_inflect or cache.rules.key(word) in cache.function_words else word


def _join_unlisted(lemmas: Lemmas, evidence: Evidence, cache: WordCache) -> None:
    """In a script without capitals, a word that the table lacks loses an affix if the corpus also has it without."""
    rules = cache.rules
    for number in np.flatnonzero(evidence.case == Case.NONE).tolist():
        if lemmas[word := evidence.written[number]] == word and not rules.lemmas.listed(word):
            lemmas[word] = next((lemmas[base] for base in rules.uninflected(word) if lemmas.get(base)), word)


class _Capitals:
    """Reads a word as a name if the corpus gives it capitals inside sentences more often than not."""

    def __init__(self, lemmas: Lemmas, evidence: Evidence, cache: WordCache) -> None:
        self._lemmas, self._evidence, self._cache, self._rules = lemmas, evidence, cache, cache.rules
        self._counts, self._capitals = evidence.counts.tolist(), evidence.capitals.tolist()
        self._variants: dict[str, list[int]] = defaultdict(list)
        for number in np.flatnonzero(evidence.case >= Case.CAPITAL).tolist():
            self._variants[evidence.keys[number]].append(number)
        self._lower: dict[str, float] = defaultdict(float)
        self._lower_lemmas: dict[str, float] = defaultdict(float)
        self._is_upper, self._is_function_word = (
            (evidence.case == Case.UPPER).tolist(),
            evidence.is_function_word.tolist(),
        )
        self._common = functools.cache(functools.partial(_as_common_word, lemmas, cache))
        for number in np.flatnonzero(evidence.case == Case.LOWER).tolist():
            self._lower[evidence.keys[number]] += self._counts[number]
            self._lower_lemmas[lemmas[evidence.written[number]]] += self._counts[number]

    def read(self) -> None:
        """Set the lemma of each form with capitals."""
        lemmas, names = self._lemmas, {}
        rules, spellings = self._rules, self._evidence.written
        for key, numbers in self._variants.items():
            if len(numbers) == 1:
                usual, inside = spellings[numbers[0]], self._capitals[numbers[0]]
            else:
                usual = spellings[max(numbers, key=lambda number: (self._capitals[number], self._counts[number]))]
                inside = sum(map(self._capitals.__getitem__, numbers))
            for number in numbers:
                written = spellings[number]
                if len(written) > MAX_WORD_LENGTH or (not written.isalnum() and rules.is_clitic(written)):
                    continue
                if self._is_name(number, key, numbers, inside):
                    names[written] = usual if written == usual or self._is_variant(written, usual, number) else written
                else:
                    lemmas[written] = self._common(written)
            word = rules.lower(usual)
            if lemmas.get(word) and inside > self._lower[key] and usual in names and not rules.lemmas.listed(word):
                names[word] = usual  # `obama`, typed without its capital
        known = set(names.values())
        bases = {name: self._base(name, known) for name in known}
        for written, name in names.items():
            lemmas[written] = bases.get(bases[name], bases[name])

    def _is_name(self, number: int, key: str, numbers: list[int], inside: float) -> bool:
        """`numbers` are the forms with capitals that have this key, and `inside` their uses that show a name."""
        rules, written = self._rules, self._evidence.written[number]
        capitals, count, lower = self._capitals[number], self._counts[number], self._lower.get(key, 0)
        is_listed, is_upper = rules.is_listed_name(written), self._is_upper[number]
        is_mostly_inside = capitals >= count / 2
        if self._is_function_word[number] or not self._common(written):
            if len(written) == 1 or (rules.capital_nouns and rules.key(rules.common_lemma(key)) in POLITE):
                return False
            if is_upper:
                others = sum(self._counts[own] for own in numbers) - count + lower
                is_acronym = is_listed or capitals >= LEAST_ACRONYM_SHARE * others or not others
                return is_acronym and (is_mostly_inside or (not others and (is_listed or capitals > 0)))
            return is_mostly_inside and (is_listed or not self._is_function_word[number])
        if inside > lower:
            # A capital in a headline alone is less sure than the word's other forms in lower case.
            return inside >= 1 or is_listed or not self._is_common(written)
        if is_mostly_inside and (is_listed or rules.capital_nouns or capitals >= lower / 2):
            return True
        if lower or (self._is_common(written) and not (is_listed and rules.capital_nouns)):
            return False
        word = rules.lower(written)
        return is_listed or not (rules.lemmas.listed(word) or (not rules.capital_nouns and rules.compound_lemma(word)))

    def _is_common(self, written: str) -> bool:
        """Whether the corpus has some form of this word in lower case."""
        return self._common(written) in self._lower_lemmas

    def _is_variant(self, written: str, usual: str, number: int) -> bool:
        """Whether a form is the usual one, shouted or typed with other capitals. `AIDS` is not `Aids`."""
        return not self._rules.is_listed_name(written) or (written.isupper() and self._capitals[number] < 1)

    def _base(self, name: str, known: Collection[str]) -> str:
        """The name that a form is an inflection of."""
        rules = self._rules
        if name.endswith("s") and name[:-1].isupper() and len(name) > 2:
            return name[:-1]
        lemma, is_listed = rules.name_lemma(name), rules.is_listed_name(name)
        if lemma != name or name.isupper():
            return lemma
        if (
            base := rules.inflects_names
            and not is_listed
            and next((base for base in rules.uninflected(name) if base in known), None)
        ):
            return base
        if not (rules.grammar.declines or rules.lemmas.listed(rules.lower(name))):
            return name
        common = self._common(name)
        title, is_long = name[0] + common[1:], not is_listed and len(name) >= LONG_NAME
        if rules.grammar.declines and common[:3] == rules.lower(name)[:3]:
            if rules.lemmas.listed(rules.lower(name)) and (self._is_common(name) or is_long):
                return title
            if is_long and name.startswith(title):
                return rules.compound_lemma(name) or name
        # `Democrats` goes with `Democrat`, and `Windows` does not go with `window`.
        is_regular = common and not is_listed and rules.lemmas.listed(rules.lower(name)) and name.startswith(title)
        if not (is_regular and title in known):
            return name
        return title if self._capitals[self._evidence.numbers[title]] > self._lower_lemmas.get(common, 0) else name


def foreign_function_words(evidence: Evidence, cache: WordCache, languages: Iterable[str]) -> Lemmas:
    """The forms that are function words of other languages, each with no lemma.

    `war` and `die` are English too. So a word stays if it follows this language's function words as often as it is near
    the other's or before a name, unless this language's table of forms lacks it.
    """
    rules, found = cache.rules, {}
    has_capitals = evidence.case >= Case.CAPITAL
    is_name = has_capitals & (not rules.capital_nouns)
    for language in sorted(set(languages) - {rules.code}):
        listed = rules_for(language).function_words()
        keys = frozenset(map(rules.spell, listed)) - cache.function_words
        # Languages without spaces share characters, and have them as content words.
        is_foreign = evidence.where(keys) & (rules.joiner == "_" or evidence.case > Case.NONE)
        if not is_foreign.any():
            continue
        is_own = evidence.is_function_word & ~evidence.where(frozenset(map(rules.spell, listed)))
        votes = evidence.total(functools.partial(_votes_for_foreign, evidence, is_foreign, is_own, is_name))
        lead: Counter[str] = Counter()
        for number in np.flatnonzero(votes).tolist():
            lead[evidence.keys[number]] += votes[number]
        for number in np.flatnonzero(is_foreign).tolist():
            written, key = evidence.written[number], evidence.keys[number]
            if has_capitals[number] and (rules.is_listed_name(written) or evidence.capitals[number] >= 1):
                continue
            is_unknown = rules.joiner != "_" or (rules.lemmas.has_table and not rules.lemmas.listed(key))
            is_other_script = not any(key[0] in word for word in cache.function_words) and bool(cache.function_words)
            if lead[key] > 0 or (is_unknown and lead[key] == 0) or is_other_script or rules.joiner != "_":
                found[written] = ""
    return found


def _votes_for_foreign(
    evidence: Evidence, is_foreign: np.ndarray, is_own: np.ndarray, is_name: np.ndarray, block: np.ndarray
) -> np.ndarray:
    """How much more often each foreign form is near another or before a name than after an own function word."""
    places = np.flatnonzero(is_foreign.take(block))
    shifts = [shift for shift in range(-FOREIGN_WINDOW, FOREIGN_WINDOW + 1) if shift]
    near = block.take(places[:, None] + shifts, mode="wrap")
    abroad = (is_foreign[near] & (near != block[places, None])).any(axis=1)
    abroad |= is_name[block.take(places + 1, mode="wrap")]
    return evidence.count(block[places], abroad - is_own[block[places - 1]].astype(float))
