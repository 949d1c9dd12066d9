"""Embeds many documents on this machine, several batches at a time."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

from explorer_index.errors import DeviceError
from explorer_index.models import devices
from explorer_index.models.encoder import Encoder
from explorer_index.models.onnx_runner import usable_cores
from explorer_index.models.sites import Embedder
from explorer_index.progress import OnProgress, Progress

# Each is under a second's work with the default model, so that a kill loses little.
_BATCH_PER_CORE = 16
_GPU_BATCH = 2048
# While one batch runs, the next is prepared.
_THREADS = 2


class ThisMachine:
    def __init__(self, progress: OnProgress) -> None:
        self._progress = progress

    def likely_gpu(self) -> str | None:
        return devices.likely_gpu()

    def require(self, gpu: str) -> None:
        from explorer_index.models.worker_client import Worker

        self._progress(Progress("Looking for the GPU"))
        with closing(Worker(self._progress, DeviceError)) as worker:
            worker.ask("require", gpu=gpu)

    @contextmanager
    def embedder(self, encoder: Encoder, gpu: str | None) -> Iterator[Embedder]:
        if gpu is None:
            yield from _on_threads(encoder, _BATCH_PER_CORE * usable_cores())
            return
        from explorer_index.models.worker_client import TorchRunner

        self._progress(Progress(f"Loading the model on {gpu}"))
        with closing(encoder.with_runner(TorchRunner(encoder.recipe, self._progress, gpu))) as twin:
            checked = (each.encode_documents(devices.CHECK_DOCUMENTS) for each in (twin, encoder))
            if fault := devices.disagreement(*checked):
                raise DeviceError(f"Cannot embed on {gpu}: {fault}.")
            yield from _on_threads(twin, _GPU_BATCH)


def _on_threads(encoder: Encoder, batch_size: int) -> Iterator[Embedder]:
    pool = ThreadPoolExecutor(_THREADS)
    try:
        yield Embedder(
            lambda batch: pool.submit(encoder.encode_documents, batch), batch_size, _THREADS + 1
        )
    finally:
        pool.shutdown(cancel_futures=True)
