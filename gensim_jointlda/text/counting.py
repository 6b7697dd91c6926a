"""Token lists to a sparse matrix of counts in one pass."""

import copy
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import compress, count, repeat
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from .._native.tokens import add_columns, count_rows, number_tokens, numbered
from ..common.threads import on_threads

if TYPE_CHECKING:
    from gensim.corpora import Dictionary

BLOCK_TOKENS = 1 << 20


class Counts:
    """Each document's word counts, in blocks of rows: 8 bytes for each distinct word of a document."""

    def __init__(self, blocks: list[sparse.csr_matrix], words: list[str], workers: int = 1) -> None:
        self._blocks, self.words, self._workers = blocks, words, workers

    @classmethod
    def of(cls, documents: Iterable[Sequence[str]], workers: int = 1) -> "Counts":
        ids: dict[str, int] = {}
        return cls(list(_count_blocks(documents, ids)), list(ids), workers)

    def frequencies(self) -> tuple[np.ndarray, np.ndarray]:
        """For each word, in how many documents and how often it occurs."""
        documents, tokens = np.zeros((2, len(self.words)), np.int64)
        for block in self._blocks:
            add_columns(block.indices.astype(np.int32, copy=False), block.data, documents, tokens)
        return documents, tokens

    @property
    def filled_documents(self) -> int:
        return sum(int(np.count_nonzero(np.diff(block.indptr))) for block in self._blocks)

    def rewrite(self, words: list[str], replacements: Iterable[Iterable[str]]) -> None:
        """Count each present word as its replacements instead, and keep only `words`."""
        ids = dict(zip(words, count()))
        moves = ((old, ids[word]) for old, row in enumerate(replacements) for word in row if word in ids)
        self._move(words, *np.fromiter(moves, (np.int32, 2)).T)

    def keep(self, words: list[str]) -> None:
        """Keep only these words, in their order. Those that are new have no counts."""
        places = np.fromiter(map(dict(zip(words, count())).get, self.words, repeat(-1)), np.int32, len(self.words))
        self._move(words, np.flatnonzero(places >= 0), places[places >= 0])

    def drop_unused(self) -> None:
        is_used = self.frequencies()[0] > 0
        if not is_used.all():
            self._move(list(compress(self.words, is_used.tolist())), np.flatnonzero(is_used), np.arange(is_used.sum()))

    def rename(self, names: list[str]) -> None:
        """Count each word under its new name, which several may share."""
        ids: dict[str, int] = {}
        places = numbered(names, ids)
        self._move(list(ids), np.arange(len(names)), places)

    def spread(self, is_filled: np.ndarray) -> None:
        """Put in an empty row for each False."""
        if not is_filled.all():
            matrix = self.matrix()
            starts = matrix.indptr[np.append(0, is_filled.cumsum())]
            self._blocks = [sparse.csr_matrix((matrix.data, matrix.indices, starts), (len(is_filled), len(self.words)))]

    def merged(self, groups: list[str]) -> "Counts":
        """A copy in which each word counts as its group."""
        merged = copy.deepcopy(self)
        merged.rename(groups)
        return merged

    def add(self, other: "Counts") -> None:
        """Add the counts of as many other documents, row by row."""
        words = list(dict.fromkeys([*self.words, *other.words]))
        for counts in (self, other):
            counts.keep(words)
        self._blocks = [self.matrix() + other.matrix()]

    def matrix(self) -> sparse.csr_matrix:
        """Documents by words."""
        self._change_blocks(sparse.csr_matrix.sorted_indices)
        matrix = sparse.vstack(self._blocks, format="csr")
        self._blocks = [matrix]
        return matrix

    def dictionary(self) -> "Dictionary":
        from gensim.corpora import Dictionary

        dictionary = Dictionary()
        documents, tokens = self.frequencies()
        dictionary.token2id = {word: number for number, word in enumerate(self.words)}
        dictionary.dfs, dictionary.cfs = dict(enumerate(documents.tolist())), dict(enumerate(tokens.tolist()))
        dictionary.num_docs = sum(block.shape[0] for block in self._blocks)
        dictionary.num_pos, dictionary.num_nnz = int(tokens.sum()), int(documents.sum())
        return dictionary

    def _move(self, words: list[str], old: np.ndarray, new: np.ndarray) -> None:
        """Add the counts of each `old` word to those of the `new` one among `words`."""
        mapping = sparse.csr_matrix((np.ones(len(old), np.int32), (old, new)), shape=(len(self.words), len(words)))
        self._change_blocks(lambda block: block @ mapping)
        self.words = words

    def _change_blocks(self, change: Callable[[sparse.csr_matrix], sparse.csr_matrix]) -> None:
        for block in self._blocks:  # Words may have been added since it was counted.
            block.resize(block.shape[0], len(self.words))
        for place, block in enumerate(on_threads(change, self._blocks, self._workers)):
            self._blocks[place] = block


def _count_blocks(documents: Iterable[Sequence[str]], ids: dict[str, int]) -> Iterator[sparse.csr_matrix]:
    stream, is_full = iter(documents), True
    while is_full:
        starts, tokens = number_tokens(stream, {}, ids, "Bags of words go straight to JointLdaModel.", BLOCK_TOKENS)
        is_full = len(tokens) >= BLOCK_TOKENS
        yield count_block(tokens, starts, len(ids))


def count_block(tokens: np.ndarray, starts: np.ndarray, words: int) -> sparse.csr_matrix:
    """A row for the tokens between each two `starts`. Tokens are numbers below `words`, or negative to be left out."""
    return sparse.csr_matrix(count_rows(tokens, starts, words), (len(starts) - 1, words))
