"""PDF to pages of text."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from explorer.errors import SourceError

SIGNATURE = b"%PDF-"
# PDFium joins a line that ends in a hyphen to the next, and leaves this mark in its place.
LINE_END_HYPHEN = "\ufffe"


def pages_of_text(stream: BinaryIO, name: str) -> list[str]:
    """Each page's text, with its line breaks. A scanned page gives an empty string."""
    with opened_pdf(stream, name) as pdf:
        pages = [page.get_textpage().get_text_range() for page in pdf]
    return [join_hyphenated(page).replace("\r\n", "\n") for page in pages]


@contextmanager
def opened_pdf(stream: BinaryIO, name: str) -> Iterator[Any]:
    import pypdfium2

    try:
        # As bytes, because an error raised by a stream inside PDFium's callback would be lost.
        with pypdfium2.PdfDocument(stream.read()) as pdf:
            yield pdf
    except pypdfium2.PdfiumError as error:
        raise SourceError(
            f"{name} is a damaged or locked PDF ({error}). Get a whole copy, with no password."
        ) from None


def join_hyphenated(text: str, context: str = "") -> str:
    """Joins "like-lihood" but not "HMM-based", nor a pair that the context hyphenates elsewhere."""
    known = (text + context).lower()
    first, *pieces = text.split(LINE_END_HYPHEN)
    joined = [first]
    for piece in pieces:
        before = (joined[-1].split() or [""])[-1]
        after = (piece.split() or [""])[0].rstrip(".,;:)")
        is_one_word = before[-1:].islower() and after[:1].islower()
        joined += (
            [piece] if is_one_word and f"{before}-{after}".lower() not in known else ["-", piece]
        )
    return "".join(joined)
