"""A matrix that is scanned whole, so its answers are exact."""

import zlib
from pathlib import Path

import numpy as np

from explorer_index.arrays import Floats, Mask, Rows
from explorer_index.errors import DamagedIndexError
from explorer_index.vectors.segments.segment import ROWS_FILE, Batches, mapped_array, write_array

_FILE = "vectors.npy"
# Where a filter passes less than this, picking those vectors out costs less than the scan.
_PICKED_SHARE = 0.1


class FlatSegment:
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


def write(folder: Path, batches: Batches) -> None:
    rows, vectors = joined(batches)
    write_array(folder / ROWS_FILE, rows)
    write_array(folder / _FILE, vectors)


def load(folder: Path) -> FlatSegment:
    rows = mapped_array(folder / ROWS_FILE, np.int64)
    vectors = mapped_array(folder / _FILE, np.float32)
    if len(rows) != len(vectors):
        raise DamagedIndexError(f"The files in {folder} do not belong together")
    return FlatSegment(rows, vectors)
