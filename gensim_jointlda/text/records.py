"""Files and folders to records: the raw value of each part of each document."""

import json
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..common.languages import is_language
from ..common.reading import SPREADSHEETS, content_suffix, read_blocks, read_lines, read_rows
from .columns import Columns, Places, has_content

Record = dict[str, Any]
HEADER_ROWS = 50
MAX_WHOLE_FILE_BYTES = 1 << 30  # For what cannot be streamed: one document, a JSON array or a workbook.
JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", *SPREADSHEETS)
NOT_A_DOCUMENT = re.compile(r"(?i)(?:(?:grand )?total|sum)\b[\W\d]*|\W+")  # A row of sums, or a rule.
NOT_TEXT = re.compile(
    r"\.(pdf|docx?|odt|rtf|pptx?|epub|html?|xml|zip|tar|tgz|7z|rar|parquet|pkl|jpe?g|png|gif|svg|mp[34]|db|ini|lnk|bak)"
)


def read_records(path: Path, columns: Columns) -> Iterator[Record]:
    """The records of a folder or a file. A record's "where" names its place, for messages."""
    if path.is_dir():
        return _folder(path, columns)
    suffix = content_suffix(path)
    if NOT_TEXT.fullmatch(suffix):
        raise ValueError(f"{path}: {suffix} files are not read. Give plain text, JSON Lines, CSV, TSV or xlsx.")
    if suffix in TABLE_SUFFIXES:
        return _table(path, columns)
    first = next(filter(str.strip, read_lines(path)), "").strip()
    if suffix in JSON_SUFFIXES or re.fullmatch(r'\{\s*".*":.*\}', first[:200] + first[-1:]):
        return _json(path, columns, is_array=first.startswith("["))
    # Spreadsheets save tab-separated tables as .txt.
    if columns.chosen or ("\t" in first and has_content(columns.find(first.split("\t")))):
        return _table(path, columns)
    return _lines(path)


def _whole(path: Path) -> str:
    return "".join(read_blocks(path, MAX_WHOLE_FILE_BYTES))


def _lines(path: Path) -> Iterator[Record]:
    """An empty line is an empty document, so that line numbers stay ids, unless only empty lines follow."""
    done = 0
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            yield from ({"text": ""} for _ in range(number - done - 1))
            yield {"text": line}
            done = number


def _folder(folder: Path, columns: Columns) -> Iterator[Record]:
    names = sorted((file.relative_to(folder) for file in folder.rglob("*") if file.is_file()), key=_natural_order)
    names = [name for name in names if not any(part.startswith((".", "~$", "__MACOSX")) for part in name.parts)]
    names = [name for name in names if name.name.lower() not in ("thumbs.db", "desktop.ini")]
    tables = [name for name in names if content_suffix(name) in JSON_SUFFIXES + TABLE_SUFFIXES]
    texts = [name for name in names if not NOT_TEXT.fullmatch(content_suffix(name))]
    texts = sorted(set(texts).difference(tables), key=_natural_order)
    # Beside tables, a README is no document.
    has_tables = bool(tables) and (bool(columns.chosen) or all(name.stem.lower() == "readme" for name in texts))
    used = tables if has_tables else texts
    if skipped := sorted(set(names).difference(used)):
        which = f"{len(skipped):,} files of another kind, such as " if len(skipped) > 1 else "a file of another kind, "
        warnings.warn(f"{folder}: left out {which}{skipped[0]}.", stacklevel=2)
    if has_tables:
        yield from chain.from_iterable(read_records(folder / name, columns) for name in used)
        return
    if columns.chosen:
        raise ValueError(
            f"{folder} holds text files, which have no columns. Leave the column options out, or limit them to "
            "another source, as in --text-column es=story."
        )
    by_language = all(len(name.parts) > 1 and is_language(name.parts[0]) for name in used)
    for name in used:
        folders = list(name.parts[:-1])
        language = folders.pop(0) if by_language else None
        title = name.name[: name.name.lower().rfind(content_suffix(name))]
        text = _whole(folder / name).removesuffix("\n")
        yield {"id": name.as_posix(), "text": text, "title": title, "label": folders[:1], "language": language}


