"""Paper lists in Markdown: a heading, a list item or a table row for each paper."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from explorer.read.formats import pasted, tables
from explorer.read.formats.columns import rename
from explorer.read.formats.document import TextDocument
from explorer.read.formats.paragraphs import Line, paragraphs_of
from explorer.read.record import Broken, Entry, Record
from explorer.text.author_lists import looks_like_names
from explorer.text.years import year_in

_MARK = re.compile(
    r"^(?:#{1,6} \S|(?:[-*+]|\d+\.) +(?:\*\*|\[.*\]\()|\|? *:?--+:? *\|"
    # A wrapped abstract may have a bold word at the start of a line.
    r"|(?:(?<!.\n)\*\*\S.*\*\*|\*\*[^*\n]+(?:\*\*$|:\*\*|\*\*:)))",
    re.M,
)
_HEADING = re.compile(r"(#{1,6}) +(?!(?i:abstract|summary|authors?|摘要)\W*$)(.*)")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)]) +(?:\[[ xX]\] )?(.*)")
_LINK = re.compile(
    r"(!?)\[((?:[^\[\]\\]|\\.|\[[^\[\]]*\]){0,400}+)\]"
    r"\(<?((?:[^\s()<>]|\([^\s()]*\))*+)>?(?: \"[^\"]*\")?\)"
)
_BOLD = re.compile(r"(?<!\\)\*\*(.{1,400}?)(?<!\\)\*\*")
_ITALIC = re.compile(r"(?<![\w\\*$^{])([*_])(?=\w)([^*_$]{1,2000})(?<![\s\\])\1(?!\w)")
_ESCAPE = re.compile(r"\\([!#&()*+.<>\[\\\]_`|~-])")
_NUMBER = re.compile(r"^(?:\[\d+\]|\d+[.)]) +")
_LINK_NAME = re.compile(r"\W*(?:paper|pdf|code|link|arxiv|doi|project|page|slides|video|)\W*", re.I)
_SHORTEST_ABSTRACT = 40


@dataclass
class _Section:
    line: int = 0
    level: int = 0
    title: str = ""
    lines: list[Line] = field(default_factory=list)


def is_markdown(document: TextDocument) -> bool:
    return bool(_MARK.search(document.head))


def read(document: TextDocument) -> Iterator[Entry]:
    sections = _sections(document.read())
    level = _level_of_papers(sections)
    has_structure = level or any(map(_lists_papers, sections))
    for section in sections:
        if section.level == level and not _lists_papers(section):
            yield _paper(section.line, section.title, section.lines, document)
            continue
        if section.title:
            yield pasted.heading(_plain(section.title), section.line)
        if _lists_papers(section):
            yield from _listed_papers(section.lines, document)
        elif paragraphs := paragraphs_of(_plain_lines(section.lines), document.columns):
            if has_structure and not any(paragraph.field for paragraph in paragraphs):
                yield _remark(paragraphs[0].line)
            else:
                yield from pasted.read_paragraphs(paragraphs, document)


def _sections(text: str) -> list[_Section]:
    sections, in_code = [_Section()], False
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith("```"):
            in_code = not in_code
        elif in_code:
            continue
        elif heading := _HEADING.fullmatch(line):
            sections.append(
                _Section(number, len(heading[1]), heading[2].strip().removesuffix(" " + heading[1]))
            )
        else:
            sections[-1].lines.append((number, line))
    return sections


def _level_of_papers(sections: list[_Section]) -> int | None:
    """The level of the headings that are papers' titles, if any are."""
    levels: Counter[int] = Counter()
    for section in sections[1:]:
        paragraphs = paragraphs_of(_plain_lines(section.lines))
        fields = {paragraph.field for paragraph in paragraphs} - {None}
        prose = sum(len(paragraph.text) >= _SHORTEST_ABSTRACT for paragraph in paragraphs)
        is_topic = prose > 4 or (prose > 1 and len(sections) == 2)
        if not _lists_papers(section) and "title" not in fields:
            levels[section.level] += bool(
                fields or _address(section.title) or (prose and not is_topic)
            )
    # On a tie the deeper level wins: the text under the top heading is an introduction.
    return max(+levels, key=lambda level: (levels[level], level), default=None)


def _lists_papers(section: _Section) -> bool:
    return any(_is_rule_of_table(line) or _item_title(line) for _, line in section.lines)


def _is_rule_of_table(line: str) -> bool:
    return "|" in line and "--" in line and not line.strip("|-: ")


