"""Turns an index into flat arrays and back. Reading checks every shape and index that the search kernel relies on."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..common.stored import Stored, flattened
from .assignment import Neighbours
from .features import FIELDS, Collection, FeatureTable
from .inputs import window_days
from .language_pair import LanguagePair
from .links import FeatureLinks
from .search import SIGNALS, SearchOptions, checked_weights


@dataclass
class IndexState:
    """Holds all that an index knows apart from its model. Pairs of languages are in the model's order."""

    options: SearchOptions
    learn: bool
    table: FeatureTable
    collections: dict[str, Collection] = field(default_factory=dict)
    known: dict[tuple[str, str], np.ndarray] = field(default_factory=dict)
    comparisons: dict[tuple[str, str], LanguagePair] = field(default_factory=dict)

    def to_arrays(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        tables: dict[str, Any] = {"features": list(self.table.names)}
        for number, collection in enumerate(self.collections.values()):
            own = {name: getattr(collection, name) for name in ("postings", "topics", "days", "ids")}
            tables[f"documents{number}"] = own | collection.fields
        tables |= {f"known{number}": pairs for number, pairs in enumerate(self.known.values())}
        for number, pair in enumerate(self.comparisons.values()):
            tables[f"comparison{number}/links"] = pair.links.weights
            for side in (0, 1):
                own = {"masses": pair.links.masses[side], "rates": pair.links.rates[side]}
                own |= pair.neighbours[side]._asdict() if pair.both_filled else {}
                tables |= {f"comparison{number}/{name}{side}": table for name, table in own.items()}
        meta = {name: list(getattr(self, name)) for name in ("collections", "known", "comparisons")}
        window = self.options.window if np.isfinite(self.options.window) else None
        return meta | {"learn": self.learn, "weights": self.options.weights, "window": window}, flattened(tables)

    @classmethod
    def from_arrays(cls, meta: dict[str, Any], stored: Stored, topics: int, workers: int) -> "IndexState":
        weights = {name: meta["weights"][name] for name in SIGNALS}
        checked_weights(weights)
        options = SearchOptions(weights, window_days(meta["window"]), workers, None)
        state = cls(options, bool(meta["learn"]), FeatureTable(stored.items("features")))
        for number, language in enumerate(meta["collections"]):
            state.collections[language] = _collection(stored.under(f"documents{number}"), topics, len(state.table))
        for number, (a, b) in enumerate(meta["known"]):
            pairs = state.known[a, b] = stored.array(f"known{number}", np.int32, None, 2)
            stored.require((pairs.view(np.uint32) < [len(state.collections[name]) for name in (a, b)]).all(), "known")
        for number, (a, b) in enumerate(meta["comparisons"]):
            sides = [state.collections.get(language, Collection.empty(topics)) for language in (a, b)]
            state.comparisons[a, b] = _comparison(stored.under(f"comparison{number}"), sides, options)
        return state


def _collection(stored: Stored, topics: int, features: int) -> Collection:
    ids = stored.items("ids", (str, int))
    postings = stored.matrix("postings", None, len(ids), np.uint8)
    stored.require(postings.shape[0] <= features and len(set(ids)) == len(ids), "ids")
    collection = Collection(
        ids,
        {name: stored.matrix(name, len(ids), postings.shape[0], np.uint8) for name in FIELDS},
        stored.array("topics", np.float32, len(ids), topics),
        stored.array("days", np.float64, len(ids)),
    )
    collection.postings = postings
    return collection


def _comparison(stored: Stored, sides: list[Collection], options: SearchOptions) -> LanguagePair:
    weights = stored.matrix("links", None, None, np.float32)
    stored.require(all(side.postings.shape[0] <= weights.shape[0] for side in sides), "links")
    masses, rates = (
        [stored.array(f"{name}{side}", np.float32, weights.shape[0]) for side in (0, 1)] for name in ("masses", "rates")
    )
    comparison = LanguagePair(sides, FeatureLinks(weights, masses, rates), options)
    if comparison.both_filled:
        comparison.neighbours = [_neighbours(stored, side, sides) for side in (0, 1)]
    return comparison


def _neighbours(stored: Stored, side: int, sides: list[Collection]) -> Neighbours:
    positions = stored.array(
        f"positions{side}", np.int32, len(sides[side]), None, within=(-1, len(sides[1 - side]) - 1)
    )
    stored.require(positions.shape[1] >= 2, f"positions{side}")
    return Neighbours(positions, stored.array(f"similarities{side}", np.float32, *positions.shape))
