"""The one reader of tables: delimited text and workbooks to rows of cells, and the place of their header."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from statistics import median

from .atomic import FilePath
from .extras import require
from .notes import warn
from .reading import MAX_LINE_CHARACTERS, SPREADSHEETS, content_suffix, read_lines, read_whole

DELIMITERS = "\t,;|"
NO_DELIMITER = "\x1f"
SAMPLE_LINES = 200
HEADER_ROWS = 50
ROWS_OF_NOTES = 10
COMMENT = re.compile(r"#|[^:]+:(?: |$)")
PHRASE = re.compile(r"\w \w|\d")
Row = list[str]

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))


@dataclass(frozen=True)
class Table:
    """A text file or one sheet. `where` names it in messages, and each call of `rows` starts at its first row."""

    where: str
    rows: Callable[[], Iterator[Row]]
    sheet: str | None = None
    header_place: int | None = None

    def head(self) -> list[Row]:
        return list(islice(self.rows(), HEADER_ROWS))

    def header(self) -> Row:
        return [] if self.header_place is None else self.head()[self.header_place]

    def names(self) -> list[str]:
        """The names by which `records` gives the cells."""
        return _names(self.header() or [""] * max(map(len, self.head()), default=0))

    def records(self, allow_more: bool = False) -> Iterator[tuple[str, dict[str, str]]]:
        """The place of each row with content, and its cells by heading. A column without one goes by its number.

        With `allow_more`, cells past the header's, such as a reader's remarks, are ignored.
        """
        header = self.header()
        names, headings = self.names(), sorted(map(_folded, header))
        start = 0 if self.header_place is None else self.header_place + 1
        for number, row in enumerate(islice(self.rows(), start, None), start + 1):
            if not any(map(str.strip, row)):
                continue
            if not header:
                names += map(str, range(len(names) + 1, len(row) + 1))
            elif _folded(row[0]) in headings and sorted(map(_folded, row)) == headings:
                # Files were joined end to end, and this one may order its columns otherwise.
                spelled = dict(zip(map(_folded, header), header, strict=True))
                names = _names([spelled[_folded(cell)] for cell in row])
                continue
            elif not allow_more and any(map(str.strip, row[len(names) :])):
                raise ValueError(
                    f"{self.where}, row {number} has more cells than the header. Put quotation marks around its text."
                )
            yield f"{self.where}, row {number}", dict(zip(names, row + [""] * (len(names) - len(row)), strict=False))


def read_tables(
    path: FilePath, delimiters: str = DELIMITERS, max_bytes: int | None = None, encoding: str | None = None
) -> list[Table]:
    """A workbook's visible sheets that have content, or a text file split at the likeliest delimiter."""
    if content_suffix(path) in SPREADSHEETS:
        return _sheets(path, max_bytes)
    return [Table(str(path), lambda: text_rows(read_lines(path, max_bytes, encoding), delimiters, path))]


def read_rows(
    path: FilePath, delimiters: str = DELIMITERS, max_bytes: int | None = None, encoding: str | None = None
) -> Iterator[Row]:
    """Every row of every table of a file, empty rows, titles and headers included."""
    return chain.from_iterable(table.rows() for table in read_tables(path, delimiters, max_bytes, encoding))


def headed_tables(
    path: FilePath, is_header: Callable[[Row], bool], max_bytes: int | None = None, encoding: str | None = None
) -> list[Table]:
    """The tables of a file, each with the place of its header if it has one."""
    tables = []
    for table in read_tables(path, DELIMITERS, max_bytes, encoding):
        place = find_header(head := table.head(), is_header, table.where)
        if place is not None and len(head[place]) == 1 and table.sheet is None:  # What looked like a delimiter is text.
            (table,) = read_tables(path, NO_DELIMITER, max_bytes, encoding)
        tables.append(Table(table.where, table.rows, table.sheet, place))
    return tables


def leave_out_sheet(where: str, head: Sequence[Row], header: Row) -> None:
    """Warn that a sheet of notes is not read. Raise if its first rows look like more of the table with `header`."""
    if sum(_filled(row) >= _filled(header) for row in head) > ROWS_OF_NOTES:
        raise ValueError(
            f"{where} has no header like the other sheets', {header[:20]}. Give it one, or hide the sheet."
        )
    warn(f"{where} is left out, since it lacks the columns of the other sheets.")


def find_header(rows: Sequence[Row], is_header: Callable[[Row], bool], where: str) -> int | None:
    """The place of the header among the first rows of a table.

    Headings are words, which data can hold too. So only notes may stand above a header: comments, rows that do not
    have the shape of the table's, and phrases that an empty row sets apart from the table.
    """
    filled = list(map(_filled, rows))
    doubtful = None
    for place in filter(filled.__getitem__, range(len(rows))):
        below = [number for number in range(place + 1, len(rows)) if filled[number]] or [place]
        lengths = [len(rows[number]) for number in below]
        shapes, width = {len(rows[place]), *lengths}, min(filled[place], max(lengths))
        data = (
            row
            for row, count in zip(rows[:place], filled, strict=False)
            if count >= width and len(row) in shapes and not COMMENT.match(row[0])
        )
        is_apart = not filled[place - 1] and below[0] <= place + 1
        if not is_apart and any(data):
            continue
        # A later row is data if it is numbered, or if it is only a text with a comma in a table of one column.
        is_data = any(filled[:place]) and (rows[place][0].strip().isdecimal() or median(lengths) == 1 < filled[place])
        if is_data or not is_header(rows[place]):
            continue
        if doubtful is None and not all(any(map(PHRASE.search, row)) for row in data):
            raise ValueError(
                f"{where}: {rows[place][:20]} may be the header, or data like the rows above it. Remove those rows if "
                "they are notes, and otherwise the empty row."
            )
        if below[0] <= place + 1 and median(filled[number] for number in below) <= filled[place]:
            return place
        doubtful = place if doubtful is None else doubtful  # This is a note, if a better header follows.
    return doubtful


