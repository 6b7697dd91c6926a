"""An index as one file of flat arrays. Reading checks every shape and index that the search kernel relies on."""

from typing import Any, Literal, NamedTuple

import numpy as np

from ..common.array_file import MALFORMED, damaged, read_arrays, write_arrays
from ..common.atomic import FilePath
from ..common.stored import Stored, flattened
from ..models import JointLdaModel
from .assignment import Neighbours
from .collection import FIELDS, Collection
from .comparison import Comparison
from .features import Lexicon
from .inputs import window_days
from .links import Links
from .search import SIGNALS, Settings, checked_weights

KIND = "index"
FORMAT_VERSION = 1


class State(NamedTuple):
    model: JointLdaModel
    settings: Settings
    learn: bool
    lexicon: Lexicon
    collections: dict[str, Collection]
    known: dict[tuple[str, str], np.ndarray]
    comparisons: dict[tuple[str, str], Comparison]


def write(path: FilePath, state: State) -> None:
    model_meta, model_arrays = state.model.to_arrays()
    tables: dict[str, Any] = {"model": model_arrays, "features": state.lexicon.features}
    for number, collection in enumerate(state.collections.values()):
        own = {name: getattr(collection, name) for name in ("postings", "topics", "days", "ids")}
        tables[f"documents{number}"] = own | collection.fields
    tables |= {f"known{number}": pairs for number, pairs in enumerate(state.known.values())}
    for number, comparison in enumerate(state.comparisons.values()):
        tables[f"comparison{number}/links"] = comparison.links.weights
        for side in (0, 1):
            own = {"masses": comparison.links.masses[side], "rates": comparison.links.rates[side]}
            own |= comparison.neighbours[side]._asdict() if comparison.both_filled else {}
            tables |= {f"comparison{number}/{name}{side}": table for name, table in own.items()}
    meta = {name: list(getattr(state, name)) for name in ("collections", "known", "comparisons")}
    window = state.settings.window if np.isfinite(state.settings.window) else None
    options = {"model": model_meta, "learn": state.learn, "weights": state.settings.weights, "window": window}
    write_arrays(path, KIND, FORMAT_VERSION, meta | options, flattened(tables))


def read(path: FilePath, mmap: Literal["r", "c"] | None, workers: int) -> State:
    meta, arrays = read_arrays(path, KIND, FORMAT_VERSION, mmap)
    try:
        return _state(Stored(arrays), meta, workers)
    except MALFORMED as error:
        raise damaged(path, error) from error


def _state(stored: Stored, meta: dict[str, Any], workers: int) -> State:
    model = JointLdaModel.from_arrays(meta["model"], stored.under("model").arrays())
    weights = {name: meta["weights"][name] for name in SIGNALS}
    checked_weights(weights)
    settings = Settings(weights, window_days(meta["window"]), workers, None)
    lexicon = Lexicon(stored.items("features"))
    collections = {
        language: _collection(stored.under(f"documents{number}"), model.num_topics, len(lexicon))
        for number, language in enumerate(meta["collections"])
    }
    known = {(a, b): stored.array(f"known{n}", np.int32, None, 2) for n, (a, b) in enumerate(meta["known"])}
    for languages, pairs in known.items():
        stored.require((pairs.view(np.uint32) < [len(collections[language]) for language in languages]).all(), "known")
    comparisons = {}
    for number, (a, b) in enumerate(meta["comparisons"]):
        sides = [collections.get(language, Collection.empty(model.num_topics)) for language in (a, b)]
        comparisons[a, b] = _comparison(stored.under(f"comparison{number}"), sides, settings)
    return State(model, settings, bool(meta["learn"]), lexicon, collections, known, comparisons)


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


def _comparison(stored: Stored, sides: list[Collection], settings: Settings) -> Comparison:
    weights = stored.matrix("links", None, None, np.float32)
    stored.require(all(side.postings.shape[0] <= weights.shape[0] for side in sides), "links")
    masses, rates = (
        [stored.array(f"{name}{side}", np.float32, weights.shape[0]) for side in (0, 1)] for name in ("masses", "rates")
    )
    comparison = Comparison(sides, Links(weights, masses, rates), settings)
    if comparison.both_filled:
        comparison.neighbours = [_neighbours(stored, side, sides) for side in (0, 1)]
    return comparison


def _neighbours(stored: Stored, side: int, sides: list[Collection]) -> Neighbours:
    positions = stored.array(
        f"positions{side}", np.int32, len(sides[side]), None, within=(-1, len(sides[1 - side]) - 1)
    )
    stored.require(positions.shape[1] >= 2, f"positions{side}")
    return Neighbours(positions, stored.array(f"similarities{side}", np.float32, *positions.shape))
