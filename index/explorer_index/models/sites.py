"""The seam between a large job and the hardware that embeds it."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

from explorer_index.arrays import Floats
from explorer_index.models.encoder import Encoder
from explorer_index.models.preparation import Document


@dataclass
class Embedder:
    """Takes batches of documents. It is kept busy by having `in_flight` of them unfinished."""

    submit: Callable[[Sequence[Document]], Future[Floats]]
    batch_size: int
    in_flight: int


class Site(Protocol):
    """Where documents are embedded: this machine, or a cluster."""

    def likely_gpu(self) -> str | None:
        """A guess that costs nothing."""

    def require(self, gpu: str) -> None:
        """Raises DeviceError unless it is really there."""

    def embedder(self, encoder: Encoder, gpu: str | None) -> AbstractContextManager[Embedder]: ...
