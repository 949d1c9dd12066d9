"""Rule 7: which records are one paper, and what that paper is called."""

import pytest

from explorer import ExplorerError, Library
from tests.made_up import counts, ids, paper

LONG = "Lichens on old walls record a century of city air, one ring at a time. " * 3
OTHER = "Ferry logs from nine harbours give tides for years that had no gauge at all. " * 3
DOI, OTHER_DOI = "10.1000/walls", "10.1000/tides"
ARXIV = "https://arxiv.org/abs/2401.12345"
FORUM = "https://openreview.net/forum?id="


def titled(title="Lichen Rings", **fields):
    return {"title": title, **fields}


ONE_PAPER = {
    "doi": (titled(doi=DOI, year=2020), titled(doi=f"https://doi.org/{DOI.upper()}")),
    "folded title": (titled("Łichen: rings", doi=DOI), titled("LICHEN RÍNGS.", doi=DOI)),
    "arxiv": (titled(url=ARXIV), titled(url=f"{ARXIV}v2", year=2024)),
    "openreview": (titled(url=f"{FORUM}aB3"), titled(url=f"{FORUM}aB3", year=2025)),
    "abstract": (titled(abstract=LONG), titled(abstract=LONG.upper(), year=2020)),
    "abstract of 200": (titled(abstract="x" + LONG[:199]), {"abstract": "x" + LONG[:199]}),
    "one untitled": (titled(abstract=LONG), {"abstract": LONG}),
    "both untitled": ({"abstract": LONG, "year": 2020}, {"abstract": LONG}),
    "all but the id": (titled(id="a", year=2020), titled(id="b", year=2020)),
    "preprint": (
        titled(abstract=LONG, doi="10.48550/arXiv.2401.12345"),
        titled(abstract=LONG, doi=DOI),
    ),
}
TWO_PAPERS = {
    "title alone": (titled(year=2020), titled(year=2021)),
    "id alone": (titled(id="1"), titled("Tides", id="1")),
    "doi, other title": (titled(doi=DOI), titled("Tides", doi=DOI)),
    "doi, no title": (titled(doi=DOI), {"abstract": "Short.", "doi": DOI}),
    "abstract of 199": (titled(abstract=LONG[:199]), {"abstract": LONG[:199]}),
    "abstract, other title": (titled(abstract=LONG), titled("Tides", abstract=LONG)),
    "two dois": (titled(abstract=LONG, doi=DOI), titled(abstract=LONG, doi=OTHER_DOI)),
    "two dois as ids": (titled(abstract=LONG, id=DOI), titled(abstract=LONG, id=OTHER_DOI)),
    "two forums": (titled(abstract=LONG, url=f"{FORUM}a"), titled(abstract=LONG, url=f"{FORUM}b")),
}
either_order = pytest.mark.parametrize("order", [1, -1])


@either_order
@pytest.mark.parametrize("pair", ONE_PAPER.values(), ids=ONE_PAPER)
def test_these_merge(library, pair, order):
    assert counts(library.add(pair[::order])) == {"added": 1, "merged": 1}


@either_order
@pytest.mark.parametrize("pair", TWO_PAPERS.values(), ids=TWO_PAPERS)
def test_these_stay_apart(library, pair, order):
    assert counts(library.add(pair[::order])) == {"added": 2}
    assert len(set(ids(library))) == 2


def test_a_record_that_fits_two_papers_joins_neither(library):
    library.add(TWO_PAPERS["abstract, other title"])
    assert counts(library.add({"abstract": LONG})) == {"added": 1}


def test_a_record_without_a_doi_is_no_bridge_between_two(library):
    first, second = TWO_PAPERS["two dois"]
    assert counts(library.add(titled(abstract=LONG), first, second)) == {"added": 2, "merged": 1}
    assert [each.doi for each in library.papers()] == [DOI, OTHER_DOI]


@pytest.mark.parametrize(
    ("edit", "outcome"),
    [
        ({"title": "Tides", "doi": None}, "updated"),
        ({"abstract": OTHER, "doi": None}, "updated"),
        ({"title": "Tides", "abstract": OTHER}, "updated"),
        ({"id": "2"}, "updated"),
        ({"title": "Tides", "abstract": OTHER, "doi": None}, "added"),
        ({"abstract": OTHER, "doi": OTHER_DOI}, "added"),
    ],
)
def test_an_update_needs_more_than_the_id(library, write_jsonl, edit, outcome):
    before = titled(id="1", abstract=LONG, doi=DOI)
    library.add(write_jsonl([before]))
    assert counts(library.add(write_jsonl([before | edit]))) == {outcome: 1}
    assert (
        library.show("1").paper.title
        == (before | edit if outcome == "updated" else before)["title"]
    )


def test_a_renumbered_export_keeps_each_id_with_its_paper(library, write_jsonl):
    library.add(write_jsonl([paper(1), paper(2)]))
    write_jsonl([paper(3, id="p1"), paper(1, id="p2"), paper(2, id="p3")])
    assert counts(library.sync()) == {"added": 1, "updated": 2}
    first, second, third = library.papers()
    assert (first.id, first.title) == ("p1", paper(1)["title"])
    assert (second.id, second.title) == ("p2", paper(2)["title"])
    assert third.id.startswith("p1-")


def test_made_up_ids_are_the_same_in_every_library(library, tmp_path):
    records = [paper(1), paper(2, id="p1"), paper(3, id="")]
    library.add(records)
    other = Library(tmp_path / "other")
    other.add(paper(9), records)
    assert ids(other)[1:] == ids(library)


def test_a_made_up_id_yields_to_a_given_one_and_all_keep_resolving(library, write_jsonl):
    library.add(write_jsonl([{"abstract": LONG}], "pasted.jsonl"))
    [made_up] = ids(library)
    [merged] = library.add(write_jsonl([titled(id="first", abstract=LONG)], "a.jsonl")).merged
    assert (merged.id, merged.into) == (made_up, "first")
    library.add(write_jsonl([titled(id="second", abstract=LONG)], "b.jsonl"))

    write_jsonl([titled(id="third", abstract=LONG)], "b.jsonl")
    library.sync()
    library.remove(source="a.jsonl")
    library.remove("first")
    with pytest.raises(ExplorerError, match="--restore"):
        library.show(made_up)
    library.add(write_jsonl([{"abstract": LONG}], "pasted.jsonl"), restore=True)
    library.rebuild(reembed=True)
    for name in (made_up, "first", "second", "third"):
        assert library.show(name).paper.id == "first"


def test_a_made_up_id_survives_an_edit(library, write_jsonl):
    library.add(write_jsonl([titled(abstract=LONG)]))
    before = ids(library)
    write_jsonl([titled(abstract=OTHER)])
    assert counts(library.sync()) == {"updated": 1}
    assert ids(library) == before


def test_the_earliest_source_wins_each_field_until_it_is_forgotten(library, write_jsonl):
    first = write_jsonl([titled(doi=DOI, year=2020, note="first")], "a.jsonl")
    second = write_jsonl([titled(doi=DOI, year=2021, note="second", abstract=LONG)], "b.jsonl")
    library.add(first, second)
    library.add(second, first)
    [both] = library.papers()
    assert (both.year, both.fields["note"], both.abstract) == (2020, "first", LONG.strip())
    assert both.fields["source"] == ["a.jsonl", "b.jsonl"]

    assert library.remove(source=first).removed == 0
    [left] = library.papers(where="year=2021")
    assert (left.id, left.fields["note"]) == (both.id, "second")
