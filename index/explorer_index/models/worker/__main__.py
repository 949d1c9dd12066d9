"""Answers the jobs that `worker_client` sends. Each imports what is slow only when it runs."""

import gc
import signal
from dataclasses import asdict
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from explorer_index.models.encoder import Runner
from explorer_index.models.messages import EXPLAINED, Parent, pack
from explorer_index.models.recipe import Recipe
from explorer_index.models.worker.download import fetch, source_of

signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to deal with
gc.set_threshold(200_000)  # importing torch makes a million objects, and next to no garbage
_parent = Parent()


def _fetch(model: str, revision: str | None) -> tuple[str, str]:
    folder, revision = fetch(model, revision, _parent.step)
    return str(folder), revision


def _export(model: str, revision: str, source: str) -> dict[str, Any]:
    from explorer_index.models.worker.export import export

    return asdict(export(model, revision, Path(source), _parent.step))


def _embed(recipe: dict[str, Any], gpu: str | None, texts: list[str], prefix: str) -> str:
    return pack(_runner(Recipe(**recipe), gpu).embed(texts, prefix))


@cache
def _runner(recipe: Recipe, gpu: str | None) -> Runner:
    folder = source_of(recipe, _parent.step)
    from explorer_index.models.worker.torch_runners import torch_runner

    return torch_runner(recipe, folder, gpu)


def _require(gpu: str) -> None:
    from explorer_index.models.worker.torch_runners import require

    require(gpu)


def _connect(address: str) -> bool:
    from explorer_index.models.worker.ray_driver import connect, count

    connect(address, _parent)
    return count("GPU") > 0


def _distribute(address: str, recipe: dict[str, Any], gpu: str | None, expected: str) -> None:
    from explorer_index.models.worker.ray_driver import RayJob, connect

    connect(address, _parent)
    RayJob(_parent, Recipe(**recipe), gpu, expected).run()


_JOBS: dict[str, Any] = {
    "fetch": _fetch,
    "export": _export,
    "embed": _embed,
    "require": _require,
    "connect": _connect,
    "distribute": _distribute,
}

for request in _parent.messages():
    for module in request.get("preload", []):
        import_module(module)
    try:
        if job := request.pop("job", None):
            _parent.send(result=_JOBS[job](**request))
    except EXPLAINED as error:
        _parent.fail(error)
