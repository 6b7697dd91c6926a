"""A table of text as integers, so that each distinct cell is examined once however many rows have it."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, dropwhile, islice, repeat
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...common.reading import SAMPLE_LINES, SPREADSHEETS, content_suffix, read_lines, read_rows
from .limits import MAX_BYTES

NUMBER = re.compile(r"[-+]?(?:\d[\d.,' \u00a0\u202f]*|[.,]\d+)(?:e[-+]?\d+)? ?%?", re.IGNORECASE)
ARROW = re.compile(r" +(?:@|::?|=>?|-+>?|[–—→]) +|: +")
WIDE_GAP = re.compile(r"(?<=[^\s,;]) {2,}(?=[^\s,;])")
# The comma of a weight such as 0,25 separates nothing.
DELIMITER = re.compile(r"[;=]|,(?!\d+$)")


class Column(NamedTuple):
    """The cell of row `r` is `texts[ids[r]]`, and `texts[0]` is empty."""

    texts: list[str]
    ids: np.ndarray


class Cells:
    """Rows of any lengths."""

    def __init__(self, rows: Iterable[Sequence[str]]) -> None:
        index: dict[Any, int] = defaultdict(count(1).__next__, {"": 0, None: -1})
        ended = chain.from_iterable(chain.from_iterable(zip(rows, repeat([None]))))
        self._flat = np.fromiter(map(index.__getitem__, ended), np.int32)
        del index[None]
        self._texts = list(map(str.strip, index))
        self._ends = np.flatnonzero(self._flat < 0)
        self._starts = np.concatenate([[0], self._ends + 1])[:-1]
        self._flat[self._ends] = 0
        self._flat *= np.fromiter(map(bool, self._texts), bool)[self._flat]
        comments = [text == "#" or text.startswith("# ") for text in self._texts]
        self._keep((self._filled() > 1) & ~np.array(comments)[self._flat[self._starts]])

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def width(self) -> int:
        return int((self._ends - self._starts).max(initial=0))

    def column(self, number: int) -> Column:
        cells = self._flat[np.minimum(self._starts + number, self._ends)]
        used = np.bincount(cells, minlength=1) > 0
        used[0] = True
        texts = list(map(self._texts.__getitem__, np.flatnonzero(used).tolist()))
        return Column(texts, (np.cumsum(used, dtype=np.int32) - 1)[cells])

    def drop(self, row: Sequence[str]) -> None:
        """Drop the rows that begin as this one."""
        same = np.full(len(self), bool(row))
        for number, text in enumerate(map(str.strip, row)):
            cells = self._flat[np.minimum(self._starts + number, self._ends)]
            same &= cells == (self._texts.index(text) if text in self._texts else -1)
        self._keep(~same)

    def drop_unsplittable(self, path: Path) -> None:
        """With spaces between the cells, a row that has more words than most cannot be split."""
        if self.width <= 2:
            return
        filled, numeric = self._filled(), np.array([bool(NUMBER.fullmatch(text)) for text in self._texts])
        words = filled - (numeric[self._flat[self._ends - 1]] & (filled > 2))
        regular = words <= np.bincount(words).argmax()
        unclear = np.flatnonzero(~regular[regular.argmax() :]) + regular.argmax()  # What comes first is a title.
        if len(unclear):
            row = " ".join(self._texts[cell] for cell in self._flat[self._starts[unclear[0]] : self._ends[unclear[0]]])
            problem = (
                f"{path} separates its columns with spaces, and {len(unclear):,} of its rows have too many words to "
                f"tell where, such as {row[:60]!r}. Put a tab between the columns."
            )
            if len(unclear) > max(0.05 * len(self), 1):
                raise ValueError(problem)
            warnings.warn(f"{problem} Those rows are left out.", stacklevel=2)
        self._keep(regular)

    def _keep(self, rows: np.ndarray) -> None:
        self._starts, self._ends = self._starts[rows], self._ends[rows]

    def _filled(self) -> np.ndarray:
        total = np.concatenate([[0], np.cumsum(self._flat > 0, dtype=np.int32)])
        return total[self._ends] - total[self._starts]


def table_rows(path: Path) -> tuple[Iterator[list[str]], bool]:
    """The rows from the first with several cells, and whether only white space separates the cells."""
    rows, spaced = None, False
    if content_suffix(path) not in SPREADSHEETS:
        content = (line for line in map(str.strip, read_lines(path, MAX_BYTES)) if line and line[0] != "#")
        head = list(islice(content, SAMPLE_LINES))

        def share(pattern: re.Pattern[str]) -> float:
            return sum(bool(pattern.search(line)) for line in head) / max(len(head), 1)

        if share(re.compile(r"[\t|]")) < 0.5:
            if gap := next((gap for gap in (ARROW, WIDE_GAP) if share(gap) > 0.7), None):
                rows = map(gap.split, read_lines(path, MAX_BYTES))
            elif spaced := share(DELIMITER) < 0.5 and share(re.compile(" ")) > max(0.5, share(re.compile(r"[\t|]"))):
                rows = map(str.split, read_lines(path, MAX_BYTES))
    rows = rows or read_rows(path, "\t|;,=", MAX_BYTES)
    return dropwhile(lambda row: sum(map(bool, map(str.strip, row))) < 2, rows), spaced
