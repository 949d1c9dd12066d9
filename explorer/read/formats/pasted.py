"""Lists that people paste or type: abstracts, with or without titles, numbers and labels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from explorer.errors import SourceError
from explorer.read.formats.columns import rename
from explorer.read.formats.document import NotPapers, TextDocument
from explorer.read.formats.paragraphs import Paragraph, ends_sentence, opens_abstract, paragraphs_of
from explorer.read.record import Broken, Entry, Record
from explorer.text.author_lists import looks_like_names

_LONGEST_TITLE = 300
_HEADING = re.compile(
    r".{0,40}(?:论文列表|文献列表|[:：]|\b(?:papers|abstracts|(?:paper|reading) list|to read))"
    r"[\d ()]*|references|bibliography",
    re.I,
)
# A structured abstract's later sections are not abstracts of their own.
_SECTION = re.compile(
    r"(?:(?:materials and )?methods?|results?|findings|conclusions?|discussion|interpretation"
    r"|design|setting|participants|funding|significance|方法|结果|结论)[\w ]{0,20}[:：]",
    re.I,
)
# Its citation, byline, addresses and abstract are unlabelled, and would each pass for a paper.
_PUBMED_PAGE = re.compile(r"\s*+1\. (?>[^\n]+?\. \d{4}[\w -]{0,12};\d).*?\nPMID: \d", re.S)


@dataclass
class PartialPaper:
    """A paper whose paragraphs are still being gathered."""

    line: int
    parts: dict[str, list[str]] = field(default_factory=dict)
    is_marked: bool = False  # by a number or a label, so it lasts until the next such mark

    def add(self, name: str, text: str) -> None:
        self.parts.setdefault(name, []).append(text)

    def values(self) -> dict[str, object]:
        return {name: " ".join(texts) for name, texts in self.parts.items()}


def read(document: TextDocument) -> Iterator[Entry]:
    head = "".join(document.head.split())
    if sum(map(str.isalpha, head)) < len(head) / 2:
        raise NotPapers(
            f"{document.name} is neither prose nor a known export. "
            "Export the papers as RIS, BibTeX, CSV or JSON Lines."
        )
    if _PUBMED_PAGE.match(document.head):
        raise SourceError(
            f"{document.name} is PubMed's text for reading, whose fields cannot be told apart. "
            'In PubMed, choose Save and then the format "PubMed".'
        )
    lines = list(enumerate(document.read().split("\n"), 1))
    yield from read_paragraphs(paragraphs_of(lines, document.columns), document)


def heading(text: str, line: int) -> Broken:
    advice = 'if it is a paper, put "Title:" before it'
    return Broken(f"{text[:60]!r} is a heading; {advice}", line, harmless=True)


def read_paragraphs(paragraphs: Sequence[Paragraph], document: TextDocument) -> Iterator[Entry]:
    roles = _roles(paragraphs)
    prose = [p for p, role in zip(paragraphs, roles, strict=True) if role == "abstract"]
    blocks = sum(paragraph.after_gap for paragraph in paragraphs)
    # Where empty lines part the papers, a mere line break parts the paragraphs of one abstract.
    gaps_part_papers = blocks > 1 + (roles[:1] == ["heading"]) and len(prose) < 3 * blocks
    # One abstract among many that opens with "1." or "Summary:" does not make a marked list.
    marks_part_papers = 5 * sum(map(_is_marked, paragraphs)) >= len(prose)
    paper: PartialPaper | None = None
    for paragraph, role in zip(paragraphs, roles, strict=True):
        if paper and (role == "heading" or _starts_paper(paragraph, role, paper, gaps_part_papers)):
            yield Record(rename(paper.values(), document.columns), paper.line)
            paper = None
        if role == "heading":
            yield heading(paragraph.text, paragraph.line)
            continue
        paper = paper or PartialPaper(
            paragraph.line, is_marked=marks_part_papers and _is_marked(paragraph)
        )
        paper.add(role, paragraph.text)
    if paper:
        yield Record(rename(paper.values(), document.columns), paper.line)


def _is_marked(paragraph: Paragraph) -> bool:
    return paragraph.is_numbered or paragraph.field in ("title", "abstract")


def _starts_paper(
    paragraph: Paragraph, role: str, paper: PartialPaper, gaps_part_papers: bool
) -> bool:
    if role == "title":
        # Labels may come in any order, as long as no gap lies between them.
        is_late_label = paragraph.field and not paragraph.after_gap and "title" not in paper.parts
        return paragraph.is_numbered or not (
            is_late_label and (paper.is_marked or "abstract" not in paper.parts)
        )
    if paragraph.field:
        return role in paper.parts
    if role != "abstract":
        return False
    if paragraph.is_numbered:
        return "abstract" in paper.parts or paper.is_marked
    if "abstract" not in paper.parts or paper.is_marked or _SECTION.match(paragraph.text):
        return False
    return paragraph.after_gap or not gaps_part_papers


def _roles(paragraphs: Sequence[Paragraph]) -> list[str]:
    """For each paragraph the field that it gives, or "heading"."""
    roles: list[str] = []
    # In a list of titles alone, the few that end in a full stop are titles too.
    has_only_titles = sum(not p.field and _is_title(p, ()) for p in paragraphs) > 0.85 * len(
        paragraphs
    )
    for index, paragraph in enumerate(paragraphs):
        following = paragraphs[index + 1 : index + 3]
        is_attached = bool(index) and not (paragraph.after_gap or paragraph.is_numbered)
        if paragraph.field:
            roles.append(paragraph.field)
        elif has_only_titles and len(paragraph.text) <= _LONGEST_TITLE:
            roles.append("title")
        elif is_attached and roles[-1] == "title" and _is_byline(paragraph, following):
            roles.append("authors")
        elif is_attached and roles[-1] == "abstract" and not _precedes_prose(following):
            roles.append("abstract")
        else:
            roles.append("title" if _is_title(paragraph, following) else "abstract")
    for index, paragraph in enumerate(paragraphs):
        is_unmarked_title = roles[index] == "title" and not (
            paragraph.field or paragraph.is_numbered
        )
        if is_unmarked_title and (
            _HEADING.fullmatch(paragraph.text) or (index == 0 and _heads_list(paragraphs, roles))
        ):
            roles[index] = "heading"
    return roles


def _is_title(paragraph: Paragraph, following: Sequence[Paragraph]) -> bool:
    text = paragraph.text
    if len(text) > _LONGEST_TITLE or "。" in text or len(re.findall(r"[a-z]{3}\. [A-Z]", text)) > 1:
        return False
    if not ends_sentence(text) or text.endswith("?"):
        return not (text.startswith("We ") and len(text) > 120)
    # PubMed ends titles with a full stop. Such a title opens a block that a longer text closes.
    if not following or text.startswith(("We ", "This ")) or following[0].is_numbered:
        return False
    if following[0].field:
        return following[0].field in ("abstract", "authors") and not following[0].after_gap
    if len(following[0].text) > max(_LONGEST_TITLE, 3 * len(text)) and ". " not in text:
        if _SECTION.match(following[0].text):
            return False
        if text.startswith("The ") or not opens_abstract(text):
            return True
    is_pair = not following[0].after_gap and all(
        p.after_gap or p.is_numbered for p in following[1:]
    )
    return (
        (paragraph.after_gap or paragraph.is_numbered)
        and is_pair
        and (len(text) < 200 and len(following[0].text) > 2 * len(text))
    )


def _precedes_prose(following: Sequence[Paragraph]) -> bool:
    if not following or following[0].after_gap or following[0].is_numbered:
        return False
    return bool(following[0].field) or following[0].text[0].isalpha()


def _is_byline(paragraph: Paragraph, following: Sequence[Paragraph]) -> bool:
    return looks_like_names(paragraph.text) and any(
        after.field == "abstract" or after.text.endswith(".") or opens_abstract(after.text)
        for after in following
    )


def _heads_list(paragraphs: Sequence[Paragraph], roles: Sequence[str]) -> bool:
    """Whether the first line is unlike the titles after it, and so names the whole list."""
    if len(paragraphs) == 1:
        return False
    second = paragraphs[1]
    if second.is_numbered or second.field == "title":
        return True
    if roles[1] == "title":
        return "abstract" in roles or (second.after_gap and not paragraphs[-1].after_gap)
    abstracts = sum(
        role == "abstract" and not _SECTION.match(paragraph.text)
        for paragraph, role in zip(paragraphs, roles, strict=True)
    )
    is_set_apart = second.after_gap or not any(p.after_gap for p in paragraphs[1:])
    return (
        roles[1] == "abstract"
        and abstracts > 1
        and is_set_apart
        and roles.count("title") < abstracts / 2 + (roles.count("title") == 1)
    )
