"""The raw values of a record to the parts of a Document."""

import ast
import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any

from dateutil import parser

from ..common.languages import is_language, language_code, language_names

# A language column may use these languages' names for themselves and for each other.
NAMING_LANGUAGES = (
    "ar",
    "bo",
    "de",
    "es",
    "en",
    "fr",
    "he",
    "hi",
    "it",
    "ja",
    "ko",
    "nl",
    "pl",
    "pt",
    "ru",
    "th",
    "zh",
)
_NUMERIC_DATE = re.compile(r"\s*(\d{1,2})([./-])(\d{1,2})\2\d{2,4}\b")
_NEW_YEAR = datetime.datetime(1, 1, 1)


def as_name(value: Any) -> str | None:
    """A short value as text. Spreadsheets and data frames turn 7 into 7.0, and nothing into NaN."""
    if isinstance(value, str):
        return value.strip() or None
    if value is None or value != value:
        return None
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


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
    return tuple(filter(None, map(as_name, value if isinstance(value, list) else [value])))


def _listed(cell: str) -> list[Any] | str:
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if isinstance(items := ast.literal_eval(cell), list):
            return items
    return cell


@lru_cache(maxsize=1024)
def as_language(name: str) -> str:
    return language_code(name) if is_language(name) else _other_names().get(name.lower(), language_code(name))


@cache
def _other_names() -> dict[str, str]:
    return language_names(NAMING_LANGUAGES)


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
    day_first = day_comes_first([text]) if not is_ambiguous(text) else day_first
    with suppress(ValueError, OverflowError):
        date = parser.parse(
            re.sub("[年月]", "-", text).strip("-日"), _NEW_YEAR, dayfirst=bool(day_first), ignoretz=True
        )
        if date.year != _NEW_YEAR.year:
            return date.date()
    raise ValueError(f"{text!r} is not a date. Write dates as 2024-01-31")
