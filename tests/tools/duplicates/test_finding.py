import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import ExplorerError, Library
from explorer.tools.duplicates import find
from tests.tools.duplicates.records import (
    ABSTRACT,
    ARTICLE,
    NO_PLACE,
    OTHER,
    PREPRINT,
    PUBLISHED,
    REVISED,
    TITLE,
    UNRELATED,
    groups,
)

ONE_PAGE = {"pages": "S12"}
EDITORIAL = {"title": "Editorial", "pages": "1-2"}
ELSEWHERE = {"number": "4", "pages": "501-510"}

# Each case is what the first and the second record change in ARTICLE.
SAME = {
    "initials and an abbreviated journal": (
        {},
        NO_PLACE | {"authors": ["Mueller G", "Berg T", "Li WH"], "venue": "J. Wall Ecol."},
    ),
    "names the wrong way round": ({}, NO_PLACE | {"authors": ["Greta, Müller", "Wen-Hui, Li"]}),
    "an acronym": (
        NO_PLACE | {"venue": "Advances in Neural Information Processing Systems 34"},
        NO_PLACE | {"venue": "NeurIPS 2021"},
    ),
    "short pages and no authors": ({}, {"pages": "pp. 434--44", "authors": []}),
    "garbled pages": ({}, {"pages": "Suppl-44"}),
    "pages that a spreadsheet took for a date": ({"pages": "8-12"}, {"pages": "12-Aug"}),
    "an article number": ({"pages": "1-11"}, {"pages": "104482"}),
    "online a year earlier": ({}, NO_PLACE | {"year": 2020}),
    "another spelling": ({}, NO_PLACE | {"title": TITLE.replace("ised", "ized").upper()}),
    "a slip": ({}, NO_PLACE | {"title": TITLE.replace("cushions", "cushoins")}),
    "a Greek letter": (
        {"title": "β-Carotene in wall mosses"},
        NO_PLACE | {"title": "Beta carotene in wall mosses"},
    ),
    "no subtitle": ({}, {"title": TITLE.partition(":")[0], "pages": None}),
    "a translated title": ({"title": f"[{TITLE}]"}, {"title": "Dichte Moospolster halten Wasser"}),
    "a database's notes": (
        {},
        NO_PLACE | {"title": f"{TITLE}.[Erratum appears in J Wall Ecol. 2022;15:9] [53 refs]"},
    ),
    "two DOIs for the same pages": ({"doi": "10.5555/a"}, {"doi": "10.2307/1"}),
    "one editorial twice": (EDITORIAL, EDITORIAL | {"venue": "J Wall Ecol"}),
    "one erratum twice": (
        {"title": f"Erratum: {TITLE}", "pages": "9"},
        {"title": f"Correction to {TITLE}", "pages": "9"},
    ),
    "a letter marked as one": ({"pages": "9"}, {"title": f"{TITLE} [Letter]", "pages": "9-10"}),
    "a Chinese title": (
        {"title": "石墙上苔藓的保水能力研究"},
        NO_PLACE | {"title": "石墙上苔藓的保水能力研究。"},
    ),
    "a lost space": ({}, NO_PLACE | {"title": TITLE.replace("water on", "wateron")}),
    "a preprint without the subtitle": (
        {},
        NO_PLACE | {"title": TITLE.partition(":")[0], "venue": None, "arxiv_id": "2001.01234"},
    ),
    "a retitled preprint with no authors": (PUBLISHED, NO_PLACE | PREPRINT | {"authors": []}),
    "a preprint with no abstract": ({}, NO_PLACE | {"venue": "arXiv preprint", "year": 2019}),
}
DISTINCT = {
    "editorials": (EDITORIAL, EDITORIAL | {"number": "4"}),
    "editorials with no pages": (EDITORIAL | NO_PLACE, EDITORIAL | NO_PLACE | {"note": "spring"}),
    "parts": (NO_PLACE | {"title": f"{TITLE}. Part I"}, NO_PLACE | {"title": f"{TITLE}. Part II"}),
    "lettered parts on one page": (
        ONE_PAGE | {"title": f"{TITLE}, part A"},
        ONE_PAGE | {"title": f"{TITLE}, part B"},
    ),
    "a sequel": ({"abstract": ABSTRACT}, NO_PLACE | {"title": f"{TITLE} II", "abstract": REVISED}),
    "an erratum": ({}, {"title": f"Erratum to: {TITLE}", "pages": None}),
    "a correction": ({}, {"title": f'"{TITLE}": Correction', "pages": None}),
    "a reply on the same page": (ONE_PAGE, ONE_PAGE | {"title": f"{TITLE} - Authors' reply"}),
    "two letters on one page": (ONE_PAGE, ONE_PAGE | {"authors": ["Okafor, N."]}),
    "yearly reports": (
        NO_PLACE | {"title": "Wall mosses of the county, 2020", "abstract": ABSTRACT},
        NO_PLACE | {"title": "Wall mosses of the county, 2021", "abstract": REVISED},
    ),
    "one title every year": (NO_PLACE, NO_PLACE | {"year": 2022}),
    "a review and its update": ({"pages": "CD001234"}, {"pages": "CD001234", "year": 2024}),
    "a meeting abstract": ({}, {"venue": "Bryology", "year": 2020, "volume": "3", "pages": "S12"}),
    "a meeting abstract in the same volume": ({}, ONE_PAGE | {"number": None}),
    "two meeting abstracts on one page": (
        ONE_PAGE | {"title": "Moss extract for hypertension in rats", "doi": "10.5555/all"},
        ONE_PAGE | {"title": "Moss extract for hypotension in rats", "doi": "10.5555/all"},
    ),
    "the same pages of another issue": ({}, {"number": "4", "title": "Lichens on slate roofs"}),
    "other authors": (NO_PLACE, NO_PLACE | {"authors": ["Müller, Karl", "Okafor, N."]}),
    "a journal whose name begins alike": (
        NO_PLACE | {"venue": "Moss"},
        NO_PLACE | {"venue": "Moss Research"},
    ),
    "a boilerplate abstract": (
        NO_PLACE | {"abstract": UNRELATED},
        NO_PLACE | {"abstract": UNRELATED, "title": "Lichens on slate roofs"},
    ),
    "a preprint that follows the paper up": (PUBLISHED, NO_PLACE | PREPRINT | {"year": 2023}),
    "another preprint by the same team": (
        PUBLISHED,
        NO_PLACE | PREPRINT | {"abstract": UNRELATED},
    ),
}


