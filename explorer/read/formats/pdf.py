"""A PDF's pages as text, and the title, authors and abstract on its first."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import takewhile
from statistics import median_low
from typing import Any, BinaryIO

from explorer.errors import SourceError
from explorer.read.formats.document import Document, NotPapers
from explorer.read.record import Entry, Record
from explorer.text.author_lists import looks_like_names, split_authors
from explorer.text.folding import squash
from explorer.text.identifiers import year_in

SIGNATURE = b"%PDF-"
# PDFium joins a line that ends in a hyphen to the next, and leaves this mark in its place.
LINE_END_HYPHEN = "\ufffe"
_ABSTRACT = re.compile(
    r"(?:A ?B ?S ?T ?R ?A ?C ?T\b|Abstract(?! [a-z])\b|a b s t r a c t|摘 ?要)\W*"
)
_AFTER_ABSTRACT = re.compile(
    r"(?:(?:1|I)\.? ?)?(?:I ?NTRODUCTION|Introduction)$|(?:1|I)\.? [A-Z][\w -]{3,40}$|[∗*†‡©]"
    r"|(?i:key ?words|index terms|CCS concepts|categories and subject|关键词)"
)
_ARXIV_STAMP = re.compile(r"arXiv:(\S+?)v\d+ +\[")
_IMPRINT = re.compile(
    r"©|Copyright|Proceedings of|Published (?:as|in)|Conference on|arXiv:\S+", re.I
)
_DOI = re.compile(r"(?:doi\.org/|doi:? ?)(10\.\d{4,9}/\S*[^\s.,;)])", re.I)
_FOOTNOTE_MARKS = re.compile(r"[\d∗*†‡§¶⋆♠♣♦♢♡·]+")
_LONGEST_ABSTRACT = 4000


@dataclass(frozen=True)
class _Line:
    text: str
    size: float  # of its type, in points


def read(document: Document) -> Iterator[Entry]:
    with opened_pdf(document.stream, document.name) as pdf:
        metadata = pdf.get_metadata_dict()
        # A repository may put its cover sheet first.
        pages = [_lines(pdf[number].get_textpage()) for number in range(min(len(pdf), 2))]
    pages = [page for page in pages if page]
    if not pages:
        raise NotPapers(f"{document.name} has no text, as with a scan. Run OCR on it first.")
    lines = pages[0]
    text = "\n".join(line.text for line in lines)
    title, below_title = _title(lines, metadata.get("Title", "").strip())
    stamp = _ARXIV_STAMP.search(text)
    dois = set(_DOI.findall(text))
    values = {
        "title": join_hyphenated(title, text),
        "abstract": join_hyphenated(next(filter(None, map(_abstract, pages)), ""), text),
        "authors": _authors(below_title, metadata.get("Author", ""), text),
        "year": _year(text),
        "doi": dois.pop() if len(dois) == 1 else None,  # of several, most are other papers'
        "arxiv_id": stamp and stamp[1],
    }
    yield Record(values)


def _lines(page: Any) -> list[_Line]:
    lines = []
    for line in re.finditer(r"\S[^\r\n]*", page.get_text_range()):
        # The median ignores a logo's letters and a footnote's mark.
        sizes = [
            _type_size(page, index) for index in range(*line.span()) if line.string[index] != " "
        ]
        lines.append(_Line(line[0].strip(), median_low(sizes)))
    return lines


def _type_size(page: Any, text_index: int) -> float:
    from pypdfium2 import raw

    index = raw.FPDFText_GetCharIndexFromTextIndex(page, text_index)
    scale = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(page, index, scale)
    size: float = raw.FPDFText_GetFontSize(page, index) * math.hypot(scale.c, scale.d)
    return round(size, 1)


def _title(lines: list[_Line], declared: str) -> tuple[str, list[_Line]]:
    """The text in the largest type, and the lines after it."""
    # arXiv's stamp, a journal's name and a drop capital are often larger than the title.
    phrases = [n for n in lines if len(n.text) > 15 and not _ARXIV_STAMP.search(n.text)] or lines
    largest = max(phrases, key=lambda line: line.size)
    start = lines.index(largest)
    while start and lines[start - 1].size == largest.size:
        start -= 1
    run = list(takewhile(lambda line: line.size == largest.size, lines[start : start + 4]))
    if len(run) == 4:  # all in one size, as from a typewriter
        run = run[:1]
    printed = " ".join(line.text for line in run).rstrip("∗*†‡ ")
    # The metadata is spelled better, but it may name the proceedings or the Word file instead.
    is_on_page = len(declared) > 15 and squash(declared) in squash("".join(n.text for n in lines))
    title = declared if is_on_page and not _IMPRINT.search(declared) else printed
    return title, lines[start + len(run) :]


def _authors(below_title: list[_Line], declared: str, page: str) -> list[str]:
    names = split_authors(declared.strip())
    if names and looks_like_names(declared) and all(squash(n) in squash(page) for n in names):
        return names
    marked = takewhile(lambda line: line.size == below_title[0].size, below_title)
    lines = takewhile(looks_like_names, (_FOOTNOTE_MARKS.sub(",", line.text) for line in marked))
    return [name for line in lines for name in split_authors(line)]


def _year(page: str) -> int | None:
    years = (year_in(page[mark.end() : mark.end() + 200]) for mark in _IMPRINT.finditer(page))
    return next(filter(None, years), None)


def _abstract(lines: list[_Line]) -> str:
    for number, line in enumerate(lines):
        if heading := _ABSTRACT.match(line.text):
            body = [_Line(line.text[heading.end() :], line.size), *lines[number + 1 :]]
            return _paragraphs([line for line in body if line.text])
    return ""


def _paragraphs(lines: list[_Line]) -> str:
    """The text up to the next heading, or to where a sentence ends and the type changes."""
    text = ""
    for line in lines:
        is_other_type = abs(line.size - lines[0].size) > 0.4 and text.endswith(". ")
        if _AFTER_ABSTRACT.match(line.text) or is_other_type or len(text) > _LONGEST_ABSTRACT:
            break
        text += line.text + " "
    return text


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
