"""The worker's line to its parent."""

import json
import os
import sys
import threading
from collections.abc import Iterator
from typing import Any

from explorer_index.models.messages import pack_error
from explorer_index.progress import Progress


class Parent:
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
