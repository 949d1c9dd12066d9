"""The sources that a library remembers."""

import json
from collections import Counter
from dataclasses import asdict
from itertools import count
from pathlib import PurePath

from explorer.read.sources.source import Extent, ReadOptions, Source
from explorer.store.database import Database


def all_sources(db: Database) -> dict[int, Source]:
    """By number, which is the order in which they were first added."""
    return {
        number: Source(kind, location, name, Extent(extent), ReadOptions(**json.loads(options)))
        for number, kind, location, name, extent, options in db.execute("SELECT * FROM sources")
    }


def remember(db: Database, source: Source) -> int:
    """Store a source or its new options, and return its number."""
    number: int = db.execute(
        """INSERT INTO sources (kind, location, name, extent, options) VALUES (?, ?, ?, ?, ?)
        ON CONFLICT (kind, location) DO UPDATE SET options = excluded.options RETURNING number""",
        [
            source.kind,
            source.location,
            _free_name(db, source),
            source.extent,
            json.dumps(asdict(source.options)),
        ],
    ).fetchall()[0][0]
    return number


def live_papers_of(db: Database, source: int) -> list[int]:
    query = """SELECT DISTINCT paper FROM records JOIN rows USING (paper) WHERE source = ?
        ORDER BY paper"""
    return [paper for (paper,) in db.execute(query, [source])]


def live_counts(db: Database) -> Counter[int]:
    """How many live papers each source has. It reads an index alone, and no record."""
    query = """SELECT source, count(*) FROM (SELECT DISTINCT paper, source FROM records)
        CROSS JOIN rows USING (paper) GROUP BY source"""
    return Counter(dict(db.execute(query)))


def _free_name(db: Database, source: Source) -> str:
    """Two files called papers.csv are told apart by their folders."""
    name = source.name
    longer = f"{PurePath(source.location).parent.name}/{name}"
    names = (name if n == 0 else longer if n == 1 else f"{longer}-{n}" for n in count())
    query = "SELECT 1 FROM sources WHERE name = ?"
    return next(name for name in names if not db.execute(query, [name]).fetchone())
