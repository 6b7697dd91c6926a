"""Defines matches and pairs, and takes their similarity apart into word pairs and topics."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from .features import FIELDS, Collection, FeatureTable, describe, features_of
from .inputs import Key
from .search import Search

DECIMALS, SHOWN_WORDS = 6, 10


class WordPair(NamedTuple):
    """Names two linked features and what they add to a score. `kind` is word, stem, character or number."""

    source: str
    target: str
    contribution: float
    kind: str


class SharedTopic(NamedTuple):
    """Names a topic of both documents and what it adds to a score."""

    topic: int
    name: str
    contribution: float


class Explanation(NamedTuple):
    """Says why two documents match.

    `signals` sum to their similarity, and so do the contributions of `words` and `topics`, which are the largest
    first. A match's score is this similarity less the correction for documents that are close to everything.
    """

    similarity: float
    signals: dict[str, float]
    words: list[WordPair]
    topics: list[SharedTopic]

    def __str__(self) -> str:
        signals = " + ".join(f"{name} {value:.3f}" for name, value in self.signals.items())
        lines = [f"similarity {self.similarity:.3f} = {signals}"]
        lines += [f"  {pair.contribution:.3f}  {pair.source} = {pair.target}" for pair in self.words[:SHOWN_WORDS]]
        lines += [f"  {topic.contribution:.3f}  topic {topic.topic}: {topic.name}" for topic in self.topics[:3]]
        return "\n".join(lines)

    def summary(self) -> dict[str, Any]:
        """Return the main reasons as JSON values."""
        return {
            "signals": {name: round(value, DECIMALS) for name, value in self.signals.items()},
            "words": [_rounded(pair._asdict()) for pair in self.words[:SHOWN_WORDS]],
            "topics": [_rounded(topic._asdict()) for topic in self.topics[:3]],
        }


@dataclass(frozen=True, slots=True)
class Match:
    """Names a document that was found. `explain()` gives the word pairs and topics behind its score."""

    id: Key
    score: float
    language: str
    explain: Callable[[], Explanation] = field(repr=False, compare=False)


@dataclass(frozen=True, slots=True)
class Pair:
    """Names two documents of a comparable corpus. `score` is from 0 to 1, and `explain()` gives the reasons."""

    source: Key
    target: Key
    score: float
    explain: Callable[[], Explanation] = field(repr=False, compare=False)


def explain(
    search: Search, queries: Collection, table: FeatureTable, topic_name: Callable[[int], str], row: int, position: int
) -> Explanation:
    """Say why query number `row` is like the document at `position`."""
    query = queries.take(np.array([row]))
    signals = search.signals(query, np.array([[position]], np.int32))
    parts = {name: search.options.weights[name] * float(signal[0, 0]) for name, signal in signals.items()}

    overlaps = {name: _overlaps(search, query, position, name) for name in FIELDS}
    amounts = {name: parts[name] for name in FIELDS if overlaps[name] and name != "words"}
    # Length, and a field that a document lacks, only scale the overlap of the words.
    amounts["words"] = sum(parts.values()) - parts["topics"] - sum(amounts.values())
    contributions: dict[tuple[int, int], float] = defaultdict(float)
    for name, amount in amounts.items():
        total = sum(overlaps[name].values())
        for link, overlap in overlaps[name].items():
            contributions[link] += amount * overlap / total

    shared = query.topics[0].astype(float) * search.documents.topics[position]
    shared *= parts["topics"] / (shared.sum() or 1)
    words = []
    for (source, target), contribution in contributions.items():
        if topics := [feature for feature in (source, target) if feature < len(shared)]:
            shared[topics[0]] += contribution
        else:
            (left, kind), (right, other_kind) = describe(table.names[source]), describe(table.names[target])
            words.append(WordPair(left, right, contribution, other_kind if kind == "word" else kind))
    order = np.argsort(-shared, kind="stable")[: np.count_nonzero(shared)].tolist()
    return Explanation(
        sum(parts.values()),
        parts,
        _gathered(words),
        [SharedTopic(topic, topic_name(topic), float(shared[topic])) for topic in order],
    )


def _rounded(reason: dict[str, Any]) -> dict[str, Any]:
    return reason | {"contribution": round(reason["contribution"], DECIMALS)}


def _overlaps(search: Search, query: Collection, position: int, name: str) -> dict[tuple[int, int], float]:
    source, target = query.fields[name], search.documents.fields[name][[position]]
    levels = dict(zip(target.indices.tolist(), target.data.tolist(), strict=True))
    links = search.links[source.indices].tocoo()
    held = np.isin(links.col, target.indices) & (links.data > 0)
    rows = zip(links.row[held].tolist(), links.col[held].tolist(), links.data[held].tolist(), strict=True)
    return {
        (int(source.indices[place]), feature): weight * min(int(source.data[place]), levels[feature])
        for place, feature, weight in rows
    }


def _gathered(pairs: list[WordPair]) -> list[WordPair]:
    """Sort the pairs, largest first, and count what the parts of two linked words add for the words themselves."""
    pairs = sorted(pairs, key=lambda pair: -pair.contribution)
    owners: dict[tuple[str, str], WordPair] = {}
    for pair in pairs:
        if pair.kind == "word":
            for source in features_of(pair.source):
                for target in features_of(pair.target):
                    owners.setdefault((describe(source)[0], describe(target)[0]), pair)
    totals: dict[WordPair, float] = defaultdict(float)
    for pair in pairs:
        totals[pair if pair.kind == "word" else owners.get((pair.source, pair.target), pair)] += pair.contribution
    gathered = [pair._replace(contribution=total) for pair, total in totals.items()]
    return sorted(gathered, key=lambda pair: -pair.contribution)
