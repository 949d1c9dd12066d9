"""Gets a model's files onto this machine."""

import errno
import os
import re
from pathlib import Path
from typing import Any
from urllib.request import getproxies

from explorer_index.errors import ModelError, ModelUnavailableError, first_line
from explorer_index.models.model_files import (
    UNWANTED,
    WANTED,
    checked_revision,
    missing_from_snapshot,
    snapshots,
)
from explorer_index.models.recipe import MODEL_CHOICES, Recipe
from explorer_index.progress import OnProgress, Progress

_ANSWER_SECONDS = 5
_DISK_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES, errno.ENOTDIR)


def fetch(model: str, revision: str | None, progress: OnProgress) -> tuple[Path, str]:
    """The folder that holds the whole of a model, and its revision."""
    if Path(model).is_absolute():
        return Path(model), checked_revision(Path(model), revision)
    try:
        folder = _download(model, _listed_revision(model, revision), progress)
    except Exception as error:  # the hub's downloader in Rust has no narrower class
        if kept := _already_downloaded(model, revision):
            return kept, kept.name
        if isinstance(error, ModelError):
            raise
        raise ModelUnavailableError(_why_it_failed(model, revision, error)) from error
    return folder, folder.name


def source_of(recipe: Recipe, progress: OnProgress) -> Path:
    """The folder of a model that has been used before. The hub is asked only if it has gone."""
    kept = None
    if not Path(recipe.model).is_absolute():
        kept = _already_downloaded(recipe.model, recipe.revision)
    return kept or fetch(recipe.model, recipe.revision, progress)[0]


def _already_downloaded(model: str, revision: str | None) -> Path | None:
    kept = snapshots(model, revision)
    return next((folder for folder in kept if not missing_from_snapshot(model, folder)), None)


def _listed_revision(model: str, revision: str | None) -> str | None:
    """One short question first: the download itself would retry for minutes."""
    from huggingface_hub import model_info
    from huggingface_hub.errors import HfHubHTTPError

    try:
        listing = model_info(model, revision=revision, timeout=_ANSWER_SECONDS)
    except HfHubHTTPError as error:
        if error.response.status_code not in (401, 403, 404):
            raise
        raise ModelError(
            f"{_route()} has no model {model!r}, or keeps it private. {MODEL_CHOICES}"
        ) from error
    if not any(file.rfilename.endswith(".safetensors") for file in listing.siblings or []):
        raise ModelError(
            f"{model} has no weights in the safetensors format, and pickled ones can run code. "
            "Save it to a folder with sentence-transformers, and give that folder to --model."
        )
    return listing.sha


def _download(model: str, revision: str | None, progress: OnProgress) -> Path:
    from huggingface_hub import snapshot_download
    from huggingface_hub.errors import GatedRepoError
    from huggingface_hub.utils.tqdm import tqdm

    class Reporting(tqdm):
        megabytes = 0  # shared: the hub draws two bars for the same bytes

        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": False})  # type: ignore[no-untyped-call]

        def display(self, *arguments: Any, **options: Any) -> None:
            if self.unit == "B" and self.total and self.n // 1e6 > Reporting.megabytes:
                Reporting.megabytes = int(self.n // 1e6)
                total = int(self.total // 1e6)
                progress(Progress("Downloading the model (MB)", Reporting.megabytes, total))

    try:
        folder = snapshot_download(
            model,
            revision=revision,
            allow_patterns=WANTED,
            ignore_patterns=UNWANTED,
            tqdm_class=Reporting,
        )
    except GatedRepoError as error:
        raise ModelError(
            f"{model} is gated. Accept its terms at {_route()}, and set HF_TOKEN to your token."
        ) from error
    # If the hub falls silent before it has listed the files, this is whatever the cache had.
    if missing_from_snapshot(model, Path(folder)):
        raise ConnectionError("some of its files did not arrive")
    return Path(folder)


def _why_it_failed(model: str, revision: str | None, error: Exception) -> str:
    """It is the network's fault, unless it is the disk's."""
    from httpx2 import HTTPError
    from huggingface_hub.constants import HF_HUB_CACHE

    for fault in map(os.strerror, _DISK_FAULTS):  # errors from Rust have these words, but no errno
        if fault in str(error) and not isinstance(error, HTTPError):
            return (
                f"Could not save the model {model} in {HF_HUB_CACHE}: {fault}. Check that the "
                "disk has free space and can be written to, or set HF_HOME to another folder."
            )
    partial = "".join(
        f" The copy in {folder} lacks {', '.join(missing_from_snapshot(model, folder))}."
        for folder in snapshots(model, revision)[:1]
    )
    # A signed link is long, and is as good as a password.
    cause = re.sub(r"(://[^\s?]+)\?[^\s']+", r"\1", _without_passwords(first_line(error)))
    return (
        f"Could not download the model {model} from {_route()}: {cause}.{partial} Check the "
        "network connection, or set HF_ENDPOINT to a mirror or HTTPS_PROXY to a proxy."
    )


def _route() -> str:
    from huggingface_hub.constants import ENDPOINT

    proxy = getproxies().get(ENDPOINT.partition(":")[0]) or getproxies().get("all")
    return _without_passwords(ENDPOINT + (f" (through the proxy {proxy})" if proxy else ""))


def _without_passwords(text: str) -> str:
    return re.sub(r"[^/@\s]+@", "", text)
