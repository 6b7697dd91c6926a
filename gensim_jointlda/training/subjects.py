"""Finds the topics whose subject only some languages have, and gives such subjects topics of their own.

The sampler fills every topic in every language, if need be with another subject. So one language's part of a topic, a
*side*, is tested against each other language. docs/model.md describes the evidence.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..common.arrays import row_shares, shares
from ..linking.agreement import Counterpart

# The weights of the evidence were searched on a grid, for the most removed subjects found while at most 1.5% of the
# sides of whole corpora are parted. The corpora were German and Chinese help pages, German debates and news comments.
CONCENTRATION, DOCUMENTS = 0.9, 0.6
MOST_CONCENTRATION, ENOUGH_DOCUMENTS, ENOUGH_COVERAGE = 0.4, 40, 0.85
# A side leaves its topic on this much evidence. One that an earlier run had parted needs less, and so does one that is
# left behind, to get a topic of its own and not be mixed into others.
PARTING, PARTING_AGAIN, LEFT_BEHIND, CERTAIN = 0.55, 0.3, 0.35, 10
# Filler fails to match too, but its words are no rarer in the other language than those of any topic.
LEAST_SHORTFALL = 0.05
LEAST_SHARE = 0.25  # This is of an average topic.
# Large sides are compared with the median one, or with these if it is worse.
USUAL_MATCH, USUAL_SUPPLY = 0.4, 0.6
# The median match was 0.24 to 0.33 between unrelated corpora, and 0.44 to 0.8 between comparable ones. But topics of a
# few hundred tokens had 0.32 on translations, so the bound falls with a topic's size.
TOPIC_TOKENS, UNRELATED_MATCHES = (300, 1500), (0.2, 0.37)
SHARED_MATCH, FEWEST_DOCUMENTS = 0.5, 10
MOST_COMPARED = 1000


class Spread(NamedTuple):
    """How the documents of one language use each topic, as (topics,) arrays.

    `concentration` is the topic's share of the document, for an average token of it: high for a subject, and low for
    general words. `documents` is the effective number that use it.
    """

    concentration: np.ndarray
    documents: np.ndarray

    @staticmethod
    def sums(counts: sparse.csr_array) -> np.ndarray:
        """Return each topic's tokens, their squares, and those over the lengths, from (documents, topics) counts."""
        squares = counts.astype(float).power(2)
        return np.array(
            [counts.sum(axis=0, dtype=float), squares.sum(axis=0), (1 / counts.sum(axis=1).clip(1)) @ squares]
        )

    @classmethod
    def of(cls, sums: np.ndarray) -> "Spread":
        """Measure the `sums` of all documents."""
        tokens = sums[0].clip(1)
        return cls((sums[2] / tokens).clip(1e-9), tokens**2 / sums[1].clip(1))


class Absence(NamedTuple):
    """The evidence that a second language lacks the subject of the first one's side of each topic.

    `total` is all of it, and `shortfall` the part that comes from that side's own words. `weight` is from 0 to 1.
    """

    total: np.ndarray
    shortfall: np.ndarray
    weight: float


class Claim(NamedTuple):
    """The sides of some `languages` in some `topics`, which are to be one topic."""

    languages: tuple[int, ...]
    topics: list[int]


def weigh(there: Counterpart, back: Counterpart, spread: Spread, shared: np.ndarray, tokens: float) -> Absence:
    """Weigh the evidence for one language against another, among the topics that they have `shared` so far.

    `tokens` are those of an average topic in the smaller corpus.
    """
    match, weight = (
        np.sqrt(there.match * back.match),
        min(1, np.quantile(there.coverage[shared], 0.75) / ENOUGH_COVERAGE),
    )
    unrelated = np.interp(np.log(max(tokens, 1)), np.log(TOPIC_TOKENS), UNRELATED_MATCHES)
    is_unrelated = weight > 0.5 and np.median(match[shared]) < unrelated
    is_clear = is_unrelated or (weight > 0.5 and tokens > TOPIC_TOKENS[1])

    def below_usual(values: np.ndarray, least: float = 0) -> np.ndarray:
        return np.log(max(np.median(values[shared]), least * is_clear, 1e-3) / values.clip(1e-3))

    shortfall = below_usual(there.supply, USUAL_SUPPLY)
    total = weight * (shortfall + 2 * below_usual(match, USUAL_MATCH))
    total -= CONCENTRATION * below_usual(spread.concentration).clip(-MOST_CONCENTRATION)
    total += DOCUMENTS * np.log(spread.documents.clip(1, ENOUGH_DOCUMENTS) / ENOUGH_DOCUMENTS)
    if is_unrelated and np.median(spread.documents[shared]) > FEWEST_DOCUMENTS:
        total[match < SHARED_MATCH], shortfall[match < SHARED_MATCH] = CERTAIN, CERTAIN
    return Absence(total, shortfall, float(weight))