def add_pair(library, first, second):
    report = library.add(ARTICLE | first | {"id": "a"}, ARTICLE | second | {"id": "b"})
    assert report.added == 2


@pytest.mark.parametrize("case", SAME)
def test_one_record_exported_twice_is_found(library, case):
    add_pair(library, *SAME[case])
    assert groups(library) == [["a", "b"]]


@pytest.mark.parametrize("case", DISTINCT)
def test_papers_that_only_look_alike_are_left(library, case):
    add_pair(library, *DISTINCT[case])
    assert groups(library) == []


def test_a_retitled_preprint_is_found_without_the_model(library, model):
    model.is_reachable = False
    library.add(PREPRINT, OTHER, PUBLISHED)
    [group] = library.duplicates().groups
    assert [paper.id for paper in group.papers] == ["preprint", "article"]
    assert group.reason.startswith("a preprint and its published version, with the same authors")


def test_untitled_near_copies_are_found_but_not_two_years_reports(library):
    texts = [ABSTRACT, ABSTRACT.replace("nine", "ten"), f"In 2019: {UNRELATED}"]
    texts.append(f"In 2020: {UNRELATED}")
    library.add({"id": str(n), "abstract": text} for n, text in enumerate(texts))
    assert groups(library) == [["0", "1"]]


