"""The array types that every layer passes around."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
"""Unit vectors, one a row."""

Scores = NDArray[np.float32]

Keys = NDArray[np.int64]
"""The database's own numbers for papers. They rise in the order of adding, and are never used twice."""


def unit(vectors: NDArray[np.floating]) -> Vectors:
    """Scale each row to length one. A row of zeros stays as it is."""
    rows = np.asarray(vectors, dtype=np.float32)
    scaled: Vectors = rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), np.float32(1e-12))
    return scaled
