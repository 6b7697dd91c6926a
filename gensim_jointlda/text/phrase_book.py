"""The phrases of one preparation: the user's, the dictionary's and the corpus's, matched in any inflection."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import filterfalse

from .._native.tokens import only_tokens, values_of
from .phrases import Phrases, Sieve, Spans
from .word_cache import MAX_CACHED, WordCache, wildcard
from .words import BOUNDARY, Parts, Stop, merge, text_of

MAX_PHRASE_WORDS = 6


class PhraseKeys(dict[str, str]):
    """A cache of what each word is matched by in a phrase.

    A name keeps its form as a word, so `Unions` needs the lemma of `unions` to match the entry `european union`.
    """

    def __init__(self, cache: WordCache) -> None:
        super().__init__()
        self._rules = cache.rules
        self._applies = cache.lemmatize and self._rules.joiner == "_" and self._rules.lemmas.has_table

    @cached_property
    def _listed(self) -> Callable[[str], str | None]:
        return self._rules.lemmas.listed

    def of(self, words: list[str]) -> list[str]:
        return values_of(words, self) if self._applies else words

    def __missing__(self, word: str) -> str:
        key, listed = str(word), self._listed
        for _ in (1, 2):  # The table's lemma of a lemma is not always itself.
            if (lemma := listed(key) or listed(key.capitalize())) is None or lemma == key:
                break
            key = self._rules.lemma(key)
        if len(self) >= MAX_CACHED:
            self.clear()
        self[word] = key
        return key


class PhraseBook:
    """Joins phrases, and gives the token for an entry.

    Parameters
    ----------
    typed, entries
        The user's phrases, which may hold `*`, and the dictionary's words.
    dropped
        The user's stop words. Those that a text has as several words are joined and dropped.
    learned
        The token for the key of each of the corpus's collocations.
    """

    def __init__(
        self,
        cache: WordCache,
        typed: Collection[str],
        entries: Collection[str],
        dropped: Collection[str],
        learned: Mapping[str, str],
    ) -> None:
        self._cache, self._rules, self._keys = cache, cache.rules, PhraseKeys(cache)
        self._patterns = {phrase: self._pattern(phrase) for phrase in (*typed, *dropped) if _is_pattern(phrase)}
        self._dropped = frozenset(dropped)
        self.keys: dict[str, str] = {}  # Of each phrase and entry that a text can have as several words.
        self.tokens: dict[str, str] = {}
        self._add([phrase for phrase in typed if "*" not in phrase])
        self._add(entries)
        self.tokens = {**learned, **self.tokens}
        for phrase in filter(self._may_be_cut, dropped):
            if "*" not in phrase and (key := self.key(self._split(phrase)[1])):
                self.keys[phrase], self.tokens[key] = key, Stop(key)
        self._typed = frozenset(self.keys.get(phrase, "") for phrase in (*typed, *dropped))

    def join(self, words: list[str], parts: Parts | None = None) -> Spans:
        """Merge the phrases among a text's words in place, and return where they were."""
        spans = self._join_patterns(words, parts) if self._patterns else []
        if self._phrases or self._rules.lexicon_segments:
            spans += self._phrases.join(words, parts, self._keys.of(words))
        return spans

    def sieve(self, words: list[str]) -> Sieve | None:
        """What finds the places where `join` can act, in texts of these words. With None, it can act anywhere."""
        return None if self._patterns or self._rules.lexicon_segments else self._phrases.sieve(self._keys.of(words))

    def key(self, words: list[str]) -> str:
        """What a phrase of these words is matched by. There is none across a sign."""
        return self._rules.joiner.join(self._keys.of(words)) if all(words) else ""

    def token(self, entry: str) -> str | None:
        """The token that an entry gives in a text, or None for a stop word or a whole sentence."""
        if (key := self.keys.get(entry)) is None:
            if self._rules.is_noun_entry(entry):
                entry = entry.capitalize()
            if not self._rules.has_segmenter and not self._may_be_cut(entry) and self._rules.forms(entry) == [entry]:
                words = [self._cache.word(entry)]  # Most entries are in no text, and would only fill the cache.
            else:
                words = self._split(entry)[1]
            core = self._core(entry)[1] if len(words) > 1 else words
            if len(words) > len(core) and self.key(words) in self.tokens:  # `vitamin a`, `los angeles`
                core = words
            if len(core) == 1:
                return None if type(core[0]) is Stop else str(core[0])
            key = self.key(core) if len(core) <= MAX_PHRASE_WORDS else ""
        token = self.tokens.get(key, key)
        return token if token and type(token) is not Stop else None

    def matches(self, phrase: str, parts: Parts) -> bool:
        """Whether one of the user's phrases is among those that were joined."""
        if (tests := self._patterns.get(phrase)) is None:
            return self.tokens.get(self.keys.get(phrase, "")) in parts
        return any(len(words) == len(tests) and self._fits(tests, words) for words in parts.values())

    @cached_property
    def _phrases(self) -> Phrases:
        return self._rules.phrases(self.tokens, self._typed)

    def _add(self, entries: Iterable[str]) -> None:
        """The token for a key is its shortest entry, as written."""
        rules, entries = self._rules, list(filterfalse(str.isalpha, entries) if self._rules.joiner == "_" else entries)
        for entry, word in rules.plain_words(entries).items():
            self.keys[entry] = "" if word in self._cache.function_words else word
            self.tokens.setdefault(self.keys[entry], word)
        self.tokens.pop("", None)
        for entry in sorted(filterfalse(self.keys.__contains__, entries), key=len):
            forms, words = self._core(entry)
            if len(words) == 1 and type(words[0]) is not Stop:
                if rules.joiner in words[0] or rules.lexicon_segments:
                    self.keys[entry] = word = str(words[0])
                    self.tokens.setdefault(word, word)
            elif 1 < len(words) <= MAX_PHRASE_WORDS and (key := self.key(words)):
                self.keys[entry] = key
                if key not in self.tokens:
                    self.tokens[key] = rules.phrase(map(rules.spell, forms))

    def _may_be_cut(self, entry: str) -> bool:
        return not entry.isalpha() or self._rules.joiner != "_"

    def _split(self, entry: str) -> tuple[list[str], list[str]]:
        """An entry's forms, and the word for each."""
        pieces = self._rules.entry_pieces(entry.replace("_", " "))
        if entry.isascii() and entry.replace(" ", "").isalpha() and not self._rules.has_segmenter:
            return entry.split(), self._cache.words(pieces)
        forms = [text_of(form) for piece in pieces for form in self._cache.forms(piece)]
        return forms, self._cache.words(pieces)

    def _core(self, entry: str) -> tuple[list[str], list[str]]:
        """The same without the function words around it, as in `to run`. One with a capital stays: `vitamin A`."""
        forms, words = self._split(entry)
        if len(only_tokens(words[:1] + words[-1:])) == 2:
            return forms, words
        is_segmented = self._rules.lexicon_segments
        places = [
            place
            for place, (form, word) in enumerate(zip(forms, words, strict=True))
            if word is not BOUNDARY and (is_segmented or form[0].isupper() or not self._is_function_word(form, word))
        ]
        core = slice(places[0], places[-1] + 1) if places else slice(0)
        return forms[core], words[core]

    def _is_function_word(self, form: str, word: str) -> bool:
        is_letter = len(word) == 1 and word.isascii() and word not in self._cache.function_words
        return type(word) is Stop and not is_letter

    def _pattern(self, phrase: str) -> list[Callable[[str], object]]:
        """A test for each word of a phrase with `*`."""
        return [
            re.compile(
                wildcard(self._rules.spell(word)) if "*" in word else re.escape(self.key(self._split(word)[1])) + r"\Z"
            ).match
            for word in re.split(r"[\s\-]+", phrase.strip())
        ]

    def _fits(self, tests: Sequence[Callable[[str], object]], words: Sequence[str]) -> bool:
        pairs = zip(tests, words, strict=True)
        return all(word and (test(word) or test(self.key([word]))) for test, word in pairs)

    def _join_patterns(self, words: list[str], parts: Parts | None) -> Spans:
        spans = []
        for phrase, tests in self._patterns.items():
            firsts = {word for word in set(words) if self._fits(tests[:1], [word])}
            for start in range(len(words) - len(tests) + 1) if firsts else ():
                if words[start] in firsts and self._fits(tests, found := words[start : start + len(tests)]):
                    token = self._rules.phrase(found)
                    merge(words, start, start + len(tests), Stop(token) if phrase in self._dropped else token, parts)
                    spans.append((start, start + len(tests)))
        return spans


def _is_pattern(phrase: str) -> bool:
    return "*" in phrase and re.search(r"\S[\s\-]+\S", phrase) is not None
