"""The raw values of a record to the parts of a Document."""

import ast
import datetime
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache
from typing import Any

from dateutil import parser

from ..common.languages import is_language, language_code, language_names
from ..common.values import is_missing

# A language column may use these languages' names for themselves and for each other.
NAMING_LANGUAGES = "ar bo de en es fr he hi it ja ko nl pl pt ru th tr zh"
_NUMERIC_DATE = re.compile(r"\s*(\d{1,2})([./-])(\d{1,2})\2\d{2,4}\b")
_NEW_YEAR = datetime.datetime(1, 1, 1)
_SPREADSHEET_EPOCH = datetime.date(1899, 12, 30)


def as_name(value: Any) -> str | None:
    """A short value as text. Spreadsheets and data frames turn 7 into 7.0, and nothing into NaN."""
    if isinstance(value, str):
        return value.strip() or None
    if is_missing(value):
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def as_key(value: Any) -> str | None:
    """A label or a pair, which must be equal wherever it is meant to be: also in a file that writes 7.0 for 7."""
    name = as_name(value)
    return name[:-2] if name and name.endswith(".0") and name[:-2].isdecimal() else name


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(paragraph, str) for paragraph in value):
        return "\n".join(value)
    if isinstance(value, list | dict):
        raise ValueError(f"the text is {value!r:.60}, not a string")
    return as_name(value) or ""


def as_tokens(value: Any) -> list[str] | None:
    if isinstance(value, str):
        value = _listed(value) if value.startswith("[") else value
        return value.split() or None if isinstance(value, str) else as_tokens(value)
    if value is not None and not (isinstance(value, list) and {*map(type, value)} <= {str}):
        raise ValueError(f"the tokens are {value!r:.60}, not a list of strings")
    return value


def as_labels(value: Any, in_cell: bool) -> tuple[str, ...]:
    """A cell separates labels by `;` or `|`, or holds a list as pandas writes it."""
    if in_cell and value:
        value = _listed(value) if value.startswith("[") else re.split("[;|]", value)
    return tuple(filter(None, map(as_key, value if isinstance(value, list) else [value])))


def _listed(cell: str) -> list[Any] | str:
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if isinstance(items := ast.literal_eval(cell), list):
            return items
    return cell


@lru_cache(maxsize=1024)
def as_language(name: str) -> str:
    name = unicodedata.normalize("NFKC", name).rstrip(". ") or name
    names = {} if is_language(name) else language_names(tuple(NAMING_LANGUAGES.split()))
    return names.get(name.lower()) or language_code(name)


def is_ambiguous(date: str) -> bool:
    """Whether a date reads differently with the day first and the month first."""
    found = _NUMERIC_DATE.match(date)
    return found is not None and found[2] != "." and int(found[1]) != int(found[3]) and day_comes_first([date]) is None


def day_comes_first(dates: Iterable[str]) -> bool | None:
    """The order that the first telling date shows, or None if none tells."""
    for found in filter(None, map(_NUMERIC_DATE.match, dates)):
        if found[2] == "." or int(found[1]) > 12 or int(found[3]) > 12:
            return int(found[3]) <= 12
    return None


@lru_cache(maxsize=4096)
def as_date(text: str, day_first: bool | None) -> datetime.date:
    """The day of a date in ISO 8601, in numbers or with English month names. A year or a month gives its first day."""
    with suppress(ValueError):
        return datetime.datetime.fromisoformat(text).date()
    if day_first is None and is_ambiguous(text):
        raise ValueError(f"the date {text!r} may have the day or the month first. Say which with day_first")
    if len(text) == 5 and text.isdecimal():
        return _SPREADSHEET_EPOCH + datetime.timedelta(int(text))
    day_first = bool(day_first if is_ambiguous(text) else day_comes_first([text]))
    with suppress(ValueError, OverflowError):
        plain = re.sub("[年月]", "-", text).strip("-日")
        date = parser.parse(plain, default=_NEW_YEAR, dayfirst=day_first, ignoretz=True)
        if date.year != _NEW_YEAR.year:
            return date.date()
    raise ValueError(f"{text!r} is not a date. Write dates as 2024-01-31")
