"""The fast path: an exported model, run without torch."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from explorer_index.arrays import Floats, normalised
from explorer_index.model_cache import GRAPH_FILE, TOKENIZER_FILE
from explorer_index.preparation import windows


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class OnnxRunner:
    """Embeds one text a call, one call a core.

    That beats padded batches, and with int8 activations it keeps a vector from depending on the
    texts beside it.
    """

    def __init__(self, folder: Path, token_limit: int) -> None:
        # onnxruntime reports to its maker unless this is set before it loads.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH_FILE, options, providers=["CPUExecutionProvider"]
        )
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
        self._token_limit = token_limit

    def embed(self, texts: Sequence[str], prefix: str) -> Floats:
        if len(texts) == 1:
            return normalised([self._embed_one(texts[0], prefix)])
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(usable_cores())
        try:
            return normalised(list(pool.map(lambda text: self._embed_one(text, prefix), texts)))
        finally:
            pool.shutdown(cancel_futures=True)

    def close(self) -> None:
        """Nothing outlives the object."""

    def _embed_one(self, text: str, prefix: str) -> Floats:
        pieces = [self._tokens(prefix + text)]
        if len(pieces[0]) > self._token_limit:
            parts = windows(
                text, lambda part: len(self._tokens(prefix + part)) <= self._token_limit
            )
            pieces = [self._tokens(prefix + part) for part in parts]
        vectors = [
            self._session.run(None, {"ids": np.array([ids], dtype=np.int64)})[0][0]
            for ids in pieces
        ]
        return normalised(normalised(vectors).mean(axis=0))

    def _tokens(self, text: str) -> list[int]:
        ids: list[int] = self._tokenizer.encode(text).ids
        return ids
