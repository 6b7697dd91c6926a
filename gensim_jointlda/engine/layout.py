"""Lays the tokens out word by word, on a grid whose cells threads can sample side by side.

Each language's documents and words are cut into the same number of blocks. Cells on one diagonal share no document
and no concept. The grid depends on the data alone, which is why any number of threads gives the same model.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._native import tables
from ..arrays.bags import Bags
from ..arrays.kernels import LANES, width_of
from ..arrays.workspace import Workspace
from ..linking.edges import Edges
from .rows import Rows

TOKEN = np.dtype([("row", np.uint32), ("topic", np.uint16), ("edge", np.uint16)])
RUN = np.dtype([("start", np.int64), ("size", np.int32), ("word", np.int32)])
MOST_BLOCKS = 64
SMALLEST_CELL = 8192
LONGEST_RUN = 2048
MOST_STRETCHES, STRETCH_DOCUMENTS = 32, 16
# With stretches, the first chunks touch all of the token array's memory, while the later ones still hold theirs.
MOST_STRETCHED_TOKENS = 4_000_000
STREAM_TOKENS = 1024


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
        """The number and the runs of each cell that has `active` words. Threads end sooner with the largest first."""
        ends = np.searchsorted(self.cells[active[self.runs["word"]]], np.arange(1, self.blocks**2))
        parts, steps = np.split(self.runs_of(active), ends), np.arange(self.blocks)
        diagonals = (steps * self.blocks + (steps + shift) % self.blocks for shift in steps)
        sizes = np.array([part["size"].sum() for part in parts])
        ordered = (cells[np.argsort(-sizes[cells], kind="stable")] for cells in diagonals)
        return [[(int(cell), parts[cell]) for cell in cells if len(parts[cell])] for cells in ordered]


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
        # Neighbouring documents share their words, so cells are more equal if each block has several stretches.
        most = MOST_STRETCHES if bags.lengths.sum() <= MOST_STRETCHED_TOKENS else 1
        stretches = int(np.clip(len(groups) // (blocks * STRETCH_DOCUMENTS), 1, most))
        row_block = cut(np.repeat(row_tokens, rows.parts), blocks * stretches) % blocks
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
