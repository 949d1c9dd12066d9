"""Embeds many documents on a Ray cluster.

Ray's driver runs in the worker. Ray prints, takes over signals and ends its process when the
cluster goes; there, none of that reaches the caller, who may also be using another Ray.
"""

import os
import re
import socket
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict
from importlib.util import find_spec
from itertools import islice

from explorer_index.errors import BadChoiceError, ClusterError, DeviceError
from explorer_index.models.encoder import Batch, Embedded, Encoder, Texts, batches
from explorer_index.models.messages import pack, unpack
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

_PRIVATE = {
    # On any system: start Ray on loopback only, and never look for a route to a public DNS server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Or, under `uv run`, Ray uploads the working folder and has uv set up each actor.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
# Where something other than Ray answers, Ray would go on trying for minutes.
_ONE_TRY = {
    "RAY_gcs_server_port_wait_time_s": "1",
    "RAY_nums_py_gcs_reconnect_retry": "1",
    "RAY_py_gcs_connect_timeout_s": "5",
}


class Cluster:
    """Connects at once, so that a wrong address is refused before any work is done."""

    def __init__(self, address: object, progress: OnProgress) -> None:
        host_and_port = _parsed(address)
        if find_spec("ray") is None:
            raise ModuleNotFoundError("No module named 'ray'", name="ray")
        progress(Progress("Connecting to Ray"))
        if host_and_port:
            _knock(address, host_and_port)
        self._address, self._progress = address, progress
        patience = {} if address == "local" else _ONE_TRY | os.environ
        self._worker = Worker(progress, ClusterError, settings=patience | _PRIVATE)
        self._has_gpus = self._worker.ask("connect", address=address)

    def likely_gpu(self) -> str | None:
        return "cuda" if self._has_gpus else None

    def require(self, gpu: str) -> None:
        if not self._has_gpus:
            raise DeviceError(f"The Ray cluster at {self._address} has no GPU.")

    def embed(self, encoder: Encoder, texts: Texts, gpu: str | None) -> Iterator[Embedded]:
        """Batches are numbered, since they come back in any order."""
        self._progress(Progress("Sending the model to Ray"))
        unsent = enumerate(batches(texts, _GPU_BATCH if gpu else _CPU_BATCH))
        sent: dict[int, Batch] = {}
        with closing(self):  # the cluster is free for others while the indexes are written
            actors = self._worker.ask(
                "distribute",
                address=self._address,
                recipe=asdict(encoder.recipe),
                gpu=gpu,
                expected=pack(encoder.check_vectors()),
            )
            while True:
                for number, batch in islice(
                    unsent, max(0, actors * _BATCHES_PER_ACTOR - len(sent))
                ):
                    sent[number] = batch
                    self._worker.send(number=number, documents=list(batch.values()))
                if not sent:
                    return
                number, vectors, actors = self._worker.receive()  # nodes come and go
                yield sent.pop(number), unpack(vectors)

    def close(self) -> None:
        self._worker.close()


def _parsed(address: object) -> tuple[str, int] | None:
    """Its host and port, if it names them."""
    if address in ("auto", "local"):
        return None
    if str(address).startswith("ray://"):
        raise BadChoiceError(f"Ray Data does not work through ray:// addresses. {ADDRESS_CHOICES}")
    named = _HOST_AND_PORT.fullmatch(address) if isinstance(address, str) else None
    if not named or not 0 < int(named["port"]) < 2**16:
        raise BadChoiceError(
            f"{address!r:.60} is not the address of a Ray cluster. {ADDRESS_CHOICES}"
        )
    return named["host"].strip("[]"), int(named["port"])


def _knock(address: object, host_and_port: tuple[str, int]) -> None:
    """Ray itself would go on trying for minutes."""
    try:
        socket.create_connection(host_and_port, _ANSWER_SECONDS).close()
    except (OSError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise ClusterError(f"Nothing answers at {address} ({cause}). {ADDRESS_CHOICES}") from error