def find_claims(
    evidence: Mapping[tuple[int, int], Absence], has: np.ndarray, had: np.ndarray, rates: np.ndarray, fixed: np.ndarray
) -> list[Claim]:
    """Divide each topic's sides into the groups that share a subject. A side that is in none is mere filler.

    `has`, `had` before this run, and the `rates` of tokens are (languages, topics). The `fixed` topics stay whole.
    """
    topics = has.shape[1]

    def against(side: int, others: Sequence[int], read: Callable[[int, int], float]) -> float:
        weights = {other: evidence[side, other].weight for other in others if (side, other) in evidence}
        return sum(weight * read(side, other) for other, weight in weights.items()) / max(sum(weights.values()), 1e-9)

    def apart(topic: int, a: int, b: int) -> float:
        """Return the evidence that either of two sides has a subject that the other lacks, over what is needed."""
        if had[a, topic] != had[b, topic] and rates[[a, b], topic].min() < LEAST_SHARE * rates[[a, b], topic].max():
            return CERTAIN
        own = [evidence[pair] for pair in ((a, b), (b, a)) if pair in evidence]
        most = max(found.total[topic] * (found.shortfall[topic] > LEAST_SHORTFALL) for found in own)
        return most / (PARTING if had[a, topic] == had[b, topic] else PARTING_AGAIN)

    def groups(topic: int, sides: list[int]) -> list[list[int]]:
        """Part the side that agrees least, again and again, and then let the parted ones form groups of their own."""
        parted: list[int] = []
        while len(sides) > 1:
            scores = [against(side, sides, partial(apart, topic)) for side in sides]
            if max(scores) <= 1:
                break
            parted.append(sides.pop(int(np.argmax(scores))))
        return [sides, *(groups(topic, sorted(parted)) if parted else ())]

    def has_subject(topic: int, side: int, others: Sequence[int]) -> bool:
        total = against(side, others, lambda *pair: evidence[pair].total[topic])
        shortfall = against(side, others, lambda *pair: evidence[pair].shortfall[topic])
        is_new = total > LEFT_BEHIND and shortfall > LEAST_SHORTFALL and rates[side, topic] * topics > LEAST_SHARE
        return is_new or bool(had[side, topic] and not had[others, topic].all())

    claims = []
    for topic in range(topics):
        sides = np.flatnonzero(has[:, topic]).tolist()
        found = [] if fixed[topic] else groups(topic, [*sides])
        found = [own for own in found if len(own) > 1 or has_subject(topic, own[0], sides)] if len(found) > 1 else []
        found.sort(key=lambda own: (-had[own, topic].sum(), -rates[own, topic].sum()))
        claims += [Claim(tuple(own), [topic]) for own in found or [sides]]
    return claims


def allot(
    claims: list[Claim], counts: Sequence[sparse.csr_array], fixed: np.ndarray
) -> tuple[np.ndarray, np.ndarray] | None:
    """Give each claim a topic, merging the most alike to make room, and each filler the topic most like it.

    `counts` has each language's (terms, topics) tokens. Return where each side moves and which languages then have
    each topic, both (languages, topics), or None if there are too few topics for that.
    """
    topics, roots = len(fixed), [row_shares(table.T.tocsr().astype(float)).sqrt() for table in counts]
    rates = shares(np.array([table.sum(axis=0) for table in counts]))
    kept = _merged([claim for claim in claims if not fixed[claim.topics[0]]], topics - fixed.sum(), roots, rates)
    if kept is None:
        return None
    kept += [claim for claim in claims if fixed[claim.topics[0]]]
    owners = {claim.topics[0]: claim for claim in reversed(kept)}
    vacant = [topic for topic in range(topics) if topic not in owners]
    moves, has = np.full(rates.shape, -1), np.zeros(rates.shape, bool)
    for claim in kept:
        topic = claim.topics[0] if owners[claim.topics[0]] is claim else vacant.pop()
        moves[np.ix_(claim.languages, claim.topics)], has[claim.languages, topic] = topic, True
    for language, own in enumerate(moves):
        fillers, hosts = np.flatnonzero(own < 0), np.flatnonzero((own >= 0) & ~fixed)
        if len(fillers) and not len(hosts):
            return None
        if len(fillers):
            # Filler is about something that the others have too, so a shared topic goes before one of its own.
            likeness = (roots[language][fillers] @ roots[language][hosts].T).toarray()
            own[fillers] = own[hosts[(likeness + (has[:, own[hosts]].sum(axis=0) > 1)).argmax(axis=1)]]
    return moves, has


def _merged(claims: list[Claim], most: int, roots: Sequence[sparse.csr_array], rates: np.ndarray) -> list[Claim] | None:
    """Merge claims of the same languages by Ward's criterion, on the roots of their words' probabilities."""
    while (surplus := len(claims) - most) > 0:
        pairs = []
        for languages in sorted({claim.languages for claim in claims}):
            members = [number for number, claim in enumerate(claims) if claim.languages == languages]
            members = sorted(members, key=lambda number: rates[languages[0], claims[number].topics].sum())[
                :MOST_COMPARED
            ]
            ends = [(row, topic) for row, number in enumerate(members) for topic in claims[number].topics]
            holds, costs = sparse.csr_array((np.ones(len(ends)), np.array(ends).T), (len(members), rates.shape[1])), 0
            for language in languages:
                sizes, centres = holds @ rates[language], row_shares(holds) @ roots[language]
                distances = 1 - (centres @ centres.T).toarray()
                costs = costs + np.outer(sizes, sizes) / np.add.outer(sizes, sizes + 1e-12) * distances
            first, second = np.triu_indices(len(members), 1)
            values = np.asarray(costs)[first, second]
            cheapest = np.argsort(values, kind="stable")[: 4 * surplus]
            pairs += [(values[pair], members[first[pair]], members[second[pair]]) for pair in cheapest]
        if not pairs:
            return None
        # Merging several disjoint pairs at once keeps the rounds few when the corpora are unrelated.
        gone: dict[int, int] = {}
        for _, smaller, larger in sorted(pairs):
            if len(gone) < -(-surplus // 8) and {smaller, larger}.isdisjoint([*gone, *gone.values()]):
                gone[smaller] = larger
                claims[larger].topics.extend(claims[smaller].topics)
        claims = [claim for number, claim in enumerate(claims) if number not in gone]
    return claims
