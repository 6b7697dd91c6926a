"""What users' tables and lists may hold in place of a value."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np


def is_missing(value: Any) -> bool:
    """None, empty text, or one of NaN, NA and NaT, which do not equal themselves."""
    if value is None or isinstance(value, str):
        return not value
    same = value == value
    return same is not True and same is not np.True_ and not isinstance(same, np.ndarray)


def is_iterable(value: Any) -> bool:
    """A corpus may have `__getitem__` alone."""
    return isinstance(value, Iterable) or hasattr(value, "__getitem__")


def check_documents(documents: Any, name: str = "The documents") -> None:
    """Text, mappings and data frames can be iterated too, and would give nonsense."""
    if hasattr(documents, "columns"):
        raise ValueError(f"{name} must be a list or a stream, not a table. Give its column of texts: frame['text'].")
    if isinstance(documents, str | bytes | Mapping) or not is_iterable(documents):
        raise ValueError(
            f"{name} must be a list or a stream, in one language. Put a single document in a list: [text]. "
            "For a path, use read_documents."
        )
