"""Checks that a dictionary, an encoder, equal spellings, labels or linked documents really tie the languages."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..common.languages import language_code
from ..concepts import ConceptMap, Coverage, linked_words
from ..encoders import RECOMMENDED
from .lexicon import Lexicon
from .links import Links, Ties
from .sources import DictionaryEntries, EqualSpellings

# A dictionary links almost nothing when it links less than this of some language's words, or of its tokens.
FEWEST_WORDS = 0.002
FEWEST_TOKENS = 0.01
# A short list of common words is no such mistake: the corpus has this share of them, and they make this of its tokens.
SHORT_LIST_WORDS, SHORT_LIST_TOKENS = 0.5, 0.05
# The columns are the wrong way round when the other way links this many times as many pairs.
SWAP_RATIO = 2
# With fewer equal words than this, growth has nothing to start from.
FEWEST_SPELLINGS = 5
DICTIONARY_REMEDY = "Give a dictionary that links their words (concepts= or --dictionary)"
REMEDIES = f"{DICTIONARY_REMEDY}, or a multilingual encoder (encoder= or --encoder) such as {RECOMMENDED}"


def measure_coverage(lexicon: Lexicon, links: Links) -> list[Coverage]:
    """Count each language's linked words and tokens. An analysed word is linked if one of its lemmas is."""
    linked = linked_words(
        lexicon.paths.word, lexicon.paths.term, np.r_[links.left, links.right], len(lexicon.frequencies)
    )
    parts = map(lexicon.words_of, range(len(lexicon.languages)))
    return [Coverage.of(lexicon.frequencies[part], linked[part]) for part in parts]


def tied_by_dictionary(concepts: ConceptMap, lexicon: Lexicon, entries: Ties) -> list[tuple[str, str]]:
    """Return the pairs of languages that the dictionary ties, or raise if it is the wrong way round, or of no use."""
    languages, codes = lexicon.languages, list(map(language_code, lexicon.languages))
    translations = _translations(lexicon, entries.translations(lexicon))
    if len(concepts.languages) == 2 and set(concepts.languages) <= set(codes):
        _check_order(concepts, lexicon, translations)
    ties, weakest = [], []
    for a, b in combinations(range(len(languages)), 2):
        pairs = translations.between(lexicon.terms_of(a), lexicon.terms_of(b))
        coverage = measure_coverage(lexicon, pairs.shifted(lexicon.term_starts[a], lexicon.term_starts[b]))
        weak = [side for side in (a, b) if _is_weak(coverage[side], concepts, codes[side])]
        weakest += [f"in {languages[side]}, {coverage[side]}" for side in weak]
        if not weak:
            ties.append((languages[a], languages[b]))
    # A model of one language uses a bilingual dictionary for its glosses.
    within_a_language = entries.synsets or any(lexicon.analysed) or (len(languages) == 1 and len(concepts))
    if not ties and not (within_a_language and len(set(concepts.languages) & set(codes)) == 1):
        found = f" ({weakest[0]})" if weakest else ""
        raise ValueError(f"The dictionary links almost nothing{found}. {_likely_cause(concepts, lexicon)}")
    return ties


