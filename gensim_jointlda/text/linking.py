"""Links for the words that a fitted dictionary still lacks: inflected ones, and those that two corpora share."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ..concepts import ConceptMap, fold
from .fitting import STEM_GAIN, may_be_stems, stemmers
from .preparation import Preparation
from .rules import rules_for


def link_inflected_words(concepts: ConceptMap, vocabularies: Mapping[str, Sequence[str]]) -> ConceptMap:
    """Give a token that the dictionary lacks the translations of its lemma.

    If the entries prove to be stems it gets those of its stem, and if the tokens do, those of the entries it stems.
    """
    for language, vocabulary in vocabularies.items():
        rules, entries = rules_for(language), concepts.words(language)
        tokens, known = set(map(fold, vocabulary)), set(entries)
        missing = sorted(tokens - known) if entries else []
        found = {word: [base] for word in missing if (base := rules.lemma(word)) in known}
        best, chosen = STEM_GAIN * len(tokens & known | found.keys()), found
        for stem in stemmers(language) if missing and best < len(tokens) else ():
            of_stems = {word: [base] for word in missing if (base := stem(word)) in known} | found
            as_stems = defaultdict(list, {word: [*bases] for word, bases in found.items()})
            for entry in entries if may_be_stems(tokens, stem, rules) else ():
                if (word := stem(entry)) != entry and word in tokens:
                    as_stems[word].append(entry)
            for own in (of_stems, as_stems):
                if (linked := len(tokens & known | own.keys())) > best:
                    best, chosen = linked, own
        concepts = _with_translations(concepts, language, chosen, vocabularies)
    return concepts


def _with_translations(
    concepts: ConceptMap,
    language: str,
    entries: Mapping[str, Sequence[str]],
    languages: Iterable[str],
) -> ConceptMap:
    """Give each word the translations of its `entries`."""
    words = defaultdict(list)
    for word, own in entries.items():
        for entry in own:
            words[entry].append(word)
    links = []
    for other in (code for code in languages if code != language and words):
        given = concepts.weighted_pairs(language, other, words)
        pairs = [(word, to, weight) for entry, to, weight in given for word in words[entry]]
        links += [ConceptMap(pairs, (language, other))] if pairs else []
    return concepts.merge(*links) if links else concepts


def link_borrowed_words(
    concepts: ConceptMap, vocabularies: Mapping[str, Sequence[str]], preparations: Mapping[str, Preparation | None]
) -> ConceptMap:
    """Link each word that the dictionary lacks to the token that another language makes of the same letters.

    The model links equal tokens by itself. But English text turns the name `Windows` into `window`, while Spanish and
    Chinese text leave it alone.
    """
    links = []
    for (a, b), given in concepts.resolve(vocabularies).pairs.items():
        pairs = _borrowed(concepts, vocabularies, preparations[a], a, b)
        pairs += [pair[::-1] for pair in _borrowed(concepts, vocabularies, preparations[b], b, a)]
        ids = zip(given.left.tolist(), given.right.tolist(), strict=True)
        # These links must not hide a dictionary that links almost nothing, which the model reports.
        if 0 < len(pairs) <= sum(vocabularies[a][left] != vocabularies[b][right] for left, right in ids):
            links.append(ConceptMap(pairs, (a, b)))
    return concepts.merge(*links) if links else concepts


def _borrowed(
    concepts: ConceptMap,
    vocabularies: Mapping[str, Sequence[str]],
    preparation: Preparation | None,
    owner: str,
    borrower: str,
) -> list[tuple[str, str]]:
    if preparation is None:
        return []
    known = set(vocabularies[owner])
    words = sorted(set(vocabularies[borrower]).difference(known, concepts.words(borrower)))
    return [(token, word) for token, word in zip(preparation.normalise(words), words, strict=True) if token in known]
