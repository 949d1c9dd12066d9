"""The parts of a vector index: files that are written once and then mapped, and the plain kind."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError
from typing import Any, BinaryIO, Protocol

import numpy as np

from explorer_index.arrays import Floats, Mask, Rows
from explorer_index.errors import DamagedIndexError

ROWS_FILE = "rows.npy"

Batches = Iterable[tuple[Rows, Floats]]  # with ascending rows
_FLAT_FILE = "vectors.npy"
# Where a filter passes less than this, picking those vectors out costs less than the scan.
_PICKED_SHARE = 0.1


class Segment(Protocol):
    rows: Rows  # ascending; a vector's place among them is its position

    def vectors_at(self, positions: Rows) -> Floats: ...

    def search(self, queries: Floats, k: int, wanted: Mask | None) -> tuple[Floats, Rows]:
        """The best `k` cosines and positions, in any order. So many must be wanted."""

    def checksum(self) -> int: ...


@contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    with path.open("xb") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def write_array(path: Path, array: np.ndarray) -> None:
    with new_file(path) as file:
        np.save(file, array)


def mapped_array(path: Path, kind: type) -> Any:
    try:
        array = np.lib.format.open_memmap(path, mode="r")
    except (OSError, ValueError, TokenError) as error:
        raise DamagedIndexError(str(error)) from error
    if array.dtype != kind:
        raise DamagedIndexError(f"{path} is not the file that was written")
    return np.asarray(array)  # a plain array is quicker to index


class FlatSegment:
    """A matrix that is scanned whole, so its answers are exact."""

    def __init__(self, rows: Rows, vectors: Floats) -> None:
        self.rows, self._vectors = rows, vectors

    def vectors_at(self, positions: Rows) -> Floats:
        return self._vectors[positions]

    def search(self, queries: Floats, k: int, wanted: Mask | None) -> tuple[Floats, Rows]:
        positions = np.arange(len(self.rows)) if wanted is None else np.flatnonzero(wanted)
        if len(positions) < _PICKED_SHARE * len(self.rows):
            cosines = queries @ self._vectors[positions].T
        else:
            cosines = (queries @ self._vectors.T)[:, slice(None) if wanted is None else positions]
        best = np.argpartition(cosines, -k, axis=1)[:, -k:]
        return np.take_along_axis(cosines, best, 1), positions[best]

    def checksum(self) -> int:
        return zlib.crc32(self._vectors.data, zlib.crc32(self.rows.data))


def joined(batches: Batches) -> tuple[Rows, Floats]:
    rows, vectors = zip(*batches, strict=True)
    return np.concatenate(rows), np.vstack(vectors)


def write_flat(folder: Path, batches: Batches) -> None:
    rows, vectors = joined(batches)
    write_array(folder / ROWS_FILE, rows)
    write_array(folder / _FLAT_FILE, vectors)


def load_flat(folder: Path) -> FlatSegment:
    rows = mapped_array(folder / ROWS_FILE, np.int64)
    vectors = mapped_array(folder / _FLAT_FILE, np.float32)
    if len(rows) != len(vectors):
        raise DamagedIndexError(f"The files in {folder} do not belong together")
    return FlatSegment(rows, vectors)
