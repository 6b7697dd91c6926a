"""Sparse matrices and lists as the flat arrays of a file, and the checks that they pass on the way back."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike
from scipy import sparse

CSR_PARTS = ("data", "indices", "indptr")
FLOATS, INDICES = (np.float32, np.float64), (np.int32, np.int64)
LARGEST = 1e15


def flattened(tables: Mapping[str, Any]) -> dict[str, np.ndarray]:
    """Arrays, CSR matrices, lists of JSON values and mappings of those, as named arrays. None is left out."""
    arrays: dict[str, np.ndarray] = {}
    for name, table in tables.items():
        if sparse.issparse(table):
            table = {part: getattr(table, part) for part in CSR_PARTS}
        if isinstance(table, Mapping):
            arrays |= {f"{name}/{part}": array for part, array in flattened(table).items()}
        elif isinstance(table, list):
            arrays[name] = np.frombuffer(json.dumps(table, separators=(",", ":")).encode(), np.uint8)
        elif table is not None:
            arrays[name] = table
    return arrays


class Stored:
    """Reads what `flattened` gave. Kernels trust what passes; the rest raises a KeyError or a ValueError."""

    def __init__(self, arrays: Mapping[str, np.ndarray], prefix: str = "") -> None:
        self._arrays, self._prefix = arrays, prefix

    def __contains__(self, name: str) -> bool:
        return any(self._prefix + key in self._arrays for key in (name, f"{name}/data"))

    def under(self, name: str) -> "Stored":
        return Stored(self._arrays, f"{self._prefix}{name}/")

    def arrays(self) -> dict[str, np.ndarray]:
        """All of them, unchecked."""
        start = len(self._prefix)
        return {name[start:]: array for name, array in self._arrays.items() if name.startswith(self._prefix)}

    def require(self, condition: object, name: str) -> None:
        if not condition:
            raise ValueError(f"{self._prefix}{name} does not fit the rest")

    def array(self, name: str, dtype: Any, *shape: int | None, within: tuple[float, float] | None = None) -> np.ndarray:
        """An array of this type, or of one of a tuple of types. None stands for any size."""
        array = self._arrays[self._prefix + name]
        self.require(array.dtype in (dtype if isinstance(dtype, tuple) else (dtype,)), name)
        self.require(len(shape) == array.ndim and array.flags.c_contiguous, name)
        self.require(all(size in (None, own) for size, own in zip(shape, array.shape, strict=True)), name)
        self.require(within is None or not array.size or within[0] <= array.min() <= array.max() <= within[1], name)
        return array

    def matrix(
        self, name: str, rows: int | None, columns: int | None, dtype: DTypeLike | None = None, least: float = 0
    ) -> sparse.csr_array:
        """With a `dtype`, it is for a kernel, and has 32-bit indices too. With `columns=None` it is square."""
        parts, indices = self.under(name), INDICES if dtype is None else np.int32
        data = parts.array("data", dtype or FLOATS, None, within=(least, LARGEST))
        starts = parts.array("indptr", indices, None if rows is None else rows + 1)
        self.require(len(starts) and (starts[0], starts[-1]) == (0, len(data)), name)
        self.require((starts[:-1] <= starts[1:]).all(), name)
        matrix = sparse.csr_array((len(starts) - 1, len(starts) - 1 if columns is None else columns), dtype=data.dtype)
        places = parts.array("indices", starts.dtype, len(data), within=(0, matrix.shape[1] - 1))
        # The constructor would copy a small view of a large mapped file.
        matrix.data, matrix.indices, matrix.indptr = map(np.asarray, (data, places, starts))
        # scipy sorts a matrix in place when it pleases, even for a sum, which a mapped file does not allow.
        return matrix if matrix.has_canonical_format else matrix.copy()

    def items(self, name: str, kinds: Sequence[type] = (str,)) -> list[Any]:
        """A list whose items are of these kinds."""
        try:
            items = json.loads(self.array(name, np.uint8, None).tobytes())
        except RecursionError:
            items = None
        self.require(isinstance(items, list) and set(map(type, items)) <= set(kinds), name)
        return items
