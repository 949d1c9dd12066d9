"""The body of one reply, gathered over as many attempts as it takes."""

import io

import httpx2

from explorer.errors import SourceError
from explorer.read.sources.services import Service
from explorer_index.progress import OnProgress, Progress

LARGEST_REPLY = 256 * 2**20  # bytes, after decompression
ANSWERS_TO_RANGE = (206, 416)
_REPORT_EVERY = 2**20


class ShortReplyError(Exception):
    """Raised by a reply's parser to have the request repeated: part of the reply is missing."""


class Download:
    """Keeps what a broken attempt got, if the server can vouch that the rest belongs to it."""

    def __init__(self, service: Service, progress: OnProgress) -> None:
        self.next_headers: dict[str, str] = {}  # what the next attempt must send to carry on
        self._name, self._progress = service.name, progress
        self._body, self._size = io.BytesIO(), 0

    def receive(self, response: httpx2.Response) -> bytes:
        """The whole body, of which this response may hold only the rest."""
        headers, kept_version = response.headers, self.next_headers.get("If-Range")
        self.next_headers = {}
        version = headers.get("etag") or headers.get("last-modified")
        is_plain = headers.get("content-encoding", "identity") == "identity"
        if response.status_code in ANSWERS_TO_RANGE:
            follows = headers.get("content-range", "").startswith(f"bytes {self._body.tell()}-")
            version = version or kept_version
            if not (follows and is_plain and version == kept_version):
                raise ShortReplyError("it would not send the rest")
        else:
            length = headers.get("content-length", "")
            self._body = io.BytesIO()
            self._size = int(length) if is_plain and length.isdecimal() else 0
        try:
            for chunk in response.iter_bytes():
                self._append(chunk)
        except httpx2.HTTPError:
            # Ranges count bytes as sent, so only an uncompressed reply can be resumed.
            self.next_headers = {"Accept-Encoding": "identity"}
            if is_plain and version and not version.startswith("W/"):  # which allows other bytes
                # If the resource has changed since, If-Range has the server send all of it.
                self.next_headers |= {"Range": f"bytes={self._body.tell()}-", "If-Range": version}
            raise
        return self._body.getvalue()

    def _append(self, chunk: bytes) -> None:
        received = self._body.tell() + len(chunk)
        if max(received, self._size) > LARGEST_REPLY:
            raise SourceError(
                f"The reply from {self._name} is over the limit of {LARGEST_REPLY >> 20} MiB. "
                "If it is what you want, download it and add the file."
            )
        if received // _REPORT_EVERY > self._body.tell() // _REPORT_EVERY:
            task = f"Downloading from {self._name} (KiB)"
            self._progress(Progress(task, received >> 10, self._size >> 10 or None))
        self._body.write(chunk)
