"""What a format's reader yields."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Record:
    """One entry as its source gave it, not yet cleaned.

    `values` holds JSON types only. Title, abstract and the other standard fields are under their
    standard names; the rest keep the source's names.
    """

    values: Mapping[str, object]
    line: int | None = None
    file: str | None = None  # set where the source is a folder
    guessed_encoding: str | None = None  # set where the bytes allow other readings


@dataclass(frozen=True)
class Broken:
    """An entry that could not be read. The reason names the cause and the fix."""

    reason: str
    line: int | None = None
    file: str | None = None
    harmless: bool = False  # no paper was lost, so `sync` may still trust the reading


Entry = Record | Broken
