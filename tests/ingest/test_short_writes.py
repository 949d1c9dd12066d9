"""No command waits for another's embedding, network or question.

Each test runs a second command from inside the first, which would never end if it had to wait.
"""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from explorer import ExplorerError, Library
from explorer.ingest import writer
from explorer.read import sources
from explorer.read.record import Record
from explorer.store import database
from explorer.store.locks import Lock, holding
from tests.made_up import checked, counts, ids, paper, papers
from tests.tools.duplicates.records import PREPRINT, PUBLISHED


@pytest.fixture
def other(library):
    """The same library in another terminal, which fails where it would tell of a wait."""

    def progress(step):
        assert "Waiting" not in step.task

    return Library(library.path, progress=progress)


def once(action):
    """Runs on the first call, of whichever thread. Its result goes into `results`."""
    turn = threading.Lock()

    def run(*_):
        if turn.acquire(blocking=False):
            run.results.append(action())
        return True

    run.results = []
    return run


def test_a_remove_goes_through_while_papers_embed(library, other, model):
    library.add(papers(3))
    model.before_embedding = remove = once(lambda: other.remove("p1", "p299"))
    library.add(papers(3, 300))
    assert [(report.removed, report.embedded) for report in remove.results] == [(2, 0)]
    assert len(checked(library.path)) == 298


def test_a_second_add_embeds_its_own_papers_alone(library, other, model):
    model.before_embedding = add = once(lambda: other.add(paper(500)))
    assert library.add(papers(300)).embedded == 300
    [report] = add.results
    assert (report.embedded, "still embedding" in report.notes[0]) == (1, True)
    assert (len(checked(library.path)), library.info().pending) == (301, 0)


def test_papers_added_during_a_switch_of_model_get_the_new_one(library, other, model):
    library.add(papers(5))
    model.before_embedding = once(lambda: other.add(paper(5)))
    library.rebuild(model="best")
    assert (len(checked(library.path)), library.info().pending) == (6, 0)


def test_an_add_goes_on_with_the_model_that_a_rebuild_switches_to(library, other, model):
    library.add(papers(2))
    model.before_embedding = once(lambda: other.rebuild(model="best"))
    assert library.add(papers(2, 6)).notes == []
    assert (len(checked(library.path)), library.vectors()[1].shape) == (6, (6, 256))


def test_of_two_rebuilds_the_later_wins(library, other, model):
    library.add(papers(3))
    model.before_embedding = once(lambda: other.rebuild(model="multilingual"))
    with pytest.raises(ExplorerError, match="Another rebuild"):
        library.rebuild(model="best")
    assert "multilingual" in library.info().model
    assert len(checked(library.path)) == 3


@pytest.mark.parametrize("command", ["add", "sync"])
def test_others_write_while_a_service_is_asked(library, other, monkeypatch, command):
    def read(*_):
        yield Record(paper(0))
        meanwhile()
        yield Record(paper(1))

    monkeypatch.setattr(sources, "read", read)
    meanwhile = once(list)
    library.add("iclr-2025")
    meanwhile = once(lambda: (other.remove("p1"), other.add(paper(2))))
    report = library.sync() if command == "sync" else library.add("iclr-2025")
    assert (counts(report), ids(library)) == ({"unchanged": 1, "skipped": 1}, ["p0", "p2"])


def test_others_write_while_abstracts_are_fetched(library, other, write_jsonl, monkeypatch):
    def fetch(*_):
        yield 0, "Found."
        other.remove(source="papers.jsonl")
        yield 1, "Found too late."

    monkeypatch.setattr(sources, "fetch_abstracts", fetch)
    path = write_jsonl([paper(n, abstract="", doi=f"10.1000/{n}") for n in range(2)])
    assert library.add(path, fetch_abstracts=True).papers == 0


def test_others_write_while_the_user_is_asked(library, other, write_jsonl):
    library.add(write_jsonl(papers(10)), PREPRINT, PUBLISHED)
    write_jsonl(papers(9, 11))
    assert library.sync(confirm=once(lambda: other.add(paper(20)))).removed == 9
    assert library.remove(where="id=p9", confirm=once(lambda: other.remove("p9"))).removed == 0
    assert library.remove(source="papers.jsonl", confirm=once(lambda: other.add(paper(21)))).removed
    with pytest.raises(ExplorerError, match="nothing was merged"):
        library.duplicates(merge=True, confirm=once(lambda: other.remove("article")))
    assert ids(library) == ["preprint", "p20", "p21"]


def test_a_source_forgotten_during_a_sync_stays_forgotten(library, other, write_jsonl):
    library.add(write_jsonl(papers(10)))
    write_jsonl([paper(10)])
    library.sync(confirm=once(lambda: other.remove(source="papers.jsonl")))
    assert (ids(library), library.info().sources) == ([], [])


def test_a_slow_sync_does_not_undo_a_later_add(library, other, write_jsonl):
    library.add(write_jsonl(papers(10)), write_jsonl([paper(20)], "b.jsonl"))
    write_jsonl([paper(0)])
    report = library.sync(confirm=once(lambda: other.add(write_jsonl(papers(20, 22), "b.jsonl"))))
    assert (ids(library), "b.jsonl meanwhile" in report.notes[0]) == (["p0", "p20", "p21"], True)


def test_a_rebuild_overtaken_after_its_last_batch_says_so(library, other, monkeypatch):
    library.add(papers(3))
    publish, overtake = writer.Writer.publish, once(lambda: other.rebuild(model="fast"))
    monkeypatch.setattr(writer.Writer, "publish", lambda *a, **k: overtake() and publish(*a, **k))
    with pytest.raises(ExplorerError, match="Another rebuild"):
        library.rebuild(model="best")


def test_a_long_transaction_gives_way(library, monkeypatch):
    def start_removing(db):
        while not removals:
            removals.append(pool.submit(Library(library.path).remove, "p0"))
            while not is_awaited(db):
                assert not removals[0].done()
        return is_awaited(db)

    def look(step):
        if (step.task, step.done) == ("Storing papers", 500):
            seen.append(ids(Library(library.path)))

    library.add(paper(0))
    removals, seen, is_awaited = [], [], database.is_awaited
    monkeypatch.setattr(database, "is_awaited", start_removing)
    with ThreadPoolExecutor() as pool:
        Library(library.path, progress=look).add(papers(1, 501))
    assert removals[0].result().removed == 1
    assert seen == [[f"p{n + 1}" for n in range(writer._STEPS_BETWEEN_LOOKS)]]


def test_a_remove_does_not_wait_for_an_index_to_be_written(library, other):
    library.add(papers(30))
    with holding(library.path, Lock.INDEXES), holding(library.path, Lock.RECORDS):
        other.remove("p3")
        assert len(checked(library.path)) == 29
