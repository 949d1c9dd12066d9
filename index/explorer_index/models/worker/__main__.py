"""Answers the jobs that `worker_client` sends. Each imports what is slow only when it runs."""

import signal
from dataclasses import asdict
from functools import cache
from typing import Any

from explorer_index.models.encoder import Runner
from explorer_index.models.messages import EXPLAINED, pack
from explorer_index.models.recipe import Recipe
from explorer_index.models.worker.download import fetch, source_of
from explorer_index.models.worker.parent import Parent
from explorer_index.progress import Progress

signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to deal with
_parent = Parent()


def _export(model: str, revision: str | None) -> dict[str, Any]:
    # Fetching comes before the slow import of torch, so that it can fail quickly.
    folder, revision = fetch(model, revision, _parent.step)
    _parent.step(Progress("Preparing the model (once)", 0, 4))
    from explorer_index.models.worker.export import export

    return asdict(export(model, revision, folder, _parent.step))


def _embed(recipe: dict[str, Any], gpu: str | None, texts: list[str], prefix: str) -> str:
    return pack(_runner(Recipe(**recipe), gpu).embed(texts, prefix))


@cache
def _runner(recipe: Recipe, gpu: str | None) -> Runner:
    folder = source_of(recipe, _parent.step)
    from explorer_index.models.worker.gpu import torch_runner

    return torch_runner(recipe, folder, gpu)


def _require(gpu: str) -> None:
    from explorer_index.models.worker.gpu import require

    require(gpu)


def _connect(address: str) -> bool:
    from explorer_index.models.worker.ray_connection import connect, count

    connect(address, _parent)
    return count("GPU") > 0


def _distribute(address: str, recipe: dict[str, Any], gpu: str | None, expected: str) -> None:
    _connect(address)
    from explorer_index.models.worker.ray_job import RayJob

    RayJob(_parent, Recipe(**recipe), gpu, expected).run()


_JOBS: dict[str, Any] = {
    "export": _export,
    "embed": _embed,
    "require": _require,
    "connect": _connect,
    "distribute": _distribute,
}

for request in _parent.messages():
    try:
        _parent.send(result=_JOBS[request.pop("job")](**request))
    except EXPLAINED as error:
        _parent.fail(error)
