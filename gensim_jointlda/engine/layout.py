"""Lays the tokens out word by word, on a grid whose cells threads can sample side by side.

Each language's documents and words are cut into the same number of blocks. Cells on one diagonal share no document
and no concept. The grid depends on the data alone, which is why any number of threads gives the same model.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._native import tables
from .bags import Bags
from .edges import Edges
from .kernels import LANES, width_of
from .workspace import Workspace

TOKEN = np.dtype([("row", np.uint32), ("topic", np.uint16), ("edge", np.uint16)])
RUN = np.dtype([("start", np.int64), ("size", np.int32), ("word", np.int32)])
ROW_UNIT = 16
ROW_TOKENS = 65_534  # A moving token is counted twice for a moment.
MOST_BLOCKS = 64
SMALLEST_CELL = 8192
LONGEST_RUN = 2048
STREAM_TOKENS = 1024


class Rows:
    """Where documents keep their topic counts.

    Translations form a group and share their counts. Counts are 16-bit, so a longer group deals its tokens evenly to
    several rows.
    """

    def __init__(self, lengths: Sequence[np.ndarray], groups: Sequence[np.ndarray], topics: int, dense: bool) -> None:
        self.groups, self.topics = groups, topics
        group_lengths = np.bincount(np.concatenate(groups), np.concatenate(lengths)).astype(np.int64)
        self.parts = np.maximum(1, -(-group_lengths // ROW_TOKENS))
        self.first = np.concatenate(([0], np.cumsum(self.parts)))
        row_lengths = np.repeat(-(-group_lengths // self.parts), self.parts)
        self.most_entries = int(np.minimum(row_lengths, topics).sum())
        self.packed = not dense and _packing_pays(row_lengths, topics)
        if self.packed:
            sizes = (np.minimum(row_lengths + 1, topics) // LANES + 1) * 2 * LANES // ROW_UNIT
        else:
            sizes = np.full(len(row_lengths), width_of(topics) // ROW_UNIT)
        self.start = np.concatenate(([0], np.cumsum(sizes)))
        self.size = int(self.start[-1]) * ROW_UNIT
        if self.start[-1] >= 1 << 32:
            raise ValueError("The documents' topic counts would take over 128 GB. Use fewer topics or documents.")

    def counts(self, documents: np.ndarray) -> sparse.csr_array:
        """The table `documents` as a matrix of rows by topics."""
        starts = np.empty(len(self.start), np.int64)
        topics, counts = (np.empty(self.most_entries + 1, dtype) for dtype in (np.int32, np.float32))
        tables.list_document_counts(documents, self.start, self.packed, self.topics, starts, topics, counts)
        size = starts[-1]
        shape = (len(starts) - 1, self.topics)
        return sparse.csr_array((counts[:size], topics[:size], starts.astype(np.int32)), shape)

    def by_group(self, counts: sparse.csr_array) -> sparse.csr_array:
        """`counts` with each group's rows added up."""
        rows = self.first[-1]
        if rows == len(self.parts):
            return counts
        return sparse.csr_array((np.ones(rows, np.float32), np.arange(rows), self.first)) @ counts

    def lengths(self, documents: np.ndarray) -> np.ndarray:
        """The tokens that each row of the table counts."""
        return tables.sum_document_counts(documents, self.start, self.packed)

    def sort(self, documents: np.ndarray) -> None:
        """Give packed counts the one order that does not depend on their history."""
        if self.packed:
            tables.sort_packed(documents, self.start)


class Grid(NamedTuple):
    """One language's `runs` of tokens in the order of their `cells`, and how many `streams` sample a cell in step."""

    blocks: int
    streams: int
    runs: np.ndarray
    cells: np.ndarray

    def runs_of(self, words: np.ndarray) -> np.ndarray:
        """The runs of the chosen words."""
        return self.runs if words.all() else self.runs[words[self.runs["word"]]]

    def diagonals(self, active: np.ndarray) -> list[list[tuple[int, np.ndarray]]]:
        """The number and the runs of each cell that has `active` words."""
        ends = np.searchsorted(self.cells[active[self.runs["word"]]], np.arange(1, self.blocks**2))
        parts, steps = np.split(self.runs_of(active), ends), np.arange(self.blocks)
        diagonals = (steps * self.blocks + (steps + shift) % self.blocks for shift in steps)
        return [[(int(cell), parts[cell]) for cell in cells if len(parts[cell])] for cells in diagonals]


