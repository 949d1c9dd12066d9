"""The body of one reply, gathered over as many attempts as it takes."""

from collections.abc import Callable
from typing import BinaryIO, TypeVar

import httpx2

from explorer.errors import SourceError

T = TypeVar("T")

LARGEST_REPLY = 256 * 2**20  # bytes, after decompression
_REPORT_EVERY = 2**20


class ShortReplyError(Exception):
    """Raised by a reply's parser to have the request repeated: part of the reply is missing."""


class Download:
    """Receives a body into `file`, keeping what a broken attempt got if the rest can follow it."""

    def __init__(self, file: BinaryIO, on_bytes: Callable[[int, int | None], None]) -> None:
        self.file = file
        self._on_bytes = on_bytes
        self._version: str | None = None  # of the resource whose start is in the file
        self._size: int | None = None
        self._interrupted = False

    def request_headers(self) -> dict[str, str]:
        """What the next attempt must send to carry on."""
        if not self._interrupted:
            return {}
        # Ranges count bytes as sent, so only an uncompressed reply can be resumed.
        headers = {"Accept-Encoding": "identity"}
        if self._version and self.file.tell():
            # If the resource has changed since, If-Range has the server send all of the new one.
            headers |= {"Range": f"bytes={self.file.tell()}-", "If-Range": self._version}
        return headers

    def receive(self, response: httpx2.Response) -> None:
        """Take in a successful response. On return the file holds the whole body."""
        if response.status_code != httpx2.codes.PARTIAL_CONTENT:
            self._begin(response)
        elif not self._is_continued_by(response):
            self.discard()
            raise ShortReplyError("it sent the wrong part")
        self._interrupted = True
        for chunk in response.iter_bytes():
            before = self.file.tell()
            _check_size(before + len(chunk), response)
            self.file.write(chunk)
            if self.file.tell() // _REPORT_EVERY > before // _REPORT_EVERY:
                self._on_bytes(self.file.tell(), self._size)
        if self._size is not None and self.file.tell() < self._size:
            raise ShortReplyError(f"{self.file.tell():,} of {self._size:,} bytes came")
        self._interrupted = False

    def parsed(self, parse: Callable[[BinaryIO], T]) -> T:
        """What `parse` makes of the body. If it fails, the next attempt starts from nothing."""
        self.file.seek(0)
        try:
            return parse(self.file)
        finally:
            self.discard()

    def discard(self) -> None:
        """Start the next attempt from nothing."""
        self.file.seek(0)
        self.file.truncate()
        self._version = self._size = None

    def _begin(self, response: httpx2.Response) -> None:
        self.discard()
        if _is_compressed(response):
            return
        if (length := response.headers.get("content-length", "")).isdecimal():
            self._size = int(length)
            _check_size(self._size, response)
        if response.request.method == "GET":
            self._version = _version_of(response)

    def _is_continued_by(self, response: httpx2.Response) -> bool:
        return (
            response.headers.get("content-range", "").startswith(f"bytes {self.file.tell()}-")
            and _version_of(response) in (None, self._version)
            and not _is_compressed(response)
        )


def _is_compressed(response: httpx2.Response) -> bool:
    return response.headers.get("content-encoding") not in (None, "identity")


def _version_of(response: httpx2.Response) -> str | None:
    version: str | None = response.headers.get("etag") or response.headers.get("last-modified")
    return None if version and version.startswith("W/") else version  # weak tags allow other bytes


def _check_size(size: int, response: httpx2.Response) -> None:
    if size > LARGEST_REPLY:
        raise SourceError(
            f"The reply from {response.url.host} is over the limit of {LARGEST_REPLY >> 20} MiB. "
            "If it is what you want, download it and add the file."
        )
