"""Embeds many documents on a Ray cluster.

Ray's driver runs in the worker. Ray prints, takes over signals and ends its process when the
cluster goes; there, none of that reaches the caller, who may also be using another Ray.
"""

import itertools
import re
import socket
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import asdict
from importlib.util import find_spec

from explorer_index.arrays import Floats
from explorer_index.errors import ClusterError, DeviceError
from explorer_index.models.devices import CHECK_DOCUMENTS
from explorer_index.models.encoder import Encoder
from explorer_index.models.messages import pack, unpack
from explorer_index.models.preparation import Document
from explorer_index.models.sites import Embedder
from explorer_index.models.worker_client import Worker
from explorer_index.progress import OnProgress, Progress

ADDRESS_CHOICES = (
    "Use HOST:PORT of the cluster's head (the port is 6379 unless you chose another), auto for "
    "the cluster that this machine is part of, or local to start Ray here."
)
_HOST_AND_PORT = re.compile(
    r"(?P<host>[\w.-]{1,253}|\[[0-9a-f:]+\]):(?P<port>\d{1,5})", re.A | re.I
)
_ANSWER_SECONDS = 5
# A few seconds' work for one actor. Ray Data passes on only some hundred batches a second.
_CPU_BATCH, _GPU_BATCH = 128, 2048
_BATCHES_PER_ACTOR = 3


def is_address(address: str) -> bool:
    named = _HOST_AND_PORT.fullmatch(address)
    return address in ("auto", "local") or bool(named and 0 < int(named["port"]) < 2**16)


class Cluster:
    """Connects at once, so that a wrong address is refused before any work is done."""

    def __init__(self, address: str, progress: OnProgress) -> None:
        if find_spec("ray") is None:
            raise ClusterError('Ray is not installed. Run: pip install "paper-explorer[ray]"')
        progress(Progress("Connecting to Ray"))
        _knock(address)
        self._address, self._progress = address, progress
        self._worker = Worker(progress, ClusterError)
        self._has_gpus = self._worker.ask("connect", address=address)

    def likely_gpu(self) -> str | None:
        return "cuda" if self._has_gpus else None

    def require(self, gpu: str) -> None:
        if not self._has_gpus:
            raise DeviceError(f"The Ray cluster at {self._address} has no GPU.")

    @contextmanager
    def embedder(self, encoder: Encoder, gpu: str | None) -> Iterator[Embedder]:
        self._progress(Progress("Sending the model to Ray"))
        actors = self._worker.ask(
            "distribute",
            address=self._address,
            recipe=asdict(encoder.recipe),
            gpu=gpu,
            expected=pack(encoder.encode_documents(CHECK_DOCUMENTS)),
        )
        try:
            yield _Exchange(self._worker, actors, _GPU_BATCH if gpu else _CPU_BATCH).embedder
        finally:
            self.close()  # the cluster is free for others while the indexes are written

    def close(self) -> None:
        self._worker.close()


class _Exchange:
    """Sends numbered batches to the worker, whose answers come in any order."""

    def __init__(self, worker: Worker, actors: int, batch_size: int) -> None:
        self.embedder = Embedder(self._submit, batch_size, actors * _BATCHES_PER_ACTOR)
        self._worker, self._numbers = worker, itertools.count()
        self._waiting: dict[int, Future[Floats]] = {}
        self._failure: Exception | None = None
        self._turn = threading.Lock()
        threading.Thread(target=self._listen, daemon=True).start()

    def _submit(self, documents: Sequence[Document]) -> Future[Floats]:
        number = next(self._numbers)
        with self._turn:
            if self._failure:
                raise self._failure
            future = self._waiting[number] = Future()
        self._worker.send(number=number, documents=documents)
        return future

    def _listen(self) -> None:
        try:
            while True:
                number, vectors, actors = self._worker.receive()
                self.embedder.in_flight = actors * _BATCHES_PER_ACTOR  # nodes come and go
                self._waiting.pop(number).set_result(unpack(vectors))
        except Exception as error:  # noqa: BLE001 - it is raised where the batches are awaited
            with self._turn:
                self._failure = error
                for future in self._waiting.values():
                    future.set_exception(error)


def _knock(address: str) -> None:
    """Ray itself would go on trying for minutes."""
    if named := _HOST_AND_PORT.fullmatch(address):
        try:
            place = named["host"].strip("[]"), int(named["port"])
            socket.create_connection(place, _ANSWER_SECONDS).close()
        except (OSError, UnicodeError) as error:
            cause = getattr(error, "strerror", None) or error
            raise ClusterError(
                f"Nothing answers at {address} ({cause}). {ADDRESS_CHOICES}"
            ) from error
