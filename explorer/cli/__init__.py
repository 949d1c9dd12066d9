"""The command line: a thin face over `Library`."""

import gc
import io
import os
import sys

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def main() -> None:
    # Most of a cold query is imports, which make many objects and no garbage.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    # numpy's threads would spin, waiting for work, while the rest is still being imported.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    from explorer.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A C locale, or a pipe on Windows, would otherwise choke on the first accent.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        app(prog_name="paper-explorer", windows_expand_args=sys.argv[1:2] == ["add"])
    finally:
        gc.freeze()  # so that Python does not search them all again as it ends
