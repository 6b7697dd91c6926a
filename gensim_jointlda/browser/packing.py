"""Chooses cells of large tables, and writes them as the page's script (assets/data.js) reads them."""

import base64
import json
from typing import Any

import numpy as np

Data = dict[str, Any]


def largest_columns(table: np.ndarray, count: int) -> np.ndarray:
    """Where each row has its `count` largest values, in no order."""
    first = max(0, table.shape[1] - count)
    return np.argpartition(table, first, axis=1)[:, first:] if table.size else np.zeros((len(table), 0), np.int64)


def sparse_matrix(rows: np.ndarray, columns: np.ndarray, values: np.ndarray, height: int) -> Data:
    """Cells, sorted by row, in compressed rows."""
    return {"starts": np.searchsorted(rows, np.arange(height + 1)), "columns": columns, "values": values}


def to_json(data: Any) -> str:
    """JSON that cannot end the script element that holds it, whatever its strings say."""
    text = json.dumps(data, ensure_ascii=False, allow_nan=False, separators=(",", ":"), default=_typed_array)
    return text.replace("<", "\\u003c")


def _typed_array(array: np.ndarray) -> Data:
    if array.dtype.kind == "f":
        kind = np.dtype(np.float32)
    else:
        low, high = int(array.min(initial=0)), int(array.max(initial=0))
        kind = np.min_scalar_type(min(low, -high - 1) if low < 0 else high)
    packed = array.astype(kind.newbyteorder("<")).tobytes()
    return {"typedArray": f"{kind.name.capitalize()}Array", "base64": base64.b64encode(packed).decode()}
