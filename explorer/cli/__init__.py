"""The command line: a thin face over `Library`."""

import io
import sys


def main() -> None:
    from explorer.cli.app import app

    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A C locale, or a pipe on Windows, would otherwise choke on the first accent.
            stream.reconfigure(encoding="utf-8", errors="replace")
    app(prog_name="paper-explorer", windows_expand_args=sys.argv[1:2] == ["add"])
