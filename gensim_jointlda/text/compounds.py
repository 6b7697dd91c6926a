"""Links for a compound or a phrase that the dictionary lacks, through the entries of its parts."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations

from ..concepts import ConceptMap, fold
from .rules import Rules, rules_for

SHORTEST_PART, SHORTEST_COMPOUND = 3, 7
# A part tells only some of what the whole means, so its translations weigh less than an entry of the whole would.
PART_WEIGHT = 0.3

PartsOfWords = Mapping[str, Sequence[str]]


def link_through_parts(
    concepts: ConceptMap, vocabularies: Mapping[str, Sequence[str]], phrases: Mapping[str, PartsOfWords]
) -> ConceptMap:
    """Link each compound and phrase that has no translation in another language's vocabulary.

    It is linked to one whose parts translate its own, as `Klimawandel` is to `climate_change`, or else to the
    translations of its parts. `phrases` has the words of each language's joined tokens.
    """
    tokens = {language: set(map(fold, vocabulary)) for language, vocabulary in vocabularies.items()}
    parts = {
        language: _compounds(tokens[language], concepts, language)
        | {fold(token): list(map(fold, words)) for token, words in phrases.get(language, {}).items()}
        for language in vocabularies
    }
    links = []
    for a, b in permutations(vocabularies, 2):
        wanted = {word for whole, own in parts[a].items() for word in (whole, *own)}
        if pairs := wanted and _links(parts[a], parts[b], tokens[b], concepts.weighted_pairs(a, b, wanted)):
            links.append(ConceptMap(pairs, (a, b)))
    return concepts.merge(*links) if links else concepts


def _links(
    parts: PartsOfWords, other_parts: PartsOfWords, others: set[str], entries: list[tuple[str, str, float]]
) -> list[tuple[str, str, float]]:
    translations: dict[str, dict[str, float]] = defaultdict(dict)
    for word, translation, weight in entries:
        translations[word][translation] = weight
    wholes = defaultdict(list)
    for whole, own in other_parts.items():
        for part in own:
            wholes[part].append(whole)
    links = []
    for whole, own in parts.items():
        if whole in others or not others.isdisjoint(translations[whole]):
            continue
        weights = {to: weight for part in own for to, weight in translations[part].items()}
        # A name is often spelled alike.
        found = Counter(
            other for part in own for other in {w for to in (part, *translations[part]) for w in wholes[to]}
        )
        same = [other for other, count in found.items() if count == len(own) == len(other_parts[other]) > 1]
        if weights and same:
            links += [(whole, other, max(weights.values())) for other in same]
        elif weights:
            weights = dict.fromkeys(own, max(weights.values())) | weights
            links += [(whole, to, PART_WEIGHT * weight) for to, weight in weights.items() if to in others]
    return links


def _compounds(tokens: set[str], concepts: ConceptMap, language: str) -> dict[str, list[str]]:
    """The entries that each token is made of, for those that are not entries themselves."""
    rules = rules_for(language)
    if not (entries := rules.grammar.compound_links and concepts.words(language)):
        return {}
    known = {rules.key(entry): entry for entry in entries if entry not in rules.function_words()}
    found = {}
    for token in sorted(tokens.difference(entries)):
        if len(token) >= SHORTEST_COMPOUND and token.isalpha():
            key = rules.key(token)
            if own := _split(key, known, rules, 2) or _split(rules.lemma(key), known, rules, 2):
                found[token] = [known[part] for part in own]
    return found


def _split(word: str, known: Mapping[str, str], rules: Rules, cuts: int) -> list[str]:
    """The parts of a word, with the longest last part and at most `cuts` cuts."""
    for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1):
        head, tail = word[:cut], word[cut:]
        if tail in known:
            heads = [head.removesuffix(link) for link in rules.grammar.compound_links if head.endswith(link)]
            # A first part may have lost its last vowel (Schulbuch), or be inflected (Bücherregal, maahanmuutto).
            for own in (*heads, head + "e", head + "a", rules.lemma(head)):
                if own in known and len(own) >= SHORTEST_PART:
                    return [own, tail]
            if inner := cuts > 1 and next(filter(None, (_split(own, known, rules, cuts - 1) for own in heads)), None):
                return [*inner, tail]
    return []