def tied_by_spelling(lexicon: Lexicon, ties: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """Return the pairs of languages that `ties` leave apart, but that share a script and spell enough words alike."""
    languages, found = lexicon.languages, []
    component = _components(languages, ties)
    if not component.any():
        return []
    spellings = [term for terms in lexicon.terms.values() for term in terms]
    equal, rates = EqualSpellings(lexicon).extend(Ties.none()).links, lexicon.rates()
    equal = equal.select(np.array([spellings[term].isalpha() for term in equal.left], bool))
    scripts = [_main_script(terms, rates[lexicon.terms_of(own)]) for own, terms in enumerate(lexicon.terms.values())]
    for (a, b), links in equal.by_pair(lexicon.term_starts).items():
        if component[a] != component[b] and scripts[a] == scripts[b] and len(links.left) >= FEWEST_SPELLINGS:
            found.append((languages[a], languages[b]))
    return found


def check_connected(languages: Sequence[str], ties: Iterable[tuple[str, str]], cause: str = "") -> None:
    """Raise for languages that nothing ties, which would get unrelated topics under shared numbers."""
    component = _components(languages, ties)
    main = Counter(component.tolist()).most_common(1)[0][0]
    if apart := [language for language, part in zip(languages, component, strict=True) if part != main]:
        rest = [language for language in languages if language not in apart]
        raise ValueError(
            f"Nothing ties {', '.join(apart)} to {', '.join(rest)}, so their topics would not be shared. {cause}"
            f"{' ' * bool(cause)}{DICTIONARY_REMEDY if cause else REMEDIES}. Documents that are translations (links= "
            "or --links) tie languages too, and so do labels or references that they share (labels= or --labels, "
            "references= or --references)."
        )


def _components(languages: Sequence[str], ties: Iterable[tuple[str, str]]) -> np.ndarray:
    graph = np.eye(len(languages))
    for a, b in ties:
        graph[languages.index(a), languages.index(b)] = 1
    return connected_components(graph, directed=False)[1]


def _main_script(terms: Sequence[str], rates: np.ndarray) -> str:
    """Name the script of most tokens, by the first word of Unicode's name for their first letter."""
    tokens: dict[str, float] = defaultdict(float)
    for term, rate in zip(terms, rates.tolist(), strict=False):
        tokens[unicodedata.name((term or " ")[0], "").partition(" ")[0]] += rate
    return max(tokens, key=tokens.__getitem__)


def _is_weak(coverage: Coverage, concepts: ConceptMap, language: str) -> bool:
    if coverage.linked_tokens <= FEWEST_TOKENS * coverage.tokens:
        return True
    return coverage.linked_words <= FEWEST_WORDS * coverage.words and (
        coverage.linked_tokens < SHORT_LIST_TOKENS * coverage.tokens
        or coverage.linked_words < SHORT_LIST_WORDS * len(concepts.words(language))
    )


def _translations(lexicon: Lexicon, links: Links) -> Links:
    """Leave out pairs such as `hotel hotel`, which a dictionary of any language, in any order, would link."""
    terms = np.array(lexicon.keys, object)
    return links.select(terms[links.left] != terms[links.right])


def _check_order(concepts: ConceptMap, lexicon: Lexicon, translations: Links) -> None:
    if len(translations.left) > np.diff(lexicon.term_starts).min() / 2:
        return
    swapped = len(_translations(lexicon, DictionaryEntries(lexicon, concepts.swapped()).extend(Ties.none()).links).left)
    if swapped > SWAP_RATIO * len(translations.left):
        raise ValueError(
            f"The dictionary's columns seem to be in the other order: as given it links "
            f"{len(translations.left):,} pairs of the corpora's words, and swapped it links {swapped:,}. "
            "Exchange the two codes in its languages= (LANG,LANG=FILE on the command line), or check that each corpus "
            "has its own language's name."
        )


def _likely_cause(concepts: ConceptMap, lexicon: Lexicon) -> str:
    codes = list(map(language_code, lexicon.languages))
    if not len(concepts):
        return "It has no entries."
    if len(codes) == 1:
        return f"Give the corpus under its language, one of {concepts.languages}, or leave concepts out."
    if len(set(codes) & set(concepts.languages)) < 2:
        return f"Its languages are {concepts.languages}, but the corpora's are {lexicon.languages}. Name them alike."
    examples = []
    for number, (language, terms) in enumerate(lexicon.terms.items()):
        frequent = [terms[term] for term in np.argsort(-lexicon.term_counts[lexicon.terms_of(number)])[:4]]
        entries = concepts.words(language)
        examples.append(
            f"in {language} the corpus has {frequent} and the dictionary {entries[:: len(entries) // 4 + 1]}"
        )
    return (
        "Either it is for other languages, or its words are not prepared as the texts are (lemmas, stems, script, "
        f"segmentation): {'; '.join(examples)}. JointLdaModel.from_texts() prepares both alike."
    )
