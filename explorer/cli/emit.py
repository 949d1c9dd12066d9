"""Sends an answer where the options say, in the form that they say."""

import json
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, TextIO

from explorer.cli.session import Session
from explorer.cli.terminal import Page, tell
from explorer.errors import UsageError
from explorer.export import exports
from explorer.export.fields import check_fields, parse_fields, write_columns
from explorer.results import Answer, Pairs, Papers, Results, Shown


@dataclass(frozen=True)
class Destination:
    form: str
    file: str | None = None
    fields: list[str] | None = None

    @classmethod
    def chosen(
        cls,
        form: str | None,
        as_json: bool,
        file: str | None = None,
        fields: str | None = None,
        forms: tuple[str, ...] = exports.PAPER_FORMATS,
    ) -> "Destination":
        """Settled before any work is done. `forms` are those beside table and json."""
        if as_json and form not in (None, "json"):
            raise UsageError(f"--json and --format {form} disagree. Give one of them.")
        file = None if file == "-" else file
        form = "json" if as_json else form or (exports.format_of(file) if file else "table")
        if form not in (allowed := ("table", "json", *forms)):
            raise UsageError(f"This cannot be written as {form}. Use {', '.join(allowed)}.")
        return cls(form, file, None if fields is None else parse_fields(fields))


def emit(run: Session, answer: Answer, to: Destination, draw: Callable[[Page], None]) -> None:
    run.progress.clear()
    if to.fields and isinstance(answer, Results | Papers | Pairs) and answer:
        known = [] if isinstance(answer, Pairs) else run.library._field_names()
        check_fields(to.fields, list(dict.fromkeys([*answer[0].to_dict(), *known])))
    for note in answer.notes:
        tell(note, style="yellow")
    with _opened(to) as stream:
        if to.form == "json":
            stream.write(json.dumps(_as_json(answer, to.fields)) + "\n")
        elif to.form == "table" and to.fields:
            write_columns(_rows(answer), to.fields, stream)
        elif to.form == "table":
            draw(Page(stream))
        elif isinstance(answer, Pairs):
            rows = (exports.select_fields(row, to.fields) for row in _rows(answer))
            exports.write_table(rows, to.form, stream)
        else:
            exports.write_papers(_rows(answer), to.form, stream, to.fields)
    if to.file:
        tell(f"Wrote {to.file}.")


def _opened(to: Destination) -> AbstractContextManager[TextIO]:
    return exports.open_export(to.file, to.form) if to.file else nullcontext(sys.stdout)


def _rows(answer: Answer) -> list[dict[str, Any]]:
    if isinstance(answer, Shown):
        return [answer.paper.to_dict()]
    assert isinstance(answer, Results | Papers | Pairs)
    return answer.to_dicts()


def _as_json(answer: Answer, fields: list[str] | None) -> dict[str, Any]:
    whole = answer.to_dict()
    if fields:
        for name in whole.keys() & {"results", "papers", "pairs"}:
            whole[name] = [exports.select_fields(row, fields) for row in whole[name]]
    return whole
