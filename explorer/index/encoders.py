"""A library's hold on its model, which loads only when a text must be embedded."""

import threading
from typing import TYPE_CHECKING

from explorer_index.progress import OnProgress

if TYPE_CHECKING:
    from explorer_index.models.encoder import Encoder
    from explorer_index.models.recipe import Recipe


class Encoders:
    """Keeps the encoder that was last asked for."""

    def __init__(self, progress: OnProgress) -> None:
        self._progress = progress
        self._loaded: Encoder | None = None
        self._turn = threading.Lock()

    def get(self, wanted: "str | Recipe") -> "Encoder":
        """The encoder of a stored recipe, or of today's recipe for a model's full name."""
        from explorer_index.models.encoder import load_encoder

        with self._turn:
            if self._loaded is None or self._loaded.recipe != wanted:
                self._loaded = load_encoder(wanted, self._progress)
            return self._loaded

    def close(self) -> None:
        if self._loaded:
            self._loaded.close()
        self._loaded = None
