"""A FAISS inverted file of half-precision vectors, of which a query reads the nearest clusters.

No fixed number of clusters will do: a query near the library's subjects needs a fiftieth of them,
and one far from them may need half. So a search doubles its reach until that stops paying.
"""

import math
import zlib
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from explorer_index.arrays import NO_ROWS, Floats, Mask, Rows
from explorer_index.errors import DamagedIndexError
from explorer_index.progress import OnProgress, Progress
from explorer_index.vectors.segment import ROWS_FILE, Batches, mapped_array, new_file, write_array

FILE = "vectors.faiss"
_SIGNATURE = b"IwSq"
_CLUSTERS_PER_ROOT = 4  # times the square root of the size
_TRAINED_PER_CLUSTER = 40
_TRAINING_ROUNDS = 10

_FIRST_READ = 8000  # vectors
_FIRST_READ_PER_RESULT = 10
# A search ends once a doubling changes no more than this share of at least so many results.
_SETTLED_SHARE = 0.02
_FEWEST_WATCHED = 100


class ClusteredSegment:
    def __init__(self, rows: Rows, content: np.ndarray) -> None:
        self.rows, self._content = rows, content

    def vectors_at(self, positions: Rows) -> Floats:
        vectors: Floats = self._index.reconstruct_batch(positions)
        return vectors

    def search(self, queries: Floats, k: int, wanted: Mask | None) -> tuple[Floats, Rows]:
        import faiss

        count = len(self.rows) if wanted is None else int(np.count_nonzero(wanted))
        watched = min(max(k, _FEWEST_WATCHED), count)
        first_read = max(_FIRST_READ, _FIRST_READ_PER_RESULT * watched)
        reach = math.ceil(self._index.nlist * first_read / count)
        bits = None if wanted is None else np.packbits(wanted, bitorder="little")
        selector = None if bits is None else faiss.IDSelectorBitmap(bits)
        found = [self._widening_search(query, watched, reach, selector) for query in queries]
        cosines, positions = (np.vstack(part)[:, :k] for part in zip(*found, strict=True))
        return cosines, positions

    def checksum(self) -> int:
        return zlib.crc32(self._content.data, zlib.crc32(self.rows.data))

    def _widening_search(
        self, query: Floats, k: int, reach: int, selector: Any
    ) -> tuple[Floats, Rows]:
        clusters = np.argsort(-(self._centres @ query))
        cosines, positions, done = np.empty(0, np.float32), NO_ROWS, 0
        while done < len(clusters):
            new_cosines, new_positions = self._scan(query, k, clusters[done:reach], selector)
            earlier, cosines = len(cosines), np.concatenate([cosines, new_cosines])
            best = np.argsort(-cosines, kind="stable")[:k]
            cosines, positions = cosines[best], np.concatenate([positions, new_positions])[best]
            if len(best) == k and np.count_nonzero(best >= earlier) <= _SETTLED_SHARE * k:
                break
            done, reach = reach, 2 * reach
        return cosines, positions

    def _scan(self, query: Floats, k: int, clusters: Rows, selector: Any) -> tuple[Floats, Rows]:
        import faiss

        parameters = faiss.SearchParametersIVF(nprobe=len(clusters), sel=selector)
        cosines, positions = np.empty(k, np.float32), np.empty(k, np.int64)
        query, to_centres = np.ascontiguousarray(query), np.zeros(len(clusters), np.float32)
        pointers = map(faiss.swig_ptr, (clusters, to_centres, cosines, positions))
        # FAISS's wrapper of this call takes no selector.
        self._index.search_preassigned_c(1, faiss.swig_ptr(query), k, *pointers, False, parameters)
        return cosines[positions >= 0], positions[positions >= 0]  # it pads with -1

    @cached_property
    def _index(self) -> Any:
        import faiss

        reader = faiss.ZeroCopyIOReader(faiss.swig_ptr(self._content), len(self._content))
        return faiss.read_index(reader, faiss.IO_FLAG_MMAP_IFC)

    @cached_property
    def _centres(self) -> Floats:
        centres: Floats = self._index.quantizer.reconstruct_n()
        return centres


def write(folder: Path, size: int, read: Callable[[], Batches], progress: OnProgress) -> None:
    import faiss

    progress(Progress("Clustering vectors"))
    clusters = min(round(_CLUSTERS_PER_ROOT * math.sqrt(size)), size // _TRAINED_PER_CLUSTER)
    step = size // (clusters * _TRAINED_PER_CLUSTER)
    training = np.vstack([vectors[::step].copy() for _, vectors in read()])
    width, metric = training.shape[1], faiss.METRIC_INNER_PRODUCT
    # Without residuals, it holds the vectors just as the store does.
    index = faiss.IndexIVFScalarQuantizer(
        faiss.IndexFlatIP(width), width, clusters, faiss.ScalarQuantizer.QT_fp16, metric, False
    )
    index.cp.niter = _TRAINING_ROUNDS
    index.train(training)
    del training
    index.make_direct_map()
    rows = []
    for batch_rows, vectors in read():
        index.add(vectors)
        rows.append(batch_rows)
        progress(Progress("Indexing vectors", index.ntotal, size))
    write_array(folder / ROWS_FILE, np.concatenate(rows))
    # Python opens the file because FAISS cannot open a non-ASCII path on Windows.
    with new_file(folder / FILE) as file:
        faiss.write_index(index, faiss.PyCallbackIOWriter(file.write))


def load(folder: Path) -> ClusteredSegment:
    try:
        content = np.memmap(folder / FILE, dtype=np.uint8, mode="r")
    except (OSError, ValueError) as error:
        raise DamagedIndexError(str(error)) from error
    if content[: len(_SIGNATURE)].tobytes() != _SIGNATURE:
        raise DamagedIndexError(f"{folder / FILE} is not the file that was written")
    return ClusteredSegment(mapped_array(folder / ROWS_FILE, np.int64), content)
