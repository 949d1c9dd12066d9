import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.store import sampling
from explorer.tools import filter_counts as facets

CONDITIONS = ["year=2020", "year=2021", "year>=2021", "track=théorie", "track!=Systems", "tags=a"]


@pytest.fixture
def filled(library):
    library.add(
        {
            "id": f"p{n}",
            "title": f"Paper number {n}",
            "authors": [f"Author {n}", "Zoë Žák"],
            "venue": "One venue",
            "year": 2020 + n % 3,
            "track": ["Théorie", "Systems", "=odd"][n % 5 % 3],
            "tags": ["A", "b"][: n % 4],
            "citations": n // 2,
            "serial": f"s{n}",
            "pages": "1-10" if n % 2 else "2-20",
            "review": f"{n % 2} " + "long " * 50,
        }
        for n in range(120)
    )
    return library


def counts(library, field, where=()):
    [facet] = [facet for facet in library.filter_counts(where=where).facets if facet.field == field]
    return {value.label: value.count for value in facet.values}


def test_only_fields_of_use_are_offered_as_papers_spell_them(filled):
    found = filled.filter_counts()
    assert [facet.field for facet in found.facets] == ["year", "tags", "track", "authors"]
    assert (found.total, found.passing) == (120, None)
    assert counts(filled, "track") == {"Théorie": 48, "Systems": 48, "=odd": 24}
    assert list(counts(filled, "year")) == ["2022", "2021", "2020"]


def test_a_long_list_is_cut_but_keeps_what_is_chosen(filled):
    assert filled.filter_counts().facets[-1].is_cut
    assert "Author 99" not in counts(filled, "authors")
    assert counts(filled, "authors", ["authors=author 99"])["Author 99"] == 1


def test_each_count_is_what_choosing_that_value_alone_would_give(filled):
    @settings(max_examples=15)
    @given(st.lists(st.sampled_from(CONDITIONS), max_size=3))
    def check(where):
        found = filled.filter_counts(where=where)
        if where:
            assert sorted(found.passing) == sorted(p.id for p in filled.papers(where=where))
        for facet in found.facets:
            others = [text for text in where if not text.startswith(f"{facet.field}=")]
            for value in facet.values[:3]:
                assert value.count == len(filled.papers(where=[*others, value.condition]))

    check()


def test_topics_are_offered_by_name_and_chosen_by_id(shared):
    facet = shared.filter_counts().facets[0]
    assert {(value.condition, value.label, value.count) for value in facet.values} == {
        (f"topic={topic.id}", topic.name, topic.size) for topic in shared.topics()
    }


def test_the_version_changes_with_the_library_and_only_then(copy):
    versions = [copy.filter_counts().version]
    assert copy.filter_counts(where="year=2019").version == versions[0]
    for change in (lambda: copy.remove("maths"), lambda: copy.topics(limit=2, save=True)):
        change()
        versions.append(copy.filter_counts().version)
    assert len(set(versions)) == 3


def test_a_large_library_is_counted_exactly_or_says_that_it_estimates(filled, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_SURVEYED", 50)
    monkeypatch.setattr(facets, "_SAMPLED", 40)
    assert counts(filled, "track") == {"Théorie": 48, "Systems": 48, "=odd": 24}
    assert counts(filled, "authors", ["authors=author 99"])["Author 99"] == 1
    assert filled.filter_counts().notes == filled.filter_counts(where="year=2020").notes == []
    found = filled.filter_counts(where="year>=2021")
    assert (found.count, len(found.passing), "estimates" in found.notes[0]) == (80, 50, True)
    assert sum(counts(filled, "track", ["year>=2021"]).values()) == 80
