"""What a model can run on, and the check that it gives the same vectors there."""

import os
import platform
import re
import shutil
from pathlib import Path

from explorer_index.arrays import Floats
from explorer_index.models.preparation import Document

# Of several lengths, so that padding and windows are tried too.
CHECK_DOCUMENTS = (
    Document("Sparse attention lowers the cost of reading long documents", ""),
    Document("", "Ferry logs give a century of tides, and show the sea rising 2 mm a year."),
    Document(
        "Frost in orchards",
        " ".join(
            f"In {year}, late frost and not summer drought explained most of the lost harvest, "
            "and wind machines halved that loss where the ground sloped."
            for year in range(2001, 2025)
        ),
    ),
)
# The int8 export is itself only held to 0.98, and on other texts.
_MIN_COSINE = 0.97


def is_device_name(name: str) -> bool:
    return bool(re.fullmatch(r"auto|cpu|mps|cuda(:(0|[1-9]\d?))?", name, re.ASCII))


def likely_gpu() -> str | None:
    """The GPU that this machine seems to have. Only torch can tell, and it is slow to import."""
    if (platform.system(), platform.machine()) == ("Darwin", "arm64"):
        return "mps"
    if os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1"):
        return None
    return "cuda" if Path("/dev/nvidiactl").exists() or shutil.which("nvidia-smi") else None


def disagreement(actual: Floats, expected: Floats) -> str | None:
    """What is wrong with the vectors of `CHECK_DOCUMENTS`, if anything is."""
    least = (actual * expected).sum(axis=1).min()
    if least >= _MIN_COSINE:  # which NaN is not
        return None
    return f"its vectors differ from this machine's CPU's, with a cosine of {least:.3f}"
