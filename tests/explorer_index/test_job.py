"""The loop that feeds the CPU, a GPU or a cluster."""

import random
import threading
from concurrent.futures import Future
from contextlib import contextmanager

import pytest

from explorer_index.models import job, machine
from explorer_index.models.sites import Embedder
from tests.made_up import checked, paper, papers


@pytest.mark.parametrize("seed", range(5))
def test_batches_may_come_back_in_any_order(library, model, monkeypatch, seed):
    chance, waiting, most = random.Random(seed), [], []

    @contextmanager
    def embedder(_, encoder, gpu):
        def submit(documents):
            waiting.append((Future(), encoder.encode_documents(documents)))
            return waiting[-1][0]

        yield Embedder(submit, batch_size=chance.randint(1, 5), in_flight=4)

    def wait_for_any(running, return_when, wait=job.wait):
        most.append(len(running))
        future, vectors = waiting.pop(chance.randrange(len(waiting)))
        future.set_result(vectors)
        return wait(running, return_when=return_when)

    monkeypatch.setattr(machine.ThisMachine, "embedder", embedder)
    monkeypatch.setattr(job, "wait", wait_for_any)
    # Different DOIs keep apart the papers that share a text.
    given = [paper(chance.randrange(30), id=f"p{n}", doi=f"10.1000/{n}") for n in range(60)]
    report, texts = library.add(given), len({each["title"] for each in given})
    assert (report.papers, report.embedded, len(model.documents)) == (60, texts, texts)
    assert max(most) == 4
    cosines = (
        library.vectors()[1] @ library.embed([f"{p['title']} {p['abstract']}" for p in given]).T
    )
    assert cosines.diagonal().min() > 0.999


def test_the_next_batch_is_under_way_before_the_last_is_done(library, model, monkeypatch):
    monkeypatch.setattr(machine, "usable_cores", lambda: 1)
    model.before_embedding = threading.Barrier(2, timeout=60).wait
    assert library.add(papers(2 * machine._BATCH_PER_CORE)).notes == []
    assert len(checked(library.path)) == 2 * machine._BATCH_PER_CORE
