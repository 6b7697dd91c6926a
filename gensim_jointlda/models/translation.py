"""Reads the links that a model was given and has learned."""

from itertools import permutations
from typing import NamedTuple

import numpy as np

from ..common.languages import language_code
from ..concepts import ConceptMap, fold
from ..engine.links import Links, Origin
from .fit import Fit, LanguageFit

CREDIBLE_SUPPORT = 0.35


class WordLinks(NamedTuple):
    """Pairs of word ids. `weight`, up to 1, is how far the corpus supports a pair."""

    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray
    learned: np.ndarray


def links_from(fit: Fit, source: str, target: str) -> Links:
    """The links between two languages, with the source's terms on the left and their support as weights."""
    if source == target:
        raise ValueError(f"Translation needs two different languages, not {source} twice.")
    return fit.directed_links.get((source, target)) or Links.union([])


def is_credible(links: Links) -> np.ndarray:
    """Which of the `links_from` to show as translations. A weak learned link ties topics, but is often just related."""
    return (links.origin != Origin.LEARNED) | (links.weight >= CREDIBLE_SUPPORT)


def word_links(fit: Fit, source: str, target: str) -> WordLinks:
    """The links in use, from lemmas to each of their forms where a language has analyses."""
    links = links_from(fit, source, target)
    for side, language in (("left", source), ("right", target)):
        if (forms := fit.languages[language].estimate.forms) is not None:
            chosen = forms.T.tocsr()[getattr(links, side)].tocoo()
            links = links.select(chosen.row)._replace(**{side: chosen.col.astype(np.int64)})
    links = Links.union([links])
    return WordLinks(links.left, links.right, links.weight, links.origin == Origin.LEARNED)


def learned_concepts(fit: Fit, least: float) -> ConceptMap:
    """The entries that training added."""
    maps = []
    for a, b in fit.links:
        links = links_from(fit, a, b)
        left, right, weight, _ = (
            column.tolist() for column in links.select((links.origin == Origin.LEARNED) & (links.weight >= least))
        )
        first, second = fit.languages[a].terms, fit.languages[b].terms
        rows = [(first[i], second[j], value) for i, j, value in zip(left, right, weight, strict=True)]
        maps.append(ConceptMap(rows, (a, b)))
    if not maps:
        raise ValueError("Only a trained model of several languages learns dictionary entries.")
    return maps[0].merge(*maps[1:])


def translate(fit: Fit, word: str, source: str, target: str, topic: int | None) -> list[tuple[str, float]]:
    """All known translations of a word, the best first."""
    links, into = links_from(fit, source, target), fit.languages[target]
    if not isinstance(word, str):
        raise ValueError(f"translate takes a word as text, not {word!r}.")
    terms, preparation = terms_for(fit.languages[source], word), fit.languages[source].preparation
    if not terms and preparation:
        word = preparation.normalise([word])[0] or word
        terms = terms_for(fit.languages[source], word)
    links = links.select(np.isin(links.left, terms))
    # A link is worth more than a candidate that the corpus supports as much, and an entry more than a learned link.
    trust = np.where(links.origin == Origin.DICTIONARY, 1, 0.5)
    weights = list(zip(links.right.tolist(), (trust * links.weight**0.5).tolist(), strict=True))
    if (source, target) in fit.support and terms:
        candidates = fit.support[source, target][terms]
        weights += zip(candidates.indices.tolist(), (candidates.data / 2).tolist(), strict=True)
    scores: dict[str, float] = {}
    for term, weight in weights:
        score = weight if topic is None else weight * _topic_share(into, term, topic)
        scores[into.terms[term]] = max(score, scores.get(into.terms[term], 0))
    if not scores:
        entries = dictionary_translations(fit, word, source, target)
        if not entries and not terms:
            raise ValueError(
                f"The model knows no word {word!r} in {source}. Write it as the tokens are written, usually as a lemma."
            )
        scores = dict.fromkeys(entries, 1 / max(len(entries), 1))
    return sorted(scores.items(), key=lambda scored: (-scored[1], scored[0]))


def terms_for(part: LanguageFit, word: str) -> list[int]:
    """The term that a word is, or else the lemmas of that form."""
    forms, number = part.estimate.forms, part.dictionary.token2id.get(word)
    if forms is None and number is not None:
        return [number]
    if fold(word) in part.term_numbers:
        return [part.term_numbers[fold(word)]]
    return [] if forms is None or number is None else forms[[number]].indices.tolist()


def dictionary_translations(fit: Fit, word: str, source: str, target: str) -> list[str]:
    """What the given dictionary says, whether or not the corpora have those words."""
    concepts = fit.concepts
    if concepts is None or not {language_code(source), language_code(target)} <= set(concepts.languages):
        return []
    return concepts.translations(word, source, target)


def top_concepts(fit: Fit, topic: int, topn: int) -> list[tuple[dict[str, str], float]]:
    """A topic's likeliest terms, each on a row with its best translation into every other language."""
    tokens = np.array([part.topic_tokens[topic] for part in fit.languages.values()]) + 1e-9
    columns = {name: np.array(part.term_topics[:, topic]) for name, part in fit.languages.items()}
    shares = dict(zip(columns, tokens / tokens.sum(), strict=True))
    top = {name: _largest(column, 2 * topn) for name, column in columns.items()}
    links = {}
    for a, b in permutations(columns, 2):
        every = links_from(fit, a, b)
        links[a, b] = every.select(np.flatnonzero(np.isin(every.left, top[a], kind="table") & is_credible(every)))
    ranked = [(columns[name][term] * shares[name], name, term) for name in columns for term in top[name].tolist()]
    used: dict[str, list[int]] = {name: [] for name in columns}
    rows = []
    for _, name, term in sorted(ranked, key=lambda item: -item[0]):
        if term in used[name]:
            continue
        row = {}
        for other, column in columns.items():
            partner = term if other == name else _partner(links[name, other], term, column, used[other])
            if partner is not None:
                row[other] = partner
                used[other].append(partner)
        weight = sum(columns[other][number] * shares[other] for other, number in row.items())
        rows.append(({other: fit.languages[other].terms[number] for other, number in row.items()}, float(weight)))
    return sorted(rows, key=lambda row: -row[1])[:topn]


def _partner(links: Links, term: int, probability: np.ndarray, used: list[int]) -> int | None:
    own = links.left == term
    scores = dict(zip(links.right[own].tolist(), links.weight[own] * probability[links.right[own]], strict=True))
    return max((other for other in scores if other not in used), key=scores.__getitem__, default=None)


def _largest(values: np.ndarray, most: int) -> np.ndarray:
    """The indices of the largest values in order, and of equal ones the first."""
    chosen = np.flatnonzero(values >= np.partition(values, -min(most, len(values)))[-min(most, len(values))])
    return chosen[np.argsort(-values[chosen], kind="stable")][:most]


def _topic_share(part: LanguageFit, term: int, topic: int) -> float:
    """p(topic | term)."""
    tokens = part.term_topics[term, : len(part.topic_tokens)] * (part.topic_tokens + 1)
    return float(tokens[topic] / tokens.sum())
