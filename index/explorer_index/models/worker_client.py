"""The parent's side of the worker.

torch and FAISS crash together on macOS, so torch only ever runs in a process of its own.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
import weakref
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import IO, Any

from explorer_index.arrays import Floats
from explorer_index.errors import DeviceError, ModelUnavailableError
from explorer_index.models.messages import unpack, unpack_error
from explorer_index.models.recipe import Recipe
from explorer_index.progress import OnProgress, Progress

NO_TELEMETRY = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "RAY_USAGE_STATS_ENABLED": "0",
}


class Worker:
    """A worker process, started when it is needed. It ends with its input, so with its parent."""

    def __init__(
        self,
        progress: OnProgress,
        if_lost: type[Exception] = ModelUnavailableError,
        settings: dict[str, str] | None = None,
    ) -> None:
        self._progress, self._if_lost = progress, if_lost
        self._settings = (settings or {}) | NO_TELEMETRY
        self._turn = threading.Lock()
        self._stop: weakref.finalize[..., Worker] | None = None

    def ask(self, job: str, **arguments: object) -> Any:
        """Run one job, passing its progress on, and return its result."""
        with self._turn:
            self._start()
            try:
                self.send(job=job, **arguments)
                return self.receive()
            except BaseException:
                self.close()  # or an interrupted job's result would answer the next job
                raise

    def preload(self, *modules: str) -> None:
        """Have it import these, without waiting for that."""
        self._start()
        self.send(preload=modules)

    def send(self, **message: object) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):  # it has died, and `receive` will say why
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def receive(self) -> Any:
        assert self._process.stdout is not None
        while (line := self._process.stdout.readline()).endswith(b"\n"):
            match json.loads(line):
                case {"step": [task, done, total]}:
                    self._progress(Progress(task, done, total))
                case {"error": error}:
                    raise unpack_error(error)
                case {"result": result}:
                    return result
        self._log.seek(0)
        last_words = self._log.read().decode(errors="replace").strip().splitlines()[-1:]
        raise self._if_lost(
            f"The model's worker stopped ({''.join(last_words) or 'it was killed'}). "
            "Check that memory and disk space are free, then run the command again."
        )

    def close(self) -> None:
        if self._stop:
            self._stop()

    def _start(self) -> None:
        if self._stop and self._stop.alive:
            return
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the process
        search_path = [os.environ.get("PYTHONPATH"), str(Path(__file__).parents[2])]
        settings = self._settings | {"PYTHONPATH": os.pathsep.join(filter(None, search_path))}
        self._process = subprocess.Popen(
            # -P keeps the user's own files, in the working folder, from shadowing a package.
            [sys.executable, "-P", "-m", "explorer_index.models.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | settings,
        )
        self._stop = weakref.finalize(self, _end, self._process, self._log)


def _end(process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    with suppress(OSError), log, process:  # leaving closes the pipes, and waits
        process.kill()


class TorchRunner:
    """Embeds in the worker: on a GPU, or on the CPU for a model that has no faithful export."""

    def __init__(self, recipe: Recipe, progress: OnProgress, gpu: str | None = None) -> None:
        self._job = {"recipe": asdict(recipe), "gpu": gpu}
        self._worker = Worker(progress, DeviceError if gpu else ModelUnavailableError)
        self._turn = threading.Lock()
        self._failure: DeviceError | None = None

    def embed(self, texts: Sequence[str], prefix: str) -> Floats:
        with self._turn:
            if self._failure:  # or the batch that waits would start torch again, for nothing
                raise self._failure
            try:
                return unpack(self._worker.ask("embed", texts=texts, prefix=prefix, **self._job))
            except DeviceError as error:
                self._failure = error
                raise

    def close(self) -> None:
        self._worker.close()
