"""One command's run: its library, its output, its questions, and how it ends."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from inspect import Parameter, Signature, signature
from typing import Any, TypeVar

import typer

from explorer.cli import options
from explorer.cli.output import Output, rows_of
from explorer.cli.progress import ProgressDisplay
from explorer.cli.terminal import Page, safe, tell
from explorer.errors import ExplorerError, UsageError
from explorer.export import PAPER_FORMATS
from explorer.export.rows import check_fields
from explorer.library import Library
from explorer.results import Answer, Pairs

_Answer = TypeVar("_Answer", bound=Answer)
_Command = Callable[..., None]


@dataclass
class Session:
    library: Library
    progress: ProgressDisplay
    output: Output

    def confirm(self, question: str) -> bool:
        self.progress.clear()
        if not (sys.stdin and sys.stdin.isatty()):
            raise ExplorerError(f"{question} Nothing was changed. To go ahead, add --yes.")
        try:
            return typer.confirm(safe(question), err=True)
        except typer.Abort:
            raise KeyboardInterrupt from None

    def tell_notes(self, notes: Iterable[str]) -> None:
        self.progress.clear()
        for note in notes:
            tell(note, style="yellow")

    def emit(self, answer: _Answer, draw: Callable[[Page, _Answer], None] | None = None) -> None:
        """`draw` lays the answer out for a person, unless the options ask for another form."""
        output = self.output
        if output.fields and (first := next(iter(rows_of(answer)), None)):
            stored = [] if isinstance(answer, Pairs) else self.library.field_names()
            check_fields(output.fields, [*first, *stored])
        self.tell_notes(answer.notes)
        with output.opened() as stream:
            if draw and output.form == "table" and not output.fields:
                draw(Page(stream), answer)
            else:
                output.export(answer, stream)
        if output.file:
            tell(f"Wrote {output.file}.")


def command(output_options: Mapping[str, object]) -> Callable[[_Command], _Command]:
    """Makes a command of a function that takes a `Session`, and then its own options.

    The command also gets the `output_options` and --library, from which the session is made.
    """

    def decorate(function: _Command) -> _Command:
        def run(context: typer.Context, library: str | None, **given: Any) -> None:
            folder = context.meta["library"] if library is None else library
            progress = ProgressDisplay()
            with _ending_clearly(progress), Library(folder, progress=progress) as opened:
                output = Output.chosen(**{name: given.pop(name) for name in output_options})
                output.allow_only(PAPER_FORMATS if options.Format in shared.values() else ())
                function(Session(opened, progress, output), **given)

        shared = {**output_options, "library": options.LibraryFolder}
        context = signature(run).parameters["context"]
        _session, *own = signature(function).parameters.values()
        added = [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=option)
            for name, option in shared.items()
        ]
        # Typer reads a command's options from these, and its help from the docstring.
        vars(run)["__signature__"] = Signature([context, *own, *added])
        run.__annotations__ = {one.name: one.annotation for one in (context, *own, *added)}
        run.__name__, run.__doc__ = function.__name__, function.__doc__
        return run

    return decorate


@contextmanager
def _ending_clearly(progress: ProgressDisplay) -> Iterator[None]:
    try:
        try:
            yield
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
