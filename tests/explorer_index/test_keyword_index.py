"""A large keyword index leaves the commonest terms out of the search, but not out of the scores."""

import random

import pytest

from explorer_index.keywords import keyword_index
from explorer_index.keywords.keyword_index import KeywordIndex
from tests.made_up import paper, word

COMMON = "beetles trapped plot summers"
SUBJECTS = ["heath", "marsh", "dunes", "scree", "copse", "fells", "moors", "glade"]


@pytest.fixture
def mixed(library):
    rng = random.Random(0)
    library.add(
        paper(n, title=" ".join(rng.choices(SUBJECTS, k=rng.randint(1, 3))), half=n % 2)
        for n in range(600)
    )
    return library


@pytest.mark.parametrize("where", [[], ["half=1"]])
@pytest.mark.parametrize(
    "telling",
    ["heath marsh dunes", f"{word(7)} {word(9)} {word(11)}"],
    ids=["enough match", "too few match"],
)
def test_the_page_is_the_same(mixed, monkeypatch, telling, where):
    def page():
        hits = mixed.search(f"{telling} {COMMON}", mode="keyword", where=where, literal=True)
        return [round(hit.score, 4) for hit in hits]

    def record(index, boosts):
        kept.append(weightiest(index, boosts))
        return kept[-1]

    exact, kept, weightiest = page(), [], KeywordIndex._weightiest
    monkeypatch.setattr(keyword_index, "_ALL_TERMS_UP_TO", 0)
    monkeypatch.setattr(KeywordIndex, "_weightiest", record)
    assert (page(), len(exact)) == (exact, 10)
    assert kept
    assert not any(("stems", "plot") in terms for terms in kept)
