"""The one embedding job: texts, and a place to run. That is this machine or a Ray cluster."""

import re
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from explorer_index.errors import BadChoiceError, ClusterError, DeviceError, ModelError, PlaceError
from explorer_index.models.cluster import Cluster
from explorer_index.models.encoder import Embedded, Encoder, Texts
from explorer_index.models.machine import ThisMachine
from explorer_index.progress import OnProgress

# With fewer texts, the CPU is done in about the time that torch takes to start.
LARGE_JOB = 5000


@dataclass(frozen=True)
class Place:
    hardware: ThisMachine | Cluster
    device: str = "auto"

    def embed(
        self, encoder: Encoder, undone: Callable[[], Texts], total: int, notes: list[str]
    ) -> Generator[Embedded, None, None]:
        """Each batch with its vectors. If a GPU fails, `undone` is asked again for what is left."""
        if gpu := self._gpu_for(total):
            try:
                yield from self.hardware.embed(encoder, undone(), gpu)
                return
            except (DeviceError, ModelError) as error:
                if self.device != "auto":
                    raise DeviceError(error) from error
                notes.append(f"The CPU was used. {error}")
        yield from self.hardware.embed(encoder, undone(), gpu=None)

    def _gpu_for(self, texts: int) -> str | None:
        if self.device == "auto":
            return self.hardware.likely_gpu() if texts >= LARGE_JOB else None
        return None if self.device == "cpu" else self.device


@contextmanager
def open_place(
    progress: OnProgress, device: object = "auto", ray: object = None
) -> Iterator[Place]:
    """What the user asked for. If it is not there, this fails before any work is done."""
    if not isinstance(device, str) or not re.fullmatch(r"auto|cpu|mps|cuda(:[1-9]?[0-9])?", device):
        raise BadChoiceError(
            f"There is no device {device!r:.60}. Use auto, cpu, cuda, cuda:N or mps."
        )
    if ray is not None and device not in ("auto", "cpu", "cuda"):
        raise BadChoiceError("Ray hands out the cards itself. With --ray, use auto, cpu or cuda.")
    with ExitStack() as stack:
        hardware: ThisMachine | Cluster = ThisMachine(progress)
        if ray is not None:
            with _explained(""):
                hardware = stack.enter_context(closing(Cluster(ray, progress)))
        if device not in ("auto", "cpu"):
            with _explained(" To use the CPU, leave out --device."):
                hardware.require(device)
        with _explained(
            " Finished work is kept, and the same command goes on from there, with or without "
            "--ray and --device."
        ):
            yield Place(hardware, device)


@contextmanager
def _explained(advice: str) -> Iterator[None]:
    try:
        yield
    except (ClusterError, DeviceError) as error:
        raise PlaceError(f"{error}{advice}") from error
