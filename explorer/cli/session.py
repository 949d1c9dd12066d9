"""One command's run: its library, its questions, and how it ends."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import typer

from explorer.cli.progress import ProgressDisplay
from explorer.cli.terminal import safe, tell
from explorer.errors import ExplorerError, UsageError
from explorer.library import Library


@dataclass(frozen=True)
class Session:
    library: Library
    progress: ProgressDisplay

    def confirm(self, question: str) -> bool:
        self.progress.clear()
        if not (sys.stdin and sys.stdin.isatty()):
            raise ExplorerError(f"{question} Nothing was changed. To go ahead, add --yes.")
        try:
            return typer.confirm(safe(question), err=True)
        except typer.Abort:
            raise KeyboardInterrupt from None


@contextmanager
def session(context: typer.Context, folder: str | None) -> Iterator[Session]:
    progress = ProgressDisplay()
    try:
        try:
            named = context.meta["library"] if folder is None else folder
            with Library(named, progress=progress) as library:
                yield Session(library, progress)
            sys.stdout.flush()
        finally:
            progress.clear()
    except ExplorerError as error:
        tell(str(error), "Error: ", "red")
        raise typer.Exit(2 if isinstance(error, UsageError) else 1) from None
    except KeyboardInterrupt:
        tell("Stopped. Finished work is kept, and the same command goes on from there.")
        raise typer.Exit(130) from None
    except OSError as error:
        # What is still buffered would fail again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            tell(f"Cannot write the output: {error.strerror}. Try -o FILE.", "Error: ", "red")
            raise typer.Exit(1) from None
