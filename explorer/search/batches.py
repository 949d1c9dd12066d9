"""Long work, a batch at a time."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from explorer_index.progress import OnProgress, Progress

_Item = TypeVar("_Item")


def in_batches(
    items: Sequence[_Item], size: int, task: str, progress: OnProgress
) -> Iterator[Sequence[_Item]]:
    """Reports how far the task has come, unless one batch is all there is."""
    for start in range(0, len(items), size):
        if len(items) > size:
            progress(Progress(task, start, len(items)))
        yield items[start : start + size]