def _item_title(line: str) -> re.Match[str] | None:
    """The link or the bold text that names the paper of a list item."""
    if not (item := _ITEM.match(line)):
        return None
    start = item.start(1)
    links = (link for link in _LINK.finditer(line, start) if link[3].startswith("http"))
    for match in (_BOLD.match(line, start), *links):
        text = _plain(match[0]) if match else ""
        is_label = any(p.field for p in paragraphs_of([(0, _plain(item[1]))]))
        if not is_label and not _LINK_NAME.fullmatch(text):
            return match
    # "- A title [[paper]](https://...)"
    link = _LINK.search(line, start)
    is_titled = link and not is_label and len(line[start : link.start()].split()) > 2
    return re.compile(r"[^\[(]+").match(line, start) if is_titled else None


def _listed_papers(lines: list[Line], document: TextDocument) -> Iterator[Entry]:
    has_table = any(_is_rule_of_table(text) for _, text in lines)
    for is_table, group in groupby(lines, lambda line: has_table and "|" in line[1]):
        yield from (_table if is_table else _items)(list(group), document)


def _items(lines: list[Line], document: TextDocument) -> Iterator[Entry]:
    starts = [
        i
        for i, (_, text) in enumerate(lines)
        if (item := _ITEM.match(text)) and "](#" not in item[1]
    ]
    for line, text in lines[: starts[0] if starts else None]:
        if text.strip():
            yield _remark(line)
            break
    for start, end in zip(starts, [*starts[1:], None], strict=False):
        line, text = lines[start]
        title = _item_title(text)
        rest = (text[: title.start()].partition(" ")[2] + text[title.end() :]) if title else ""
        body = [(line, rest.lstrip(" .,:-–—")), *lines[start + 1 : end]]
        yield _paper(line, title[0] if title else text.partition(" ")[2], body, document)


def _table(lines: list[Line], document: TextDocument) -> Iterator[Entry]:
    rows = [
        (number, [_plain(cell) for cell in re.split(r"(?<!\\)\|", text.strip().strip("|"))])
        for number, text in lines
    ]
    header = (
        rows[0][0],
        ["title" if name.lower() in ("paper", "name") else name for name in rows[0][1]],
    )
    if not tables.find_header([header], document.columns):
        yield Broken("the table has no title column; name one with --column title=NAME", header[0])
        return
    addresses = {number: _address(text) for number, text in lines}
    for entry in tables.read_rows(document.name, header, rows[1:], document.columns):
        if isinstance(entry, Record) and (address := addresses[entry.line or 0]):
            entry = replace(entry, values={**entry.values, "url": address})
        yield entry


def _paper(line: int, title: str, body: list[Line], document: TextDocument) -> Record:
    paper = pasted.PartialPaper(line, {"title": [_NUMBER.sub("", _plain(title))]})
    for paragraph in paragraphs_of(_plain_lines(body), document.columns):
        text = paragraph.text
        is_prose = "abstract" in paper.parts or text.endswith((".", "。")) or len(text) > 150
        if paragraph.field:
            paper.add(paragraph.field, text)
        elif "abstract" not in paper.parts and looks_like_names(text.rstrip(".")):
            paper.add("authors", text)
        elif is_prose and not (len(text) < 150 and year_in(text) and paragraph.line == line):
            paper.add("abstract", text)
        else:
            paper.add("note", text)
    values = paper.values()
    if not str(values.get("url")).startswith("http"):
        values["url"] = next(
            filter(None, map(_address, [title, *(text for _, text in body)])), None
        )
    values.setdefault("year", year_in(values.get("venue") or values.get("note")))
    return Record(rename(values, document.columns), line)


def _remark(line: int) -> Broken:
    return Broken(
        "text that belongs to no paper; give it a heading if it is one", line, harmless=True
    )


def _plain_lines(lines: list[Line]) -> list[Line]:
    """Without markup, and without the lines that hold only links."""
    return [
        (number, _plain(re.sub(r"^\s*(?:>+|#+ |[-*+] (?=\*\*))", "", text)))
        for number, text in lines
        if "](" not in text or _LINK.sub("", text).strip(" []()|/,-*")
    ]


def _plain(text: str) -> str:
    if not text:
        return text
    text = _LINK.sub(lambda link: "" if link[1] else link[2], text)
    return _ESCAPE.sub(r"\1", _ITALIC.sub(r"\2", _BOLD.sub(r"\1", text))).strip()


def _address(text: str) -> str | None:
    links = (link[3] for link in _LINK.finditer(text) if not link[1])
    return next((address for address in links if address.startswith("http")), None)
