"""Takes the similarity of two documents apart into word pairs and topics."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np

from .collection import FIELDS, Collection
from .features import Lexicon, describe, features_of
from .results import Explanation, SharedTopic, WordPair
from .search import Search


def explain(
    search: Search, queries: Collection, row: int, position: int, lexicon: Lexicon, topic_name: Callable[[int], str]
) -> Explanation:
    """Why query number `row` is like the document at `position`."""
    query = queries.take(np.array([row]))
    signals = search.signals(query, np.array([[position]], np.int32))
    parts = {name: search.settings.weights[name] * float(signal[0, 0]) for name, signal in signals.items()}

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
            (left, kind), (right, other_kind) = describe(lexicon.features[source]), describe(lexicon.features[target])
            words.append(WordPair(left, right, contribution, other_kind if kind == "word" else kind))
    order = np.argsort(-shared, kind="stable")[: np.count_nonzero(shared)].tolist()
    return Explanation(
        sum(parts.values()),
        parts,
        _gathered(words),
        [SharedTopic(topic, topic_name(topic), float(shared[topic])) for topic in order],
    )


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
    """Largest first. What the parts of two linked words add is counted for those words, which people can read."""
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
