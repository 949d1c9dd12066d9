"""Lists that people paste or type: abstracts, with or without titles, numbers and labels."""

from collections.abc import Iterator

from explorer.formats.document import TextDocument
from explorer.formats.record import Broken, Entry, Record


def read(document: TextDocument) -> Iterator[Entry]:
    line = 1
    for block in document.read().split("\n\n"):
        first, _, rest = block.strip().partition("\n")
        if rest and not first.endswith("."):
            yield Record({"title": first, "abstract": rest}, line)
        elif block.strip().endswith(".") or len(block) > 200:
            yield Record({"abstract": block}, line)
        elif first:
            yield Broken(f"{first!r} is a heading, not a paper", line, harmless=True)
        line += block.count("\n") + 2
