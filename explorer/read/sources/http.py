"""Requests to one service, repeated until they succeed or it is clear that they will not."""

import json
import logging
import math
import ssl
import tempfile
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import cache, partial
from typing import Any, BinaryIO, Self, TypeVar, cast
from urllib.request import getproxies

import httpx2
import stamina

from explorer.errors import SourceError
from explorer.read.sources.download import Download, ShortReplyError
from explorer.read.sources.services import LONGEST_WAIT, Service, pace_of, requested_wait
from explorer_index.progress import OnProgress, Progress

T = TypeVar("T")
Parameters = Mapping[str, str | int]

TIMEOUT = httpx2.Timeout(60.0, connect=10.0)
ATTEMPTS = 5
_ATTEMPTS_UNANSWERED = 2  # someone who is offline should hear so quickly
_MOST_REDIRECTS = 5
_BROKEN_OFF = (httpx2.HTTPError, httpx2.InvalidURL, ShortReplyError)
_THROTTLED = (406, 429)  # arXiv throttles with 406 too
_USER_AGENT = "paper-explorer"  # Zotero drops requests from anything that says "Mozilla/"

# Waits are reported as progress; with no handler, stamina would also print each.
logging.getLogger("stamina").addHandler(logging.NullHandler())


class RefusedError(SourceError):
    """The service answered with an error status. `body` is the start of what it said."""

    def __init__(self, message: str, status: int, body: str) -> None:
        super().__init__(message)
        self.status = status
        self.body = body


