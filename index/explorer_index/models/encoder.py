"""The seam between a library and its model."""

from collections.abc import Callable, Collection, Sequence
from contextlib import closing
from copy import copy
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any, Protocol

from explorer_index.arrays import Floats
from explorer_index.errors import ModelError, first_line
from explorer_index.models.model_cache import ModelCard, cached_card, folder_revision
from explorer_index.models.onnx_runner import OnnxRunner, load_tokenizer
from explorer_index.models.preparation import PREPARATIONS, Document, Pieces
from explorer_index.models.recipe import Recipe, new_recipe
from explorer_index.progress import OnProgress

_REMEMBERED_WORDS = 100_000


class Runner(Protocol):
    def embed(self, texts: Sequence[str], prefix: str) -> Floats: ...
    def close(self) -> None: ...


class Encoder:
    """Turns queries and documents into unit vectors, by one recipe."""

    def __init__(
        self, recipe: Recipe, scripts: Collection[str], runner: Runner, pieces: Pieces
    ) -> None:
        self.recipe = recipe
        self.scripts = scripts
        self._runner = runner
        self._pieces = pieces

    def with_runner(self, runner: Runner) -> "Encoder":
        """The same recipe and preparation, on another runner."""
        twin = copy(self)
        twin._runner = runner
        return twin

    def encode_queries(self, texts: Sequence[str]) -> Floats:
        return self._runner.embed(texts, self.recipe.query_prefix)

    def encode_documents(self, documents: Sequence[Document]) -> Floats:
        prepare = PREPARATIONS[self.recipe.preparation]
        texts = [prepare(document, self._pieces) for document in documents]
        return self._runner.embed(texts, self.recipe.document_prefix)

    def close(self) -> None:
        self._runner.close()


def load_encoder(wanted: str | Recipe, progress: OnProgress) -> Encoder:
    """The encoder of a stored recipe, or of today's recipe for a model's full name.

    A model's first use downloads and exports it. After that, no network is used.
    """
    if isinstance(wanted, Recipe):
        if wanted.preparation not in PREPARATIONS:
            raise ModelError("A newer paper-explorer embedded this library. Upgrade to use it.")
        recipe, card = wanted, _exported(wanted.model, wanted.revision, progress)
    else:
        revision = folder_revision(Path(wanted)) if Path(wanted).is_absolute() else None
        card = _exported(wanted, revision, progress)
        recipe = new_recipe(card.model, card.revision, card.prompts, card.max_tokens)
    if card.runtime == "torch":
        from explorer_index.models.worker_client import TorchRunner

        tokenizer = cache(partial(load_tokenizer, card.folder))  # not every such model has one
        return Encoder(recipe, card.scripts, TorchRunner(recipe, progress), _pieces(tokenizer))
    try:
        runner = OnnxRunner(card.folder, recipe.token_limit)
    except Exception as error:  # onnxruntime and tokenizers have no narrower base class
        raise ModelError(
            f"The prepared model cannot be loaded ({first_line(error)}). Delete {card.folder}, "
            "and it will be prepared again."
        ) from error
    return Encoder(recipe, card.scripts, runner, _pieces(lambda: runner.tokenizer))


def _pieces(tokenizer: Callable[[], Any]) -> Pieces:
    """Preparing runs on one core, so it must cost little beside embedding on all of them."""
    return lru_cache(_REMEMBERED_WORDS)(
        lambda word: tuple(tokenizer().encode(word, add_special_tokens=False).ids)
    )


def _exported(model: str, revision: str | None, progress: OnProgress) -> ModelCard:
    if card := cached_card(model, revision):
        return card
    from explorer_index.models.worker_client import Worker

    with closing(Worker(progress)) as worker:
        return ModelCard(**worker.ask("export", model=model, revision=revision))
