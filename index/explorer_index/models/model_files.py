"""A model as its makers publish it: which files it takes, and whether they are all there.

sentence-transformers fills a gap with a default, and says nothing: without modules.json it pools by
the mean, and without a vocabulary it reads every word as unknown.
"""

import hashlib
import json
import os
import shlex
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from explorer_index.errors import ModelError

# Settings, vocabularies and safetensors: no pickles, no code, no copies for other runtimes.
WANTED = ["*.json", "*.safetensors", "*.txt", "*.model"]
UNWANTED = ["onnx/*", "openvino/*"]

# A model need not have these, but each that it has decides its vectors.
_MODULE_SETTINGS = (
    "modules.json",
    "config_sentence_transformers.json",
    "sentence_bert_config.json",
)
_BASE_SETTINGS = ("config.json", "tokenizer.json", "tokenizer_config.json")
_VOCABULARIES = ("tokenizer.json", "vocab.*", "*.model")


def is_wanted(name: str) -> bool:
    unwanted = any(fnmatch(name, pattern) for pattern in UNWANTED)
    return not unwanted and any(fnmatch(name, pattern) for pattern in WANTED)


def model_files(folder: Path) -> list[Path]:
    """What it takes to load the model in this folder."""
    paths = filter(Path.is_file, folder.rglob("*"))
    return [path for path in paths if is_wanted(path.relative_to(folder).as_posix())]


def folder_revision(folder: Path) -> str:
    """A user's own folder has no commit, so its files' digest stands for one."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("*")):
        if path.suffix in {".json", ".safetensors", ".txt", ".model"} and path.is_file():
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:40]


def checked_revision(folder: Path, expected: str | None) -> str:
    """That of a user's own folder, if it holds a whole model, and the one that is expected."""
    if not _has_weights(folder):
        raise ModelError(
            f"{folder} holds no model in the safetensors format. Put the model there, "
            "or choose another with: paper-explorer rebuild --model MODEL"
        )
    if missing := _missing_by_its_own_account(folder):
        raise ModelError(
            f"The model in {folder} is incomplete: it lacks {', '.join(missing)}. "
            "Download or copy it again."
        )
    revision = folder_revision(folder)
    if expected not in (None, revision):
        raise ModelError(
            f"The model in {folder} has changed since it embedded this library. "
            f"Run: paper-explorer rebuild --model {shlex.quote(str(folder))}"
        )
    return revision


def snapshots(model: str, revision: str | None) -> list[Path]:
    """Where its weights are in Hugging Face's cache, which others share. The newest is first."""
    from huggingface_hub.constants import HF_HUB_CACHE

    home = Path(HF_HUB_CACHE, f"models--{model.replace('/', '--')}", "snapshots")
    folders = home.glob(f"{revision or '*'}/")
    return sorted(filter(_has_weights, folders), key=os.path.getmtime, reverse=True)


def missing_from_snapshot(model: str, folder: Path) -> list[str]:
    """A file may be absent only if the hub has said that the model has none. No network is used."""
    from huggingface_hub import get_cached_repo_tree, try_to_load_from_cache
    from huggingface_hub.errors import CachedRepoTreeNotFoundError

    try:
        listed = [file.path for file in get_cached_repo_tree(model, revision=folder.name)]
    except CachedRepoTreeNotFoundError:
        # A program that fetches file by file keeps no listing, but notes each that it was denied.
        known = partial(try_to_load_from_cache, model, revision=folder.name)
        is_plain = known("modules.json") and not (folder / "modules.json").exists()
        names = _BASE_SETTINGS + (() if is_plain else _MODULE_SETTINGS)
        return [name for name in names if not known(name)] or _missing_by_its_own_account(folder)
    needed = list(filter(is_wanted, listed))
    if "tokenizer.json" in listed:  # which makes the other forms of its vocabulary needless
        needed = [name for name in needed if name.endswith(".safetensors") or _is_setting(name)]
    return [name for name in needed if not (folder / name).is_file()]


def was_incomplete(model: str, revision: str, when: float) -> bool:
    """Whether Hugging Face's cache shows that it then had the model's weights, but not the rest."""
    for folder in snapshots(model, revision):
        early = {path: path.lstat().st_mtime <= when for path in model_files(folder)}
        if any(early[path] for path in early if path.suffix == ".safetensors"):
            came_later = any(_is_setting(path.name) for path in early if not early[path])
            return came_later or bool(missing_from_snapshot(model, folder))
    return False


def _has_weights(folder: Path) -> bool:
    return any(folder.rglob("*.safetensors"))


def _is_setting(name: str) -> bool:
    return Path(name).name in _BASE_SETTINGS + _MODULE_SETTINGS


def _missing_by_its_own_account(folder: Path) -> list[str]:
    """Where nothing lists a model's files, those that are there tell of the others."""
    needed = []
    if any(any(folder.glob(sign)) for sign in (*_MODULE_SETTINGS, "[0-9]_Pooling")):
        needed.append("modules.json")
    if not any(any(folder.rglob(form)) for form in _VOCABULARIES):
        needed.append("tokenizer.json")
    try:
        for index in folder.glob("modules.json"):
            for module in json.loads(index.read_bytes()):
                if module["type"].endswith((".Pooling", ".Dense")):
                    needed.append(f"{module['path']}/config.json")
        for index in folder.glob("model.safetensors.index.json"):
            needed += sorted(set(json.loads(index.read_bytes())["weight_map"].values()))
    except (ValueError, KeyError, TypeError, AttributeError):
        return [f"a readable {index.name}"]
    return [name for name in needed if not (folder / name).is_file()]
