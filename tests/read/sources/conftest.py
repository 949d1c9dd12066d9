"""Every service is pointed at a port of our own, and waiting takes no time."""

import os
import socket
import time

import pytest

from explorer.read.sources import services
from explorer.read.sources.zotero import FOLDER_SETTING
from tests.read.sources.server import Server
from tests.read.sources.settings import SERVICES


class Clock:
    """Stands in for the `time` module: only sleeping moves it."""

    time = staticmethod(time.time)

    def __init__(self):
        self.now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(services, "time", clock)
    monkeypatch.setattr("tenacity.nap.time", clock)  # with which stamina waits
    services.pace_of.cache_clear()
    yield clock
    services.pace_of.cache_clear()


@pytest.fixture(autouse=True)
def nowhere(monkeypatch, tmp_path):
    """The address, which refuses connections, of each service that a test does not start."""
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name == "PAPER_EXPLORER_EMAIL":
            monkeypatch.delenv(name)
    monkeypatch.setenv("no_proxy", "*")  # or macOS and Windows would use the system's proxy
    monkeypatch.setenv(FOLDER_SETTING, str(tmp_path / "Zotero"))
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{held.getsockname()[1]}"
        for service in SERVICES:
            monkeypatch.setenv(service.url_setting, url)
            monkeypatch.delenv(service.key_setting, raising=False)
        yield url


@pytest.fixture
def serve(monkeypatch, clock, nowhere):
    """Starts a server for an app, in the place of the service if one is given."""
    servers = []

    def start(app, service=None):
        servers.append(server := Server(app, clock))
        if service:
            monkeypatch.setenv(service.url_setting, server.url)
        return server

    yield start
    for server in servers:
        server.close()
