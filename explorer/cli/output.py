"""Writes an answer where the options say, in the form that they say."""

import json
import sys
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from dataclasses import fields as fields_of
from typing import TextIO

from explorer import export
from explorer.errors import UsageError
from explorer.export import open_export
from explorer.export.rows import Row, Rows, parse_fields, select_fields
from explorer.results import Answer, Pair, Pairs, Results, Shown
from explorer.tools.listing import PaperStream


@dataclass(frozen=True)
class Output:
    """Settled before any work is done."""

    form: str
    file: str | None = None
    fields: list[str] | None = None

    @classmethod
    def chosen(
        cls,
        form: str | None = None,
        as_json: bool | None = None,
        target: str | None = None,
        fields: str | None = None,
    ) -> "Output":
        file = None if target == "-" else target
        form = named_form(form, as_json) or (export.format_of(file) if file else "table")
        return cls(form, file, None if fields is None else parse_fields(fields))

    def allow_only(self, forms: Sequence[str]) -> None:
        """`forms` are those beside table and json."""
        if self.form not in (allowed := ("table", "json", *forms)):
            raise UsageError(f"This cannot be written as {self.form}. Use {', '.join(allowed)}.")

    def opened(self) -> AbstractContextManager[TextIO]:
        return open_export(self.file, self.form) if self.file else nullcontext(sys.stdout)

    def export(self, answer: Answer, stream: TextIO) -> None:
        """Any form but the table that is laid out for a person."""
        if self.form == "json":
            _write_json(answer, self.fields, stream)
        else:
            usual = [field.name for field in fields_of(Pair)] if isinstance(answer, Pairs) else None
            export.write_rows(rows_of(answer), self.form, stream, self.fields or usual)


def named_form(form: str | None, as_json: bool | None) -> str | None:
    if as_json and form not in (None, "json"):
        raise UsageError(f"--json and --format {form} disagree. Give one of them.")
    return "json" if as_json else form


def rows_of(answer: Answer) -> Iterable[Row]:
    if isinstance(answer, Shown):
        return Rows([answer.paper])
    assert isinstance(answer, Results | PaperStream | Pairs)
    return Rows(answer)


def _write_json(answer: Answer, fields: list[str] | None, stream: TextIO) -> None:
    if isinstance(answer, PaperStream):
        stream.write('{"papers": [')
        for place, row in enumerate(rows_of(answer)):
            stream.write((", " if place else "") + json.dumps(select_fields(row, fields)))
        stream.write(f'], "notes": {json.dumps(answer.notes)}}}\n')
        return
    whole = answer.to_dict()
    if fields:
        for name in whole.keys() & {"results", "pairs"}:
            whole[name] = [select_fields(row, fields) for row in whole[name]]
    stream.write(json.dumps(whole) + "\n")
