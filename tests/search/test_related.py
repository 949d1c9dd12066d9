import pytest

from explorer import ExplorerError
from explorer.store import lookup
from tests.papers import ids

MODES = ["hybrid", "semantic", "keyword"]


@pytest.mark.parametrize("mode", MODES)
def test_the_nearest_comes_first_and_the_paper_itself_never(shelf, mode):
    found = ids(shelf.related("moss", mode=mode, limit=100))
    assert found[0] == "lichen"
    assert "moss" not in found


def test_related_needs_no_model(shelf, model):
    shelf.close()
    model.is_reachable = False
    results = shelf.related("tides")
    assert ids(results)[0] == "surge"
    assert results[0].similarity > 0
    assert "because" not in results.to_dicts()[0]


@pytest.mark.parametrize(
    ("name", "paper"),
    [
        ("10.1234/moss.1", "moss"),
        ("arxiv.org/pdf/2301.01234.pdf", "tides"),
        ("https://arxiv.org/abs/2301.01234v2", "tides"),
        ("storm surges and harbour TIDES.", "surge"),
        ("clay roofs", "lichen"),
        ("TideNet", "tides"),
        ("crumbcast", "bread"),
        ("Rye loaves go stale", "bread"),
        ("moss", "moss"),  # an id comes before a piece of two titles
    ],
)
def test_ways_to_name_a_paper(shelf, name, paper):
    assert shelf.show(name).paper.id == paper


def test_an_ambiguous_name_lists_the_papers(shelf):
    with pytest.raises(ExplorerError, match=r"(?s)2 papers fit.*tides  TideNet.*surge  Storm"):
        shelf.related("harbour")


@pytest.mark.parametrize(("name", "offered"), [("TideNt", "tides"), ("CrumbCost", "bread")])
def test_an_unknown_name_offers_the_nearest(shelf, name, offered):
    with pytest.raises(ExplorerError, match=rf"nearest are:\n  {offered} "):
        shelf.related(name)


def test_an_untitled_paper_is_called_by_its_coined_name_and_opening(shelf):
    assert shelf.show("bread").paper.label.startswith("CrumbCast: Rye loaves go stale.")


def test_each_subject_of_a_mixed_set_gets_its_share(shelf):
    shelf.add(
        {"id": f"m{n}", "abstract": f"Moss cover on slate roofs, part {n}."} for n in range(9)
    )
    results = shelf.related("moss", "tides", limit=2)
    assert {hit.because for hit in results} == {"moss", "tides"}
    assert next(hit.paper.id for hit in results if hit.because == "tides") == "surge"
    assert results[0].score >= results[1].score
    assert "2 subjects" in results.notes[0]


def test_papers_on_one_subject_are_pooled(shelf):
    shelf.add(
        {"id": "both", "abstract": "Moss and lichen cover slate roofs and clay roofs."},
        {"id": "one", "abstract": "Forty north faces were measured."},
    )
    results = shelf.related("moss", "lichen")
    assert (ids(results)[0], results.notes) == ("both", [])
    assert {hit.because for hit in results} <= {"moss", "lichen"}


@pytest.mark.parametrize("mode", MODES)
def test_a_counter_example_pushes_its_like_down(shelf, mode):
    shelf.add(
        {
            "id": "stormy",
            "abstract": "Ferry logs show harbour tides raised by storm surges, floods.",
        },
        {"id": "calm", "abstract": "Ferry logs of a steam company and its crews."},
    )
    assert ids(shelf.related("tides", mode=mode))[0] == "stormy"
    steered = ids(shelf.related("tides", unlike=["surge"], mode=mode))
    assert steered[0] == "calm"
    assert "surge" not in steered


def test_one_paper_cannot_be_liked_and_disliked(shelf):
    with pytest.raises(ExplorerError, match="Name it once"):
        shelf.related("tides", unlike="TideNet")


@pytest.mark.parametrize("mode", MODES)
def test_each_agrees_with_related(shelf, mode):
    pairs = shelf.related_each(limit=2, mode=mode)
    for paper in shelf.papers():
        expected = shelf.related(paper.id, limit=2, mode=mode)
        found = [pair for pair in pairs if pair.paper == paper.id]
        assert [(pair.rank, pair.related) for pair in found] == list(enumerate(ids(expected), 1))


def test_each_keeps_both_ends_inside_the_filter(shelf):
    pairs = shelf.related_each(where="decision=poster")
    assert [(pair.paper, pair.related) for pair in pairs] == [
        ("lichen", "tides"),
        ("tides", "lichen"),
    ]


def test_a_library_of_one_paper(library):
    library.add({"id": "only", "abstract": "Moss grows."})
    assert library.related("only") == library.related_each() == library.show("only").related == []
    assert [hit.close for hit in library.search("moss")] == [True]


def test_compare(shelf):
    found = shelf.compare("moss", "lichen").to_dict()
    assert [paper["id"] for paper in found["papers"]] == ["moss", "lichen"]
    assert found["similarity"] == shelf.related("moss")[0].similarity
    assert found["sentences"][0]["second"] == "Lichen spreads over clay roofs faster than moss."
    assert {term.lower() for term in found["shared"]} == {"moss", "roofs"}
    assert "slate roofs" in found["only_first"]
    assert "Lichen" in found["only_second"]


def test_the_nearest_papers_decisions_stand_beside_the_librarys(shelf):
    assert shelf.show("moss").notes == [
        "Decisions of the 3 nearest: 2 poster (50% of the library), 1 reject (25% of the library)."
        " Accepted: 67%, against 75% overall."
    ]
    assert shelf.related("bread", where="decision!=oral").notes == []


def test_a_paper_that_merely_mentions_a_name_is_not_taken_for_it(shelf):
    shelf.add(
        {"abstract": "Kelp grows on ropes in cold bays, " * 3 + "as RopeNet and Falcon show."}
    )
    for name in ("RopeNet", "Falcon"):
        with pytest.raises(ExplorerError, match="No paper is called"):
            shelf.remove(name)


def test_a_coined_name_means_the_paper_that_coined_it(shelf):
    shelf.add({"title": "Beyond TideNet"}, {"title": "TideNet++: More tides"})
    assert shelf.show("TideNet").paper.id == "tides"


def test_a_note_says_which_paper_a_piece_of_a_title_led_to(shelf):
    assert shelf.related("clay").notes[0] == "Papers like lichen: Lichen and moss on clay roofs"


def test_hits_and_papers_stand_for_their_ids_and_gaps_are_refused(shelf):
    hit = shelf.search("slate")[0]
    assert shelf.related(hit) == shelf.related(hit.paper) == shelf.related("moss")
    with pytest.raises(ExplorerError, match="Expected text"):
        shelf.embed(["moss", None, "tides"])


def test_a_very_large_library_knows_names_from_titles_alone(shelf, monkeypatch):
    monkeypatch.setattr(lookup, "_MOST_SCANNED", 1)
    assert shelf.show("TideNet").paper.id == "tides"
    with pytest.raises(ExplorerError, match="No paper is called"):
        shelf.show("crumbcast")
