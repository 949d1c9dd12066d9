"""Reads a text or bytes the way that `add` does."""

import io

from explorer.read.clean import to_paper
from explorer.read.formats import read_entries
from explorer.read.record import Broken, Record


def entries(content, name="input", **options):
    data = content.encode() if isinstance(content, str) else content
    return list(read_entries(io.BytesIO(data), name, **options))


def papers(content, name="input", **options):
    """The papers of an input in which nothing is damaged."""
    found = entries(content, name, **options)
    assert [entry for entry in found if isinstance(entry, Broken) and not entry.harmless] == []
    return [to_paper(entry.values) for entry in found if isinstance(entry, Record)]


def texts(content, name="input", **options):
    return [(paper.title, paper.abstract) for paper in papers(content, name, **options)]


def outline(content, name="input", **options):
    """Each record's title, and in place of each damaged one its line."""
    return [
        entry.values.get("title") if isinstance(entry, Record) else entry.line
        for entry in entries(content, name, **options)
    ]
