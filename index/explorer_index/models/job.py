"""The one embedding job: texts, and a place to run. That is this machine or a Ray cluster."""

from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import islice

from explorer_index.arrays import Floats
from explorer_index.errors import BadChoiceError, ClusterError, DeviceError, ModelError, PlaceError
from explorer_index.models.devices import is_device_name
from explorer_index.models.encoder import Encoder
from explorer_index.models.machine import ThisMachine
from explorer_index.models.preparation import Document
from explorer_index.models.sites import Embedder, Site
from explorer_index.progress import OnProgress

Batch = dict[bytes, Document]  # by a key that the caller chooses
# With fewer texts, the CPU is done in about the time that torch takes to start.
LARGE_JOB = 5000


@dataclass(frozen=True)
class Place:
    site: Site
    device: str = "auto"

    def embed(
        self,
        encoder: Encoder,
        undone: Callable[[], Iterator[tuple[bytes, Document]]],
        total: int,
        notes: list[str],
    ) -> Generator[tuple[Batch, Floats], None, None]:
        """Each batch with its vectors. If a GPU fails, `undone` is asked again for what is left."""
        if gpu := self._gpu_for(total):
            try:
                with self.site.embedder(encoder, gpu) as embedder:
                    yield from _fed(embedder, undone())
                return
            except (DeviceError, ModelError) as error:
                if self.device != "auto":
                    raise DeviceError(error) from error
                notes.append(f"The CPU was used. {error}")
        with self.site.embedder(encoder, gpu=None) as embedder:
            yield from _fed(embedder, undone())

    def _gpu_for(self, texts: int) -> str | None:
        if self.device == "auto":
            return self.site.likely_gpu() if texts >= LARGE_JOB else None
        return None if self.device == "cpu" else self.device


def _fed(
    embedder: Embedder, texts: Iterator[tuple[bytes, Document]]
) -> Iterator[tuple[Batch, Floats]]:
    """The caller reads and stores, while the embedder works on the batches that it has."""
    running: dict[Future[Floats], Batch] = {}
    while True:
        while len(running) < embedder.in_flight and (
            batch := dict(islice(texts, embedder.batch_size))
        ):
            running[embedder.submit(list(batch.values()))] = batch
        if not running:
            return
        finished = wait(running, return_when=FIRST_COMPLETED).done
        future = next(each for each in running if each in finished)
        yield running.pop(future), future.result()


@contextmanager
def open_place(
    progress: OnProgress, device: object = "auto", ray: object = None
) -> Iterator[Place]:
    """What the user asked for. If it is not there, this fails before any work is done."""
    if not isinstance(device, str) or not is_device_name(device):
        raise BadChoiceError(
            f"There is no device {device!r:.60}. Use auto, cpu, cuda, cuda:N or mps."
        )
    with ExitStack() as stack:
        with _explained(""):
            site: Site = ThisMachine(progress)
            if ray is not None:
                from explorer_index.models.cluster import Cluster

                address = _checked_address(ray, device)
                site = stack.enter_context(closing(Cluster(address, progress)))
        if device not in ("auto", "cpu"):
            with _explained(" To use the CPU, leave out --device."):
                site.require(device)
        with _explained(
            " Finished work is kept, and the same command goes on from there, with or without "
            "--ray and --device."
        ):
            yield Place(site, device)


@contextmanager
def _explained(advice: str) -> Iterator[None]:
    try:
        yield
    except (ClusterError, DeviceError) as error:
        raise PlaceError(f"{error}{advice}") from error


def _checked_address(ray: object, device: str) -> str:
    from explorer_index.models.cluster import ADDRESS_CHOICES, is_address

    if isinstance(ray, str) and ray.startswith("ray://"):
        raise BadChoiceError(f"Ray Data does not work through ray:// addresses. {ADDRESS_CHOICES}")
    if not isinstance(ray, str) or not is_address(ray):
        raise BadChoiceError(f"{ray!r:.60} is not the address of a Ray cluster. {ADDRESS_CHOICES}")
    if device not in ("auto", "cpu", "cuda"):
        raise BadChoiceError("Ray hands out the cards itself. With --ray, use auto, cpu or cuda.")
    return ray
