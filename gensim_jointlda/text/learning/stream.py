"""A corpus as the numbers of its forms, so that texts which can be read only once can be gone through again."""

from array import array
from collections.abc import Iterator, Sequence

import numpy as np

from ..._native.pieces import FormNumbers
from ..word_cache import MAX_CACHED, MAX_WORD_LENGTH, WordCache
from ..words import Piece, text_of

BLOCK_FORMS = 1 << 19
END = 0  # The number of the form that ends each document.

Block = tuple[np.ndarray, np.ndarray]  # Numbers, and where each document starts and the last one ends.


class FormStream:
    """Takes 4 bytes for each word and sign. Add the documents, and then `close` it to get `forms` and `blocks`."""

    def __init__(self, cache: WordCache, workers: int = 1) -> None:
        self.workers = workers  # For the passes over the blocks.
        self.forms: list[Piece] = []  # The distinct forms, by number.
        self.blocks: list[np.ndarray] = []  # The numbers of the forms, in arrays of whole documents.
        self._cache = cache
        self._numbers: dict[Piece, int] = {"\n": END}
        self._open = FormNumbers(self._numbers, self._forms_of, MAX_WORD_LENGTH, MAX_CACHED)
        self._starts = [array("q", [0])]

    def add(self, document: str | Sequence[Piece]) -> None:
        """Add a document's pieces, or its text if that is split at spaces."""
        (self._open.add_text if isinstance(document, str) else self._open.add_pieces)(document)
        self._open.collect(END)
        self._starts[-1].append(self._open.size)
        if self._open.size >= BLOCK_FORMS:
            self._end_block()

    def close(self) -> None:
        self._end_block()
        self.forms = list(self._numbers)
        del self._open, self._numbers

    def drain(self) -> Iterator[Block]:
        """Each block. The stream lets go of them."""
        while self.blocks:
            yield self.blocks.pop(0), np.frombuffer(self._starts.pop(0), np.int64)

    def _end_block(self) -> None:
        if self._open.size:
            self.blocks.append(self._open.take())
            self._starts.append(array("q", [0]))

    def _forms_of(self, piece: Piece) -> list[Piece]:
        forms = self._cache.forms(piece)
        if len(text_of(piece)) <= MAX_WORD_LENGTH:
            return forms
        # Links and encoded data are many and long, and any sign can stand for them.
        return [
            "/" if len(text_of(form)) > MAX_WORD_LENGTH and not self._cache.written(text_of(form)) else form
            for form in forms
        ]
