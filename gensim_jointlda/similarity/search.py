"""Compares queries in one language with a collection in another, block by block."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from numbers import Real
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._native.search import Levels, Translator
from ..common.arrays import row_blocks
from ..common.progress import progress_bar
from ..common.threads import on_threads
from .assignment import Neighbours
from .features import FIELDS, Collection

SIGNALS = (*FIELDS, "topics", "length")
# The weights and DOUBT were tuned on language pairs that docs/matching.md does not report.
DEFAULT_WEIGHTS = {"words": 0.6, "headlines": 0.15, "numbers": 0.05, "topics": 0.1, "length": 0.1}
POSTINGS_FACTOR = 80  # A query reads this many postings times the square root of the number of documents.
CANDIDATES = 16
SHORTLIST_FACTOR = 3
TOPICS_ALONE = 0.02
BLOCK_CELLS, BLOCK_QUERIES = 1 << 22, 512
# This is added to a field's squared length, so that one shared number is not a perfect match.
DOUBT = {"words": 0.5, "headlines": 0.5, "numbers": 2.0}


class SearchOptions(NamedTuple):
    """Holds the weight of each signal, the window in days, and how to run."""

    weights: Mapping[str, float]
    window: float
    workers: int
    progress: bool | None


def checked_weights(weights: Mapping[str, float]) -> dict[str, float]:
    """Put these weights in place of the default ones, and scale them all to sum to 1."""
    merged = DEFAULT_WEIGHTS | dict(weights)
    usable = all(isinstance(weight, Real) and 0 <= weight < math.inf for weight in merged.values())
    if len(merged) > len(SIGNALS) or not usable or not any(merged.values()):
        raise ValueError(f"weights maps some of {', '.join(SIGNALS)} to numbers from 0 up, not all 0: {weights!r}.")
    return {name: float(weight / sum(merged.values())) for name, weight in merged.items()}


def scales(levels: sparse.csr_array, masses: np.ndarray, field: str) -> np.ndarray:
    """Return 1 over each document's length in a field, or 0 where the field is empty."""
    squares = levels @ masses[: levels.shape[1]]
    return ((squares > 0) / np.sqrt(squares + DOUBT[field])).astype(np.float32, copy=False)


class Search:
    """Searches one collection. `masses` are those of the queries' features and of the documents'."""

    def __init__(
        self, links: sparse.csr_array, masses: Sequence[np.ndarray], documents: Collection, options: SearchOptions
    ) -> None:
        self.documents, self.options = documents, options
        held = np.diff(documents.postings.indptr) > 0
        self.links = links[:, : len(held)]
        self.links.data *= held[self.links.indices]
        self.links.eliminate_zeros()
        self.query_masses = masses[0]
        self.scales = {name: scales(levels, masses[1], name) for name, levels in documents.fields.items()}
        self._idle: list[Translator] = []

    def neighbours(self, queries: Collection, size: int) -> Neighbours:
        """Find the `size` most similar documents for each query, in memory that does not grow with the collection."""
        size = min(size, max(len(self.documents), 2))
        listed = min(size * SHORTLIST_FACTOR, max(len(self.documents), 2))
        budget = int(POSTINGS_FACTOR * math.sqrt(len(self.documents)) * max(1, size / CANDIDATES))

        def search(block: Collection) -> Neighbours:
            with self._translator() as translator:
                candidates, overlaps = translator.shortlist(
                    *map(Levels, (block.fields["words"], self.documents.fields["words"], self.documents.postings)),
                    *(self.scales["words"], block.days, self.documents.days, self.options.window, budget, listed),
                )
            return Neighbours.best(candidates, self.similarities(block, candidates, overlaps), size)

        width = listed * queries.topics.shape[1]
        blocks = row_blocks(len(queries), width, min(BLOCK_CELLS, BLOCK_QUERIES * width))
        if len(blocks) < 2:
            return search(queries)
        found = []
        with progress_bar(None, "Matching", " documents", len(queries), self.options.progress) as bar:
            for neighbours in on_threads(lambda rows: search(queries.take(np.r_[rows])), blocks, self.options.workers):
                found.append(neighbours)
                bar.update(len(neighbours.positions))
        return Neighbours(*map(np.concatenate, zip(*found, strict=True)))

    def expected_similarities(self, rates: np.ndarray) -> np.ndarray:
        """Return each document's similarity to a query that holds features at these rates."""
        words = self.documents.fields["words"]
        held = sparse.csr_array((np.ones_like(words.data), words.indices, words.indptr), words.shape)
        length = math.sqrt((rates * self.query_masses).sum(dtype=float) + DOUBT["words"])
        return held @ (rates @ self.links) * self.scales["words"] / length

    def all_similarities(self, queries: Collection) -> np.ndarray:
        """Return the (queries, documents) similarities, with minus infinity outside the window."""
        similarities = np.empty((len(queries), len(self.documents)), np.float32)
        for block in row_blocks(len(self.documents), max(queries.topics.size, 1), BLOCK_CELLS):
            similarities[:, block] = self.similarities(
                queries, np.tile(np.r_[block].astype(np.int32), (len(queries), 1))
            )
        similarities[abs(queries.days[:, None] - self.documents.days) > self.options.window] = -np.inf
        return similarities

    def similarities(self, queries: Collection, candidates: np.ndarray, words: np.ndarray | None = None) -> np.ndarray:
        """Return the weighted sum of `signals`."""
        signals = self.signals(queries, candidates, words)
        return reduce(np.add, (self.options.weights[name] * signals[name] for name in SIGNALS))

    def signals(
        self, queries: Collection, candidates: np.ndarray, words: np.ndarray | None = None
    ) -> dict[str, np.ndarray]:
        """Return each kind of similarity, from 0 to about 1, between the queries and their (queries, n) candidates.

        `words` are their overlaps in that field, if these are known. A candidate of -1 has 0.
        """
        own, theirs = self._scales(queries, candidates, "words")
        words = (self._overlaps(queries, candidates, "words") if words is None else words) * (own * theirs)
        signals = dict.fromkeys(FIELDS, words)
        # A document without a headline or a number is neither rewarded nor punished for it.
        for name in FIELDS[1:]:
            if len(queries.fields[name].data) and len(self.documents.fields[name].data):
                scale = np.multiply(*self._scales(queries, candidates, name))
                signals[name] = np.where(scale > 0, self._overlaps(queries, candidates, name) * scale, words)
        # Topics and length scale the evidence of the words, which a thin dictionary leaves small. Added to it as
        # they are, they would drown it.
        shared = np.einsum("qnt,qt->qn", self.documents.topics.take(candidates, axis=0), queries.topics)
        signals["topics"] = (words + TOPICS_ALONE) * shared * (candidates >= 0)
        signals["length"] = words * (np.minimum(own, theirs) / np.maximum(np.maximum(own, theirs), 1e-15)) ** 2
        return signals

    def _scales(self, queries: Collection, candidates: np.ndarray, field: str) -> tuple[np.ndarray, np.ndarray]:
        return scales(queries.fields[field], self.query_masses, field)[:, None], self.scales[field].take(candidates)

    def _overlaps(self, queries: Collection, candidates: np.ndarray, field: str) -> np.ndarray:
        with self._translator() as translator:
            return translator.overlaps(Levels(queries.fields[field]), Levels(self.documents.fields[field]), candidates)

    @contextmanager
    def _translator(self) -> Iterator[Translator]:
        """Lend a translator that no other thread has. Making one takes longer than a query."""
        try:
            translator = self._idle.pop()
        except IndexError:
            translator = Translator(self.links)
        yield translator
        self._idle.append(translator)
