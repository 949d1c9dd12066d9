"""Gets a model's files onto this machine."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatch
from json import JSONDecodeError
from pathlib import Path
from typing import Any
from urllib.request import getproxies

from explorer_index.errors import ModelError, ModelUnavailableError, first_line
from explorer_index.models.model_cache import folder_revision
from explorer_index.models.recipe import MODEL_CHOICES, Recipe
from explorer_index.progress import OnProgress, Progress

_ANSWER_SECONDS = 5
# Settings, vocabularies and safetensors: no pickles, no code, no copies for other runtimes.
_WANTED = ["*.json", "*.safetensors", "*.txt", "*.model"]
_UNWANTED = ["onnx/*", "openvino/*"]


def fetch(model: str, revision: str | None, progress: OnProgress) -> tuple[Path, str]:
    """The folder that holds a model, and its revision."""
    if Path(model).is_absolute():
        return Path(model), _local_revision(Path(model), revision)

    from httpx2 import HTTPError
    from huggingface_hub.errors import HfHubHTTPError

    try:
        folder = _download(model, revision, progress)
    except (HTTPError, OSError, JSONDecodeError) as error:  # a login page is no JSON
        if kept := _already_downloaded(model, revision):
            return kept, kept.name
        if isinstance(error, HfHubHTTPError) and error.response.status_code in (401, 403, 404):
            raise ModelError(
                f"{_route()} has no model {model!r}, or keeps it private. {MODEL_CHOICES}"
            ) from error
        cause = _without_passwords(first_line(error))
        raise ModelUnavailableError(
            f"Could not download the model {model} from {_route()}: {cause}. Connect to the "
            "internet, or set HF_ENDPOINT to a mirror or HTTPS_PROXY to a proxy."
        ) from error
    return folder, folder.name


def source_of(recipe: Recipe, progress: OnProgress) -> Path:
    """The folder of a model that has been used before. The hub is asked only if it has gone."""
    kept = None
    if not Path(recipe.model).is_absolute():
        kept = _already_downloaded(recipe.model, recipe.revision)
    return kept or fetch(recipe.model, recipe.revision, progress)[0]


def model_files(folder: Path) -> Iterator[Path]:
    """What it takes to load the model in this folder."""
    for path in folder.rglob("*"):
        name = path.relative_to(folder).as_posix()
        is_wanted = any(fnmatch(name, pattern) for pattern in _WANTED)
        if is_wanted and path.is_file() and not any(fnmatch(name, other) for other in _UNWANTED):
            yield path


def _local_revision(folder: Path, expected: str | None) -> str:
    if not any(folder.rglob("*.safetensors")):
        raise ModelError(
            f"{folder} holds no model in the safetensors format. Put the model there, "
            "or choose another with: paper-explorer rebuild --model MODEL"
        )
    revision = folder_revision(folder)
    if expected not in (None, revision):
        raise ModelError(
            f"The model in {folder} has changed since it embedded this library. "
            f'Run: paper-explorer rebuild --model "{folder}"'
        )
    return revision


def _download(model: str, revision: str | None, progress: OnProgress) -> Path:
    from huggingface_hub import model_info, snapshot_download
    from huggingface_hub.utils.tqdm import tqdm

    # One short question first: the download itself would retry for minutes.
    listing = model_info(model, revision=revision, timeout=_ANSWER_SECONDS)
    if not any(fnmatch(file.rfilename, "*.safetensors") for file in listing.siblings or []):
        raise ModelError(
            f"{model} has no weights in the safetensors format, and pickled ones can run code. "
            "Save it to a folder with sentence-transformers, and give that folder to --model."
        )

    class Reporting(tqdm):
        megabytes = 0  # shared: the hub draws two bars for the same bytes

        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **options | {"disable": False})  # type: ignore[no-untyped-call]

        def display(self, *arguments: Any, **options: Any) -> None:
            if self.unit == "B" and self.total and self.n // 1e6 > Reporting.megabytes:
                Reporting.megabytes = int(self.n // 1e6)
                progress(
                    Progress(
                        "Downloading the model (MB)", Reporting.megabytes, int(self.total // 1e6)
                    )
                )

    return Path(
        snapshot_download(
            model,
            revision=listing.sha,
            allow_patterns=_WANTED,
            ignore_patterns=_UNWANTED,
            tqdm_class=Reporting,
        )
    )


def _already_downloaded(model: str, revision: str | None) -> Path | None:
    """The model in Hugging Face's own cache, where another program may have left it."""
    from huggingface_hub.constants import HF_HUB_CACHE

    snapshots = Path(HF_HUB_CACHE, f"models--{model.replace('/', '--')}", "snapshots")
    weights = snapshots.glob(f"{revision or '*'}/*.safetensors")
    return max((path.parent for path in weights), key=os.path.getmtime, default=None)


def _route() -> str:
    from huggingface_hub.constants import ENDPOINT

    proxy = getproxies().get(ENDPOINT.partition(":")[0]) or getproxies().get("all")
    return _without_passwords(ENDPOINT + (f" (through the proxy {proxy})" if proxy else ""))


def _without_passwords(text: str) -> str:
    return re.sub(r"[^/@\s]+@", "", text)