class Client:
    """A connection to one service. Every failure is a `SourceError` that holds no secret."""

    def __init__(self, service: Service, progress: OnProgress) -> None:
        self.service = service
        self.reply_headers: Mapping[str, str] = {}  # of the latest reply
        self._progress = progress
        self._pace = pace_of(service)
        self._base = _base_url(service)
        try:
            self._http = httpx2.Client(
                headers={"User-Agent": _USER_AGENT, "Accept": service.accept},
                timeout=TIMEOUT,
                verify=_certificates(),
                trust_env=not service.local,
            )
        except (ValueError, ImportError, OSError, httpx2.InvalidURL):
            # Not chained: the cause quotes the proxy's address, password and all.
            raise SourceError(
                f"Cannot connect to {service.name} with these network settings. Check HTTPS_PROXY, "
                "ALL_PROXY and SSL_CERT_FILE; a SOCKS proxy needs: pip install socksio"
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def fetch_json(
        self, path: str, shape: type[T], parameters: Parameters | None = None, body: object = None
    ) -> T:
        """The reply's JSON, which must be a `shape`. With a `body`, the request is a POST."""
        return self.fetch(path, partial(_load_json, shape), parameters, body)

    def fetch_object(
        self, path: str, parameters: Parameters | None = None, absent: tuple[int, ...] = (404,)
    ) -> dict[str, Any]:
        """A JSON object, which is empty if the status says that there is none."""
        try:
            return self.fetch_json(path, dict, parameters)
        except RefusedError as error:
            if error.status in absent:
                return {}
            raise

    def fetch(
        self,
        path: str,
        parse: Callable[[BinaryIO], T],
        parameters: Parameters | None = None,
        body: object = None,
    ) -> T:
        """What `parse` makes of the whole reply.

        A connection can end early without a sign, so `parse` has the last word on whether a reply
        is complete: if it raises `ShortReplyError`, the request is made again.
        """

        def wait_after(error: BaseException) -> float | bool:
            return self._wait_after(error, attempt.num)

        with tempfile.SpooledTemporaryFile(max_size=2**22) as spool:
            download = Download(cast(BinaryIO, spool), self._report_bytes)
            try:
                for attempt in stamina.retry_context(wait_after, ATTEMPTS, timeout=None):
                    with attempt:
                        request = self._build(path, parameters, body, download.request_headers())
                        with self._pace.turn():
                            self._receive(request, download)
                        parsed = download.parsed(parse)
            except _BROKEN_OFF as error:
                raise SourceError(self._explain(error)) from None
        return parsed

    def _build(
        self, path: str, parameters: Parameters | None, body: object, headers: dict[str, str]
    ) -> httpx2.Request:
        if self.service.key_header and (key := self.service.key):
            name, template = self.service.key_header
            headers[name] = template.format(key)
        method = "GET" if body is None else "POST"
        url = self.service.url + path
        return self._http.build_request(method, url, params=parameters, json=body, headers=headers)

    def _receive(self, request: httpx2.Request, download: Download) -> None:
        self.reply_headers = {}
        with closing(self._send(request)) as response:
            self.reply_headers = response.headers
            self._pace.obey(response.headers)
            if response.status_code == httpx2.codes.RANGE_NOT_SATISFIABLE:
                download.discard()
                raise ShortReplyError("it would not send the rest")
            if not response.is_success:
                raise self._refusal(response)
            download.receive(response)

    def _send(self, request: httpx2.Request) -> httpx2.Response:
        # Redirects are followed here because httpx2 would take x-api-key along to any host.
        for _ in range(_MOST_REDIRECTS + 1):
            if self.service.key_header and request.url.origin != self._base.origin:
                request.headers.pop(self.service.key_header[0], None)
            response = self._http.send(request, stream=True)
            if response.next_request is None:
                return response
            response.close()
            request = response.next_request
        raise SourceError(f"{self._place} redirects without end. Check {self.service.url_setting}.")

    def _refusal(self, response: httpx2.Response) -> RefusedError:
        status, service = response.status_code, self.service
        if status in _THROTTLED:
            minutes = math.ceil(requested_wait(response.headers) / 60)
            fix = f"It is limiting requests: try again in {max(minutes, 2)} minutes"
            if service.key_header and not service.key:
                fix += f", or put an API key in {service.key_setting}"
        elif status in (401, 403) and service.key_header:
            fix = f"Put a valid API key in {service.key_setting}"
        elif response.is_server_error:
            fix = "Try again later"
        else:
            fix = f"If the service has moved, set {service.url_setting}"
        reason = httpx2.codes.get_reason_phrase(status)
        body = next(response.iter_bytes(chunk_size=2**14), b"").decode("utf-8", "replace")
        return RefusedError(f"{self._place} answered {status} {reason}. {fix}.", status, body)

    def _wait_after(self, error: BaseException, attempt: int) -> float | bool:
        """The seconds to wait before the next attempt, or False if there should be none."""
        wait = 2.0**attempt
        if isinstance(error, RefusedError):
            wait = max(wait, requested_wait(self.reply_headers))
            may_pass = error.status in (408, *_THROTTLED) or error.status >= 500
        else:
            may_pass = isinstance(error, _BROKEN_OFF)
        allowed = ATTEMPTS if self.reply_headers else _ATTEMPTS_UNANSWERED
        if not may_pass or attempt >= allowed or wait > LONGEST_WAIT or self.service.local:
            return False
        self._progress(Progress(f"Waiting {wait:.0f} s to ask {self.service.name} again"))
        return wait

    def _explain(self, error: Exception) -> str:
        cause = "timed out" if isinstance(error, httpx2.TimeoutException) else str(error)
        if key := self.service.key:
            cause = cause.replace(key, "***")
        if self.reply_headers:
            return f"The reply from {self._place} is incomplete: {cause}. Try again later."
        proxied = not self.service.local and getproxies().keys() & {self._base.scheme, "all"}
        check = "the proxy settings" if proxied else "the connection"
        return f"Cannot reach {self._place}: {cause}. Check {check}, or {self.service.url_setting}."

    @property
    def _place(self) -> str:
        return f"{self.service.name} ({self._base.netloc.decode()})"

    def _report_bytes(self, received: int, size: int | None) -> None:
        task = f"Downloading from {self.service.name} (KiB)"
        self._progress(Progress(task, received >> 10, size and size >> 10))


@cache
def _certificates() -> ssl.SSLContext:
    # Loading them can take longer than a request, and every DOI opens up to three clients.
    return httpx2.create_ssl_context()


def _base_url(service: Service) -> httpx2.URL:
    try:
        url = httpx2.URL(service.url)
    except httpx2.InvalidURL:
        url = httpx2.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise SourceError(
            f"{service.url_setting} is no web address. Set it to one like {service.default_url}"
        )
    return url


def _load_json(shape: type[T], reply: BinaryIO) -> T:
    try:
        value: Any = json.load(reply)
    except (ValueError, RecursionError) as error:
        raise ShortReplyError("it is cut off, or is not JSON") from error
    if not isinstance(value, shape):
        raise ShortReplyError("it is not the JSON that this service gives")
    return value
