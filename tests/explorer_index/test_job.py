"""The loop that feeds the CPU, a GPU or a cluster."""

import random
import threading

import pytest

from explorer_index.models import cluster, machine
from explorer_index.models.messages import pack
from explorer_index.models.recipe import PRESETS
from tests.made_up import checked, paper, papers


@pytest.mark.parametrize("seed", range(5))
def test_batches_may_come_back_in_any_order(library, model, monkeypatch, seed):
    chance, waiting, most = random.Random(seed), [], []
    encoder = model.load(PRESETS["fast"], print)

    class Driver:
        """Stands in for the worker, on a cluster whose second actor comes and goes."""

        def ask(self, job, **_):
            model.documents.clear()
            return {"connect": False, "distribute": 2}[job]

        def send(self, number, documents):
            waiting.append((number, pack(encoder.encode_documents(documents))))

        def receive(self):
            most.append(len(waiting))
            return *waiting.pop(chance.randrange(len(waiting))), chance.randint(1, 2)

        def close(self):
            pass

    monkeypatch.setattr(cluster, "Worker", lambda *_, **__: Driver())
    monkeypatch.setattr(cluster, "_CPU_BATCH", chance.randint(1, 3))
    # Different DOIs keep apart the papers that share a text.
    given = [paper(chance.randrange(30), id=f"p{n}", doi=f"10.1000/{n}") for n in range(60)]
    report, texts = library.add(given, ray="local"), len({each["title"] for each in given})
    assert (report.papers, report.embedded, len(model.documents)) == (60, texts, texts)
    assert max(most) == 2 * cluster._BATCHES_PER_ACTOR
    cosines = (
        library.vectors()[1] @ library.embed([f"{p['title']} {p['abstract']}" for p in given]).T
    )
    assert cosines.diagonal().min() > 0.999


def test_the_next_batch_is_under_way_before_the_last_is_done(library, model, monkeypatch):
    monkeypatch.setattr(machine, "usable_cores", lambda: 1)
    model.before_embedding = threading.Barrier(2, timeout=60).wait
    assert library.add(papers(2 * machine._BATCH_PER_CORE)).notes == []
    assert len(checked(library.path)) == 2 * machine._BATCH_PER_CORE
