"""What the worker and its parent exchange: one JSON object a line, with vectors packed."""

import base64

import numpy as np

from explorer_index.arrays import Floats
from explorer_index.errors import ClusterError, DeviceError, ModelError, ModelUnavailableError

# The errors that cross from one process to another.
EXPLAINED = (ModelError, ModelUnavailableError, DeviceError, ClusterError)


def pack_error(error: Exception) -> list[str]:
    return [type(error).__name__, str(error)]


def unpack_error(packed: list[str]) -> Exception:
    name, message = packed
    return next(kind(message) for kind in EXPLAINED if kind.__name__ == name)


def pack(vectors: Floats) -> str:
    """A quarter of the size of JSON's numbers, and far quicker to write and to read."""
    return f"{len(vectors)} {base64.b64encode(vectors.astype('<f4').tobytes()).decode()}"


def unpack(packed: str) -> Floats:
    count, _, numbers = packed.partition(" ")
    flat = np.frombuffer(base64.b64decode(numbers), "<f4")
    return flat.reshape(int(count), -1).astype(np.float32)
