"""`sync` follows the sources, and keeps a paper whenever it is in doubt."""

import json
import shutil

import pytest

from explorer.read import sources
from explorer.read.record import Record
from tests.made_up import checked, counts, found, ids, paper, papers


@pytest.fixture
def service(monkeypatch):
    """The records that every service answers with."""
    answer = []
    monkeypatch.setattr(sources, "read", lambda *_: (Record(values) for values in answer))
    return answer


def test_case_10_drops_and_updates_under_an_open_library(library, cli, cases, tmp_path):
    path = shutil.copy(cases / "10_sync/before.jsonl", tmp_path / "papers.jsonl")
    library.add(path)
    assert found(library, "ferry tides")[0] == "p2"
    shutil.copy(cases / "10_sync/after.jsonl", path)
    report = json.loads(cli("sync", "--json").stdout)
    assert [report[name] for name in ("unchanged", "updated", "removed", "embedded")] == [1] * 4
    assert "p2" not in found(library, "ferry tides")
    assert found(library, "stove", mode="keyword") == ["p3"]
    assert found(library, "rye", mode="keyword") == []


def test_a_dry_run_says_the_same_and_changes_nothing(library, model, write_jsonl):
    library.add(write_jsonl(papers(10)))
    before = library.papers()
    write_jsonl([paper(0, abstract="None came."), *papers(8, 12)])
    dry = library.sync(dry_run=True)
    assert (library.papers(), len(model.documents)) == (before, 10)
    assert "will ask" in dry.notes[0]
    real = library.sync(confirm=True)
    assert counts(dry) == counts(real) == {"added": 2, "updated": 1, "unchanged": 2, "removed": 7}
    assert dry.papers == real.papers == len(checked(library.path)) == 5


def test_the_stored_options_are_replayed_from_any_folder(library, tmp_path, monkeypatch):
    path = tmp_path / "sheet.csv"
    path.write_text("Title,Gist\nMoss,Grows slowly.\n", encoding="cp1251")
    monkeypatch.chdir(tmp_path)
    options = {"columns": {"abstract": "Gist"}, "set_fields": {"venue": "Roofs"}}
    library.add("sheet.csv", encoding="cp1251", **options)
    monkeypatch.chdir(library.path)
    path.write_text("Title,Gist\nTides,Прилив.\n", encoding="cp1251")
    library.sync()
    assert [(each.abstract, each.venue) for each in library.papers()] == [("Прилив.", "Roofs")]


def test_a_paper_goes_only_when_no_source_has_it(library, write_jsonl):
    library.add(write_jsonl(papers(2), "a.jsonl"), write_jsonl(papers(1, 3), "b.jsonl"))
    write_jsonl([paper(0)], "a.jsonl")
    assert library.sync().removed == 0
    write_jsonl([paper(2)], "b.jsonl")
    assert library.sync().removed == 1
    assert ids(library) == ["p0", "p2"]


def test_a_paper_that_moves_between_sources_keeps_its_id(library, write_jsonl):
    library.add(write_jsonl(papers(2), "a.jsonl"), write_jsonl([paper(2)], "b.jsonl"))
    write_jsonl([paper(0)], "a.jsonl")
    write_jsonl([paper(1, id="moved"), paper(2)], "b.jsonl")
    assert library.sync().removed == 0
    assert ids(library) == ["p0", "p1", "p2"]


@pytest.mark.parametrize(
    "content",
    [
        None,
        "",
        "[]",
        "\0\1\2",
        json.dumps(paper(0)) + "\n{broken",
        json.dumps(paper(0)) + '\n{"id": "p1"}',
    ],
)
def test_a_missing_empty_or_broken_source_removes_nothing(library, write_jsonl, content):
    library.add(path := write_jsonl(papers(3)))
    path.unlink() if content is None else path.write_text(content)
    report = library.sync(confirm=True)
    assert ids(library) == ["p0", "p1", "p2"]
    assert "remove --source papers.jsonl" in report.notes[0]


