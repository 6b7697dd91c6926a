"""A table of text as integers, so that each distinct cell is examined once however many rows have it."""

import re
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..._native.cells import split_cells
from ..._native.pairs import renumbered
from ...common.notes import warn
from ...common.reading import SPREADSHEETS, content_suffix, read_blocks
from ...common.tables import HEADER_ROWS, NO_DELIMITER, SAMPLE_LINES, find_delimiter, read_tables, text_rows
from ..words import Words
from .limits import MAX_BYTES

DELIMITERS = "\t|;,="
BLOCK_ROWS = 4096
CONTENT_LINE = re.compile(r"(?m)^(?!#).*\S.*")
NUMBER = re.compile(r"[-+]?(?:\d[\d.,' \u00a0\u202f]*|[.,]\d+)(?:e[-+]?\d+)? ?%?", re.IGNORECASE)
ARROW = re.compile(r"(?<! ) +(?:@|::?|=>?|-+>?|[–—→]) +|: +")
QUOTED = re.compile(r'(?<!\S)"[^"\s][^"\n]*"(?!\S)')
WIDE_GAP = re.compile(r"(?<=[^\s,;]) {2,}(?=[^\s,;])")
# The comma of a weight such as 0,25 separates nothing.
PUNCTUATION = re.compile(r"[;=]|,(?!\d+$)")


class Column(NamedTuple):
    """The cell of row `r` is `texts[ids[r]]`, and `texts[0]` is empty."""

    texts: Words
    ids: np.ndarray


class Cells:
    """The rows of a file or a sheet, of any lengths. `where` names it in messages."""

    def __init__(self, where: str, blocks: list[str], delimiter: str) -> None:
        self.where, self.spaced = where, delimiter == " "
        packed, self._flat, self._widths, self._filled = split_cells(blocks, delimiter)
        self._texts = Words(*packed)
        self._starts = np.cumsum(self._widths, dtype=np.intp) - self._widths
        self._may_have_comments = any("#" in block for block in blocks)

    def __len__(self) -> int:
        return len(self._starts)

    @property
    def width(self) -> int:
        return int(self._widths.max(initial=0))

    def row(self, number: int) -> list[str]:
        return list(self._texts.take(self._row(number)))

    def head(self) -> list[list[str]]:
        return [self.row(number) for number in range(min(len(self), HEADER_ROWS))]

    def column(self, number: int) -> Column:
        used, ids = renumbered(self._cells(number), len(self._texts))
        return Column(self._texts.take(used), ids)

    def drop_lone_cells(self) -> None:
        """Drop empty rows, titles and words with no translation."""
        self._keep(self._filled > 1)

    def drop_comments(self) -> None:
        marked = self._texts.containing("#").tolist() if self._may_have_comments else []
        if comments := [cell for cell in marked if self._texts[cell][:2] in ("#", "# ")]:
            self._keep(~np.isin(self._cells(0), comments))

    def drop_header(self, number: int) -> None:
        """Drop this row, those above it, and its repeats in files that were joined end to end."""
        header = self._row(number)
        repeats = np.flatnonzero(np.isin(self._cells(0), header))
        found = np.stack([self._cells(column)[repeats] for column in range(len(header))], axis=1)
        is_same = (found == header).all(axis=1)
        if (~is_same & (np.sort(found) == np.sort(header)).all(axis=1)).any():
            raise ValueError(f"{self.where} has a second header, with the columns in another order. Split it there.")
        kept = np.arange(len(self)) > number
        kept[repeats[is_same]] = False
        self._keep(kept)

    def drop_unsplittable(self) -> None:
        """With spaces between the cells, a row that has more words than most cannot be split."""
        if not self.spaced or self.width <= 2:
            return
        # A number at the end of a longer row is its weight.
        words, longer = self._filled.copy(), np.flatnonzero(self._filled > 2)
        last, ids = np.unique(self._flat[self._starts[longer] + self._widths[longer] - 1], return_inverse=True)
        words[longer] -= np.array([bool(NUMBER.fullmatch(text)) for text in self._texts.take(last)], bool)[ids]
        regular = words <= np.bincount(words).argmax()
        unclear = np.flatnonzero(~regular[regular.argmax() :]) + regular.argmax()  # What comes first is a title.
        if len(unclear):
            row = " ".join(self.row(unclear[0]))
            problem = (
                f"{self.where} separates its columns with spaces, and {len(unclear):,} of its rows have too many words "
                f"to tell where, such as {row[:60]!r}. Put a tab between the columns."
            )
            if len(unclear) > max(0.05 * len(self), 1):
                raise ValueError(problem)
            warn(f"{problem} Those rows are left out.")
        self._keep(regular)

    def _row(self, number: int) -> np.ndarray:
        return self._flat[self._starts[number] :][: self._widths[number]]

    def _cells(self, column: int) -> np.ndarray:
        cells = self._flat[column:].take(self._starts, mode="clip")
        cells[self._widths <= column] = 0
        return cells

    def _keep(self, rows: np.ndarray) -> None:
        if not rows.all():
            self._starts, self._widths, self._filled = self._starts[rows], self._widths[rows], self._filled[rows]


def read_cells(path: Path, encoding: str | None) -> list[Cells]:
    """The cells of each sheet of a workbook, or those of a text file."""
    if content_suffix(path) in SPREADSHEETS:
        return [Cells(sheet.where, *_joined(sheet.rows())) for sheet in read_tables(path, max_bytes=MAX_BYTES)]
    blocks, delimiters = list(read_blocks(path, MAX_BYTES, encoding)), DELIMITERS
    lines = (line[0].strip(" ") for block in blocks for line in CONTENT_LINE.finditer(block))
    head = list(islice(lines, SAMPLE_LINES))

    def share(pattern: str | re.Pattern[str]) -> float:
        return sum(map(bool, map(re.compile(pattern).search, head))) / max(len(head), 1)

    # Word lists are also typed with separators that no other table has.
    if share(r"[\t|]") < 0.5:
        if gap := next((gap for gap in (ARROW, WIDE_GAP) if share(gap) > 0.7), None):
            blocks, delimiters = [gap.sub("\t", block) for block in blocks], "\t"
        elif share(PUNCTUATION) < 0.5 < share(r"\s"):
            for space in "\t\xa0\u3000":
                blocks = [block.replace(space, " ") if space in block else block for block in blocks]
            delimiters = " "
    is_quoted = any('"' in block and (delimiters != " " or QUOTED.search(block)) for block in blocks)
    if not is_quoted and not (blocks and blocks[0][:4].lower() == "sep="):  # The usual case needs no string a cell.
        return [Cells(str(path), blocks, find_delimiter(head, delimiters))]
    rows = text_rows("".join(blocks).split("\n"), delimiters, path)
    return [Cells(str(path), *_joined((list(filter(None, row)) for row in rows) if delimiters == " " else rows))]


def _joined(rows: Iterable[Sequence[str]]) -> tuple[list[str], str]:
    """The lines of one cell become a list."""
    lines = (NO_DELIMITER.join(row).replace("\n", "; ") + "\n" for row in rows)
    return list(iter(lambda: "".join(islice(lines, BLOCK_ROWS)), "")), NO_DELIMITER
