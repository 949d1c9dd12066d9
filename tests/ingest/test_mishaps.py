"""Rule 2: a kill, Ctrl-C or a full disk loses no finished work, and the same command resumes."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from explorer import Library
from explorer.store import database
from tests.conftest import ROOT
from tests.made_up import checked, paper, papers

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and signals")

# Each command, and the same as a call.
COMMANDS = {
    "first add": (["add", "{file}"], lambda library, file: library.add(file)),
    "add": (["add", "{file}"], lambda library, file: library.add(file)),
    "remove": (
        ["remove", "--where", "year=2020", "--yes"],
        lambda library, _: library.remove(where="year=2020"),
    ),
    "rebuild": (["rebuild"], lambda library, _: library.rebuild()),
    "model": (["rebuild", "--model", "best"], lambda library, _: library.rebuild(model="best")),
    "reembed": (["rebuild", "--reembed"], lambda library, _: library.rebuild(reembed=True)),
}


def papers_in(folder):
    return checked(folder) if database.exists(folder) else {}


@pytest.fixture
def suffer(library, write_jsonl):
    """Yields each run that met a mishap, having checked what it left and resumed it."""

    def runs(mishap, name):
        if name != "first add":
            library.add(write_jsonl([paper(n, year=2020 + n % 4) for n in range(10)]))
        file = write_jsonl([paper(1, abstract="None came."), *papers(10, 19)])
        command, call = COMMANDS[name]
        line = [sys.executable, "-m", "tests.ingest.mishaps", mishap, "--library", library.path]
        line += [word.format(file=file) for word in command]
        output = subprocess.check_output(line, cwd=ROOT, env=os.environ | {"OMP_NUM_THREADS": "1"})
        before, after = papers_in(library.path), papers_in(Path(f"{library.path}-0"))
        for run in map(json.loads, output.splitlines()):
            folder = Path(run["folder"])
            # Reading mends the cache, so it gets a copy, and the command meets the wreck itself.
            copy = shutil.copytree(folder, f"{folder}-copy") if folder.exists() else folder
            assert papers_in(Path(copy)) in (before, after), run
            report = call(Library(folder), file)
            kept = max(map(int, re.findall(r"Embedding papers (\d+)", run["output"])), default=0)
            # A finished --reembed is the one command that does its work over again.
            assert report.embedded <= 10 - kept or (name, kept) == ("reembed", 10), run
            assert len(list((folder / "cache").iterdir())) == 4, "half-made files were left"
            assert checked(folder) == after
            assert Library(folder).info().notes == []
            assert "Traceback" not in run["output"], run["output"]
            yield run

    return runs


@pytest.mark.parametrize("name", COMMANDS)
def test_a_kill_at_any_step(suffer, name):
    statuses = [run["status"] for run in suffer("kill", name)]
    assert set(statuses) == {-signal.SIGKILL}
    assert len(statuses) > 12


@pytest.mark.parametrize("name", ["first add", "model"])
def test_ctrl_c_at_any_step(suffer, name):
    runs = list(suffer("interrupt", name))
    assert {run["status"] for run in runs} == {130}
    assert all("Finished work is kept" in run["output"] for run in runs)


@pytest.mark.parametrize("name", ["first add", "model"])
def test_running_out_of_space(suffer, name):
    failed = [run for run in suffer("fill", name) if run["status"]]
    assert {run["status"] for run in failed} == {1}
    assert all("free space" in run["output"] for run in failed)
