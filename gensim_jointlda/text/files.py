"""One file to documents, by its format."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from ..common.extras import require
from ..common.reading import MAX_WHOLE_FILE_BYTES, SPREADSHEETS, content_suffix, read_blocks, read_lines
from ..common.tables import Table, headed_tables, leave_out_sheet, read_tables
from .columns import Columns, NoTextError, key_of
from .documents import Document
from .groups import are_languages
from .pages import PAGE_SUFFIXES, read_page
from .records import Options, Records, documents_of
from .values import as_language, as_plain

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
PARQUET_SUFFIXES = (".parquet", ".pq")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", *SPREADSHEETS)
RECORD_SUFFIXES = JSON_SUFFIXES + PARQUET_SUFFIXES + TABLE_SUFFIXES
UNREAD_DOCUMENTS = (".doc", ".odt", ".rtf", ".ppt", ".pptx", ".epub", ".mht", ".mhtml", ".xml")
NOT_TEXT = re.compile(
    r"\.(zip|tar|tgz|7z|rar|zst|pkl|np[yz]|feather|arrow|db|sqlite3?|rds|sav|dta|"
    r"jpe?g|png|gif|svg|webp|ico|bmp|tiff?|mp[34]|wav|woff2?|ttf|eot|css|js|map|py|ipynb|r|sh|ya?ml|toml|ini|cfg|"
    r"lnk|bak|tmp|model)"
)
ROW_OF_SUMS = re.compile(r"(?i)(?:(?:grand )?total|sum)\b[\W\d]*|\W+")  # Or a rule.
# These also name the notes on a corpus: a sheet that explains its columns, or a key beside its records.
HEADINGS_OF_NOTES = ("description", "comment", "message")
PARQUET_BATCH = 1024
DECODER = json.JSONDecoder(strict=False)
SPACE = re.compile(r"\s*")


def read_file(path: Path, options: Options) -> Iterator[Document]:
    """The documents of a file. Those that it gives no id have None."""
    suffix, columns = content_suffix(path), options.columns
    if suffix in UNREAD_DOCUMENTS or NOT_TEXT.fullmatch(suffix):
        raise ValueError(
            f"{path}: {suffix} files are not read. Give plain text, a table, JSON, Parquet, HTML, PDF or .docx."
        )
    if suffix in PAGE_SUFFIXES:
        if columns.chosen:
            raise ValueError(f"{path} is one document, and has no columns. Leave the column options out.")
        return iter([read_page(path, options.encoding)])
    if suffix in PARQUET_SUFFIXES:
        return documents_of(partial(_parquet_records, path), options)
    if suffix in TABLE_SUFFIXES:
        return _table_documents(path, options)
    first = next(filter(str.strip, read_lines(path, encoding=options.encoding)), "").strip()
    if suffix in JSON_SUFFIXES or re.fullmatch(r'\{\s*".*":.*\}', first[:200] + first[-1:]):
        return documents_of(partial(_json_records, path, first, options), options)
    # Spreadsheets save tab-separated tables as .txt.
    if columns.chosen or ("\t" in first and columns.is_header(first.split("\t"))):
        return _table_documents(path, options)
    return _line_documents(path, options.encoding)


def _line_documents(path: Path, encoding: str | None) -> Iterator[Document]:
    """An empty line is an empty document, so that line numbers stay ids, unless only empty lines follow."""
    done = 0
    for number, line in enumerate(read_lines(path, encoding=encoding), 1):
        if line.strip():
            yield from (Document(text="") for _ in range(number - done - 1))
            yield Document(text=line)
            done = number


def _table_documents(path: Path, options: Options) -> Iterator[Document]:
    tables = _tables_of_text(path, options)
    sheets = [table.sheet or "" for table in tables] if len(tables) > 1 else []
    by_language = are_languages(sheets, f"The sheets of {path}", options)
    for table in tables:
        for document in documents_of(partial(_without_sums, table, options.columns), options, in_cells=True):
            if by_language:
                document.language = document.language or as_language(table.sheet)
            elif sheets:
                document.metadata.setdefault("sheet", table.sheet)
            yield document


def _tables_of_text(path: Path, options: Options) -> list[Table]:
    columns = options.columns
    if columns.numbered:
        tables = read_tables(path, encoding=options.encoding)
        for table in tables:
            if 0 < (width := max(map(len, table.head()), default=0)) < max(map(int, sum(columns.chosen.values(), []))):
                raise ValueError(f"{table.where} has only {width} columns. They are numbered from 1.")
        return tables
    tables = headed_tables(path, columns.is_header, encoding=options.encoding)
    headed = [table for table in tables if table.header_place is not None]
    if not headed:
        rows = [row for table in tables for row in table.head() if any(map(str.strip, row))]
        if not rows:
            return []
        widest = max(rows, key=lambda row: sum(map(bool, row)))
        advice = " Only titles may stand above the header, and a table with no header takes column numbers."
        raise columns.no_text(str(path), widest, advice)
    used = [table for table in headed if not _is_notes(table.header(), columns)] or headed
    for table in tables:
        if table not in used:
            leave_out_sheet(table.where, table.head(), used[0].header())
        elif missing := columns.missing(table.header()):
            raise ValueError(f"{table.where} has no column {missing[0]!r}. Its columns are {table.header()[:20]}.")
    return used


def _is_notes(header: list[str], columns: Columns) -> bool:
    texts = () if "text" in columns.chosen else columns.find(header).get("text", ())
    return any(key_of(name) in HEADINGS_OF_NOTES for name in texts)


def _without_sums(table: Table, columns: Columns) -> Records:
    places = columns.find(table.names())
    content = [*places.get("text", ()), *places.get("tokens", ())]
    for where, cells in table.records():
        if any(map(cells.get, content)) or not ROW_OF_SUMS.fullmatch(" ".join(cells.values()).strip()):
            yield where, cells


def _json_records(path: Path, first_line: str, options: Options) -> Records:
    is_lines, may_wrap = False, content_suffix(path) == ".json"
    with suppress(ValueError):
        is_lines = not first_line.startswith("[") and bool(list(_parsed(first_line, "")))
    for count, (where, value) in enumerate((_json_lines if is_lines else _json_values)(path, options.encoding)):
        if count and isinstance(value, list):
            raise ValueError(f'{where} has several arrays. Write one object a line, such as {{"tokens": [...]}}.')
        if may_wrap and isinstance(value, dict):
            value = _unwrapped(value, options.columns)
        if isinstance(value, dict):
            yield where, value
            continue
        for number, item in enumerate(value, 1) if isinstance(value, list) else [(0, value)]:
            place = f"{where}, item {number}" if number else where
            if not isinstance(item, str | dict):
                raise NoTextError(f'{place} is not an object such as {{"id": 1, "text": "..."}}.')
            yield place, {"text": item} if isinstance(item, str) else item


def _unwrapped(value: dict[str, Any], columns: Columns) -> Any:
    """The records that an object holds, as {"data": [...]} or by column as pandas writes them, or else the object."""
    keys, parts = list(value), list(value.values())
    if not columns.is_header(keys) or _is_notes(keys, columns):
        lists = [part for part in parts if isinstance(part, list) and part and isinstance(part[0], dict)]
        lists = [part for part in lists if columns.is_header(list(part[0]))] or lists * (not columns.is_header(keys))
        if len(lists) == 1:
            return lists[0]
    if "text" in columns.find(keys) and all(isinstance(part, dict) and "".join(part).isdecimal() for part in parts):
        return [{key: part.get(row) for key, part in value.items()} for row in parts[0]]
    if "text" in columns.find(keys) and len(keys) > 1 and all(isinstance(part, list) for part in parts):
        with suppress(ValueError):  # Lists of different lengths are one document's paragraphs and labels.
            return [dict(zip(keys, row, strict=True)) for row in zip(*parts, strict=True)]
    return value


def _json_lines(path: Path, encoding: str | None) -> Iterator[tuple[str, Any]]:
    name = str(path)
    for number, line in enumerate(read_lines(path, encoding=encoding), 1):
        if line := line.strip():
            where = f"{name}, line {number}"
            for value in _parsed(line, where):
                yield where, value


def _json_values(path: Path, encoding: str | None) -> Iterator[tuple[str, Any]]:
    name = str(path)
    return ((name, value) for value in _parsed("".join(read_blocks(path, MAX_WHOLE_FILE_BYTES, encoding)), name))


def _parsed(text: str, where: str) -> Iterator[Any]:
    """The JSON values that follow each other in `text`."""
    end = 0
    try:
        while end < len(text) and (start := SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = DECODER.raw_decode(text, start)
            yield value
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{where} is not valid JSON ({error}). Write one object a line, or one array.") from error


def _parquet_records(path: Path) -> Records:
    arrow, parquet = require("pyarrow", "pyarrow"), require("pyarrow.parquet", "pyarrow")
    try:
        with open(path, "rb") as stream:
            rows = (
                row for batch in parquet.ParquetFile(stream).iter_batches(PARQUET_BATCH) for row in batch.to_pylist()
            )
            for number, row in enumerate(rows, 1):
                row.pop("__index_level_0__", None)  # This is what pandas calls an index without a name.
                yield f"{path}, row {number}", {name: as_plain(value) for name, value in row.items()}
    except (arrow.ArrowException, OSError) as error:
        raise ValueError(f"{path} cannot be read as Parquet ({error}). Download or save it again.") from error
