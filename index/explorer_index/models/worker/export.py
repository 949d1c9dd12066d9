"""Exports a model to ONNX, and keeps the export only if it matches the reference."""

import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock

from explorer_index.models.model_cache import (
    GRAPH_FILE,
    TOKENIZER_FILE,
    WEIGHTS_FILE,
    ModelCard,
    cached_card,
    model_folder,
)
from explorer_index.models.onnx_runner import OnnxRunner
from explorer_index.models.recipe import prefixes
from explorer_index.models.worker import graph
from explorer_index.models.worker.reference import Reference
from explorer_index.models.writing_systems import readable_scripts
from explorer_index.progress import OnProgress, Progress

MIN_COSINE = 0.98

# Of several lengths, since tracing can freeze the length that it saw.
_CHECK_TEXTS = [
    "how do glaciers move",
    "Sparse attention lowers the cost of reading long documents by 40%.",
    "We followed 312 orchards for nine years. Late frost, not summer drought, explained most of "
    "the lost harvest, and wind machines halved that loss where the ground sloped. A model that "
    "knew only the night's dew point warned growers six hours ahead in four cases out of five.",
]


def export(model: str, revision: str, source: Path, progress: OnProgress) -> ModelCard:
    """Put the model into the cache. It appears there whole or not at all."""

    def reached(step: int) -> None:
        progress(Progress("Preparing the model (once)", step, 4))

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

    try:
        ids = _save_tokenizer(reference.model, folder).encode(_CHECK_TEXTS[0]).ids
        with TemporaryDirectory(dir=folder) as scratch:
            graphs = {runtime: Path(scratch, f"{runtime}.onnx") for runtime in ("int8", "fp32")}
            graph.trace(reference.model, ids, graphs["fp32"])
            reached(2)
            graph.quantise(graphs["fp32"], graphs["int8"])
            reached(3)
            for runtime, source in graphs.items():
                graph.optimise(source, folder)
                if matches():
                    return runtime
    except (OSError, MemoryError):
        raise  # the machine's fault, which must not be remembered as the model's
    except Exception:  # noqa: BLE001 - an architecture that will not export can raise anything
        pass
    for name in (GRAPH_FILE, WEIGHTS_FILE):
        (folder / name).unlink(missing_ok=True)
    return "torch"


def _save_tokenizer(model: Any, folder: Path) -> Any:
    tokenizer = model.tokenizer.backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    (folder / TOKENIZER_FILE).write_text(tokenizer.to_str(), encoding="utf-8")
    return tokenizer


def _vocabulary(tokenizer: Any) -> list[str]:
    """The tokens as text: byte-level tokenizers store them in a code of their own."""
    tokenizer = getattr(tokenizer, "backend_tokenizer", tokenizer)
    if not hasattr(tokenizer, "decode_batch"):
        return list(tokenizer.get_vocab())
    return list(tokenizer.decode_batch([[number] for number in tokenizer.get_vocab().values()]))
