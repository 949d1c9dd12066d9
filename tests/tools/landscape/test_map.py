"""The layout: what lies where, what is cached, and what is labelled."""

import json
import shutil

import numpy as np
import pytest

from explorer import Library
from explorer.tools.landscape import layout
from tests.tools.landscape.subjects import paper, papers, subjects_in


def places(library, **options):
    return {point.id: (point.x, point.y) for point in library.map(**options).points}


def neighbour(found, of):
    return min(
        found.keys() - {of}, key=lambda other: np.hypot(*np.subtract(found[other], found[of]))
    )


@pytest.fixture
def layouts(monkeypatch):
    """The size of each layout that is made anew."""
    made, lay_out = [], layout.lay_out
    monkeypatch.setattr(
        layout, "lay_out", lambda rows, on: made.append(len(rows)) or lay_out(rows, on)
    )
    return made


@pytest.mark.parametrize("most_fitted", [100, 18])
def test_papers_lie_beside_their_own_subject(field, monkeypatch, most_fitted):
    monkeypatch.setattr(layout, "_MOST_FITTED", most_fitted)
    found = places(field)
    assert len(set(found.values())) == 24
    assert all(len(subjects_in([one, neighbour(found, one)])) == 1 for one in found)


def test_the_json_has_each_paper_with_its_saved_topic(library, cli, tmp_path):
    library.add(papers(4))
    points = json.loads(cli("map", "--json").stdout)["points"]
    assert set(points[0]) == {"id", "x", "y", "topic"}
    saved = {one: topic.id for topic in library.topics() for one in topic.papers}
    assert {point["id"]: point["topic"] for point in points} == saved
    cli("map", "-o", tmp_path / "points.json")
    assert json.loads((tmp_path / "points.json").read_text())["points"] == points


def test_a_few_changes_move_no_other_paper(field, layouts):
    before = places(field)
    field.add(paper("reef", 30), paper("rail", 31))
    field.remove("loaf0")
    field.topics(limit=2, save=True)
    after = places(field)
    assert layouts == [24]
    assert after.items() - before.items() == {(one, after[one]) for one in ("reef30", "rail31")}
    assert (neighbour(after, "reef30")[:4], neighbour(after, "rail31")[:4]) == ("reef", "rail")
    assert places(field) == after


def test_many_small_additions_or_a_new_model_redraw_all(field, layouts):
    field.map()
    for start in (20, 30):
        field.add(papers(4, ["star"], start=start))
        field.map()
    field.rebuild(model="best")
    field.map()
    assert layouts == [24, 32, 32]


@pytest.mark.parametrize("harm", ["truncated", "overwritten", "manifest", "labels", "foreign"])
def test_a_bad_cache_is_made_again(field, layouts, tmp_path, harm):
    before, cache = field.map(), field.path / "cache"
    [points], manifest = cache.glob("map-*"), cache / "map.json"
    if harm == "foreign":
        with Library(tmp_path / "other") as other:
            other.add(papers(8))
            other.map()
        shutil.copytree(other.path / "cache", cache, dirs_exist_ok=True)
    elif harm in ("truncated", "overwritten"):
        points.write_bytes(points.read_bytes()[:-4] + b"1234" * (harm == "overwritten"))
    elif harm == "labels":
        manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"labels": [[1]]}))
    else:
        manifest.write_text("[]")
    layouts.clear()
    assert field.map() == field.map() == before
    assert (layouts, len(list(cache.glob("map-*")))) == ([24], 1)


def test_a_filter_keeps_the_places_and_names_of_the_whole(field):
    part = field.map(where="topic=2")
    assert places(field, where="topic=2").items() < places(field).items()
    assert [(label.text, label.size) for label in part.labels] == [(field.topics()[1].name, 8)]


def test_a_large_topic_has_finer_labels_on_its_own_papers(library):
    library.add(papers(20, ["reef", "rail", "loaf", "star"]))
    library.topics(limit=1)
    drawn = library.map()
    finer = [label for label in drawn.labels if label.level == 1]
    assert len({label.text for label in finer}) == 4
    [trains] = [
        label
        for label in finer
        if "freight" in label.text
        or "signal" in label.text
        or "track" in label.text
        or "timetable" in label.text
    ]
    assert neighbour(places(library) | {"label": (trains.x, trains.y)}, "label")[:4] == "rail"
    assert [label for label in library.map(where="id~rail").labels if label.level] == [trains]


def test_a_finer_label_does_not_repeat_what_its_topic_says(library):
    library.add(papers(20, ["reef", "rail", "loaf", "star"]))
    [topic] = library.topics(limit=1)
    finer = {part for each in library.map().labels if each.level for part in each.text.split(", ")}
    assert finer
    assert finer.isdisjoint(topic.name.split(", ")[:2])


def test_an_interrupted_layout_leaves_nothing_half_made(field):
    def interrupt(progress):
        if progress.task == "Laying out the map" and progress.done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Library(field.path, progress=interrupt).map()
    assert not list(field.path.glob("cache/map*"))
    assert len(field.map().points) == 24


@pytest.mark.parametrize("ending", ["html", "png", "json"])
def test_a_missing_folder_is_refused_before_any_layout(field, cli, layouts, tmp_path, ending):
    refused = cli("map", "-o", tmp_path / "missing" / f"map.{ending}")
    assert (refused.exit_code, layouts) == (1, [])
    assert "its folder does not exist" in refused.stderr
