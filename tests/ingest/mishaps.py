"""Runs one command again and again, each time in a process of its own that meets a mishap.

    python -m tests.ingest.mishaps kill|interrupt|fill --library FOLDER COMMAND...

Run N works on a copy of FOLDER, called FOLDER-N. A step is an SQL statement, the end of a
transaction, or an operation on one of the library's files. A line of JSON describes each run.
"""

import json
import os
import resource
import shutil
import signal
import sqlite3
import sys
from contextlib import suppress
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path

from explorer.cli import main
from explorer.cli.progress import ProgressDisplay
from explorer_index.models import encoder, machine
from tests.fake_model import FakeModel

BATCH = 4
_FILE_EVENTS = {"open", "os.chmod", "os.mkdir", "os.remove", "os.rename", "shutil.rmtree"}
_STATEMENTS_TO_TRY = 4


def watch(folder, step):
    """Call `step` with a description before each step."""

    class Watched(sqlite3.Connection):
        def execute(self, statement, *values):
            step("sql")
            return super().execute(statement, *values)

        def executescript(self, script):
            self.set_trace_callback(lambda statement: step("script"))
            super().executescript(script)
            self.set_trace_callback(None)

        def backup(self, target):
            super().backup(target, pages=40, progress=lambda *_: step("backup"))

        def __exit__(self, *error):
            step("commit")
            return super().__exit__(*error)

    def on_event(event, arguments):
        if event in _FILE_EVENTS and str(arguments[0]).startswith(str(folder)):
            is_read = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if not is_read and not str(arguments[0]).endswith(".lock"):
                step(event)

    sqlite3.connect = partial(sqlite3.connect, factory=Watched)
    sys.addaudithook(on_event)


def run(template, number, mishap):
    folder = template.with_name(f"{template.name}-{number}")
    log, (outlet, inlet) = folder.with_name(f"{folder.name}.log"), os.pipe()
    if template.exists():
        shutil.copytree(template, folder)
    if (child := os.fork()) == 0:
        # A pipe, since a limit on the size of files would cut a log file short.
        sys.stdout = sys.stderr = open(inlet, "w", 1, encoding="utf-8")  # noqa: PTH123, SIM115
        steps = []
        encoder.load_encoder = FakeModel().load
        ProgressDisplay.__call__ = lambda _, progress: print(progress.task, progress.done)

        def step(kind):
            steps.append(kind)
            mishap(len(steps))

        watch(folder, step)
        sys.argv[1:4] = ["--library", str(folder)]
        try:
            main()
        except SystemExit as end:
            if number == 0:
                log.write_text(json.dumps([steps, list(sys.modules)]))
            os._exit(end.code or 0)
    os.close(inlet)
    with open(outlet, encoding="utf-8") as pipe:  # noqa: PTH123
        output = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if number == 0:
        assert status == 0, output
        return json.loads(log.read_text())
    return {"folder": str(folder), "status": status, "output": output}


def signal_at(chosen, number, reached):
    if reached == chosen:
        signal.raise_signal(number)


def limit_files(size, reached):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def points_among(steps):
    """Every step that changes the disk, and a few of the statements between them."""
    statements = {
        kind: [n for n, step in enumerate(steps, 1) if step == kind] for kind in ("sql", "script")
    }
    others = [n for n, kind in enumerate(steps, 1) if kind not in statements]
    some = (found[:: len(found) // _STATEMENTS_TO_TRY + 1] for found in statements.values())
    return sorted(chain(others, *some))


if __name__ == "__main__":
    # One thread, so that each run takes the same steps.
    machine.usable_cores, machine._BATCH_PER_CORE, machine._THREADS = lambda: 1, BATCH, 1
    kind, template = sys.argv[1], Path(sys.argv[3])
    steps, modules = run(template, 0, lambda _: None)
    for name in modules:  # once, for all the runs
        with suppress(ImportError):
            import_module(name)
    points = points_among(steps)
    # sqlite3 swallows what is raised within a script, where Python would not see a real Ctrl-C.
    in_python = [point for point in points if steps[point - 1] != "script"]
    mishaps = {
        "kill": [partial(signal_at, point, signal.SIGKILL) for point in points],
        "interrupt": [partial(signal_at, point, signal.SIGINT) for point in in_python[::4]],
        "fill": [partial(limit_files, 1024 * size) for size in (0, 16, 40, 80, 160, 240)],
    }
    for number, mishap in enumerate(mishaps[kind], 1):
        print(json.dumps(run(template, number, mishap)), flush=True)