def _natural_order(name: Path) -> tuple[list[str], str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", name.as_posix())], str(name)


def _record(values: Sequence[Any], places: Places, where: str) -> Record:
    record = {part: values[found[0]] for part, found in places.items()}
    if len(places.get("text", ())) > 1:
        record["text"] = "\n".join(str(values[place]) for place in places["text"] if values[place] is not None)
    record["where"] = where
    return record


def _json(path: Path, columns: Columns, is_array: bool) -> Iterator[Record]:
    find = lru_cache(maxsize=256)(columns.find)
    known: dict[str, None] = {}
    for where, item in _json_array(path) if is_array else _json_lines(path):
        if isinstance(item, str):
            item = {"text": item}
        if not isinstance(item, dict):
            raise ValueError(f'{where} is not an object such as {{"id": 1, "text": "..."}}.')
        places = find(tuple(item))
        # Some exports leave out empty values, but a new key in place of the text is a mistake.
        if not has_content(places) and not (known and item.keys() <= known.keys()):
            raise ValueError(_no_text(where, list(item), columns))
        if not item.keys() <= known.keys():
            known |= dict.fromkeys(item)
        yield _record(list(item.values()), places, where)
    if known and (missing := columns.missing(list(known))):
        raise ValueError(f"{path} has no key {missing[0]!r}. Its keys are {list(known)[:20]}.")


def _json_lines(path: Path) -> Iterator[tuple[str, Any]]:
    name = str(path)
    for number, line in enumerate(read_lines(path), 1):
        if line := line.strip().lstrip("\ufeff"):
            where = f"{name}, line {number}"
            yield where, _parse_json(line, where)


def _json_array(path: Path) -> Iterator[tuple[str, Any]]:
    for number, item in enumerate(_parse_json(_whole(path), str(path)), 1):
        yield f"{path}, item {number}", item


_DECODER = json.JSONDecoder(strict=False)


def _parse_json(text: str, where: str) -> Any:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{where} is not valid JSON ({error}). Write one object a line, or one array.") from error


def _table(path: Path, columns: Columns, delimiters: str = "\t,;|") -> Iterator[Record]:
    is_sheet = content_suffix(path) in SPREADSHEETS
    cells = read_rows(path, delimiters, MAX_WHOLE_FILE_BYTES if is_sheet else None)
    rows = ((number, row) for number, row in enumerate(cells, 1) if any(map(str.strip, row)))
    head = list(islice(rows, HEADER_ROWS))
    if not head:
        return
    if columns.numbered:
        header, places, body = max((row for _, row in head), key=len), columns.by_number(), head
        if max(chain.from_iterable(places.values())) >= len(header):
            raise ValueError(f"{path} has only {len(header)} columns. They are numbered from 1.")
    else:
        start = _header_place([row for _, row in head], columns, path)
        header, places, body = head[start][1], columns.find(head[start][1]), head[start + 1 :]
    if len(header) == 1 and len(delimiters) > 1 and not is_sheet:  # One column: what looked like a delimiter is text.
        yield from _table(path, columns, "\x1f")
        return
    for number, row in chain(body, rows):
        where = f"{path}, row {number}"
        if row == header and not columns.numbered:  # Files that were joined end to end.
            continue
        if not columns.numbered and any(map(str.strip, row[len(header) :])):
            raise ValueError(f"{where} has more cells than the header. Put quotation marks around its text.")
        record = _record(row + [""] * (len(header) - len(row)), places, where)
        if record.get("text") or record.get("tokens") or not NOT_A_DOCUMENT.fullmatch(" ".join(row).strip()):
            yield record | {"cells": True}


def _header_place(rows: list[list[str]], columns: Columns, path: Path) -> int:
    """The first row that names the most parts, among those that name the text. Titles and notes may stand above."""
    found = [columns.find(row) for row in rows]
    scores = [len(places) if has_content(places) else 0 for places in found]
    if not any(scores):
        widest = max(rows, key=lambda row: sum(map(bool, row)))
        sheets = " Only the first sheet with content is read." * (content_suffix(path) in SPREADSHEETS)
        raise ValueError(f"{_no_text(str(path), widest, columns)} A table with no header takes column numbers.{sheets}")
    place = scores.index(max(scores))
    if missing := columns.missing(rows[place]):
        raise ValueError(f"{path} has no column {missing[0]!r}. Its columns are {rows[place][:20]}.")
    return place


def _no_text(where: str, names: list[str], columns: Columns) -> str:
    wanted = (columns.chosen.get("text") or columns.chosen.get("tokens") or ["text"])[0]
    shown = [name[:30] for name in names[:20]]
    return f"{where} has no {wanted!r} among {shown}. Name the text's column with --text-column (text_column=)."
