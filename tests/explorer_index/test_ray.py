"""A real Ray and the real model, in a namespace from which nothing else can be reached."""

import json
import os
import secrets
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

from explorer import ExplorerError, Library
from explorer.store import database, vectors
from tests.conftest import MODEL_CACHE, ROOT
from tests.explorer_index.sealed import Sealed
from tests.made_up import paper, papers

HEAD = "127.0.0.1:6379"
PAPERS = papers(1200)
PATIENCE = 300  # seconds
RAY_WITHOUT_API_SERVER = """
from unittest.mock import patch
from ray.scripts.scripts import main
with patch("ray._private.node.Node.start_api_server"):
    main()
"""
WATCHMAN = str(Path(__file__).with_name("watchman"))


@pytest.fixture(scope="module")
def sealed():
    # Ray's sockets need a short path.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        kept = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("RAY_") and not name.lower().endswith("_proxy")
        }
        ours = {"HOME": folder, "RAY_TMPDIR": folder, "RAY_AUTH_TOKEN": secrets.token_hex(32)}
        ours["PYTHONPATH"] = os.pathsep.join(filter(None, [WATCHMAN, kept.get("PYTHONPATH")]))
        ours["WATCHMAN_LOG"] = os.devnull
        # On a busy machine, Ray would starve its own workers, or give up on its node.
        ours |= {"RAY_worker_niceness": "0", "RAY_raylet_start_wait_time_s": str(PATIENCE)}
        try:
            namespace = Sealed(kept | ours)
        except OSError as error:
            give_up = pytest.fail if os.environ.get("REQUIRE_RAY_TESTS") else pytest.skip
            give_up(f"Ray is only started in a network namespace, and none can be made: {error}")
        with closing(namespace):
            yield namespace


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    """The vectors of a run without Ray, which also puts the model into the cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PAPER_EXPLORER_CACHE", str(MODEL_CACHE))
        with Library(tmp_path_factory.mktemp("local")) as library:
            assert library.add(PAPERS, device="cpu").embedded == len(PAPERS)
            return library.vectors()[1]


@pytest.fixture(scope="module")
def head(sealed, tmp_path_factory):
    """A cluster whose node has never seen the model, and can reach no hub."""
    empty = str(tmp_path_factory.mktemp("node"))
    line = [sys.executable, "-c", RAY_WITHOUT_API_SERVER, "start", "--head"]
    line += ["--num-cpus=2", "--num-gpus=0", '--resources={"TPU": 0}']
    line += ["--disable-usage-stats", "--include-dashboard=false", "--node-ip-address=127.0.0.1"]
    node = {"PAPER_EXPLORER_CACHE": empty, "HF_HOME": empty}
    node["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"  # only on loopback
    assert sealed.start(*line, env=node, cwd=empty).wait(PATIENCE) == 0
    return HEAD


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "library"


@pytest.fixture
def watched(tmp_path):
    """What the stand-in for the network has noted: `watched("stopped")`."""

    def noted(kind):
        lines = map(str.split, (tmp_path / "watchman").read_text().splitlines())
        return {what for word, what in lines if word == kind}

    return noted


@pytest.fixture
def command(sealed, folder, tmp_path):
    def start(*arguments, env=None):
        line = [sys.executable, "-m", "explorer", "--library", folder, *arguments]
        cached = {"PAPER_EXPLORER_CACHE": str(MODEL_CACHE)} | (env or {})
        cached["WATCHMAN_LOG"] = str(tmp_path / "watchman")
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return sealed.start(*line, env=cached, cwd=ROOT, **pipes)

    return start


def until(condition, process=None):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert process is None or process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def embedded(folder):
    if not database.exists(folder):
        return 0
    with closing(database.begin_reading(folder)) as db:
        space = vectors.find_space(db)
        return len(PAPERS) - vectors.count_pending(db, space) if space else 0


def title(process):
    """Ray names a process after its actor, and after the method that it is in."""
    with suppress(psutil.Error):
        return " ".join(process.cmdline()).strip()
    return ""


def is_python(process):
    with suppress(psutil.Error):
        return Path(process.exe()).samefile(sys.executable)
    return False


def listening(sealed, processes):
    """The addresses that they listen on. Only a process in the namespace can see its sockets."""
    script = "import psutil; print(*(f'{c.pid} {c.laddr.ip}' for c in psutil.net_connections() "
    script += "if c.status == 'LISTEN'), sep='\\n')"
    said, _ = sealed.start(sys.executable, "-c", script, stdout=subprocess.PIPE).communicate()
    pids = {str(each.pid) for each in processes}
    addresses = {address for pid, address in map(str.split, said.splitlines()) if pid in pids}
    assert addresses
    return addresses


def actors(sealed):
    return [each for each in sealed.processes() if title(each).startswith("ray::MapWorker")]


def frozen_at_work(sealed):
    for actor in actors(sealed):
        actor.suspend()
        until(lambda: actor.status() == psutil.STATUS_STOPPED)  # noqa: B023
        if title(actor).endswith(".submit"):
            return actor
        actor.resume()
    return None


def test_the_stand_in_notes_and_stops_a_request(sealed, tmp_path, watched):
    """To a socket of its own, at an address that the stand-in does not know as this machine's."""
    script = "import requests, socket; own = socket.create_server(('127.0.0.2', 0)); "
    script += "requests.get('http://%s:%d' % own.getsockname(), timeout=1)"
    log = {"WATCHMAN_LOG": str(tmp_path / "watchman")}
    _, told = sealed.start(
        sys.executable, "-c", script, env=log, stderr=subprocess.PIPE
    ).communicate()
    assert (watched("stopped"), "is not this machine" in told) == ({"127.0.0.2"}, True)


