import math
import re

import pytest

from explorer import ExplorerError
from explorer.store import sampling
from explorer.tools import evaluate
from tests.made_up import papers
from tests.papers import filler


@pytest.fixture
def queries(write_jsonl):
    texts = {"q1": "copper strips", "q2": "rye loaves", "unjudged": "ferries"}
    return write_jsonl([{"_id": name, "text": text} for name, text in texts.items()], "q.jsonl")


def test_judgements_in_beir_form(shelf, queries, tmp_path):
    qrels = tmp_path / "qrels.tsv"
    lines = [
        "query-id\tcorpus-id\tscore",
        "q1\tlichen\t1",
        "q1\ttides\t2",
        "q2\tbread\t1",
        "q2\tgone\t1",
    ]
    qrels.write_text("\r\n".join(lines), encoding="utf-8-sig")
    found = shelf.evaluate(queries=queries, qrels=qrels).to_dict()
    assert found["queries"] == 2
    assert [mode["mode"] for mode in found["modes"]] == ["hybrid", "semantic", "keyword"]
    keyword = found["modes"][2]
    assert keyword["recall"] == (0.5 + 1) / 2
    assert keyword["ndcg"] == pytest.approx((1 / (2 + 1 / math.log2(3)) + 1) / 2, abs=1e-4)
    assert len(found["notes"]) == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("q1\tlichen\t1\nq2\tbread\n", "qrels.tsv, line 2"),
        ("lichen\tq1\t1\n", "Its columns must be"),
    ],
)
def test_bad_judgements_name_the_place(shelf, queries, tmp_path, content, message):
    (tmp_path / "qrels.tsv").write_text(content)
    with pytest.raises(ExplorerError, match=message):
        shelf.evaluate(queries=queries, qrels=tmp_path / "qrels.tsv")


def test_the_query_is_really_held_out_and_the_library_untouched(library):
    library.add(
        {"title": f"unique{n}", "abstract": p["abstract"]} for n, p in enumerate(filler(60))
    )
    before = library.papers()
    hybrid, _, keyword = library.evaluate().modes
    assert keyword.recall == 0
    assert hybrid.ndcg < 0.3
    assert library.papers() == before


def test_untitled_abstracts_give_up_a_sentence(library):
    library.add({"abstract": f"Word{n} opens. Word{n} again. It ends."} for n in range(12))
    found = library.evaluate()
    assert found.queries == 12
    assert found.modes[2].ndcg == 1


def test_a_large_library_is_judged_on_a_sample_with_its_stored_vectors(library, model, monkeypatch):
    library.add({"abstract": f"Word{n} opens. Word{n} again. It ends."} for n in range(60))
    library.remove(*(paper.id for paper in library.papers(limit=20)))
    monkeypatch.setattr(sampling, "MOST_SURVEYED", 20)
    monkeypatch.setattr(evaluate, "_QUERIES", 5)
    model.documents.clear()
    found = library.evaluate()
    assert (found.queries, found.modes[2].ndcg, len(model.documents)) == (5, 1, 5)
    assert re.search(r"sample of [12]\d of the 40 papers", found.notes[-1])


def test_many_pending_papers_are_not_embedded_for_a_copy(library, model, monkeypatch):
    monkeypatch.setattr(evaluate, "_MOST_PENDING", 2)
    model.is_reachable = False
    library.add(papers(3))
    with pytest.raises(ExplorerError, match=r"3 of the papers have no vector.*rebuild"):
        library.evaluate()
