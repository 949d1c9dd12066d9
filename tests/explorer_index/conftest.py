import os
import time
from contextlib import closing

import pytest

from tests.read.sources.server import Reply, Server


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A server of ours in the hub's place, on a machine that has never downloaded anything."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name.startswith("HF_"):
            monkeypatch.delenv(name)
    with closing(Server(lambda _: Reply(status=503), time)) as server:
        monkeypatch.setenv("HF_HOME", str(tmp_path / "hf-home"))
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("no_proxy", "example.invalid")  # or the system's proxy may be used
        yield server
