"""Downloads that fail or are cut short, from a stand-in for the hub."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from explorer import ExplorerError, Library
from explorer_index.errors import ModelUnavailableError
from explorer_index.models.model_cache import CARD_FILE, CHECKED_FILE, ModelCard
from explorer_index.models.worker_client import Worker
from tests.conftest import ROOT
from tests.made_up import paper
from tests.read.sources.server import Reply, _Handler

NAME, COMMIT = "ada/small", "c0ffee" + "0" * 34
MODULES = [{"path": "", "type": "st.Transformer"}, {"path": "1_Pooling", "type": "st.Pooling"}]
PLAIN = {
    "config.json": '{"width": 2}',
    "tokenizer.json": '{"words": []}',
    "tokenizer_config.json": '{"lower": true}',
    "model.safetensors": "weights " * 1000,
}
WHOLE = PLAIN | {
    "modules.json": json.dumps(MODULES),
    "1_Pooling/config.json": '{"pooling_mode": "cls"}',
    "config_sentence_transformers.json": '{"prompts": {}}',
    "sentence_bert_config.json": '{"max_seq_length": 8}',
}


class Handler(_Handler):
    def do_HEAD(self):  # noqa: N802
        self.do_GET()


@pytest.fixture
def publish(hub, before_the_worker):
    """Puts a model on the hub. `spoil` turns the reply that holds the weights into a worse one."""

    def serve(files, spoil=lambda reply: reply):
        def answer(request):
            if "/tree/" in request.path:
                entry = {"type": "file", "oid": "0"}
                return Reply([entry | {"path": n, "size": len(text)} for n, text in files.items()])
            if request.path.startswith("/api/"):
                siblings = [{"rfilename": name} for name in files]
                return Reply({"id": NAME, "sha": COMMIT, "siblings": siblings})
            name = request.path.partition(f"{COMMIT}/")[2]
            tag = hashlib.sha1(files[name].encode()).hexdigest()
            reply = Reply(files[name], headers={"X-Repo-Commit": COMMIT, "ETag": tag})
            if request.method == "HEAD":
                return replace(reply, cut_at=0)
            return spoil(reply) if name == "model.safetensors" else reply

        hub.app, hub.RequestHandlerClass = answer, Handler

    return serve


@pytest.fixture
def before_the_worker(monkeypatch):
    """Lines that each worker runs first. It never waits to try again."""
    lines, start = ["import runpy, time", "time.sleep = lambda _: None"], subprocess.Popen

    def start_after_them(line, **options):
        if "explorer_index.models.worker" in line:
            line = [sys.executable, "-c", "\n".join([*lines, f"runpy.run_module({line[-1]!r})"])]
        return start(line, **options)

    monkeypatch.setattr(subprocess, "Popen", start_after_them)
    return lines


def fetched():
    with closing(Worker(lambda _: None)) as worker:
        return Path(worker.ask("fetch", model=NAME, revision=None)[0])


def go_offline(hub):
    hub.app = lambda _: Reply(status=503)


def note_of_adding(tmp_path):
    [note] = Library(tmp_path / "library").add(paper(1), model=NAME).notes
    return note


MISHAPS = {
    "hung up": lambda reply: replace(reply, cut_at=100),
    "truncated": lambda reply: replace(reply, cut_at=100, sized=False),
    "silent": lambda reply: Reply(stalls=True),
    "down": lambda reply: Reply(status=502),
    "link expired": lambda reply: Reply(status=403),
}


@pytest.mark.parametrize("mishap", MISHAPS)
def test_weights_that_do_not_arrive_name_the_network(hub, publish, tmp_path, monkeypatch, mishap):
    if mishap == "silent":
        monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "1")
    publish(WHOLE, MISHAPS[mishap])
    note = note_of_adding(tmp_path)
    assert f"Could not download the model {NAME} from {hub.url}" in note
    assert ("network connection" in note, "disk" in note, "memory" in note) == (True, False, False)


@pytest.mark.parametrize(
    ("error", "blamed", "spared"),
    [
        ("RuntimeError('CAS service error: request failed after 5 retries')", "network", "disk"),
        ("RuntimeError('IO error: No space left on device (os error 28)')", "disk", "network"),
        ("OSError(28, 'No space left on device')", "disk", "network"),
    ],
)
def test_any_downloader_is_blamed_rightly(
    publish, before_the_worker, tmp_path, error, blamed, spared
):
    publish(WHOLE)
    before_the_worker += [
        f"def fail(*_, **__): raise {error}",
        "import huggingface_hub.file_download as downloader",
        "downloader.http_get = fail",
    ]
    note = note_of_adding(tmp_path).replace(str(tmp_path), "")
    assert (blamed in note, spared in note, "memory" in note) == (True, False, False)


@pytest.mark.parametrize("lost", WHOLE)
def test_a_download_with_a_gap_is_refused_or_completed(hub, publish, lost):
    publish(WHOLE)
    folder = fetched()
    (folder / lost).unlink()
    go_offline(hub)
    lack = "" if lost == "model.safetensors" else f"lacks {lost}"
    with pytest.raises(ModelUnavailableError, match=f"{lack}. Check the network"):
        fetched()
    publish(WHOLE)
    assert (fetched() / lost).read_text() == WHOLE[lost]


@pytest.mark.parametrize("files", [WHOLE, PLAIN], ids=["with modules", "truly without"])
def test_a_whole_download_serves_offline(hub, publish, files):
    publish(files)
    folder = fetched()
    go_offline(hub)
    assert fetched() == folder


def test_with_no_listing_a_file_may_be_absent_only_if_the_hub_said_so(hub, publish):
    publish(PLAIN)
    folder = fetched()
    shutil.rmtree(folder.parents[1] / "trees")
    go_offline(hub)
    with pytest.raises(ModelUnavailableError, match=r"lacks modules\.json"):
        fetched()
    write(folder.parents[1] / ".no_exist" / COMMIT, {"modules.json": ""})
    assert fetched() == folder


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


SHARDS = {"model.safetensors.index.json": json.dumps({"weight_map": {"w": "2.safetensors"}})}


@pytest.mark.parametrize(
    ("changed", "lack"),
    [
        ({"modules.json": None}, "modules.json"),
        ({"modules.json": '[{"path'}, "a readable modules.json"),
        ({"1_Pooling/config.json": None}, "1_Pooling/config.json"),
        ({"tokenizer.json": None}, "tokenizer.json"),
        (SHARDS, "2.safetensors"),
    ],
)
def test_a_users_folder_with_a_gap_is_refused(tmp_path, changed, lack):
    write(tmp_path / "model", {name: text for name, text in (WHOLE | changed).items() if text})
    with pytest.raises(ExplorerError, match=f"incomplete: it lacks {lack}"):
        Library(tmp_path / "library").add(paper(1), model=str(tmp_path / "model"))


LOADING = f"""
from explorer_index.models.encoder import load_encoder
load_encoder({NAME!r}, print)
"""


@pytest.mark.parametrize("story", ["whole", "cleared", "still lacking", "completed later"])
def test_an_export_from_a_download_with_a_gap_is_refused(publish, story):
    publish(WHOLE)
    folder = fetched()
    card = ModelCard(NAME, COMMIT, {}, 8, ["LATIN"], "torch", {})
    card.folder.mkdir(parents=True)
    card.write(card.folder)
    if story == "cleared":
        shutil.rmtree(folder)
    elif story == "still lacking":
        (folder / "modules.json").unlink()
    elif story == "completed later":
        later = (card.folder / CARD_FILE).stat().st_mtime + 60
        os.utime(folder / "modules.json", (later, later), follow_symlinks=False)
    # In a process of its own, since the hub's client reads its settings only once.
    line = [sys.executable, "-c", LOADING]
    loading = subprocess.run(line, cwd=ROOT, capture_output=True, text=True)
    is_sound = story in ("whole", "cleared")
    assert (loading.returncode == 0, (card.folder / CHECKED_FILE).exists()) == (is_sound, is_sound)
    assert ("rebuild --reembed" in loading.stderr) != is_sound