def test_a_worker_killed_midway_changes_no_vector(
    expected, sealed, head, command, folder, write_jsonl, watched
):
    adding = command("add", write_jsonl(PAPERS), "--ray", head, "--json")
    until(lambda: embedded(folder), adding)
    victim = until(lambda: frozen_at_work(sealed), adding)
    assert embedded(folder) < len(PAPERS)
    assert not any("faiss" in each.path for each in victim.memory_maps())
    victim.kill()
    output, told = adding.communicate(timeout=PATIENCE)
    assert adding.returncode == 0, told
    assert (json.loads(output)["embedded"], json.loads(output)["notes"]) == (len(PAPERS), [])
    assert {line.partition("...")[0] for line in told.splitlines()} <= {
        "Connecting to Ray",
        "Storing papers",
        "Indexing words",
        "Sending the model to Ray",
        "Embedding papers",
    }
    assert "Embedding papers" in told
    np.testing.assert_array_equal(Library(folder).vectors()[1], expected)
    until(lambda: not actors(sealed))
    assert watched("stopped") == set()


def test_a_ray_of_our_own_keeps_to_this_machine_and_ctrl_c_ends_it(
    expected, sealed, command, folder, write_jsonl, watched
):
    before = set(sealed.processes())
    adding = command(
        "add", write_jsonl(PAPERS), "--ray", "local", env={"RAY_USAGE_STATS_ENABLED": "1"}
    )
    until(lambda: embedded(folder), adding)
    ours = [each for each in sealed.processes() if each not in before]
    [store] = [each for each in ours if each.name() == "gcs_server"]
    assert store.environ()["RAY_USAGE_STATS_ENABLED"] == "0"
    assert watched("stopped") == set()
    pythons = {str(each.pid) for each in ours if is_python(each)}
    assert len(pythons) > 3
    assert pythons <= watched("watching")
    assert listening(sealed, ours) <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
    adding.send_signal(signal.SIGINT)
    output, told = adding.communicate(timeout=PATIENCE)
    assert (adding.returncode, output, "Traceback" in told) == (130, "", False)
    left = len(PAPERS) - embedded(folder)
    assert 0 < left < len(PAPERS)
    output, _ = command("rebuild", "--json").communicate(timeout=PATIENCE)
    assert json.loads(output)["embedded"] == left
    np.testing.assert_array_equal(Library(folder).vectors()[1], expected)
    until(lambda: not set(ours) & set(sealed.processes()))


def test_rebuild_outlives_the_loss_of_the_queue(
    expected, sealed, head, command, folder, real_model
):
    Library(folder).add(PAPERS[:300], device="cpu")
    rebuilding = command("rebuild", "--reembed", "--ray", "auto", "--json")
    until(lambda: actors(sealed), rebuilding)
    [queue] = [each for each in sealed.processes() if title(each).startswith("ray::_QueueActor")]
    queue.kill()
    output, told = rebuilding.communicate(timeout=PATIENCE)
    assert (rebuilding.returncode, json.loads(output)["embedded"]) == (0, 300), told
    np.testing.assert_array_equal(Library(folder).vectors()[1], expected[:300])


@pytest.mark.parametrize(
    ("options", "settings", "words"),
    [
        (["--ray", "127.0.0.1:9"], {}, "Nothing answers at 127.0.0.1:9"),
        (["--ray", HEAD, "--device", "cuda"], {}, "has no GPU"),
        (["--ray", HEAD], {"RAY_AUTH_TOKEN": "mistyped"}, "token"),
    ],
    ids=["nobody there", "no GPU", "wrong token"],
)
def test_a_cluster_that_will_not_do_is_refused_before_any_work(
    head, command, folder, write_jsonl, options, settings, words
):
    adding = command("add", write_jsonl(papers(1)), *options, env=settings)
    output, told = adding.communicate(timeout=PATIENCE)
    assert (adding.returncode, output, folder.exists()) == (1, "", False)
    assert (words in told, "Traceback" in told) == (True, False), told


@pytest.mark.parametrize("address", ["", "head", "head:99999", "ray://head:10001", "a b:1", 6379])
def test_what_is_no_address_is_refused(library, address):
    with pytest.raises(ExplorerError, match="HOST:PORT"):
        library.add(paper(0), ray=address)


def test_without_ray_the_error_names_the_install_command(shelf, cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    result = cli("rebuild", "--ray", "local")
    assert (result.exit_code, "pip install 'paper-explorer[ray]'" in result.stderr) == (1, True)