def test_a_sparse_record_that_fits_two_papers_joins_neither(library):
    sparse = {"id": "sparse", "title": TITLE, "authors": ["Müller, G."], "year": 2021}
    library.add(ARTICLE, sparse)
    assert groups(library) == [["article", "sparse"]]
    library.add(ARTICLE | ELSEWHERE | {"id": "later"}, ARTICLE | {"id": "copy", "venue": "JWE"})
    assert groups(library) == [["article", "copy"]]


def test_many_copies_are_one_group_and_many_editorials_none(library):
    library.add(ARTICLE | {"id": f"copy{n}", "note": n} for n in range(60))
    library.add(ARTICLE | EDITORIAL | {"id": f"ed{n}", "volume": n + 20} for n in range(60))
    assert groups(library) == [[f"copy{n}" for n in range(60)]]


def test_pairs_compared_grow_with_the_papers_not_with_their_square(tmp_path, model):
    draw, steps = random.Random(1), []
    words = [f"w{a}{b}" for a in "abcdefgh" for b in "abcdefgh"]
    with Library(tmp_path / "many", progress=steps.append) as library:
        library.add({"title": " ".join(draw.sample(words, 8))} for _ in range(600))
        assert groups(library) == []
    [pairs] = {step.total for step in steps if step.task == "Comparing pairs"}
    assert pairs < 600 * 30


def test_where_chooses_the_papers_that_are_compared(library):
    library.add(PREPRINT, PUBLISHED, ARTICLE | {"id": "copy"})
    assert groups(library, where="year=2021") == [["article", "copy"]]
    nothing = library.duplicates(where="year>2030")
    assert (nothing.groups, nothing.notes) == ([], ["No paper passes the filter year>2030."])


def test_one_paper_a_removed_copy_and_an_empty_library(library):
    library.add(PREPRINT, PUBLISHED)
    library.remove("preprint")
    assert groups(library) == []
    library.remove("article")
    assert "empty" in library.duplicates().notes[0]


ODD_TEXT = st.text("aZ1 -.,:[]()βς²٣苔\u0301", max_size=12)
ODD_RECORD = st.fixed_dictionaries(
    {"title": ODD_TEXT, "authors": st.lists(ODD_TEXT, max_size=2)},
    optional=dict.fromkeys(["abstract", "venue", "volume", "number", "pages"], ODD_TEXT),
)


@settings(max_examples=15)
@given(st.lists(ODD_RECORD, min_size=1, max_size=6))
def test_odd_fields_give_disjoint_groups_with_reasons(tmp_path_factory, model, records):
    with Library(tmp_path_factory.mktemp("odd")) as library:
        library.add(OTHER, *records, *(record | {"note": "again"} for record in records))
        found = library.duplicates().groups
    papers = [paper.id for group in found for paper in group.papers]
    assert len(papers) == len(set(papers))
    assert all(group.reason and len(group.papers) > 1 for group in found)


def test_the_command_shows_each_group_with_its_reason(library, cli):
    library.add(ARTICLE, ARTICLE | {"id": "copy", "title": f"{TITLE}\x1b[2J", "venue": "JWE"})
    shown = cli("duplicates").stdout
    assert "Müller, Greta et al. · JWE, 2021, 14(3), 434-444" in shown
    assert "2 papers in 1 group." in shown
    assert "\x1b" not in shown
    assert json.loads(cli("duplicates", "--json").stdout)["groups"] == [
        {"papers": ["article", "copy"], "reason": "the same title, authors and pages"}
    ]


def test_too_many_papers_are_refused_and_a_part_is_not(library, monkeypatch):
    library.add([PREPRINT, PUBLISHED, OTHER])
    monkeypatch.setattr(find, "_MOST_PAPERS", 2)
    for merge in (False, True):
        with pytest.raises(ExplorerError, match=r"(?s)compare 2 papers, and there are 3.*--where"):
            library.duplicates(merge=merge)
    assert groups(library, where="year>2000") == [["preprint", "article"]]
