"""Gzip, unpacked while it is read."""

import gzip
import io
import zlib
from typing import Any, BinaryIO

from explorer.errors import SourceError
from explorer.read.formats.limits import TOO_COMPRESSED, expands_too_far

SIGNATURE = b"\x1f\x8b"


def unpacked(stream: BinaryIO, name: str) -> BinaryIO:
    """The stream's content. Reading it raises `SourceError` at damage or at the limit."""
    return io.BufferedReader(_GuardedGzip(stream, name), buffer_size=1 << 16)


class _GuardedGzip(io.RawIOBase):
    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._packed = stream
        self._name = name
        self._gzip = gzip.GzipFile(fileobj=stream, mode="rb")

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        # The way to the end leads through readinto, so that the limit holds there too.
        while whence == io.SEEK_END and self.read(1 << 20):
            pass
        return self._gzip.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        try:
            count = self._gzip.readinto(buffer)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise SourceError(
                f"{self._name} is a damaged or incomplete gzip file ({error}). "
                "Download or copy it again."
            ) from None
        if expands_too_far(self._packed.tell(), self._gzip.tell()):
            raise SourceError(f"{self._name}: {TOO_COMPRESSED}. If you trust it, unpack it first.")
        return count
