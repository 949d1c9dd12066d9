"""sentence-transformers itself: the definition of every model's vectors, and the way to a GPU."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from explorer_index.arrays import Floats, normalised
from explorer_index.errors import DeviceError, ModelError, first_line
from explorer_index.models.preparation import windows
from explorer_index.models.recipe import MAX_TOKENS, MODEL_CHOICES, Recipe

_LARGEST_BATCH = 128


class Reference:
    loading: ClassVar[dict[str, Any]] = {
        "attn_implementation": "eager",  # the only kind that exports
        "dtype": torch.float32,  # some models load as bf16, which is slow on a CPU
    }

    def __init__(self, name: str, folder: Path, token_limit: int | None = None) -> None:
        try:
            self.model = SentenceTransformer(
                str(folder),
                device="cpu",
                local_files_only=True,
                trust_remote_code=False,
                model_kwargs=self.loading | {"use_safetensors": True},
            ).eval()
        except Exception as error:
            raise ModelError(
                f"sentence-transformers cannot load {name}: {first_line(error)}. {MODEL_CHOICES}"
            ) from error
        self.max_tokens = int(min(self.model.max_seq_length or MAX_TOKENS, MAX_TOKENS))
        if token_limit and token_limit > self.max_tokens:
            self.model.max_seq_length = token_limit
        self._token_limit = token_limit or self.max_tokens

    @property
    def prompts(self) -> dict[str, str]:
        named = {name: text for name, text in self.model.prompts.items() if text}
        default = named.get(self.model.default_prompt_name)
        return ({"query": default, "document": default} if default else {}) | named

    def embed(self, texts: Sequence[str], prefix: str) -> Floats:
        parts = [windows(text, lambda part: self._fits(prefix + part)) for text in texts]
        flat = [part for text in parts for part in text]
        vectors = normalised(self.model.encode(flat, prompt=prefix, show_progress_bar=False))
        return _mean_of_windows(vectors, [len(text) for text in parts])

    def close(self) -> None:
        """The model goes with its process."""

    def _fits(self, text: str) -> bool:
        # The model cuts what it tokenizes, so a text that reaches the limit has been cut.
        ids = self.model.preprocess([text]).get("input_ids")
        return ids is None or bool(ids.numel() < self._token_limit)


class GpuRunner(Reference):
    """Half precision, and batches of texts that are alike in length."""

    loading: ClassVar[dict[str, Any]] = {"dtype": torch.float32}  # with the quickest attention

    def __init__(self, recipe: Recipe, folder: Path, gpu: str) -> None:
        super().__init__(recipe.model, folder, recipe.token_limit)
        self._gpu, self._batch_size = gpu, _LARGEST_BATCH
        with _blaming(gpu):
            self.model.to(gpu, torch.float16)

    def embed(self, texts: Sequence[str], prefix: str) -> Floats:
        with _blaming(self._gpu):
            while True:
                try:
                    vectors = self._by_length(texts, prefix)
                except RuntimeError as error:  # MPS has no narrower class for it
                    if "out of memory" not in str(error) or self._batch_size == 1:
                        raise
                    self._batch_size //= 2
                    continue
                if np.isfinite(vectors).all():
                    return vectors
                if self.model.dtype == torch.float32:
                    raise ValueError("its vectors are not numbers")
                self.model.float()  # this model overflows half precision

    def _by_length(self, texts: Sequence[str], prefix: str) -> Floats:
        order = sorted(range(len(texts)), key=lambda number: -len(texts[number]))
        batches, counts = [], list[int]()
        for start in range(0, len(texts), self._batch_size):
            batch = [texts[number] for number in order[start : start + self._batch_size]]
            parts = self._windows(batch, prefix)
            counts += map(len, parts)
            # The result stays on the card, which works on while the next batch is tokenized.
            batches.append(
                self.model.encode(
                    [part for text in parts for part in text],
                    prompt=prefix,
                    batch_size=self._batch_size,
                    convert_to_tensor=True,
                    show_progress_bar=False,
                )
            )
        vectors = normalised(torch.cat(batches).float().cpu().numpy())
        return _mean_of_windows(vectors, counts)[np.argsort(order)]

    def _windows(self, texts: Sequence[str], prefix: str) -> list[list[str]]:
        def fit(parts: Sequence[str]) -> list[bool]:
            tokens = self.model.tokenizer([prefix + part for part in parts], verbose=False)
            return [len(ids) <= self._token_limit for ids in tokens["input_ids"]]

        return [
            [text] if fits else windows(text, lambda part: fit([part])[0])
            for text, fits in zip(texts, fit(texts), strict=True)
        ]


def torch_runner(recipe: Recipe, folder: Path, gpu: str | None) -> Reference:
    if gpu is None:
        return Reference(recipe.model, folder, recipe.token_limit)
    require(gpu)
    return GpuRunner(recipe, folder, gpu)


def require(gpu: str) -> None:
    kind, _, number = gpu.partition(":")
    if kind == "mps" and not torch.backends.mps.is_available():
        raise DeviceError("Cannot embed on mps: it needs a Mac with Apple silicon.")
    if kind != "cuda":
        return
    if not torch.backends.cuda.is_built():
        raise DeviceError(
            f"Cannot embed on {gpu}: torch {torch.__version__} was built without CUDA. "
            "Install a build that has it (see https://pytorch.org/get-started/locally)."
        )
    if int(number or 0) >= (cards := torch.cuda.device_count()):
        found = ", ".join(f"cuda:{card}" for card in range(cards))
        cause = f"torch finds only {found}" if cards else "torch finds no card, or no driver"
        raise DeviceError(f"Cannot embed on {gpu}: {cause}.")


@contextmanager
def _blaming(gpu: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # a driver, a card or a missing kernel can raise anything
        raise DeviceError(f"Cannot embed on {gpu}: {first_line(error)}.") from error


def _mean_of_windows(vectors: Floats, counts: Sequence[int]) -> Floats:
    """One vector a text, from those of its windows. `counts` says how many each text has."""
    return normalised(np.add.reduceat(vectors, np.cumsum([0, *counts[:-1]])))
