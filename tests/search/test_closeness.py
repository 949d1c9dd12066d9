import pytest

from explorer import Library
from explorer.ingest.sample import PAPERS_FILE
from tests.papers import filler


@pytest.mark.parametrize("others", [0, 400])
@pytest.mark.parametrize("mode", ["hybrid", "semantic", "keyword"])
def test_real_matches_end_where_they_should_at_any_size(shelf, mode, others):
    shelf.add(filler(others))
    results = shelf.search("harbour tides", mode=mode)
    assert {hit.paper.id for hit in results if hit.close} == {"tides", "surge"}
    assert not results.nothing_close


def test_nothing_close_names_the_words_that_no_paper_has(shelf):
    results = shelf.search("the quasars of distant galaxies")
    assert results.nothing_close
    assert len(results) == 6
    assert results.notes == ['No paper has "quasars", "distant", "galaxies".']


@pytest.mark.usefixtures("real_model")
def test_the_real_model_tells_its_own_subjects_from_foreign_ones(tmp_path):
    with Library(tmp_path / "real") as library:
        library.add(PAPERS_FILE)
        native = library.search("making language models less offensive")
        assert "toxi" in native[0].paper.title.lower() + native[0].paper.abstract
        assert (native[0].close, native[-1].close) == (True, False)
        for foreign in ("vitamin D and hip fractures", "the fall of the Roman republic"):
            assert library.search(foreign).nothing_close
