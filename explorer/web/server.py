"""The socket, and the process's life around it."""

import errno
import os
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import uvicorn

from explorer.errors import ExplorerError
from explorer.library import Library
from explorer.web.app import create_app
from explorer.web.protocol import MOST_ADDRESS_BYTES

_LOOPBACK = "127.0.0.1"
_REDIRECT = """<!doctype html><meta http-equiv="refresh" content="0;url={0}">
<a href="{0}">Open Paper Explorer</a>"""


def listen(port: int) -> socket.socket:
    # asyncio sends small answers at once only on sockets that say they are TCP.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    if os.name == "posix":  # on Windows this would let two servers share the port
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((_LOOPBACK, port))
        listener.listen()
    except OSError as error:
        listener.close()
        cause = (
            "is in use, perhaps by another paper-explorer serve"
            if error.errno == errno.EADDRINUSE
            else f"cannot be opened ({error.strerror})"
        )
        raise ExplorerError(
            f"Port {port} {cause}. Choose another with --port, or any free one with --port 0."
        ) from error
    return listener


def address_of(listener: socket.socket, token: str) -> str:
    return f"http://{_LOOPBACK}:{listener.getsockname()[1]}/?{urlencode({'token': token})}"


def warm_up(library: Library) -> list[str]:
    """Load the model and the indexes before the first keystroke. Returns notes for the user."""
    first = library.papers(limit=1)
    return library.search(first[0].label, literal=True).notes if first else first.notes


@contextmanager
def opened_in_browser(address: str) -> Iterator[None]:
    """By way of a private file, since every account can read the browser's command line."""
    with tempfile.TemporaryDirectory(prefix="paper-explorer-", ignore_cleanup_errors=True) as name:
        page = Path(name, "open.html")
        page.write_text(_REDIRECT.format(address), encoding="utf-8")
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield


def run(library: Library, listener: socket.socket, token: str) -> None:
    """Answer until Ctrl-C, which is raised again here once the server has stopped."""
    config = uvicorn.Config(
        create_app(library, token),
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        http="h11",  # which bounds the size of headers
        ws="none",
        h11_max_incomplete_event_size=2 * MOST_ADDRESS_BYTES,
        timeout_graceful_shutdown=1,
    )
    uvicorn.Server(config).run(sockets=[listener])
