"""JSON Lines: one object a line, in ASCII so that no shell or code page can damage it."""

import json
from collections.abc import Iterable, Sequence
from typing import TextIO

from explorer.export.rows import Row, select_fields


def write_papers(rows: Iterable[Row], stream: TextIO, fields: Sequence[str] | None) -> None:
    write_table((select_fields(row, fields) for row in rows), stream)


def write_table(rows: Iterable[Row], stream: TextIO) -> None:
    for row in rows:
        stream.write(json.dumps(dict(row)) + "\n")
