"""Where the large arrays of a run live."""

import numpy as np
from numpy.typing import DTypeLike

from .kernels import aligned_zeros


class Workspace:
    """Allocates the arrays that grow with the corpus."""

    def zeros(self, shape: int | tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
        """Zeros that start on a cache line."""
        return aligned_zeros(shape, dtype)
