"""Files as reference managers and databases really write them, against their known answers."""

import json
from pathlib import Path

import pytest

from explorer.read.clean import UnusableRecord, to_paper
from explorer.read.formats import read_entries
from explorer.read.record import Broken, Record
from explorer.text.cleaning import clean_text

SHARED = Path(__file__).parents[4] / "shared"
MANIFEST = SHARED / "formats" / "manifest.json"
EXPORTS = json.loads(MANIFEST.read_text(encoding="utf-8")) if MANIFEST.exists() else []

pytestmark = pytest.mark.skipif(not EXPORTS, reason="the real exports in ../shared are absent")


def entries_in(path):
    with path.open("rb") as stream:
        return list(read_entries(stream, path.name))


def papers_among(entries):
    for entry in entries:
        try:
            if isinstance(entry, Record):
                yield to_paper(entry.values)
        except UnusableRecord:
            continue


@pytest.mark.parametrize("export", EXPORTS, ids=lambda export: export["path"])
def test_export_gives_its_known_answers(export):
    entries = entries_in(MANIFEST.parent / export["path"])
    records = [entry for entry in entries if isinstance(entry, Record)]
    papers = list(papers_among(records))
    first = papers[0]

    assert [entry for entry in entries if isinstance(entry, Broken) and not entry.harmless] == []
    assert len(records) == export["records"]
    assert sum(bool(paper.abstract) for paper in papers) == export["records_with_abstract"]
    assert first.title == clean_text(export["first_title"])
    assert first.abstract.startswith(clean_text(export["first_abstract_starts"] or ""))
    assert first.year == export["first_year"] or export["first_year"] is None
    assert (export["first_author_family"] or "") in "".join(first.authors[:1])
    assert [to_paper(paper.to_dict()) for paper in papers] == papers


def test_pasted_abstracts_clean_to_the_text_of_the_conference_file():
    folder = SHARED / "data" / "iclr2025"
    heading, *entries = entries_in(folder / "pasted-list.txt")
    conference = {paper.abstract for paper in papers_among(entries_in(folder / "papers.jsonl.gz"))}

    assert (heading.line, heading.harmless) == (1, True)
    assert (
        len({paper.abstract for paper in papers_among(entries)} & conference) == len(entries) == 19
    )