@pytest.mark.parametrize("content", ["[]", "buy milk\n", "title,abstract\n", "\0\1"])
def test_a_file_that_is_no_longer_papers_keeps_them_until_it_is_deleted(
    library, write_jsonl, content
):
    write_jsonl(papers(2), "refs/a.jsonl")
    first = write_jsonl(papers(2, 4), "refs/b.txt")
    library.add(first.parent)
    write_jsonl([paper(2), paper(3, year=2020), paper(4)], "refs/b.txt")
    path = first.rename(first.with_name("c.txt"))
    assert counts(library.sync()) == {"unchanged": 3, "updated": 1, "added": 1}

    path.write_text(content)
    write_jsonl([paper(0)], "refs/a.jsonl")
    assert "refs/c.txt gave no papers" in library.sync().notes[0]
    assert ids(library) == ["p0", "p2", "p3", "p4"]
    path.unlink()
    assert library.sync().removed == 3


def test_a_heading_in_a_file_does_not_keep_what_left_it(library, tmp_path):
    path = tmp_path / "refs" / "list.txt"
    path.parent.mkdir()
    texts = ["论文列表", *(each["abstract"] * 5 for each in papers(4))]
    path.write_text("\n\n".join(texts), encoding="utf-8")
    assert counts(library.add(path.parent)) == {"added": 4, "skipped": 1}
    path.write_text("\n\n".join(texts[:-1]), encoding="utf-8")
    assert library.sync().removed == 1


@pytest.mark.parametrize("name", ["10.1000/beetles", "iclr-2025"])
def test_a_service_never_blanks_an_abstract(library, service, name):
    service[:] = [paper(1)]
    library.add(name)
    service[:] = [paper(1, abstract="")]
    assert counts(library.sync()) == {"unchanged": 1}
    service[:] = [paper(1, abstract="No abstract available.", year=2020)]
    assert counts(library.add(name)) == {"updated": 1}
    assert [(each.abstract, each.year) for each in library.papers()] == [
        (paper(1)["abstract"], 2020)
    ]


def test_a_user_may_blank_an_abstract(library, write_jsonl):
    library.add(write_jsonl([paper(1)]))
    write_jsonl([paper(1, abstract="")])
    library.sync()
    assert library.papers()[0].abstract == ""


def test_a_query_only_adds(library, service):
    service[:] = papers(2)
    library.add("arxiv:ti:beetles")
    service[:] = [paper(2)]
    assert counts(library.sync()) == {"added": 1}


def test_standard_input_and_objects_are_never_synced(library, cli):
    library.add(paper(0))
    cli("add", "-", stdin=json.dumps(paper(1)))
    assert cli("sync", stdin=json.dumps(paper(2))).exit_code == 0
    assert ids(library) == ["p0", "p1"]


def test_a_removed_paper_stays_out(library, write_jsonl):
    library.add(write_jsonl(papers(2)))
    library.remove("p1")
    write_jsonl([paper(0), paper(1, abstract="None came.")])
    library.sync()
    library.add(paper(1, id="again", abstract="None came."))
    assert ids(library) == ["p0"]


@pytest.mark.parametrize(("had", "lost", "asks"), [(6, 5, 0), (30, 6, 0), (29, 6, 1), (40, 9, 1)])
def test_it_asks_before_dropping_over_a_fifth_and_over_five(library, write_jsonl, had, lost, asks):
    library.add(write_jsonl(papers(had)))
    write_jsonl(papers(lost, had))
    questions = []
    assert library.sync(confirm=questions.append).removed == (0 if asks else lost)
    assert [f"{lost} of its {had}" in question for question in questions] == [True] * asks


def test_with_no_terminal_the_question_fails_and_changes_nothing(library, cli, write_jsonl):
    library.add(write_jsonl(papers(10)))
    before = ids(library)
    write_jsonl(papers(10, 12))
    result = cli("sync")
    assert (result.exit_code, ids(library)) == (1, before)
    assert "--yes" in result.stderr
    assert cli("sync", "--yes").exit_code == 0
    assert ids(library) == ["p10", "p11"]
