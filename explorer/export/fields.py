"""`--fields`: the names that a user picks, and the bare columns that a table then is."""

from collections.abc import Iterable, Sequence
from typing import TextIO

from explorer.errors import UsageError
from explorer.export.rows import Row, cells_of, one_line, text_of
from explorer.store.filters import field_name, unknown_field


def parse_fields(typed: str) -> list[str]:
    names = list(dict.fromkeys(filter(None, map(field_name, typed.split(",")))))
    if not names:
        raise UsageError("--fields needs names with commas between them: --fields id,title,url")
    return names


def check_fields(names: Sequence[str], known: Sequence[str]) -> None:
    for name in names:
        if name not in known:
            raise unknown_field(name, known)


def write_columns(rows: Iterable[Row], names: Sequence[str], stream: TextIO) -> None:
    """One line a row and tabs between values, for `cut` and `xargs`."""
    for row in rows:
        stream.write("\t".join(one_line(text_of(v)) for v in cells_of(row, names).values()) + "\n")
