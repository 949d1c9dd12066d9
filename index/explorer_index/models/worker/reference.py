"""sentence-transformers itself: the definition of every model's vectors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from explorer_index.arrays import Floats, normalised
from explorer_index.errors import ModelError, first_line
from explorer_index.models.preparation import windows
from explorer_index.models.recipe import MAX_TOKENS, MODEL_CHOICES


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
        return mean_of_windows(vectors, [len(text) for text in parts])

    def close(self) -> None:
        """The model goes with its process."""

    def _fits(self, text: str) -> bool:
        # The model cuts what it tokenizes, so a text that reaches the limit has been cut.
        ids = self.model.preprocess([text]).get("input_ids")
        return ids is None or bool(ids.numel() < self._token_limit)


def mean_of_windows(vectors: Floats, counts: Sequence[int]) -> Floats:
    """One vector a text, from those of its windows. `counts` says how many each text has."""
    return normalised(np.add.reduceat(vectors, np.cumsum([0, *counts[:-1]])))
