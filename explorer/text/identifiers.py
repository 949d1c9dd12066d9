"""DOIs, arXiv ids, OpenReview ids and years, alone or within a text."""

import re
from urllib.parse import unquote

from explorer.paper import Paper

_MENTION = re.compile(
    r"""\b10\.\d{4,9}/[^\s"<>{}\]]{1,200}
    | openreview\.net/\w+\?id=[\w-]+
    | (?:arxiv[:\s]\s?|\babs/|arxiv\.org/(?:pdf|html)/)(?P<arxiv>\d{4}\.\d{4,5}|[a-z.-]{2,20}/\d{7})
    """,
    re.I | re.X,
)
_DOI = re.compile(r"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:\s*)?(10\.\d{4,9}/\S+)", re.I)
_ARXIV = re.compile(
    r"(?:(?:https?://)?(?:\w+\.)?arxiv\.org/(?:abs|pdf|html)/|arxiv:\s*|10\.48550/arxiv\.)?"
    r"(\d\d(?:0[1-9]|1[0-2])\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})"
    r"(?:v\d+)?(?:\.pdf)?/?(?:[?#]\S*)?",
    re.I,
)
_OPENREVIEW = re.compile(r"openreview\.net/(?:forum|pdf)\?(?:\S*&)?id=([\w-]+)")
_YEAR = re.compile(r"(?<!\d)(1[5-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
# A spreadsheet's number format may give "2,020" or "2 020.00".
_GROUPED_YEAR = re.compile(r"([12])[,.' \xa0\u202f](\d{3})(?:[.,]0+)?")


def parse_doi(text: str) -> str | None:
    """The lower-case DOI, if the whole text is a DOI or a link to one."""
    match = _DOI.fullmatch(unquote(text.strip()) if "doi.org/" in text else text.strip())
    return match[1].lower() if match else None


def parse_arxiv_id(text: str) -> str | None:
    """The arXiv id without its version, if the whole text is one, its link or its DOI."""
    match = _ARXIV.fullmatch(parse_doi(text) or text.strip())
    # arXiv itself drops the subject class: math.CA/0611800 is math/0611800.
    return re.sub(r"\.[a-z]{2}/", "/", match[1].lower()) if match else None


def parse_openreview_id(text: str) -> str | None:
    """The forum id of an OpenReview link."""
    match = _OPENREVIEW.search(text)
    return match[1] if match else None


def identifiers_in(*texts: str) -> dict[str, str]:
    """The first identifier of each scheme ("doi", "arxiv", "openreview") among the texts."""
    found: dict[str, str] = {}
    for text in filter(None, texts):
        # arXiv's own DOI names the preprint, so it must not clash with the journal's.
        if arxiv_id := parse_arxiv_id(text):
            found.setdefault("arxiv", arxiv_id)
        elif doi := parse_doi(text):
            found.setdefault("doi", doi)
        elif forum := parse_openreview_id(text):
            found.setdefault("openreview", forum)
    return found


def identifiers_of(paper: Paper) -> dict[str, str]:
    """The identifiers that a paper carries, by scheme."""
    arxiv_id = str(paper.fields.get("arxiv_id", ""))
    return identifiers_in(paper.doi or "", arxiv_id, paper.url or "", paper.id)


def identifiers_mentioned(text: str) -> set[tuple[str, str]]:
    """Each DOI, arXiv id and OpenReview id, with its scheme."""
    return {
        identifier
        for match in _MENTION.finditer(text)
        for identifier in identifiers_in(match["arxiv"] or match[0].rstrip(".,;:)'”")).items()
    }


def year_in(date: object) -> int | None:
    """The first year in a number or a text: 2020, "2020 Feb", "4/5/2020", "20200405"."""
    text = str(date).strip()
    if text.isascii() and text.isdigit() and len(text) == 4:
        return int(text) if 1000 <= int(text) < 2200 else None
    if grouped := _GROUPED_YEAR.fullmatch(text):
        text = grouped[1] + grouped[2]
    match = _YEAR.search(text)
    return int(match[1]) if match else None
