"""Keeps the page's map in step with the library, in the background.

Run as a module, this is the worker: it writes its progress and then the map as lines of JSON. In a
thread of the server it would hold the interpreter's lock against every search, could not be
stopped, and would keep its memory afterwards.
"""

import json
import os
import subprocess
import sys
import threading
from collections import deque

from explorer.errors import ExplorerError
from explorer.library import Library
from explorer.web.map_file import map_data

# -P keeps a folder named `explorer` in the working directory from being imported.
WORKER = [sys.executable, "-P", "-m", "explorer.web.map_job"]
_STARTING = b'{"progress":{"task":"Drawing the map","done":0,"total":null}}'
_CRASHED = "The map could not be drawn. To see why, run: paper-explorer map"


class MapJob:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._turn = threading.Lock()
        self._versions: deque[str] = deque(maxlen=20)  # two tabs may know different ones
        self._progress: bytes | None = None  # None unless the worker is running
        self._map = b""
        self._problem: str | None = None
        self._worker: subprocess.Popen[bytes] | None = None
        self._is_stopped = False

    def status(self, version: str) -> bytes:
        """As JSON: the `progress`, a `problem`, or a `map` that is no older than this version."""
        with self._turn:
            if self._problem:
                problem, self._problem = self._problem, None
                self._versions.clear()  # asking again tries again
                return json.dumps({"problem": problem}).encode()
            if self._progress is None and version not in self._versions:
                self._versions.append(version)
                self._progress = _STARTING
                threading.Thread(target=self._run, daemon=True).start()
            return self._progress or self._map

    def stop(self) -> None:
        with self._turn:
            self._is_stopped = True
            if self._worker:
                self._worker.kill()

    def _run(self) -> None:
        problem: str | None = _CRASHED
        try:
            self._map, problem = self._computed(), None
        except ExplorerError as error:
            problem = str(error)
        finally:
            with self._turn:
                self._progress, self._problem = None, problem

    def _computed(self) -> bytes:
        # The default library goes unnamed, so that the sample stands in for it there too.
        folder = self._library.path
        command = WORKER if folder == Library().path else [*WORKER, str(folder)]
        with self._turn:
            if self._is_stopped:
                return b""
            # In a session of its own, it hears of Ctrl-C only through `stop`.
            self._worker = worker = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, start_new_session=True
            )
        assert worker.stdout
        outcome = b""
        with worker:
            for line in worker.stdout:
                if line.startswith(b'{"progress"'):
                    self._progress = line
                else:
                    outcome = line
        if outcome.startswith(b'{"map"') and not worker.returncode:
            return outcome
        is_explained = outcome.startswith(b'{"problem"')
        raise ExplorerError(json.loads(outcome)["problem"] if is_explained else _CRASHED)


def _send(**status: object) -> None:
    sys.stdout.write(json.dumps(status, separators=(",", ":")) + "\n")
    sys.stdout.flush()


def work(folder: str | None = None) -> None:
    if hasattr(os, "nice"):
        os.nice(10)  # searches come first
    try:
        with Library(folder, progress=lambda step: _send(progress=vars(step))) as library:
            drawn = library.map()
            if not drawn.points:
                raise ExplorerError(" ".join(["There is nothing to draw yet.", *drawn.notes]))
            about = {"areTopicsSaved": drawn.topics.saved, "notes": drawn.notes}
            _send(map=map_data(drawn) | about)
    except ExplorerError as error:
        _send(problem=str(error))
    except (KeyboardInterrupt, BrokenPipeError):
        os._exit(0)  # the server has gone, and nothing is left to say


if __name__ == "__main__":
    work(*sys.argv[1:])
