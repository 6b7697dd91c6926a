"""The raw values of a record to the parts of a Document."""

import ast
import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from ..common.languages import is_language, language_code, language_names
from ..common.values import is_missing

# A language column may use these languages' names for themselves and for each other.
NAMING_LANGUAGES = "ar bo de en es fr he hi it ja ko nl pl pt ru th tr zh"
# Twitter and Java still write these withdrawn codes.
WITHDRAWN_CODES = {"iw": "he", "in": "id", "ji": "yi"}
LETTER = re.compile(r"[^\W\d_]")


def as_plain(value: Any) -> Any:
    """A value of a frame as JSON would hold it: lists for arrays, Python's numbers, and None for what is missing."""
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, tuple):
        return list(value)
    return None if is_missing(value) else value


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
    if isinstance(value, list | dict | bytes):
        raise ValueError(f"the text is {value!r:.60}, not a string")
    return as_name(value) or ""


def holds_words(value: Any) -> bool:
    """Whether a value is text or a list of words, and not a count or a list of numbers."""
    items = value if isinstance(value, list) else [value]
    return any(isinstance(item, str) and LETTER.search(item) for item in items)


def as_tokens(value: Any) -> list[str] | None:
    if isinstance(value, str):
        value = _listed(value) if value.startswith("[") else value
        return value.split() or None if isinstance(value, str) else as_tokens(value)
    if not isinstance(value, list) and is_missing(value):
        return None
    if not (isinstance(value, list) and {*map(type, value)} <= {str}):
        raise ValueError(f"the tokens are {value!r:.60}, not a list of strings")
    return value


def as_labels(value: Any, in_cell: bool) -> tuple[str, ...]:
    """A cell separates labels by `;` or `|`, or holds a list as pandas writes it."""
    if isinstance(value, str) and value.isalnum():
        return (value,)
    if in_cell and isinstance(value, str):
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
    return names.get(name.lower()) or WITHDRAWN_CODES.get(name.lower()) or language_code(name)
