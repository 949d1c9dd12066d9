"""Rules 8 and 9: nothing leaves the machine but a download, and torch never meets FAISS."""

import json
import os
import socket
import subprocess
import sys

import pytest

from explorer import ExplorerError, Library
from explorer_index.models.encoder import load_encoder
from explorer_index.models.recipe import PRESETS
from tests.conftest import MODEL_CACHE, ROOT
from tests.made_up import paper, papers, word
from tests.read.sources.server import Reply


@pytest.fixture
def exported(monkeypatch):
    """The real `fast` model is in the user's cache. List this before `hub`."""
    with monkeypatch.context() as patch:
        patch.setenv("PAPER_EXPLORER_CACHE", str(MODEL_CACHE))
        load_encoder(PRESETS["fast"], lambda *_: None)


@pytest.fixture
def refusing():
    """An address of ours that refuses connections."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def test_with_no_network_a_library_adds_answers_and_is_finished_later(
    exported, hub, refusing, monkeypatch, tmp_path
):
    monkeypatch.setenv("http_proxy", f"http://ada:secret@{refusing}")
    library = Library(tmp_path / "library")
    [note] = library.add(papers(3)).notes
    assert f"{hub.url} (through the proxy http://{refusing})" in note
    assert all(fix in note for fix in ("HF_ENDPOINT", "HTTPS_PROXY", "paper-explorer rebuild"))
    assert ("secret" in note, hub.requests) == (False, [])
    results = library.search(word(1))
    assert (results[0].paper.id, "by keyword only" in results.notes[0]) == ("p1", True)

    monkeypatch.setenv("PAPER_EXPLORER_CACHE", str(MODEL_CACHE))
    assert library.rebuild().embedded == 3
    assert library.search("insects")[0].similarity > 0.2


@pytest.mark.parametrize(
    "reply",
    [Reply(status=503), Reply(stalls=True), Reply("<html>Sign in to this network</html>")],
    ids=["down", "silent", "captive portal"],
)
def test_a_hub_out_of_reach_is_asked_once_and_told_nothing(hub, tmp_path, reply):
    hub.app = lambda _: reply
    [note] = Library(tmp_path / "library").add(paper(1)).notes
    assert f"Could not download the model {PRESETS['fast']} from {hub.url}" in note
    [request] = hub.requests
    assert (request.method, request.path) == ("GET", f"/api/models/{PRESETS['fast']}")
    assert not any(name in request.headers["user-agent"] for name in ("torch", "agent", "session"))


@pytest.mark.parametrize(
    ("reply", "fix"),
    [
        (Reply({"error": "Not found"}, 404), "Use fast, best"),
        (Reply({"id": "ada/old", "siblings": [{"rfilename": "pytorch_model.bin"}]}), "safetensors"),
    ],
    ids=["unknown", "pickled"],
)
def test_a_model_that_cannot_be_used_is_refused(hub, tmp_path, reply, fix):
    hub.app = lambda _: reply
    with pytest.raises(ExplorerError, match=fix):
        Library(tmp_path / "library").add(paper(1), model="ada/old")
    assert not (tmp_path / "library").exists()


SESSION = """
import json, os, sys
events = []
watched = ("socket.", "subprocess.")
sys.addaudithook(lambda event, _: event.startswith(watched) and events.append(event))
from explorer import Library
with Library(sys.argv[1]) as library:
    library.add({"title": "Moss on slate roofs"}, {"title": "Tides from ferry logs"}, model="fast")
    library.rebuild(reembed=True)
    best = library.search("the sea rises")[0].paper.title
loaded = sys.modules.keys() & {"faiss", "torch", "sentence_transformers", "huggingface_hub"}
print(json.dumps([best, events, sorted(loaded), os.environ.get("ORT_DISABLE_TELEMETRY")]))
"""


def test_a_cached_model_needs_no_network_and_no_torch(exported, hub, real_model, tmp_path):
    environment = os.environ | {"ORT_DISABLE_TELEMETRY": "0"}
    line = [sys.executable, "-c", SESSION, tmp_path / "library"]
    seen = json.loads(subprocess.check_output(line, cwd=ROOT, env=environment))
    assert seen == ["Tides from ferry logs", [], [], "1"]
    assert hub.requests == []
