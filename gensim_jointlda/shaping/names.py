"""A short name for each topic in each language, from its most telling words and phrases."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import count, repeat

import numpy as np
from scipy import sparse

from ..common.arrays import ranks_within, shares
from ..concepts import fold
from ..topics.language import LanguageResult
from ..topics.result import Result
from ..topics.translation import is_credible

CANDIDATES = 20
# A name has up to three terms. It ends sooner if it has two and the next would make it longer than this.
MOST_TERMS, MOST_CHARACTERS = 3, 40
# These were set by reading names. A phrase is rarer than its words and says more, and a bare number says little.
PHRASE_WEIGHT, NUMBER_WEIGHT = 1.5, 0.2
# A term's weight is p (log(p / q)) ** (1 + RARITY). Without it, general words such as "country" lead.
RARITY = 0.5
# Two words are taken for one if they begin with the same letters, this many or the whole of the shorter one.
STEM_LETTERS, SHORTEST_STEM = 6, 4


def suggested_names(result: Result) -> dict[str, list[str]]:
    """Name every topic in every language. No two topics of a language get the same terms, and larger ones choose first.

    A language that lacks a topic has no words of its own for it. There the name is a translation, in square brackets.
    A topic without tokens is named by its number.
    """
    candidates = {language: _candidates(part) for language, part in result.languages.items()}
    scores = {language: _with_translations(result, candidates, language).T.tocsr() for language in candidates}
    names, has = {}, result.topic_languages()

    def own_terms(topic: int, language: str) -> list[str]:
        table, terms = scores[language], result.languages[language].terms
        cells = slice(*table.indptr[topic : topic + 2])
        return _ranked([terms[term] for term in table.indices[cells]], table.data[cells])

    def glosses(topic: int, language: str) -> list[str]:
        source = list(candidates)[has[topic].argmax()]
        terms = own_terms(topic, source)[: 2 * MOST_TERMS]
        return list(dict.fromkeys(result.translations.gloss(term, source, language) or term for term in terms))

    for number, language in enumerate(result.languages):
        names[language] = [""] * result.num_topics
        taken = {_key(name.split(", ")) for name in result.topic_names if name}
        for topic in np.argsort(-result.topic_sizes(), kind="stable").tolist():
            terms = (own_terms if has[topic, number] else glosses)(topic, language)
            chosen = next(option for option in _options(terms, topic) if _key(option) not in taken)
            taken.add(_key(chosen))
            names[language][topic] = ("{}" if has[topic, number] else "[{}]").format(", ".join(chosen))
    return names


def topic_titles(result: Result) -> dict[str, list[str]]:
    """Return `suggested_names`, with the names that topics have been given in their place."""
    return {
        language: [name or own for name, own in zip(result.topic_names or suggested, suggested, strict=True)]
        for language, suggested in suggested_names(result).items()
    }


def telling_weights(part: LanguageResult, rarity: float = 0) -> sparse.csr_array:
    """Weigh each term in each topic by p log(p / q), its part in the topic's divergence from the language, or by 0.

    p and q are its rates among the language's own tokens, in the topic and overall. The result is (terms, topics).
    """
    counts = part.term_counts.tocoo()
    own = counts.data / part.topic_tokens.clip(1e-30)[counts.col]
    overall = shares(part.term_counts.sum(axis=1, dtype=float))[counts.row].clip(1e-30)
    # The small constant orders the terms of a topic that is like its whole language, as the only topic is.
    weights = own * (np.log((own / overall).clip(1)) ** (1 + rarity) + 1e-3)
    return sparse.csr_array((weights, (counts.row, counts.col)), counts.shape)


def _candidates(part: LanguageResult) -> sparse.csr_array:
    """Keep each topic's most telling terms, the best at 1, (terms, topics)."""
    cells = telling_weights(part, RARITY).tocoo()
    kept = (ranks_within(cells.col, cells.data) < CANDIDATES) & (cells.data > 0)
    best = cells.max(axis=0).toarray().ravel()[cells.col[kept]]
    return sparse.csr_array((cells.data[kept] / best, (cells.row[kept], cells.col[kept])), cells.shape)


def _with_translations(result: Result, candidates: dict[str, sparse.csr_array], language: str) -> sparse.csr_array:
    """Favour the candidates whose translations are candidates too, so that a topic's names say the same if they can."""
    own = scores = candidates[language]
    for other in (name for name in candidates if name != language):
        links = result.translations.between(language, other)
        left, right, *_ = links.select(is_credible(links))
        pairs = sparse.csr_array((np.ones(len(left)), (left, right)), (own.shape[0], candidates[other].shape[0]))
        scores = scores + (pairs @ candidates[other]).minimum(2 * own) / (len(candidates) - 1)
    return scores


def _ranked(terms: Sequence[str], scores: np.ndarray) -> list[str]:
    """List terms as they are shown, the best first."""
    shown = [" ".join(term.replace("_", " ").split()) or term for term in terms]
    scored = sorted((-score * _worth(term), term) for term, score in zip(shown, scores.tolist(), strict=True))
    return _without_repeats([term for _, term in scored])


def _worth(term: str) -> float:
    is_number = 2 * sum(map(str.isdigit, term)) >= len(term) or not any(map(str.isalpha, term))
    if is_number or (len(term) == 1 and unicodedata.east_asian_width(term) != "W"):
        return NUMBER_WEIGHT
    return PHRASE_WEIGHT if " " in term else 1


def _without_repeats(ranked: Sequence[str]) -> list[str]:
    """Skip a term that shares a word with a better one. A leading phrase replaces its own word."""
    kept: list[str] = []
    for place, term in enumerate(ranked):
        like = [number for number, other in enumerate(kept) if _overlap(term, other)]
        if not like:
            kept.append(term)
        elif len(like) == 1 and place <= MOST_TERMS and " " in term and " " not in kept[like[0]]:
            kept[like[0]] = term
    return kept


def _overlap(first: str, second: str) -> bool:
    (first, first_stems), (second, second_stems) = _stems(first), _stems(second)
    if len(first) > len(second):
        first, second = second, first
    if unicodedata.east_asian_width(first[:1] or " ") == "W":  # These scripts join words without spaces.
        return first in second
    return (
        first in second.split()
        or any(map(str.startswith, first_stems, repeat(second_stems)))
        or any(map(str.startswith, second_stems, repeat(first_stems)))
    )


@lru_cache(maxsize=4 * CANDIDATES)
def _stems(term: str) -> tuple[str, tuple[str, ...]]:
    """Return the folded term, and the first letters of its longer words."""
    key = fold(term)
    return key, tuple(word[:STEM_LETTERS] for word in re.split(r"[\s-]+", key) if len(word) >= SHORTEST_STEM)


def _options(terms: list[str], topic: int) -> Iterator[list[str]]:
    """Yield the best name, then those that end in another term, and at last numbered ones."""
    size = MOST_TERMS - (len(", ".join(terms[:MOST_TERMS])) > MOST_CHARACTERS)
    yield from [terms[:size]] * bool(terms)
    yield from ([*terms[: size - 1], term] for term in terms[size:])
    yield from ([*terms[:size], f"#{number}"] for number in count(topic))


def _key(terms: Sequence[str]) -> frozenset[str]:
    return frozenset(map(fold, terms))
