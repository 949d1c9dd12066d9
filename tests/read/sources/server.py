"""A real HTTP server on loopback that answers as told, faults included."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from urllib.parse import parse_qsl, unquote, urlsplit


@dataclass
class Request:
    path: str
    query: dict
    headers: dict
    body: object
    method: str
    at: float


@dataclass
class Reply:
    """`body` is bytes, text or a JSON value."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut_at: int | None = None  # hang up after this many bytes
    sized: bool = True  # whether to send Content-Length
    stalls: bool = False  # say nothing until the server is closed

    @property
    def content(self):
        if isinstance(self.body, bytes):
            return self.body
        return (self.body if isinstance(self.body, str) else json.dumps(self.body)).encode()


class Server(ThreadingHTTPServer):
    """Answers with `app(request)`, except that each of `faults` stands in for one answer first.

    A fault is a reply, a function from the true reply to a worse one, or None for no fault.
    """

    def __init__(self, app, clock):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.app, self.clock = app, clock
        self.faults, self.requests = [], []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, args=[0.002], daemon=True).start()

    def answer(self, request):
        self.requests.append(request)
        fault = self.faults.pop(0) if self.faults else None
        if isinstance(fault, Reply):
            return fault
        return fault(self.app(request)) if fault else self.app(request)

    def gaps(self):
        """The seconds between each request and the next, on the tests' clock."""
        times = [request.at for request in self.requests]
        return [later - earlier for earlier, later in pairwise(times)]

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.answer(
            Request(
                path=unquote(url.path),
                query=dict(parse_qsl(url.query)),
                headers={name.lower(): value for name, value in self.headers.items()},
                body=json.loads(sent) if sent else None,
                method=self.command,
                at=self.server.clock.monotonic(),
            )
        )
        if reply.stalls:
            self.server.closing.wait()
            return
        self.send_response(reply.status)
        size = {"Content-Length": len(reply.content)} if reply.sized else {}
        for name, value in (size | reply.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        with suppress(ConnectionError):  # the client may refuse the rest
            self.wfile.write(reply.content[: reply.cut_at])

    def do_POST(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass
