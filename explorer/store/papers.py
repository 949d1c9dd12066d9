"""Reading papers: each is a fold of its records, made when it is asked for."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from typing import Any

from explorer.paper import Paper
from explorer.store.database import Database

_RECORDS = """
    SELECT {key}, papers.id, papers.added, fetched_abstracts.abstract, topics.name,
        (SELECT json_group_array(name) FROM names WHERE names.paper = papers.number),
        sources.name, records.data
    FROM {start}
    JOIN records ON records.paper = papers.number
    JOIN sources ON sources.number = records.source
    LEFT JOIN fetched_abstracts ON fetched_abstracts.paper = papers.number
    LEFT JOIN paper_topics ON paper_topics.paper = papers.number
    LEFT JOIN topics ON topics.number = paper_topics.topic
    WHERE {condition}
    ORDER BY {order}, records.source, records.number
"""
_LIVE = "rows JOIN papers ON papers.number = rows.paper"
IN_LIST = "IN (SELECT value FROM json_each(?))"


def as_list(numbers: Iterable[int]) -> str:
    """The parameter of `IN_LIST`, which has no limit on its length."""
    return json.dumps(list(map(int, numbers)))


def encode_record(record: Paper) -> str:
    values = {name: value for name, value in record.to_dict().items() if value}
    return json.dumps(values, ensure_ascii=False, separators=(",", ":"))


def decode_record(data: str) -> Paper:
    return Paper(**json.loads(data))


def records_of(db: Database, paper: int) -> list[Paper]:
    query = "SELECT data FROM records WHERE paper = ? ORDER BY source, number"
    return [decode_record(data) for (data,) in db.execute(query, [paper])]


def paper_numbered(db: Database, number: int) -> Paper:
    """One paper, whether it is live or removed."""
    query = _RECORDS.format(key="1", start="papers", condition="papers.number = ?", order="1")
    return next(_folded(db.execute(query, [number]).fetchall()))[1]


def number_at(db: Database, row: int) -> int:
    """The number of the paper in a live row."""
    number: int = db.execute("SELECT paper FROM rows WHERE row = ?", [row]).fetchone()[0]
    return number


def papers_at(db: Database, rows: Iterable[int]) -> dict[int, Paper]:
    return dict(_live(db, f"row {IN_LIST}", [as_list(rows)], order="row"))


def papers_above(db: Database, row: int) -> Iterator[tuple[int, Paper]]:
    return _live(db, "row > ?", [row], order="row")


def papers_as_added(db: Database, rows: Iterable[int] | None = None) -> Iterator[tuple[int, Paper]]:
    if rows is None:
        return _live(db, "true", [], order="records.paper")  # which needs no sorting
    return _live(db, f"row {IN_LIST}", [as_list(rows)], order="papers.number")


def ids_as_added(db: Database) -> dict[int, str]:
    """Each live row's id."""
    return dict(db.execute(f"SELECT row, id FROM {_LIVE} ORDER BY papers.number"))


def _live(
    db: Database, condition: str, parameters: Sequence[object], order: str
) -> Iterator[tuple[int, Paper]]:
    query = _RECORDS.format(key="row", start=_LIVE, condition=condition, order=order)
    return _folded(db.execute(query, parameters))


def _folded(found: Iterable[Sequence[Any]]) -> Iterator[tuple[int, Paper]]:
    for key, group in groupby(found, itemgetter(0)):
        records = list(group)
        _, identifier, added, fetched_abstract, topic, names, *_ = records[0]
        values: dict[str, Any] = {}
        fields: dict[str, Any] = {}
        for *_, data in records:
            record = json.loads(data)
            # The earliest source wins each field.
            for name, value in record.pop("fields", {}).items():
                fields.setdefault(name, value)
            values = record | values
        values.setdefault("abstract", fetched_abstract or "")
        values["id"] = identifier
        values["aliases"] = [name for name in json.loads(names) if name != identifier]
        sources = list(dict.fromkeys(source for *_, source, _ in records))
        values["fields"] = fields | {"source": sources, "added": added}
        if topic is not None:
            values["fields"]["topic"] = topic
        yield key, Paper(**values)
