"""The built-in sample answers until there is a library, and never mixes into one."""

import gzip
import json
import os

import pytest

from explorer import ExplorerError, Library
from explorer.ingest import sample
from tests.made_up import found, ids, paper

RECORDS = [json.loads(line) for line in sample.PAPERS_FILE.read_bytes().splitlines()]


@pytest.fixture
def default(model, monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    with Library() as library:
        yield library


def test_the_sample_answers_and_says_so(default, model):
    results = default.related("UniDetox")
    assert len(results) == 10
    assert results.notes[:1] == default.info().notes == default.papers().notes == [sample.NOTE]
    assert f"{len(model.documents)} ICLR 2025 papers with model-written" in sample.NOTE
    assert not default.path.exists()


def test_it_is_embedded_once_and_not_for_a_listing(default, model):
    assert (len(default.papers()), model.documents) == (len(RECORDS), [])
    default.search("images")
    Library().search("toxic language")
    assert len(model.documents) == len(RECORDS)


@pytest.mark.skipif(os.name != "posix", reason="needs Unix's permissions")
def test_the_default_library_is_closed_to_other_accounts(default):
    default.add(paper(1))
    assert default.path.parent.stat().st_mode & 0o077 == 0


def test_it_never_mixes_into_a_library(default):
    default.search("images")
    default.add(paper(1))
    assert ids(default) == found(default, "generated images") == ["p1"]
    assert sample.NOTE not in default.search("images").notes
    default.remove("p1")
    with pytest.raises(ExplorerError, match="empty"):
        default.search("images")


def test_it_cannot_be_changed(default):
    for change in (default.sync, default.rebuild, lambda: default.remove("UniDetox")):
        with pytest.raises(ExplorerError, match="sample cannot be changed"):
            change()
    assert len(default.papers()) == len(RECORDS)


def test_it_still_answers_after_a_failed_add(default, tmp_path):
    with pytest.raises(ExplorerError):
        default.add(tmp_path / "typo.bib")
    assert default.papers().notes == [sample.NOTE]


def test_it_never_stands_in_for_a_named_library(model, monkeypatch, tmp_path):
    monkeypatch.setenv("PAPER_EXPLORER_LIBRARY", str(tmp_path / "named"))
    with pytest.raises(ExplorerError, match="no library"):
        Library().search("images")


def test_without_the_model_it_answers_by_keyword_until_it_can_do_better(default, model):
    model.is_reachable = False
    results = default.search("UniDetox")
    assert results[0].paper.title.startswith("UniDetox")
    assert "Could not download" in results.notes[1]
    model.is_reachable = True
    assert default.search("UniDetox").notes == [sample.NOTE]


def test_it_has_the_pasted_papers_with_their_real_details_and_its_own_words(shared_data):
    folder = shared_data / "iclr2025"
    lines = gzip.decompress((folder / "papers.jsonl.gz").read_bytes()).splitlines()
    real = {record["id"]: record for record in map(json.loads, lines)}
    for ours in RECORDS:
        theirs = real[ours["id"]]
        assert all(ours[name] == theirs[name] for name in ("title", "authors", "url"))
        assert not any(part in theirs["abstract"] for part in ours["abstract"].split(". "))
    titles = (folder / "pasted-list-titles.tsv").read_text(encoding="utf-8")
    pasted = {line.split()[0] for line in titles.splitlines()}
    assert len(pasted & {ours["id"] for ours in RECORDS}) == 19
