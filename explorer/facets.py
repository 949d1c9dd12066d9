"""The fields worth filtering by, with the number of papers that each value would give."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from explorer.output.rows import items_of, select_fields
from explorer.store import revisions, topics, vectors
from explorer.store.database import Database
from explorer.store.filters import parse_condition, rows_passing
from explorer.store.papers import IN_LIST, as_list, papers_at
from explorer.text.folding import fold

_MOST_FIELDS = 8
_MOST_VALUES = 100
_MOST_NUMBERS = 30  # with more, a field is a measure, for `>` and `<`
_LONGEST_VALUE = 120
_FIRST = ("topic", "year", "venue")
_LAST = ("authors", "source", "added")
# These say which paper it is, or where in an issue it stands.
_NEVER = frozenset(
    """id title aliases doi url pages page volume number issue month day edition isbn issn
    eprint file citekey urldate""".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Value:
    label: str
    condition: str  # for `where`
    count: int


@dataclass(frozen=True)
class Facet:
    field: str
    values: list[Value]
    is_cut: bool  # whether it has rarer values too


@dataclass(frozen=True)
class Facets:
    facets: list[Facet]
    total: int
    passing: list[str] | None  # ids; None where there is no filter
    version: str  # changes with the papers, their vectors or the topics
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return vars(self) | {"facets": list(map(asdict, self.facets))}


class _Count(NamedTuple):
    folded: str
    number: float | None
    row: int  # of one paper that has the value
    papers: int


def facets(db: Database, where: Sequence[str]) -> Facets:
    """A field's counts ignore its own `=` conditions, since one more of those widens the filter."""
    grouped: defaultdict[str | None, list[str]] = defaultdict(list)
    for text in where:
        condition = parse_condition(text)
        grouped[condition.field if condition.operator == "=" else None].append(text)
    passing = {field: rows_passing(db, conditions) for field, conditions in grouped.items()}

    def rows(ignoring: str = "") -> set[int] | None:
        sets = [found.rows or set() for field, found in passing.items() if field != ignoring]
        return set.intersection(*sets) if sets else None

    total = revisions.current(db).papers
    return Facets(
        [
            _facet(db, field, rows(ignoring=field), grouped.get(field, []))
            for field in _useful_fields(db, total)
        ],
        total,
        _ids(db, rows()),
        _version(db),
        [note for found in passing.values() for note in found.notes],
    )


def _useful_fields(db: Database, total: int) -> list[str]:
    """Fields whose values are short, recur, and tell some papers from others."""
    query = """SELECT count(*), sum(papers), count(number), avg(length(folded)) FROM
        (SELECT folded, number, count(*) AS papers FROM field_values WHERE field = ? GROUP BY 1)"""
    uses = {}
    for field in _fields(db):
        if field in _NEVER:
            continue
        distinct, entries, numbers, length = db.execute(query, [field]).fetchone()
        divides = distinct > 1 or entries < total
        recurs = distinct < entries * (1 if field in _FIRST + _LAST else 0.9)
        is_measure = numbers > _MOST_NUMBERS and field not in _FIRST
        if divides and recurs and not is_measure and length <= _LONGEST_VALUE:
            uses[field] = (min(entries, total), -distinct)
    own = sorted(uses.keys() - {*_FIRST, *_LAST}, key=lambda f: (uses[f], f), reverse=True)
    first, last = ([field for field in fields if field in uses] for fields in (_FIRST, _LAST))
    return first + own[: _MOST_FIELDS - len(first) - len(last)] + last


def _fields(db: Database) -> Iterator[str]:
    """Steps along the index, where DISTINCT would read all of it."""
    field, query = "", "SELECT min(field) FROM field_values WHERE field > ?"
    while field := db.execute(query, [field]).fetchone()[0]:
        yield field


def _facet(db: Database, field: str, rows: set[int] | None, chosen: Sequence[str]) -> Facet:
    source = "field_values"
    if rows is not None:
        source = "json_each(:rows) CROSS JOIN field_values ON row = value"
    # What is chosen must stay in sight, however rare.
    query = f"""SELECT folded, number, min(row), count(*) FROM {source}
        WHERE field = :field AND length(folded) <= {2 * _LONGEST_VALUE} GROUP BY 1
        ORDER BY folded IN (SELECT value FROM json_each(:chosen)) DESC, 4 DESC, 1
        LIMIT {_MOST_VALUES + 1}"""
    given = {
        "field": field,
        "rows": as_list(rows or ()),
        "chosen": json.dumps([parse_condition(text).value for text in chosen]),
    }
    found = [_Count(*values) for values in db.execute(query, given)]
    counts = sorted(found[:_MOST_VALUES], key=lambda count: (-count.papers, count.folded))
    if field in ("year", "added"):
        counts.sort(key=lambda count: count.folded, reverse=True)
    return Facet(field, list(_values(db, field, counts)), len(found) > _MOST_VALUES)


def _values(db: Database, field: str, counts: Sequence[_Count]) -> Iterator[Value]:
    """The store keeps values folded, so each takes its spelling from a paper."""
    papers = papers_at(db, (count.row for count in counts))
    for count in counts:
        items = items_of(select_fields(papers[count.row].to_dict(), [field])[field])
        label = next((item for item in items if fold(item) == count.folded), count.folded)
        value = f"{count.number:.0f}" if field == "topic" else label
        sign = "==" if value.startswith("=") else "="
        yield Value(label, f"{field}{sign}{value}", count.papers)


def _ids(db: Database, rows: set[int] | None) -> list[str] | None:
    query = f"SELECT id FROM rows JOIN papers ON number = paper WHERE row {IN_LIST}"
    return None if rows is None else [name for (name,) in db.execute(query, [as_list(rows)])]


def _version(db: Database) -> str:
    space = vectors.find_space(db)
    state = revisions.current(db), space, vectors.latest_vector(db), topics.names(db)
    return hashlib.sha256(ascii(state).encode()).hexdigest()[:16]
