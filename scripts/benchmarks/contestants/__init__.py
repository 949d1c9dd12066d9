"""What side_by_side.py measures, a module each. contestant.py says what a module provides."""

import os
from collections.abc import Callable
from pathlib import Path

MODEL = "sentence-transformers/all-MiniLM-L6-v2"

Found = list[tuple[str, str]]  # the ids and texts of papers, best first
Search = Callable[[str, int], Found]


def onnx_folder() -> Path:
    """Where `fetch_models` has put the model's ONNX files."""
    return Path(os.environ["SIDE_BY_SIDE_MODELS"], "onnx")
