"""The arrays that pass between encoders and indexes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Rows = NDArray[np.int64]


def normalised(vectors: ArrayLike) -> Floats:
    """Unit-length float32 vectors, so that an inner product is a cosine."""
    array = np.asarray(vectors, dtype=np.float32)
    lengths = np.linalg.norm(array, axis=-1, keepdims=True)
    unit: Floats = array / np.maximum(lengths, np.float32(1e-12))
    return unit
