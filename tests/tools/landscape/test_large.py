"""Libraries too large to survey whole. The limit is lowered to 30 papers."""

import sqlite3
from contextlib import closing

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer import ExplorerError, Library
from explorer.store import sampling
from explorer.store import topics as stored
from explorer.store.database import DATABASE_FILE
from explorer.tools.landscape import layout
from tests.made_up import mid_write
from tests.tools.landscape.subjects import paper, papers, subjects_in, topic_of


@pytest.fixture
def large(library, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_SURVEYED", 30)
    monkeypatch.setattr(stored, "_BATCH", 16)
    library.add(papers(20, year=2020), papers(10, start=20, year=2024))
    return library


@given(st.sets(st.integers(1, 300)), st.sets(st.integers(1, 300)), st.integers(1, 40))
def test_a_parts_sample_has_what_the_whole_sample_has_of_it(part, rest, most):
    def sample(rows):
        return set(sampling.sample(np.array(sorted(rows), np.int64), most).tolist())

    assert len(sample(part)) == min(most, len(part))
    assert sample(part | rest) & part <= sample(part) <= part


def test_a_sample_is_grouped_and_every_paper_gets_a_topic(large):
    first, again = large.topics(limit=3), large.topics()
    assert list(first) == list(again)
    assert [topic.size for topic in first] == [30, 30, 30]
    assert sum(len(topic.papers) for topic in first) == 30
    assert "sample of 30 of the 90 papers. Sizes and --where topic= count them" in again.notes[0]
    for topic in first:
        members = [each.id for each in large.papers(where=f"topic={topic.id}")]
        assert (len(members), subjects_in(members)) == (30, subjects_in(topic.papers))


def test_unsaved_topics_have_estimated_sizes(large):
    found = large.topics(limit=3, where="year=2020")
    assert [topic.size for topic in found] == [2 * len(topic.papers) for topic in found]
    assert "Sizes are estimates" in found.notes[-1]
    assert not any("sample" in note for note in large.topics(where="year=2024").notes)


def test_a_programme_is_refused_rather_than_sampled(large):
    with pytest.raises(ExplorerError, match=r"can seat 30 papers, and there are 90.*--where"):
        large.topics(size=5)
    assert len(large.topics(size=5, where="year=2024")) == 6


def test_an_interrupted_save_keeps_the_old_topics(large):
    large.topics(limit=3)
    before = topic_of(large)

    def interrupt(progress):
        if progress.task == "Giving papers their topics" and progress.done > 20:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Library(large.path, progress=interrupt).topics(limit=2, save=True)
    assert topic_of(large) == before


def test_the_map_shows_a_sample_that_new_papers_hardly_change(large, cli, tmp_path, monkeypatch):
    before = large.map()
    assert (len(before.points), sum(topic.size for topic in before.topics)) == (30, 90)
    assert "sample of 30 of the 90 papers" in before.notes[0]
    monkeypatch.delattr(layout, "_t_sne")
    large.add(paper("reef", 50), paper("rail", 51))
    assert len(set(large.map().points) & set(before.points)) >= 28
    cli("map", "-o", tmp_path / "map.svg")
    assert "A sample of 30 papers" in (tmp_path / "map.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize("topics_are", ["saved", "new", "unsaved"])
def test_a_filtered_map_has_papers_from_outside_the_sample(large, topics_are):
    if topics_are == "saved":
        large.topics(limit=3)
    if topics_are == "unsaved":
        with mid_write(large.path):
            part = large.map(where="year=2024")
    else:
        part = large.map(where="year=2024")
    whole = large.map()
    assert {point.id for point in part.points} == {p.id for p in large.papers(where="year=2024")}
    assert 0 < len(set(part.points) & set(whole.points)) < len(part.points)
    for point in part.points:
        beside = min(whole.points, key=lambda p: np.hypot(p.x - point.x, p.y - point.y))
        of_its_topic = [p.id for p in whole.points if p.topic == point.topic]
        assert len(subjects_in([point.id, beside.id, *of_its_topic])) == 1


def test_a_new_paper_joins_in_as_many_steps_at_any_size(library, monkeypatch):
    def steps_to_join(number):
        with monkeypatch.context() as patch:
            patch.setattr(stored, "join_nearest", lambda *_: None)
            library.add(paper("reef", number))
        steps = []
        with closing(sqlite3.connect(library.path / DATABASE_FILE, isolation_level=None)) as db:
            db.set_progress_handler(lambda: steps.append(1), 1)
            stored.join_nearest(db, lambda _: None)
        assert "coral" in topic_of(library)[f"reef{number}"]
        return len(steps)

    library.add(papers(4))
    library.topics(limit=3)
    small = steps_to_join(500)
    library.add(papers(60, start=4))
    assert steps_to_join(501) <= 1.1 * small


def test_after_a_change_of_model_new_papers_still_join(field):
    field.rebuild(model="best")
    field.add(paper("rail", 40))
    assert topic_of(field)["rail40"] == topic_of(field)["rail0"]
