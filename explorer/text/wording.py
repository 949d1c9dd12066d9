"""Small phrases for messages."""

import shlex
from collections.abc import Iterable

EMPTY_LIBRARY = "The library is empty. Add papers with: paper-explorer add FILE"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quoted(words: Iterable[str]) -> str:
    return ", ".join(f'"{word}"' for word in words)


def command(*words: object) -> str:
    """A command to suggest, safe to paste whatever the user's words in it hold."""
    return shlex.join(["paper-explorer", *map(str, words)])


def unreadable_script(script: str, subject: str) -> str:
    name = "Chinese or Japanese" if script == "CJK" else script.title()
    return (
        f"The model cannot read {name} text, so {subject} by words alone. To search it by "
        "meaning, and across languages, run: paper-explorer rebuild --model multilingual"
    )
