"""What `related --each` and the search for owned papers do at their limits, which are lowered."""

import pytest

from explorer import ExplorerError
from explorer.search import related
from explorer.search import versions as owned


def test_too_many_papers_are_refused_and_a_part_is_not(shelf, monkeypatch):
    monkeypatch.setattr(related, "_MOST_PAPERS", 5)
    with pytest.raises(ExplorerError, match=r"can relate 5 papers, and there are 6.*--where"):
        shelf.related_each()
    assert shelf.related_each(where="decision=poster")


def test_too_many_pairs_are_refused_with_a_limit_that_works(shelf, monkeypatch):
    monkeypatch.setattr(related, "_MOST_PAIRS", 20)
    with pytest.raises(ExplorerError, match=r"would be 30 pairs.*-n 3,"):
        shelf.related_each(limit=1000)
    assert len(shelf.related_each(limit=3)) == 18


def test_a_title_that_very_many_papers_have_owns_none(library, write_jsonl, monkeypatch):
    library.add({"title": "Editorial", "doi": f"10.1234/{number}"} for number in range(6))
    mine = write_jsonl([{"title": "Editorial"}])
    assert len(library.related(file=mine)) == 0
    monkeypatch.setattr(owned, "_MOST_VERSIONS", 5)
    assert len(library.related(file=mine)) == 6


def test_a_name_that_very_many_papers_use_owns_none(library, write_jsonl, monkeypatch):
    library.add({"abstract": "We propose MossNet, a model of moss."}, {"title": "Beyond MossNet"})
    mine = write_jsonl([{"title": "MossNet: modelling roofs"}])
    assert len(library.related(file=mine)) == 1
    monkeypatch.setattr(owned, "_MOST_LISTED_USERS", 1)
    assert len(library.related(file=mine)) == 2
