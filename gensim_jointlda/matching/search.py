"""Compares queries in one language with a collection in another, block by block."""

import math
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from numbers import Real
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._native.search import Levels, Translator
from ..common.progress import progress_bar
from .assignment import Neighbours
from .collection import FIELDS, Collection

SIGNALS = (*FIELDS, "topics", "length")
DEFAULT_WEIGHTS = {"words": 0.6, "headlines": 0.15, "numbers": 0.05, "topics": 0.1, "length": 0.1}
POSTINGS_FACTOR = 80  # A query reads this many postings times the square root of the number of documents.
CANDIDATES = 16
SHORTLIST_FACTOR = 3
TOPICS_ALONE = 0.02
BLOCK_CELLS = 1 << 22
# Added to a field's squared length, so that one shared number is not a perfect match.
DOUBT = {"words": 0.5, "headlines": 0.5, "numbers": 2.0}


class Settings(NamedTuple):
    weights: Mapping[str, float]
    window: float
    workers: int
    progress: bool | None


def checked_weights(weights: Mapping[str, float]) -> dict[str, float]:
    """The default weights with these in their place, scaled to sum to 1."""
    merged = DEFAULT_WEIGHTS | dict(weights)
    usable = all(isinstance(weight, Real) and 0 <= weight < math.inf for weight in merged.values())
    if len(merged) > len(SIGNALS) or not usable or not any(merged.values()):
        raise ValueError(f"weights maps some of {', '.join(SIGNALS)} to numbers from 0 up, not all 0: {weights!r}.")
    return {name: float(weight / sum(merged.values())) for name, weight in merged.items()}


def scales(collection: Collection, masses: np.ndarray) -> dict[str, np.ndarray]:
    """For each field, 1 over each document's length. 0 marks an empty field."""
    result = {}
    for name, matrix in collection.fields.items():
        squares = matrix @ masses[: matrix.shape[1]]
        result[name] = np.where(squares > 0, 1 / np.sqrt(squares + DOUBT[name]), 0).astype(np.float32)
    return result


class Search:
    """One direction of a comparison. `masses` are those of the queries' features and of the documents'."""

    def __init__(
        self, links: sparse.csr_array, masses: tuple[np.ndarray, np.ndarray], documents: Collection, settings: Settings
    ) -> None:
        self.documents, self.settings = documents, settings
        held = np.diff(documents.postings.indptr) > 0
        self.links = links[:, : len(held)]
        self.links.data *= held[self.links.indices]
        self.links.eliminate_zeros()
        self.query_masses, self.scales = masses[0], scales(documents, masses[1])

    def neighbours(self, queries: Collection, size: int) -> Neighbours:
        """The `size` most similar documents for each query. Memory grows with `size`, not with the collection."""
        size = min(size, max(len(self.documents), 2))
        listed = min(size * SHORTLIST_FACTOR, max(len(self.documents), 2))
        budget = int(POSTINGS_FACTOR * math.sqrt(len(self.documents)) * max(1, size / CANDIDATES))
        step = max(1, min(512, BLOCK_CELLS // (listed * queries.topics.shape[1])))

        def search(rows: np.ndarray | None) -> Neighbours:
            block = queries if rows is None else queries.take(rows)
            translator = Translator(self.links)
            candidates = translator.shortlist(
                *(Levels(block.fields["words"]), Levels(self.documents.postings), self.scales["words"]),
                *(block.days, self.documents.days, self.settings.window, budget, listed),
            )
            return Neighbours.best(candidates, self.similarities(block, candidates, translator), size)

        if len(queries) <= step:
            return search(None)
        blocks = np.array_split(np.arange(len(queries)), -(-len(queries) // step))
        found = []
        with (
            ThreadPoolExecutor(self.settings.workers) as pool,
            progress_bar(None, "Matching", " documents", len(queries), self.settings.progress) as bar,
        ):
            for neighbours in pool.map(search, blocks):
                found.append(neighbours)
                bar.update(len(neighbours.positions))
        return Neighbours(*map(np.concatenate, zip(*found, strict=True)))

    def expected_similarities(self, rates: np.ndarray) -> np.ndarray:
        """Each document's similarity to a query that holds features at these rates."""
        words = self.documents.fields["words"]
        held = sparse.csr_array((np.ones_like(words.data), words.indices, words.indptr), words.shape)
        length = math.sqrt((rates * self.query_masses).sum(dtype=float) + DOUBT["words"])
        return held @ (rates @ self.links) * self.scales["words"] / length

    def all_similarities(self, queries: Collection) -> np.ndarray:
        """Queries by documents, and minus infinity outside the window."""
        everyone = np.arange(len(self.documents), dtype=np.int32)
        blocks = np.array_split(everyone, len(queries) * self.documents.topics.size // BLOCK_CELLS + 1)
        similarities = np.hstack([self.similarities(queries, np.tile(block, (len(queries), 1))) for block in blocks])
        similarities[abs(queries.days[:, None] - self.documents.days) > self.settings.window] = -np.inf
        return similarities

    def similarities(
        self, queries: Collection, candidates: np.ndarray, translator: Translator | None = None
    ) -> np.ndarray:
        """The weighted sum of `signals`."""
        signals = self.signals(queries, candidates, translator)
        return np.sum([np.float32(self.settings.weights[name]) * signals[name] for name in SIGNALS], axis=0)

    def signals(
        self, queries: Collection, candidates: np.ndarray, translator: Translator | None = None
    ) -> dict[str, np.ndarray]:
        """Each kind of similarity between each query and its (queries, n) candidates, from 0 to about 1."""
        translator = translator or Translator(self.links)
        query_scales = scales(queries, self.query_masses)
        signals: dict[str, np.ndarray] = {}
        for name in FIELDS:
            scale = query_scales[name][:, None] * self.scales[name][candidates]
            overlap = translator.overlaps(Levels(queries.fields[name]), Levels(self.documents.fields[name]), candidates)
            # A document without a headline or a number is neither rewarded nor punished for it.
            signals[name] = np.where(scale > 0, overlap * scale, signals.get("words", np.float32(0)))
        # Topics and length scale the evidence of the words, which a thin dictionary leaves small. Added to it as
        # they are, they would drown it.
        shared = (self.documents.topics[candidates] * queries.topics[:, None]).sum(axis=2)
        signals["topics"] = (signals["words"] + TOPICS_ALONE) * shared
        a, b = query_scales["words"][:, None] ** 2, self.scales["words"][candidates] ** 2
        signals["length"] = signals["words"] * (np.minimum(a, b) / np.maximum(np.maximum(a, b), 1e-30))
        return {name: signal * (candidates >= 0) for name, signal in signals.items()}
