"""The command that serves an AI assistant."""

import os
import signal
import sys

from typer import Context

from explorer.cli import options
from explorer.cli.session import session
from explorer.cli.terminal import tell


def mcp(context: Context, library: options.LibraryFolder = None) -> None:
    """Let an AI assistant search the library, read-only.

    It speaks the Model Context Protocol over standard input and output, so the assistant starts
    it. The tools are search, related, show, compare and info.

    \b
    Example:
      paper-explorer mcp --library ~/papers

    \b
    In the assistant's settings:
      {"mcpServers": {"papers": {"command": "paper-explorer", "args": ["mcp"]}}}
    """
    from explorer.mcp import serve

    with session(context, library) as run:
        run.library.papers(limit=1)  # a mistyped folder fails now, not in the middle of a chat
        if sys.stdin.isatty():
            tell("Waiting for an assistant; Ctrl-C stops. To set one up: paper-explorer mcp --help")
        # The SDK would first wait for another line of input, and there is nothing to save.
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
        serve(run.library)
