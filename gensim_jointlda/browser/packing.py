"""Chooses cells of large tables, and packs them as the page's script (assets/data.js) reads them."""

import base64
import json
from typing import Any

import numpy as np
from isal import isal_zlib

Data = dict[str, Any]

# This is as small as level 3 of zlib, in a tenth of the time.
COMPRESSION = 1


def largest_columns(table: np.ndarray, count: int) -> np.ndarray:
    """Return where each row has its `count` largest values, in no order."""
    first = max(0, table.shape[1] - count)
    return np.argpartition(table, first, axis=1)[:, first:] if table.size else np.zeros((len(table), 0), np.int64)


def sparse_matrix(rows: np.ndarray, columns: np.ndarray, values: np.ndarray, height: int) -> Data:
    """Put cells that are sorted by row into compressed rows."""
    return {"starts": np.searchsorted(rows, np.arange(height + 1)), "columns": columns, "values": values}


def rounded(values: np.ndarray) -> list[float | None]:
    """Return figures for JSON, which has null in place of NaN."""
    return [None if np.isnan(value) else round(value, 4) for value in values.tolist()]


def pack(data: object) -> str:
    """Return the length of some JSON, that JSON and the bytes of its arrays, deflated and in base 64.

    Base 64 cannot end the element that holds it, whatever the strings in `data` say.
    """
    arrays = bytearray()

    def typed_array(array: np.ndarray) -> Data:
        kind, start = _narrowest_type(array), len(arrays)
        # All the lowest bytes come first, then the next ones, which compresses better.
        arrays.extend(
            array.astype(kind.newbyteorder("<")).ravel().view(np.uint8).reshape(-1, kind.itemsize).T.tobytes()
        )
        return {"typedArray": f"{kind.name.capitalize()}Array", "start": start, "stop": len(arrays)}

    text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=typed_array)
    encoded = text.encode(errors="replace")  # JSON input can hold half of a surrogate pair.
    deflated = isal_zlib.compress(b"".join([len(encoded).to_bytes(4, "little"), encoded, arrays]), COMPRESSION)
    return base64.b64encode(deflated).decode()


def _narrowest_type(array: np.ndarray) -> np.dtype:
    if array.dtype.kind == "f":
        return np.dtype(np.float32)
    low, high = int(array.min(initial=0)), int(array.max(initial=0))
    return np.min_scalar_type(min(low, -high - 1) if low < 0 else high)
