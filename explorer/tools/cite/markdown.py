"""Markdown, with Pandoc's citations and front matter, and plain text."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from explorer.tools.cite.draft import Draft, Line, Place, section_named
from explorer.tools.cite.latex_commands import FLOAT, MATHS

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(.*?)\n(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_SETTING = re.compile(r"^([\w-]+):[ \t]*[|>]?-?(.*(?:\n[ \t-].*)*)", re.M)
_UNPRINTED = re.compile(
    r"<!--.*?(?:-->|\Z) | \$\$(?:(?!\n\n)[^$])++\$\$ | ^\\\[(?:[^\\]|\\[^\[\]])*+\\\]"
    rf"| ^\\begin\{{((?:{MATHS.pattern}|{FLOAT.pattern})\*?)\}}"
    r"  (?:(?!\n\n|\\begin\{\1\}).)*?\\end\{\1\}",
    re.S | re.X | re.M,
)
_EMPTIED = "\x01"  # holds the place of a line of those, which would otherwise end its paragraph
_KEY = r"(?<![\w/@\\])@(?:\{([^{}\n]{1,200})\}|(\w+(?:[:.#$%&+?<>~/-]\w+)*))"
_CROSS_REFERENCE = re.compile(r"(?:fig|tbl|sec|eq|lst|thm)[:-]", re.I)
_CODE = re.compile(r"`[^`]*`")
_CITATION = re.compile(
    r"\\[A-Za-z]{0,12}[cC]ite[a-z]{0,12}\*?(?:\[[^\[\]]*\]){0,2}\{(?P<listed>[^{}]*)\}"
    rf"|\[(?P<bracketed>[^\[\]]*+)\](?!\()|{_KEY}"
)
_LINK = re.compile(r"(!?)\[([^\[\]]*)\]\(((?:[^()]|\([^()]*\))*+)\)|<?(https?://[^\s>]+)>?")
_MATHS = re.compile(r"\$(?=\S)[^$]*+(?<=\S)\$(?!\d)|\\\((?:[^\\]|\\[^()])*+\\\)")
_MARKUP = re.compile(
    r"</?[A-Za-z][^<>]*>|\[\^[^\[\]]*\]:?|\{[#.][^{}]*\}|^:::.*|(?<!\w)_+|(?<!_)_++(?!\w)|[*`\x01]|~~"
)


def read(draft: Draft, text: str, *, is_plain: bool) -> None:
    from markdown_it import MarkdownIt

    if front := _FRONT_MATTER.match(text):
        _read_settings(draft, front[1])
        text = "\n" * front[0].count("\n") + text[front.end() :]
    text = _UNPRINTED.sub(lambda m: _EMPTIED + f"\n{_EMPTIED}" * m[0].count("\n"), text)
    # In plain text an indent opens a paragraph. Only blocks are parsed, as only they know lines.
    off = ["inline", "html_block", "reference", *(["code"] if is_plain else [])]
    blocks = MarkdownIt().enable("table").disable(off).parse(text)
    for opening, block in pairwise(blocks):
        if block.type != "inline" or not block.map:
            continue
        lines = list(_lines(draft, block.content, block.map[0] + 1))
        if opening.type == "heading_open":
            heading = " ".join(line.text for line in lines).strip()
            if not (draft.title or draft.paragraphs or section_named(heading)):
                draft.title = heading
            draft.add_heading(heading)
        elif opening.type == "paragraph_open":
            _add_block(draft, lines)
    draft.guess_title()


def with_citations(draft: Draft, text: str, place: Place) -> str:
    """Record the text's citations, and write each in the one form. Line breaks are kept."""
    line, counted_to = place.line, 0

    def rewritten(match: re.Match[str]) -> str:
        nonlocal line, counted_to
        line, counted_to = line + text.count("\n", counted_to, match.start()), match.start()
        keys = [braced or bare for braced, bare in re.findall(_KEY, match[0])]
        if match["listed"] is not None:
            keys = match["listed"].split(",")
        elif match["bracketed"] is None:
            draft.possible_keys.update(keys)
            return match[0]
        cited = draft.cite((key for key in keys if not _CROSS_REFERENCE.match(key)), Place(line))
        return (cited or "…") + "\n" * match[0].count("\n") if keys else match[0]

    return _CITATION.sub(rewritten, text)


def _lines(draft: Draft, content: str, first: int) -> Iterator[Line]:
    def unlinked(link: re.Match[str]) -> str:
        draft.references.append(link[3] or link[4] or "")
        return "\n" * link[0].count("\n") if link[1] or link[4] else link[2]

    content = _CODE.sub(lambda code: code[0].replace("@", " ").replace("\\", " "), content)
    content = _MATHS.sub(lambda maths: "…" + "\n" * maths[0].count("\n"), content)
    content = _LINK.sub(unlinked, with_citations(draft, content, Place(first)))
    for number, line in enumerate(content.split("\n"), first):
        yield Line(html.unescape(_MARKUP.sub("", line)), Place(number))


def _add_block(draft: Draft, lines: list[Line]) -> None:
    """Plain text has headings too, with nothing to mark them but their words."""
    start = 0
    for position, line in enumerate(lines):
        if section_named(line.text) and not line.text.lstrip()[0].islower():
            draft.add_paragraph(lines[start:position])
            draft.add_heading(line.text)
            start = position + 1
    draft.add_paragraph(lines[start:])


def _read_settings(draft: Draft, front_matter: str) -> None:
    for setting in _SETTING.finditer(front_matter):
        name, value = setting[1], setting[2].strip().strip("\"'")
        if name == "title":
            draft.title = " ".join(value.split())
        elif name == "bibliography":
            names = (item.strip(" \t-\"'[]") for item in re.split(r"[,\n]", value))
            draft.bibliographies += filter(None, names)
        elif name == "nocite":
            with_citations(draft, f"[{value.strip('[]')}]", Place(1))
            draft.cite(["*"] if "@*" in value else [], Place(1))
        elif name == "abstract" and not draft.abstract:
            line = 2 + front_matter.count("\n", 0, setting.start())
            draft.add_heading(name)
            draft.add_paragraph(list(_lines(draft, setting[2], line)))
            draft.add_heading("")
