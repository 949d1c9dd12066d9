"""Values from data frames, spreadsheets and Parquet, as JSON types."""

import math
from collections.abc import Mapping
from datetime import datetime, time
from typing import Any

from explorer.read.formats.limits import MAX_NESTING

_ALREADY_PLAIN = frozenset({str, int, bool, type(None)})


def plain_record(record: Mapping[Any, object], depth: int = 0) -> dict[str, Any]:
    """The record with string keys and JSON values; what a data frame marks as missing is None."""
    return {
        str(name): value if type(value) in _ALREADY_PLAIN else _plain(value, depth + 1)
        for name, value in record.items()
    }


def _plain(value: object, depth: int) -> object:
    # Cleaning rejects what lies deeper, with the record's place.
    if type(value) in _ALREADY_PLAIN or depth > MAX_NESTING:
        return value
    if isinstance(value, list | tuple):
        return [_plain(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return plain_record(value, depth)
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, set | frozenset):
        return sorted(map(str, value))
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if type(value).__name__ in ("NAType", "NaTType"):  # pandas, which need not be installed
        return None
    if hasattr(value, "tolist") and type(value).__name__ != "datetime64":  # numpy
        return _plain(value.tolist(), depth + 1)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value)
