"""How long work reports on itself."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    """One step of a task, such as "Embedding papers". `total` is None while it is unknown."""

    task: str
    done: int = 0
    total: int | None = None


OnProgress = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    """The callback for callers who gave none."""
