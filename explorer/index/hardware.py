"""Chooses what embeds: this machine or a Ray cluster, and there the CPU or a GPU."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from explorer.errors import ExplorerError, UsageError
from explorer_index.errors import ClusterError, DeviceError
from explorer_index.models.devices import is_device_name
from explorer_index.models.machine import ThisMachine
from explorer_index.models.sites import Site
from explorer_index.progress import OnProgress, as_steps

# With fewer papers, the CPU is done in about the time that torch takes to start.
LARGE_JOB = 5000


@dataclass(frozen=True)
class Hardware:
    site: Site
    device: str = "auto"

    @classmethod
    def default(cls, progress: OnProgress) -> "Hardware":
        return cls(ThisMachine(as_steps(progress)))

    def gpu_for(self, papers: int) -> str | None:
        if self.device == "auto":
            return self.site.likely_gpu() if papers >= LARGE_JOB else None
        return None if self.device == "cpu" else self.device


@contextmanager
def open_hardware(device: object, ray: object, progress: OnProgress) -> Iterator[Hardware]:
    """What the user asked for. If it is not there, this fails before any work is done."""
    if not isinstance(device, str) or not is_device_name(device):
        raise UsageError(f"There is no device {device!r:.60}. Use auto, cpu, cuda, cuda:N or mps.")
    with ExitStack() as stack:
        with _explained(""):
            site: Site = ThisMachine(as_steps(progress))
            if ray is not None:
                from explorer_index.models.cluster import Cluster

                address = _checked_address(ray, device)
                site = stack.enter_context(closing(Cluster(address, as_steps(progress))))
        if device not in ("auto", "cpu"):
            with _explained(" To use the CPU, leave out --device."):
                site.require(device)
        with _explained(
            " Finished work is kept, and the same command goes on from there, with or without "
            "--ray and --device."
        ):
            yield Hardware(site, device)


@contextmanager
def _explained(advice: str) -> Iterator[None]:
    try:
        yield
    except (ClusterError, DeviceError) as error:
        raise ExplorerError(f"{error}{advice}") from error


def _checked_address(ray: object, device: str) -> str:
    from explorer_index.models.cluster import ADDRESS_CHOICES, is_address

    if isinstance(ray, str) and ray.startswith("ray://"):
        raise UsageError(f"Ray Data does not work through ray:// addresses. {ADDRESS_CHOICES}")
    if not isinstance(ray, str) or not is_address(ray):
        raise UsageError(f"{ray!r:.60} is not the address of a Ray cluster. {ADDRESS_CHOICES}")
    if device not in ("auto", "cpu", "cuda"):
        raise UsageError("Ray hands out the cards itself. With --ray, use auto, cpu or cuda.")
    return ray
