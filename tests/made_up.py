"""Invented papers that a test can tell apart, and a check that a library's parts agree."""

import sqlite3
from contextlib import closing, contextmanager

import numpy as np

from explorer import Library


def word(number):
    """A word that only this paper has, and that no stemmer or speller changes."""
    return "zq" + "".join("bcdfghjkmn"[int(digit)] for digit in f"{number:04}") + "x"


def paper(number, **changes):
    return {
        "id": f"p{number}",
        "title": f"Counting {word(number)} beetles",
        "abstract": f"We trapped {word(number)} beetles on plot {number} for two summers.",
    } | changes


def papers(*span):
    return [paper(number) for number in range(*span)]


def ids(library):
    return [found.id for found in library.papers()]


def found(library, query, **options):
    return [hit.paper.id for hit in library.search(query, literal=True, **options)]


def counts(report):
    """The counts of a report that are not zero."""
    names = ("added", "updated", "unchanged", "removed")
    every = {name: getattr(report, name) for name in names}
    every |= {"merged": len(report.merged), "skipped": len(report.skipped)}
    return {name: count for name, count in every.items() if count}


def sql(folder, statement, *values):
    """Looks into a library's store, or changes it, behind the product's back."""
    with closing(sqlite3.connect(folder / "library.db", isolation_level=None)) as db:
        return db.execute(statement, values).fetchall()


@contextmanager
def mid_write(folder):
    """As if another command were in the middle of a transaction."""
    with closing(sqlite3.connect(folder / "library.db", isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


def checked(folder):
    """Each paper's title and abstract by id, once both indexes are seen to hold just these.

    Every title must have the word "beetles".
    """
    with Library(folder) as library:
        listed = {each.id: (each.title, each.abstract) for each in library.papers()}
        if listed:
            assert sorted(found(library, "beetles", mode="keyword", limit=999)) == sorted(listed)
            assert sorted(found(library, "beetles", limit=999)) == sorted(listed)
        info = library.info()
        assert (info.papers, info.healthy) == (len(listed), True)
        assert not any("damaged" in note for note in info.notes)
        if listed and not info.pending:
            names, vectors = library.vectors()
            # The fake model reads a query as it reads a document.
            expected = library.embed([" ".join(listed[name]) for name in names])
            np.testing.assert_allclose(vectors, expected, atol=1e-3)
        return listed
