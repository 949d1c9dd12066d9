"""Answers the jobs that `worker_client` sends."""

import json
import os
import sys
import threading
from dataclasses import asdict
from functools import cache
from typing import TYPE_CHECKING, Any

from explorer_index.errors import ModelError, ModelUnavailableError
from explorer_index.recipe import Recipe
from explorer_index.worker.download import fetch

if TYPE_CHECKING:
    from explorer_index.worker.reference import Reference

# Libraries print as they please, so the replies get standard output to themselves.
_replies = os.fdopen(os.dup(1), "w", encoding="ascii")
os.dup2(2, 1)
_one_at_a_time = threading.Lock()


def _send(**message: object) -> None:
    with _one_at_a_time:
        _replies.write(json.dumps(message) + "\n")
        _replies.flush()


def _step(task: str, done: int, total: int | None) -> None:
    _send(step=[task, done, total])


@cache
def _reference(recipe: Recipe) -> "Reference":
    folder, _ = fetch(recipe.model, recipe.revision, _step)
    from explorer_index.worker.reference import Reference

    return Reference(recipe.model, folder, recipe.token_limit)


def _run(request: dict[str, Any]) -> object:
    if request["job"] == "embed":
        reference = _reference(Recipe(**request["recipe"]))
        return reference.embed(request["texts"], request["prefix"]).tolist()
    # Fetching comes before the slow import of torch, so that it can fail quickly.
    folder, revision = fetch(request["model"], request["revision"], _step)
    _step("Preparing the model (once)", 0, 4)
    from explorer_index.worker.export import export

    return asdict(export(request["model"], revision, folder, _step))


for line in sys.stdin:
    try:
        _send(result=_run(json.loads(line)))
    except ModelError as error:
        _send(error=str(error), passing=isinstance(error, ModelUnavailableError))
