"""The GPU's path, with the CPU or a stand-in as the card."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from explorer import ExplorerError, Library
from explorer_index.errors import DeviceError, ModelUnavailableError
from explorer_index.models import job, machine
from explorer_index.models.encoder import _CHECK_DOCUMENTS
from explorer_index.models.machine import ThisMachine
from tests.fake_model import FakeModel, likely_gpu
from tests.made_up import checked, papers

SUBJECTS = ["moss on slate roofs", "tides in ferry logs", "rye bread in damp cellars"]


@pytest.fixture
def large(monkeypatch):
    """From ten papers on, a job is large."""
    monkeypatch.setattr(job, "LARGE_JOB", 10)


def test_the_worker_agrees_with_the_cpu_in_spite_of_its_card(
    real_model, large, tmp_path, monkeypatch
):
    given = [
        {"title": f"Part {n}", "abstract": f"We studied {SUBJECTS[n % 3]}. " * (1 + n * 7 % 10)}
        for n in range(19)
    ]
    given.insert(5, {"abstract": "Lava left the volcano. " * 70 + "Pawns win at chess. " * 60})
    given.append(
        {"title": "When a slope gives way", "abstract": "An avalanche needs a weak layer."}
    )
    with Library(tmp_path / "cpu") as library:
        library.add(given, device="cpu")
        expected = library.vectors()[1]

    log, start = tmp_path / "batches", subprocess.Popen
    line = [sys.executable, "-P", Path(__file__).with_name("flawed_card.py"), log]
    monkeypatch.setattr(subprocess, "Popen", lambda _, **options: start(line, **options))
    monkeypatch.setattr(ThisMachine, "likely_gpu", lambda _: "cpu")
    monkeypatch.setattr(machine, "_GPU_BATCH", 20)
    monkeypatch.setattr(machine, "_THREADS", 1)  # so that the log has one order
    with Library(tmp_path / "gpu") as library:
        report = library.add(given)
        assert (report.embedded, report.notes) == (21, [])
        cosines = library.vectors()[1] @ expected.T
    assert cosines.diagonal().min() > 0.97
    assert cosines.argmax(axis=1).tolist() == list(range(21))
    _check, *batches, overflowed, repeated = map(json.loads, log.read_text().splitlines())
    assert {precision for precision, _, _ in [*batches, overflowed]} == {"torch.float16"}
    assert repeated == ["torch.float32", *overflowed[1:]]
    assert batches[-1][2] < batches[-2][2] < batches[0][2], "texts are batched by length"
    assert "torch" not in sys.modules


def test_a_card_that_is_not_there_is_refused_before_any_work(cli, library, write_jsonl):
    result = cli("add", write_jsonl(papers(2)), "--device", "cuda:99")
    assert (result.exit_code, library.path.exists()) == (1, False)
    assert "Cannot embed on cuda:99: torch" in result.stderr
    assert "leave out --device" in result.stderr


@pytest.mark.parametrize(
    "options",
    [["gpu"], [""], ["cuda:"], ["cuda:-1"], ["cuda:1", "--ray", "auto"], ["mps", "--ray", "auto"]],
    ids=" ".join,
)
def test_what_is_no_device_is_wrong_usage(shelf, cli, options):
    result = cli("rebuild", "--device", *options)
    assert (result.exit_code, "auto, cpu" in result.stderr) == (2, True)


class Card:
    """Stands in for the worker. `spoil` gets the number of each call, and its vectors."""

    def __init__(self):
        self.model, self.devices, self.calls = FakeModel(), [], 0
        self.spoil = lambda call, vectors: vectors

    def open(self, recipe, progress, gpu):
        self.devices.append(gpu)
        self._runner = self.model.load(recipe, progress)._runner
        return self

    def embed(self, texts, prefix):
        self.calls += 1
        return self.spoil(self.calls, self._runner.embed(texts, prefix))

    def close(self):
        pass


@pytest.fixture
def card(large, monkeypatch):
    stand_in = Card()
    monkeypatch.setattr(machine, "TorchRunner", stand_in.open)
    monkeypatch.setattr(ThisMachine, "require", lambda *_: None)
    monkeypatch.setattr(ThisMachine, "likely_gpu", lambda _: "cuda")
    monkeypatch.setattr(machine, "_GPU_BATCH", 4)
    monkeypatch.setattr(machine, "_THREADS", 1)
    return stand_in


@pytest.mark.parametrize(
    ("count", "device", "used"),
    [(10, "auto", ["cuda"]), (9, "auto", []), (10, "cpu", []), (1, "cuda:1", ["cuda:1"])],
)
def test_a_large_job_takes_the_gpu_unless_told_otherwise(library, card, count, device, used):
    report = library.add(papers(count), device=device)
    assert (report.embedded, report.notes, card.devices) == (count, [], used)
    assert len(card.model.documents) == (count + len(_CHECK_DOCUMENTS) if used else 0)


def fail_at(chosen, error):
    def spoil(call, vectors):
        if call >= chosen:
            raise error
        return vectors

    return spoil


FAULTS = {
    "differ": lambda _, vectors: np.roll(vectors, 1, axis=1),
    "cosine of nan": lambda _, vectors: vectors * np.nan,
    "no weights": fail_at(1, ModelUnavailableError("There are no weights.")),
    "fell off": fail_at(3, DeviceError("The card fell off the bus.")),
}


@pytest.mark.parametrize("words", FAULTS)
def test_the_cpu_takes_over_from_a_gpu_that_was_chosen_for_the_user(library, card, words):
    card.spoil = FAULTS[words]
    report = library.add(papers(12))
    [note] = report.notes
    assert (report.embedded, "The CPU was used" in note, words in note) == (12, True, True)
    assert len(checked(library.path)) == 12


@pytest.mark.parametrize("words", FAULTS)
def test_a_gpu_that_the_user_chose_fails_aloud_and_loses_nothing(library, card, words):
    card.spoil = FAULTS[words]
    with pytest.raises(ExplorerError, match=f"{words}.*Finished work is kept"):
        library.add(papers(12), device="cuda")
    assert library.rebuild(device="cpu").embedded == (8 if words == "fell off" else 12)
    assert len(checked(library.path)) == 12


@pytest.mark.skipif(sys.platform == "darwin", reason="a Mac's GPU cannot be hidden")
def test_finding_no_gpu_starts_no_worker(library, large, monkeypatch):
    monkeypatch.setattr(ThisMachine, "likely_gpu", likely_gpu)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    monkeypatch.delattr(subprocess, "Popen")
    report = library.add(papers(11))
    assert (report.embedded, report.notes) == (11, [])
