"""Nearest vectors: an immutable FAISS file, a short tail beside it, and a mask of deletions."""

import os
import zlib
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from explorer_index.arrays import Floats, Rows
from explorer_index.errors import DamagedIndexError

NO_ROWS: Rows = np.empty(0, dtype=np.int64)
_SAMPLE_SIZE = 512


def write_base(path: Path, dimensions: int, batches: Iterable[tuple[Rows, Floats]]) -> None:
    """Write a new base file. Rows must ascend."""
    import faiss

    index = faiss.IndexIDMap(faiss.IndexFlatIP(dimensions))
    for rows, vectors in batches:
        index.add_with_ids(vectors, rows)
    # Python opens the file because FAISS cannot open a non-ASCII path on Windows.
    with path.open("xb") as file:
        faiss.write_index(index, faiss.PyCallbackIOWriter(file.write))
        file.flush()
        os.fsync(file.fileno())


class Base:
    """A base file, mapped into memory. It stays readable after a writer has deleted it."""

    def __init__(self, path: Path, size: int) -> None:
        try:
            self._bytes = np.memmap(path, dtype=np.uint8, mode="r")
        except (OSError, ValueError) as error:
            raise DamagedIndexError(str(error)) from error
        if len(self._bytes) != size or self._bytes[:4].tobytes() != b"IxMp":
            raise DamagedIndexError(f"{path} is not the file that was written")

    def checksum(self) -> int:
        return zlib.crc32(self._bytes.data)

    @cached_property
    def _index(self) -> Any:
        import faiss

        reader = faiss.ZeroCopyIOReader(faiss.swig_ptr(self._bytes), len(self._bytes))
        return faiss.read_index(reader, faiss.IO_FLAG_MMAP_IFC)

    @cached_property
    def rows(self) -> Rows:
        import faiss

        rows: Rows = faiss.vector_to_array(self._index.id_map)
        return rows

    def vectors_at(self, positions: Rows) -> Floats:
        vectors: Floats = self._index.index.reconstruct_batch(positions)
        return vectors

    def search(self, queries: Floats, k: int, wanted: np.ndarray | None) -> tuple[Floats, Rows]:
        """The best `k` of the positions that `wanted` marks. There must be that many."""
        import faiss

        parameters = None
        if wanted is not None:
            bits = np.packbits(wanted, bitorder="little")
            parameters = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bits))
        cosines, positions = self._index.index.search(queries, k, params=parameters)
        return cosines, self.rows[positions]


class VectorIndex:
    """One state of the vectors. Every tail row is above every base row."""

    def __init__(self, base: Base | None, deleted: Rows, tail_rows: Rows, tail: Floats) -> None:
        self._base = base
        self._base_rows = base.rows if base else NO_ROWS
        self._alive = np.isin(self._base_rows, deleted, invert=True)
        self._tail_rows, self._tail = tail_rows, tail
        self.rows: Rows = np.concatenate([self._base_rows[self._alive], tail_rows])

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def sample(self) -> Floats:
        """A fixed few of the vectors, evenly spread, to estimate how cosines vary."""
        return self.vectors(self.rows[:: max(1, len(self) // _SAMPLE_SIZE)])

    def has(self, rows: Rows) -> np.ndarray:
        """For each row, whether it has a vector."""
        if not len(self):
            return np.zeros(len(rows), dtype=bool)
        found: np.ndarray = self.rows[np.searchsorted(self.rows, rows) % len(self)] == rows
        return found

    def vectors(self, rows: Rows) -> Floats:
        """The vectors of rows that have one."""
        from_tail = np.isin(rows, self._tail_rows)
        tail = self._tail[np.searchsorted(self._tail_rows, rows[from_tail])]
        if self._base is None or from_tail.all():
            return tail
        base = self._base.vectors_at(np.searchsorted(self._base_rows, rows[~from_tail]))
        if not len(tail):
            return base
        vectors = np.empty((len(rows), base.shape[1]), dtype=np.float32)
        vectors[from_tail], vectors[~from_tail] = tail, base
        return vectors

    def search(self, queries: Floats, k: int, among: Rows | None = None) -> tuple[Floats, Rows]:
        """Each query's best cosines and their rows: `k` of them, or all that there are."""
        cosines = [np.empty((len(queries), 0), dtype=np.float32)]
        rows = [np.empty((len(queries), 0), dtype=np.int64)]
        wanted = self._alive if among is None else self._alive & np.isin(self._base_rows, among)
        # FAISS pads a short answer with -1, so it is never asked for more than it has.
        if self._base and (depth := min(k, int(wanted.sum()))):
            found = self._base.search(queries, depth, None if wanted.all() else wanted)
            cosines.append(found[0])
            rows.append(found[1])
        in_tail = slice(None) if among is None else np.isin(self._tail_rows, among)
        if len(tail_rows := self._tail_rows[in_tail]):
            cosines.append(queries @ self._tail[in_tail].T)
            rows.append(np.broadcast_to(tail_rows, cosines[-1].shape))
        all_cosines, all_rows = np.hstack(cosines), np.hstack(rows)
        best = np.argsort(-all_cosines, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(all_cosines, best, 1), np.take_along_axis(all_rows, best, 1)
