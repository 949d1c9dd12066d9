"""Removals can be undone, and a library has one recipe at a time (rules 1 and 4)."""

import json
import sqlite3
from contextlib import closing

import pytest

from explorer import ExplorerError, Library
from explorer.index import vector_files
from tests.made_up import checked, counts, found, ids, paper, papers, word


def stop():
    raise KeyboardInterrupt


def test_a_removed_paper_comes_back_as_it_was(library, model, write_jsonl):
    library.add(path := write_jsonl(papers(3)))
    before = library.papers()
    assert library.remove("p1").removed == 1
    assert counts(library.add(path)) == {"unchanged": 2, "skipped": 1}
    assert list(checked(library.path)) == ["p0", "p2"]
    assert counts(library.add(path, restore=True)) == {"unchanged": 2, "added": 1}
    assert (library.papers(), len(model.documents)) == (before, 3)
    checked(library.path)


@pytest.mark.parametrize(
    ("arguments", "status", "fix"),
    [
        ([], 2, "Say what to remove"),
        (["p0", "nobody"], 1, "paper-explorer search"),
        (["--where", "title~beetles"], 1, "--yes"),
        (["--where", "titel~beetles", "--yes"], 1, "title"),
        (["--source", "papers.jsonl"], 1, "--yes"),
        (["--source", "other.jsonl", "--yes"], 1, "papers.jsonl"),
    ],
)
def test_a_refused_removal_changes_nothing(library, cli, write_jsonl, arguments, status, fix):
    library.add(write_jsonl(papers(3)))
    result = cli("remove", *arguments)
    assert (result.exit_code, len(checked(library.path))) == (status, 3)
    assert fix in result.stderr


def test_a_source_takes_only_what_it_alone_had(library, write_jsonl):
    library.add(write_jsonl(papers(2), "a/list.jsonl"), write_jsonl(papers(1, 3), "b/list.jsonl"))
    assert library.remove(source="b/list.jsonl").removed == 1
    library.sync()
    assert list(checked(library.path)) == ["p0", "p1"]


def test_rebuild_needs_no_source_and_embeds_only_when_asked(library, write_jsonl):
    library.add(path := write_jsonl(papers(5)))
    path.unlink()
    assert library.rebuild().embedded == library.rebuild(model="fast").embedded == 0
    assert library.rebuild(reembed=True).embedded == 5
    assert len(checked(library.path)) == 5


def test_add_refuses_a_second_model(library):
    library.add(paper(0))
    with pytest.raises(ExplorerError, match="rebuild --model"):
        library.add(paper(1), model="best")
    assert ids(library) == ["p0"]


def test_the_old_model_answers_until_the_new_one_is_whole(library, model):
    library.add(papers(70))
    reader, seen = Library(library.path), []
    model.before_embedding = lambda: seen.append(
        (reader.vectors()[1].shape, found(reader, word(5), mode="semantic")[0])
    )
    library.rebuild(model="best")
    assert set(seen) == {((70, 384), "p5")}
    assert reader.vectors()[1].shape == (70, 256)
    checked(library.path)


def test_an_interruption_while_indexing_loses_no_new_vector(library, monkeypatch):
    library.add(papers(30))
    with monkeypatch.context() as patch:
        patch.setattr(vector_files, "write_segment", lambda *_: stop())
        with pytest.raises(KeyboardInterrupt):
            library.rebuild(reembed=True)
    assert library.rebuild(reembed=True).embedded == 0
    assert (len(checked(library.path)), library.info().notes) == (30, [])


def test_an_interrupted_switch_can_be_given_up(library, model):
    library.add(papers(3))
    model.before_embedding = stop
    with pytest.raises(KeyboardInterrupt):
        library.rebuild(model="best")
    assert "interrupted" in library.info().notes[0]
    library.rebuild(model="fast")
    assert library.info().notes == []


def test_an_old_library_keeps_its_recipe(library):
    library.add(paper(0))
    with closing(sqlite3.connect(library.path / "library.db")) as db, db:
        db.execute("UPDATE spaces SET recipe = json_set(recipe, '$.preparation', 'rarest-words-1')")
    library.add(paper(1))
    with closing(sqlite3.connect(library.path / "library.db")) as db:
        [(recipe,)] = db.execute("SELECT recipe FROM spaces")
    assert json.loads(recipe)["preparation"] == "rarest-words-1"
    assert library.rebuild().embedded == 0
    assert library.rebuild(model="fast").embedded == 2
