"""The parent's side of the torch worker.

torch and FAISS crash together on macOS, so torch only ever runs in a process of its own. The two
exchange one JSON object a line.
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

from explorer_index.arrays import Floats, normalised
from explorer_index.encoder import OnStep
from explorer_index.errors import ModelError, ModelUnavailableError
from explorer_index.recipe import Recipe

_SETTINGS = {
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "ORT_DISABLE_TELEMETRY": "1",
    "TOKENIZERS_PARALLELISM": "false",
}


class Worker:
    """A worker process, started when it is needed. It ends with its input, so with its parent."""

    def __init__(self, on_step: OnStep) -> None:
        self._on_step = on_step
        self._turn = threading.Lock()
        self._stop: weakref.finalize[..., Worker] | None = None

    def ask(self, job: str, **arguments: object) -> Any:
        """Run one job, passing its progress on, and return its result."""
        with self._turn:
            if not (self._stop and self._stop.alive):
                self._start()
            try:
                return self._exchange({"job": job, **arguments})
            except BaseException:
                self.close()  # or an interrupted job's result would answer the next job
                raise

    def close(self) -> None:
        if self._stop:
            self._stop()

    def _start(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the process
        search_path = [os.environ.get("PYTHONPATH"), str(Path(__file__).parents[1])]
        self._process = subprocess.Popen(
            # -P keeps the user's own files, in the working folder, from shadowing a package.
            [sys.executable, "-P", "-m", "explorer_index.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=os.environ | _SETTINGS | {"PYTHONPATH": os.pathsep.join(filter(None, search_path))},
        )
        self._stop = weakref.finalize(self, _end, self._process, self._log)

    def _exchange(self, request: dict[str, object]) -> Any:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None
        assert replies is not None
        with suppress(BrokenPipeError):
            requests.write(json.dumps(request).encode() + b"\n")
            requests.flush()
            for line in replies:
                match json.loads(line):
                    case {"step": [task, done, total]}:
                        self._on_step(task, done, total)
                    case {"error": message, "passing": passing}:
                        raise (ModelUnavailableError if passing else ModelError)(message)
                    case {"result": result}:
                        return result
        self._log.seek(0)
        last_words = self._log.read().decode(errors="replace").strip().splitlines()[-1:]
        raise ModelUnavailableError(
            f"The model's worker stopped ({''.join(last_words) or 'it was killed'}). "
            "Check that memory and disk space are free, then run the command again."
        )


def _end(process: subprocess.Popen[bytes], log: IO[bytes]) -> None:
    process.kill()
    process.communicate()
    log.close()


class TorchRunner:
    """The slow path, for a model that could not be exported faithfully."""

    def __init__(self, recipe: Recipe, on_step: OnStep) -> None:
        self._recipe = recipe
        self._worker = Worker(on_step)

    def embed(self, texts: Sequence[str], prefix: str) -> Floats:
        recipe = asdict(self._recipe)
        return normalised(self._worker.ask("embed", recipe=recipe, texts=texts, prefix=prefix))

    def close(self) -> None:
        self._worker.close()
