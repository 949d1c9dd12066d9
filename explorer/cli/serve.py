"""`serve`: the library in a browser."""

import signal
import sys
from contextlib import nullcontext
from typing import Annotated

import typer

from explorer.cli import options
from explorer.cli.session import session
from explorer.cli.terminal import tell
from explorer.library import Library
from explorer_index.progress import Progress


def serve(
    context: typer.Context,
    port: Annotated[
        int, typer.Option("--port", min=0, max=65535, metavar="P", help="0 takes any free port.")
    ] = 8765,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Open no browser.")] = False,
    library: options.LibraryFolder = None,
) -> None:
    """Explore the library in a browser.

    Only this machine can reach it, and only with the token in the address that is printed. Scripts
    send the header "Authorization: Bearer TOKEN". To choose the token, set PAPER_EXPLORER_TOKEN.

    \b
    Examples:
      paper-explorer serve
      paper-explorer serve --port 9000 --no-browser
    """
    from explorer.web import guards, server

    is_starting = True

    def show_progress(step: Progress) -> None:
        if is_starting:  # afterwards, the page says what it is waiting for
            run.progress(step)

    named = context.meta["library"] if library is None else library
    with (
        session(context, library) as run,
        server.listen(port) as listener,
        Library(named, progress=show_progress) as served,
    ):
        token = guards.chosen_token()
        notes = server.warm_up(served)
        is_starting = False
        run.progress.clear()
        for note in notes:
            tell(note, style="yellow")
        address = server.address_of(listener, token)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that it tidies up
        typer.echo(address)
        tell("The page is at this address. Keep its token to yourself. Ctrl-C stops it.")
        try:
            with nullcontext() if no_browser else server.opened_in_browser(address):
                server.run(served, listener, token)
        except KeyboardInterrupt:
            raise typer.Exit(130) from None
