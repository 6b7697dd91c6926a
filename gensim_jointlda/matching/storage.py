"""An index as one file of flat arrays. Reading checks every shape and index that the search kernel relies on."""

from typing import Any, Literal, NamedTuple

import numpy as np
from scipy import sparse

from ..common.array_file import damaged, pack_matrix, pack_strings, read_arrays, unpack_strings, write_arrays
from ..common.atomic import FilePath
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
MODEL = "model/"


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
    tables: dict[str, Any] = {MODEL + name: array for name, array in model_arrays.items()}
    tables["features"] = pack_strings(state.lexicon.features)
    for number, collection in enumerate(state.collections.values()):
        own = {"postings": collection.postings, "topics": collection.topics, "days": collection.days}
        own |= collection.fields | {"ids": pack_strings(collection.ids)}  # type: ignore[arg-type]
        tables |= {f"documents{number}/{name}": table for name, table in own.items()}
    tables |= {f"known{number}": pairs for number, pairs in enumerate(state.known.values())}
    for number, comparison in enumerate(state.comparisons.values()):
        tables[f"comparison{number}/links"] = comparison.links.weights
        for side in (0, 1):
            own = {"masses": comparison.links.masses[side], "rates": comparison.links.rates[side]}
            own |= comparison.neighbours[side]._asdict() if comparison.both_filled else {}
            tables |= {f"comparison{number}/{name}{side}": table for name, table in own.items()}
    for name in [name for name, table in tables.items() if sparse.issparse(table)]:
        tables |= pack_matrix(name, tables.pop(name))
    meta = {name: list(getattr(state, name)) for name in ("collections", "known", "comparisons")}
    window = state.settings.window if np.isfinite(state.settings.window) else None
    options = {"model": model_meta, "learn": state.learn, "weights": state.settings.weights, "window": window}
    write_arrays(path, KIND, FORMAT_VERSION, meta | options, tables)


def read(path: FilePath, mmap: Literal["r", "c"] | None, workers: int) -> State:
    meta, arrays = read_arrays(path, KIND, FORMAT_VERSION, mmap)
    try:
        return _Reader(arrays).state(meta, workers)
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise damaged(path, error) from error


class _Reader(NamedTuple):
    arrays: dict[str, np.ndarray]

    def state(self, meta: dict[str, Any], workers: int) -> State:
        own = {name.removeprefix(MODEL): array for name, array in self.arrays.items() if name.startswith(MODEL)}
        model = JointLdaModel.from_arrays(meta["model"], own)
        weights = {name: meta["weights"][name] for name in SIGNALS}
        checked_weights(weights)
        settings = Settings(weights, window_days(meta["window"]), workers, None)
        lexicon = Lexicon(unpack_strings(self.arrays["features"]))
        collections = {
            language: self.collection(f"documents{number}/", model.num_topics, len(lexicon))
            for number, language in enumerate(meta["collections"])
        }
        known = {(a, b): self.array(f"known{n}", np.int32, None, 2) for n, (a, b) in enumerate(meta["known"])}
        for languages, pairs in known.items():
            if (pairs.view(np.uint32) >= [len(collections[language]) for language in languages]).any():
                raise ValueError("a known pair points outside the documents")
        comparisons = {}
        for number, (a, b) in enumerate(meta["comparisons"]):
            sides = [collections.get(language, Collection.empty(model.num_topics)) for language in (a, b)]
            comparisons[a, b] = self.comparison(f"comparison{number}/", sides, settings)
        return State(model, settings, bool(meta["learn"]), lexicon, collections, known, comparisons)

    def collection(self, prefix: str, topics: int, features: int) -> Collection:
        ids: list[Any] = unpack_strings(self.arrays[prefix + "ids"])
        width = len(self.arrays[prefix + "postings/indptr"]) - 1
        if width > features or len(set(ids)) < len(ids):
            raise ValueError(f"{prefix} does not fit the rest")
        collection = Collection(
            ids,
            {name: self.matrix(prefix + name, np.uint8, len(ids), width) for name in FIELDS},
            self.array(prefix + "topics", np.float32, len(ids), topics),
            self.array(prefix + "days", np.float64, len(ids)),
        )
        collection.postings = self.matrix(prefix + "postings", np.uint8, width, len(ids))
        return collection

    def comparison(self, prefix: str, sides: list[Collection], settings: Settings) -> Comparison:
        width = len(self.arrays[prefix + "links/indptr"]) - 1
        if any(side.postings.shape[0] > width for side in sides):
            raise ValueError(f"{prefix} does not fit the rest")
        masses, rates = (
            [self.array(f"{prefix}{name}{side}", np.float32, width) for side in (0, 1)] for name in ("masses", "rates")
        )
        links = Links(self.matrix(prefix + "links", np.float32, width, width), masses, rates)
        comparison = Comparison(sides, links, settings)
        if comparison.both_filled:
            comparison.neighbours = [self.neighbours(prefix, side, sides) for side in (0, 1)]
        return comparison

    def neighbours(self, prefix: str, side: int, sides: list[Collection]) -> Neighbours:
        positions = self.array(f"{prefix}positions{side}", np.int32, len(sides[side]), None)
        if positions.shape[1] < 2 or positions.min() < -1 or positions.max() >= len(sides[1 - side]):
            raise ValueError(f"{prefix}positions{side} does not fit the rest")
        return Neighbours(positions, self.array(f"{prefix}similarities{side}", np.float32, *positions.shape))

    def matrix(self, name: str, dtype: type, rows: int, columns: int) -> sparse.csr_array:
        starts = self.array(name + "/indptr", np.int32, rows + 1)
        entries = self.array(name + "/data", dtype, starts[-1]), self.array(name + "/indices", np.int32, starts[-1])
        if starts[0] or (starts[1:] < starts[:-1]).any() or entries[1].view(np.uint32).max(initial=0) >= columns:
            raise ValueError(f"{name} points outside its arrays")
        matrix = sparse.csr_array((rows, columns), dtype=dtype)
        # The constructor would copy a small view of a large mapped file.
        matrix.data, matrix.indices, matrix.indptr = *entries, starts
        return matrix

    def array(self, name: str, dtype: type, *shape: int | None) -> np.ndarray:
        array = np.asarray(self.arrays[name])
        if array.dtype != dtype or any(size not in (None, own) for size, own in zip(shape, array.shape, strict=True)):
            raise ValueError(f"{name} does not fit the rest")
        return array
