"""How much one draft may ask of the machine. docs/cite.md states the same figures."""

from explorer.errors import ExplorerError

MAX_FILE_BYTES = 100_000_000  # a PDF or a Word file is mostly pictures
MAX_CHARACTERS = 3_000_000  # a long thesis has a third of this
MAX_PASSAGES = 10_000
MAX_INPUTS = 1_000
MAX_NESTING = 20  # of \input files and macros together
MAX_EXPANSIONS = 50_000


def check_length(characters: int, name: str) -> None:
    if characters > MAX_CHARACTERS:
        raise ExplorerError(
            f"{name} has over {MAX_CHARACTERS:,} characters. Check it a chapter at a time."
        )