class Layout:
    """All tokens, at 8 bytes each. It empties the chunks of `bags` as it goes, so that both are never held whole."""

    def __init__(self, bags: Sequence[Bags], rows: Rows, edges: Edges, workspace: Workspace) -> None:
        self.rows = rows
        sizes = [int(part.lengths.sum()) for part in bags]
        self.tokens = workspace.zeros(sum(sizes) + 1, TOKEN)  # The kernel looks one token ahead.
        self._dealt = [np.zeros(len(rows.parts), np.int64) for _ in range(2)]
        clusters = edges.clusters()
        self.grids = [
            self._place(part, language, sum(sizes[:language]), edges, clusters) for language, part in enumerate(bags)
        ]
        del self._dealt

    def _place(self, bags: Bags, language: int, start: int, edges: Edges, clusters: np.ndarray) -> Grid:
        rows, words = self.rows, edges.words_of(language)
        groups = rows.groups[language]
        blocks = _count_blocks(bags.frequencies, np.diff(edges.first)[words], rows.topics)
        row_tokens = np.bincount(groups, bags.lengths, len(rows.parts)) / rows.parts
        row_block = cut(np.repeat(row_tokens, rows.parts), blocks)
        word_block = _cut_clusters(clusters[words], bags.frequencies, blocks)

        def sort_chunks(cursor: np.ndarray, tokens: np.ndarray | None) -> None:
            done, dealt = 0, self._dealt[tokens is not None]
            for index in range(len(bags.chunks)):
                chunk = bags.chunks[index] if tokens is None else bags.chunks.pop(0)
                group_of = groups[done : (done := done + len(chunk.starts) - 1)]
                tables.place_tokens(*chunk, group_of, rows.first, dealt, row_block, rows.start, cursor, tokens)

        cursor = np.zeros((blocks, len(word_block)), np.int64)
        sort_chunks(cursor, None)
        # Streams and long runs see each other's moves late. Both shrink with the corpus, down to exact Gibbs sampling.
        tokens = int(bags.lengths.sum())
        streams = int(np.clip(tokens // STREAM_TOKENS, 1, LANES))
        longest_run = int(np.clip(tokens // max(2 * rows.topics, 256), 1, LONGEST_RUN))
        order, runs, cells = np.argsort(word_block, kind="stable"), [], []
        for block, positions in enumerate(cursor):
            sizes = positions[order]
            positions[order] = starts = start + np.cumsum(sizes) - sizes
            start += int(sizes.sum())
            runs.append(_runs(starts, sizes, order + words.start, longest_run))
            cells.append((block * blocks + word_block[runs[-1]["word"] - words.start]).astype(np.int16))
        sort_chunks(cursor, self.tokens)
        return Grid(blocks, streams, np.concatenate(runs), np.concatenate(cells))


def _runs(starts: np.ndarray, sizes: np.ndarray, words: np.ndarray, longest: int) -> np.ndarray:
    pieces = -(-sizes // longest)
    skipped = (np.arange(pieces.sum()) - np.repeat(np.cumsum(pieces) - pieces, pieces)) * longest
    runs = np.empty(len(skipped), RUN)
    runs["start"], runs["word"] = np.repeat(starts, pieces) + skipped, np.repeat(words, pieces)
    runs["size"] = np.minimum(np.repeat(sizes, pieces) - skipped, longest)
    return runs


def _packing_pays(lengths: np.ndarray, topics: int) -> bool:
    """Compare the cost of a token, in dense vectors. A document uses about length ** 0.7 topics."""
    if not lengths.any():
        return False
    packed_vectors = np.minimum(lengths**0.7, topics) // LANES + 1
    return bool(9 + 1.5 * np.average(packed_vectors, weights=lengths) < topics / LANES)


def _count_blocks(frequencies: np.ndarray, edges: np.ndarray, topics: int) -> int:
    """As many blocks as pay: each block of documents builds every word's row again."""
    tokens, vectors = frequencies.sum(), width_of(topics) // LANES
    token_cost, row_cost = 20 + min(vectors, 40), 30 + 4 * vectors * edges
    blocks = 1
    while blocks < MOST_BLOCKS and tokens >= (2 * blocks) ** 2 * SMALLEST_CELL:
        if blocks > 1 and np.minimum(frequencies, 2 * blocks) @ row_cost > 0.15 * tokens * token_cost:
            break
        blocks *= 2
    return blocks


def cut(sizes: np.ndarray, blocks: int) -> np.ndarray:
    """Consecutive blocks of about equal size."""
    middles = np.cumsum(sizes) - sizes / 2
    return np.minimum(middles * blocks // max(sizes.sum(), 1), blocks - 1).astype(np.int32)


def _cut_clusters(clusters: np.ndarray, frequencies: np.ndarray, blocks: int) -> np.ndarray:
    """Each word's block. Clusters stay whole, and are shuffled so that every block has frequent and rare words."""
    _, cluster = np.unique(clusters, return_inverse=True)
    place = np.random.default_rng(0).permutation(len(cluster))[cluster]
    return cut(np.bincount(place, frequencies), blocks)[place]
