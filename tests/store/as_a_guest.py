"""Runs commands as a user who may read a library but not write to it.

    python -m tests.store.as_a_guest REHEARSAL FOLDER COMMAND...

Root may write anywhere, so it becomes another user. That user may be unable to read Python's own
files, so the commands are first run on REHEARSAL, which imports all that they need.
"""

import json
import os
import sys

from typer.testing import CliRunner

from explorer.cli.app import app
from explorer_index.models import encoder
from tests.fake_model import FakeModel

NOBODY = 65534


def run_all(folder, commands):
    lines = (["--library", folder, *command.split()] for command in commands)
    results = (CliRunner().invoke(app, line, catch_exceptions=False) for line in lines)
    return [(result.exit_code, result.stdout, result.stderr) for result in results]


if __name__ == "__main__":
    encoder.load_encoder = FakeModel().load
    rehearsal, folder, *commands = sys.argv[1:]
    run_all(rehearsal, commands)
    if os.getuid() == 0:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
    print(json.dumps(run_all(folder, commands)))
