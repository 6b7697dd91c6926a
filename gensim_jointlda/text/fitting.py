"""Writes dictionary entries as a corpus writes its words. Only those that can meet the corpus get a full analysis."""

from collections.abc import Callable, Collection, Iterable, Sequence

import Stemmer

from ..concepts import fold
from .learning import CountedCorpus
from .rules import Rules

Rewrite = Callable[[str], str]
STEM_GAIN = 1.15  # Stems link a little more of any vocabulary, and much more of a stemmed one.
# In nine languages, a stemmer left 75% to 98% of its own stems alone, and 9% to 63% of the lemmas. A few
# tokens do not tell which they are.
LEAST_STEMS, FEWEST_TOKENS = 0.6, 500
STEMMERS = {"en": ("porter", "en")}
# A guessed lemma keeps the beginning of its form. Of the 190,000 MUSE entries in English, German and Spanish that the
# tables lack, these bounds leave out 84%, and with them 34 guesses that were words of news or Europarl, many wrongly.
SHORTEST_STEM, LONGEST_ENDING = 4, 4


def fit_to_corpus(entries: Sequence[str], vocabulary: Collection[str], corpus: CountedCorpus) -> list[str | None]:
    """The token of each entry, or None. An entry has lost its capitals and its context, so the corpus tells them."""
    preparation, shown, words = corpus.preparation, corpus.shown, set(vocabulary)
    rules, token_of = preparation.rules, preparation.phrase_book.token
    written = {fold(word): word for word in words} | {key: word for key, word in shown.items() if word in words}
    known = corpus.tokens_of_forms | written
    keys = rules.spellings(entries) if rules.joiner else entries
    is_plain = rules.joiner == "_" and not rules.has_segmenter and preparation.lemmatize
    is_worth_analysing = _within_reach(written, rules)
    tokens: list[str | None] = []
    for entry, key in zip(entries, keys, strict=True):
        if not (token := known.get(key) if key is entry or entry not in written else written[entry]):
            if is_plain and entry.isalpha():
                lemma = rules.entry_lemma(entry) if is_worth_analysing(entry) else entry
                if lemma == entry or rules.key(lemma) not in written:
                    tokens.append(lemma)
                    continue
            token = token_of(entry)
        tokens.append(shown.get(token, token) if type(token) is str else None)
    return tokens


def fit_to_tokens(entries: Sequence[str], vocabulary: Sequence[str], rules: Rules) -> list[str]:
    """Write dictionary entries as a vocabulary of ready-made tokens does, without knowing how those were made.

    An entry becomes the first token that matches it as written, in the common spelling (which covers points and
    Chinese scripts), as a lemma, or, if the vocabulary proves to be stemmed, as a stem.
    """
    tokens = set(map(fold, vocabulary))
    ordered = sorted(tokens, reverse=True)
    spelled = dict(zip(rules.spellings(ordered), ordered, strict=True))

    def fit(words: Iterable[str], keys: Iterable[str]) -> list[str]:
        return [word if word in tokens else spelled.get(key, word) for word, key in zip(words, keys, strict=True)]

    keys = rules.spellings(entries)
    written = lemmas = fit(entries, keys)
    if rules.lemmas.has_table or rules.has_prefixes:
        is_worth_analysing = _within_reach(spelled, rules)
        lemmas = fit(written, [rules.lemma(key) if is_worth_analysing(key) else key for key in keys])
    options = (fit(written, map(stem, written)) for stem in stemmers(rules.code) if may_be_stems(tokens, stem, rules))
    stems = max(options, key=lambda own: len(tokens.intersection(own)), default=[])
    return stems if len(tokens.intersection(stems)) > STEM_GAIN * len(tokens.intersection(lemmas)) else lemmas


def stemmers(language: str) -> list[Rewrite]:
    try:
        return [Stemmer.Stemmer(name, 0).stemWord for name in STEMMERS.get(language, (language,))]
    except KeyError:  # Snowball has no stemmer for the language.
        return []


def may_be_stems(tokens: Collection[str], stem: Rewrite, rules: Rules) -> bool:
    """Whether to stem a whole dictionary for these tokens. Without a table of lemmas, stems can help any vocabulary."""
    if len(tokens) < FEWEST_TOKENS or not rules.lemmas.has_table:
        return True
    return sum(stem(token) == token for token in tokens) > LEAST_STEMS * len(tokens)


def _within_reach(words: Iterable[str], rules: Rules) -> Callable[[str], object]:
    """A test of whether the table has a word, or the slow guess at its lemma may give one of these `words`."""
    listed, has_nouns = rules.lemmas.listed, rules.capital_nouns
    if rules.has_prefixes:
        return bool
    stems = {word[:size] for word in words for size in range(SHORTEST_STEM, len(word) + 1)}
    return lambda word: (
        listed(word)
        or word[: -LONGEST_ENDING if len(word) > SHORTEST_STEM + LONGEST_ENDING else SHORTEST_STEM] in stems
        or (has_nouns and listed(word.capitalize()))
    )
