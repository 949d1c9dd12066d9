"""What every kind of segment has: its rows, and files that are written once and then mapped."""

import os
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
