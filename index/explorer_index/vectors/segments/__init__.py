"""The immutable parts of a vector index. Each is a folder, and its size decides its kind."""

from collections.abc import Callable
from pathlib import Path

from explorer_index.progress import OnProgress
from explorer_index.vectors.segments import clustered, flat
from explorer_index.vectors.segments.segment import Batches, Segment

__all__ = ["CLUSTERED_FROM", "Segment", "open_segment", "write_segment"]

# Below this, a scan takes less time than the model needs for the query, and FAISS need not load.
CLUSTERED_FROM = 65_536


def write_segment(
    folder: Path, size: int, read: Callable[[], Batches], progress: OnProgress
) -> None:
    """`read` gives `size` vectors, as often as it is called."""
    folder.mkdir()
    if size < CLUSTERED_FROM:
        flat.write(folder, read())
    else:
        clustered.write(folder, size, read, progress)


def open_segment(folder: Path) -> Segment:
    """Mapped into memory, so it stays readable after a writer has deleted it."""
    return clustered.load(folder) if (folder / clustered.FILE).exists() else flat.load(folder)
