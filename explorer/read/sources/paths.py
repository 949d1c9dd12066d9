"""File names as text that can be stored, whatever the locale makes of them."""

import os
from pathlib import Path


def path_to_text(path: str | Path) -> str:
    """The path read as UTF-8. Bytes that are not UTF-8 become U+FFFD."""
    return os.fsencode(path).decode("utf-8", "replace")


def text_to_path(text: str) -> Path:
    """The inverse of `path_to_text`."""
    return Path(os.fsdecode(text.encode("utf-8")))
