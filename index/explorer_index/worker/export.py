"""Exports a model to ONNX, and keeps the export only if it matches the reference."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from filelock import FileLock

from explorer_index.encoder import OnStep
from explorer_index.model_cache import (
    GRAPH_FILE,
    TOKENIZER_FILE,
    ModelCard,
    cached_card,
    model_folder,
)
from explorer_index.onnx_runner import OnnxRunner
from explorer_index.recipe import prefixes
from explorer_index.worker.reference import Reference
from explorer_index.writing_systems import readable_scripts

MIN_COSINE = 0.98

# Of several lengths, since tracing can freeze the length that it saw.
_CHECK_TEXTS = [
    "how do glaciers move",
    "Sparse attention lowers the cost of reading long documents by 40%.",
    "We followed 312 orchards for nine years. Late frost, not summer drought, explained most of "
    "the lost harvest, and wind machines halved that loss where the ground sloped. A model that "
    "knew only the night's dew point warned growers six hours ahead in four cases out of five.",
]


def export(model: str, revision: str, source: Path, on_step: OnStep) -> ModelCard:
    """Put the model into the cache. It appears there whole or not at all."""

    def reached(step: int) -> None:
        on_step("Preparing the model (once)", step, 4)

    home = model_folder(model)
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / ".lock"):
        if card := cached_card(model, revision):
            return card
        staging = home / ".staging"
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        reference = Reference(model, source)
        reached(1)
        prefix, _ = prefixes(model, reference.prompts)
        runtime = _fastest_faithful_runtime(reference, prefix, staging, reached)
        sizes = {path.name: path.stat().st_size for path in staging.iterdir()}
        scripts = readable_scripts(_vocabulary(reference.model.tokenizer))
        card = ModelCard(
            model, revision, reference.prompts, reference.max_tokens, scripts, runtime, sizes
        )
        card.write(staging)
        shutil.rmtree(card.folder, ignore_errors=True)
        staging.rename(card.folder)
    reached(4)
    return card


def _fastest_faithful_runtime(
    reference: Reference, prefix: str, folder: Path, reached: Callable[[int], None]
) -> str:
    expected = reference.embed(_CHECK_TEXTS, prefix)

    def matches() -> bool:
        actual = OnnxRunner(folder, reference.max_tokens).embed(_CHECK_TEXTS, prefix)
        return bool((actual * expected).sum(axis=1).min() >= MIN_COSINE)

    graph, full_precision = folder / GRAPH_FILE, folder / "fp32.onnx"
    try:
        _trace(reference.model, full_precision, folder / TOKENIZER_FILE)
        reached(2)
        _quantise(full_precision, graph)
        reached(3)
        if matches():
            full_precision.unlink()
            return "int8"
        full_precision.replace(graph)
        if matches():
            return "fp32"
    except (OSError, MemoryError):
        raise  # the machine's fault, which must not be remembered as the model's
    except Exception:  # noqa: BLE001 - an architecture that will not export can raise anything
        pass
    for path in folder.iterdir():
        path.unlink()
    return "torch"


class _TokensToVector(torch.nn.Module):  # type: ignore[misc]
    """The whole model with its pooling, for one unpadded text."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: Any) -> Any:
        features = {"input_ids": ids, "attention_mask": torch.ones_like(ids)}
        return self.model(features)["sentence_embedding"]


def _trace(model: Any, graph: Path, tokenizer_file: Path) -> None:
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer_file.write_text(tokenizer.to_str(), encoding="utf-8")
    with torch.no_grad():
        torch.onnx.export(
            _TokensToVector(model).eval(),
            (torch.tensor([tokenizer.encode(_CHECK_TEXTS[0]).ids]),),
            str(graph),
            input_names=["ids"],
            dynamic_axes={"ids": {1: "tokens"}},
            dynamo=False,
            opset_version=17,
        )


def _quantise(source: Path, target: Path) -> None:
    from onnxruntime.quantization import QuantType, quantize_dynamic

    # reduce_range: without it, sums overflow on processors that lack VNNI.
    quantize_dynamic(
        source, target, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True
    )


def _vocabulary(tokenizer: Any) -> list[str]:
    """The tokens as text: byte-level tokenizers store them in a code of their own."""
    tokenizer = getattr(tokenizer, "backend_tokenizer", tokenizer)
    if not hasattr(tokenizer, "decode_batch"):
        return list(tokenizer.get_vocab())
    return list(tokenizer.decode_batch([[number] for number in tokenizer.get_vocab().values()]))