def text_rows(lines: Iterable[str], delimiters: str, path: FilePath) -> Iterator[Row]:
    """Lines split at the likeliest of `delimiters`."""
    lines = iter(lines)
    head = list(islice(lines, SAMPLE_LINES))
    if head and re.fullmatch("sep=.", head[0], re.IGNORECASE):  # This is Excel's way to name it.
        head[0], delimiters = "", head[0][-1]
    return split_rows(chain(head, lines), find_delimiter(head, delimiters), path)


def find_delimiter(lines: Sequence[str], delimiters: str) -> str:
    """The delimiter that gives most rows one width above 1. The earlier one wins a tie."""

    def regularity(delimiter: str) -> float:
        if not any(delimiter in line for line in lines):
            return 0
        rows = csv.reader((line + "\n" for line in lines), delimiter=delimiter)
        widths = Counter(len(row) for row in rows if any(map(str.strip, row)))
        return max((count / widths.total() for width, count in widths.items() if width > 1), default=0)

    return delimiters if len(delimiters) == 1 else max(delimiters, key=regularity)


def split_rows(lines: Iterable[str], delimiter: str, path: FilePath) -> Iterator[Row]:
    """Split lines into cells, with CSV's quoting. Outside CSV proper, a quotation mark may also be plain text."""
    source, again = iter(lines), deque[str]()
    head = list(islice(source, SAMPLE_LINES))
    source, is_csv, is_plain = chain(head, source), delimiter in ",;", _plain_quotes(head, delimiter, path)
    first = next((line for line in head if delimiter in line), "")
    is_spaced = is_csv and first.count(f"{delimiter} ") == first.count(delimiter) > 0
    record: list[str] = []

    def record_lines() -> Iterator[str]:
        yield record[0] + "\n"
        while (line := again.popleft() if again else next(source, None)) is not None:
            record.append(line)
            yield line + "\n"

    for line in source:
        if '"' not in line and not is_spaced:
            yield line.split(delimiter)
            continue
        again.append(line)
        while again:
            record[:] = [again.popleft()]
            try:
                cells = next(
                    csv.reader(record_lines(), delimiter=delimiter, skipinitialspace=is_spaced, strict=True), [""]
                )
            except csv.Error as error:
                if is_csv and (len(record) > 1 or record[0].count('"') % 2):
                    raise ValueError(
                        f"{path} has a quotation mark that is not closed, in the row that starts {record[0][:60]!r}. "
                        "Close it, or save the file again from a spreadsheet."
                    ) from error
            else:
                if is_csv or not is_plain(record, cells):
                    yield cells
                    continue
            yield record[0].split(delimiter)
            again.extendleft(reversed(record[1:]))


def _plain_quotes(head: Sequence[str], delimiter: str, path: FilePath) -> Callable[[list[str], Row], bool]:
    """A test of whether the quotation marks of some lines are text, although CSV's rules can make cells of them."""
    counts = Counter(line.count(delimiter) for line in head if delimiter in line)
    gaps = max(counts, key=counts.__getitem__, default=0)
    # A program that quotes cells doubles the marks inside them, so one single mark there shows that none did.
    other = rf'[^"\\{re.escape(delimiter)}]'
    never_quoted = any(map(re.compile(f'{other}"{other}').search, head))

    def is_plain(lines: list[str], cells: Row) -> bool:
        if len(lines) == 1:
            is_row = lines[0].count(delimiter) == gaps and '""' not in lines[0]
            return is_row and (never_quoted or len(cells) <= gaps)
        if gaps and not any(delimiter in cell and "\n" in cell for cell in cells):
            return False
        if not gaps and content_suffix(path) == ".csv":
            return never_quoted
        are_rows = [line.count(delimiter) == gaps and line[0] != delimiter for line in lines if line.strip()]
        return never_quoted or (2 * sum(are_rows) > len(are_rows) and not any('""' in line for line in lines))

    return is_plain


def _filled(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def _folded(cell: str) -> str:
    return cell.strip().casefold()


def _names(header: Row) -> list[str]:
    names: dict[str, None] = {}
    for number, name in enumerate(map(str.strip, header), 1):
        names[f"{name} {number}".strip() if name in names or not name else name] = None
    return list(names)


def _sheets(path: FilePath, max_bytes: int | None) -> list[Table]:
    calamine = require("python_calamine", "python-calamine")
    try:
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(read_whole(path, max_bytes)))
        shown = (own.name for own in workbook.sheets_metadata if own.visible == calamine.SheetVisibleEnum.Visible)
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in shown]
    except calamine.CalamineError as error:
        raise ValueError(f"{path} cannot be read as a spreadsheet ({error}). Save it again as xlsx or CSV.") from error
    return [
        Table(f"{path}, sheet {sheet.name!r}", partial(_sheet_rows, sheet.iter_rows), sheet.name)
        for sheet in sheets
        if sheet.width
    ]


def _sheet_rows(rows: Callable[[], Iterable[Sequence[object]]]) -> Iterator[Row]:
    for row in rows():
        yield [str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell) for cell in row]
