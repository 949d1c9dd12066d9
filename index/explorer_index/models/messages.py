"""What the worker and its parent exchange: one JSON object a line, with vectors packed."""

import base64
import json
import os
import sys
import threading
from collections.abc import Iterator
from typing import Any

import numpy as np

from explorer_index.arrays import Floats
from explorer_index.errors import ClusterError, DeviceError, ModelError, ModelUnavailableError
from explorer_index.progress import Progress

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


class Parent:
    """The worker's end of the line. The other is `worker_client.Worker`."""

    def __init__(self) -> None:
        # Libraries print as they please, so the replies get standard output to themselves.
        self._replies = os.fdopen(os.dup(1), "w", encoding="ascii")
        os.dup2(2, 1)
        self._one_at_a_time = threading.Lock()

    def messages(self) -> Iterator[dict[str, Any]]:
        """They end when the parent does."""
        return (json.loads(line) for line in sys.stdin if line.endswith("\n"))

    def send(self, **message: object) -> None:
        with self._one_at_a_time:
            self._replies.write(json.dumps(message) + "\n")
            self._replies.flush()

    def step(self, step: Progress) -> None:
        self.send(step=[step.task, step.done, step.total])

    def fail(self, error: Exception) -> None:
        self.send(error=pack_error(error))
