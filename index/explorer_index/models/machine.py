"""Embeds many documents on this machine's CPU or GPU, several batches at a time."""

import os
import platform
import shutil
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from explorer_index.errors import DeviceError
from explorer_index.models.encoder import Embedded, Encoder, Texts, batches, disagreement
from explorer_index.models.onnx_runner import usable_cores
from explorer_index.models.worker_client import TorchRunner, Worker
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
        """A guess. Only torch can tell, and it is slow to import."""
        if (platform.system(), platform.machine()) == ("Darwin", "arm64"):
            return "mps"
        if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
            return None
        return "cuda" if Path("/dev/nvidiactl").exists() or shutil.which("nvidia-smi") else None

    def require(self, gpu: str) -> None:
        """Raises DeviceError unless it is really there."""
        self._progress(Progress("Looking for the GPU"))
        with closing(Worker(self._progress, DeviceError)) as worker:
            worker.ask("require", gpu=gpu)

    def embed(self, encoder: Encoder, texts: Texts, gpu: str | None) -> Iterator[Embedded]:
        if gpu is None:
            yield from _on_threads(encoder, texts, _BATCH_PER_CORE * usable_cores())
            return
        self._progress(Progress(f"Loading the model on {gpu}"))
        with closing(encoder.with_runner(TorchRunner(encoder.recipe, self._progress, gpu))) as twin:
            if fault := disagreement(twin.check_vectors(), encoder.check_vectors()):
                raise DeviceError(f"Cannot embed on {gpu}: {fault}.")
            yield from _on_threads(twin, texts, _GPU_BATCH)


def _on_threads(encoder: Encoder, texts: Texts, batch_size: int) -> Iterator[Embedded]:
    """The caller reads and stores, while the threads work on the batches that they have."""
    pool = ThreadPoolExecutor(_THREADS)
    running: deque[Future[Embedded]] = deque()
    try:
        for batch in batches(texts, batch_size):
            running.append(pool.submit(encoder.encode_batch, batch))
            if len(running) > _THREADS:
                yield running.popleft().result()
        yield from (future.result() for future in running)
    finally:
        pool.shutdown(cancel_futures=True)
