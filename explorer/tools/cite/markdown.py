"""Markdown, with Pandoc's citations and front matter, and plain text."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING
from urllib.parse import unquote

from explorer.read.formats.markdown_lines import FRONT_MATTER, split_front_matter
from explorer.tools.cite.draft import Draft, Line, Place, section_named
from explorer.tools.cite.latex_syntax import FLOAT, MATHS

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# markdown-it reads CommonMark. These patterns are for what Pandoc adds to it.
_UNPRINTED = re.compile(
    r"<!--.*?(?:-->|\Z) | \$\$(?:(?!\n\n)[^$])++\$\$ | ^\\\[(?:[^\\]|\\[^\[\]])*+\\\]"
    rf"| ^\\begin\{{((?:{MATHS.pattern}|{FLOAT.pattern})\*?)\}}"
    r"  (?:(?!\n\n|\\begin\{\1\}).)*?\\end\{\1\}",
    re.S | re.X | re.M,
)
_EMPTIED = "\x01"  # holds the place of a line of those, which would otherwise end its paragraph
_KEY = r"(?<![\w/@\\])@(?:\{([^{}\n]{1,200})\}|(\w+(?:[:.#$%&+?<>~/-]\w+)*))"
_CROSS_REFERENCE = re.compile(r"(?:fig|tbl|sec|eq|lst|thm)[:-]", re.I)
_CITATION = re.compile(
    r"\\[A-Za-z]{0,12}[cC]ite[a-z]{0,12}\*?(?:\[[^\[\]]*\]){0,2}\{(?P<listed>[^{}]*)\}"
    rf"|\[(?P<bracketed>[^\[\]]*+)\](?!\()|{_KEY}"
)
_MATHS = re.compile(r"\$(?=\S)[^$]*+(?<=\S)\$(?!\d)|\\\((?:[^\\]|\\[^()])*+\\\)")
# A footnote's mark, attributes, a div's fence, an image with spaces in its path, unpaired marks.
_MARKUP = re.compile(r"\[\^[^\[\]]*\]:?|\{[#.][^{}]*\}|^:::.*|!\[[^\[\]]*\]\([^()]*\)|[*`\x01]")
_ADDRESS = re.compile(r"https?://[^\s>]+")
_NEW_LINE = "\v"  # white space that outlasts code spans and tags, so that lines can be counted


def read(draft: Draft, text: str, *, is_plain: bool) -> None:
    if front := FRONT_MATTER.match(text):
        _read_settings(draft, front[1])
        text = "\n" * front[0].count("\n") + text[front.end() :]
    text = _UNPRINTED.sub(lambda m: _EMPTIED + f"\n{_EMPTIED}" * m[0].count("\n"), text)
    # In plain text an indent opens a paragraph. Blocks are parsed first, as only they know lines.
    blocks = _parser("inline", *(["code"] if is_plain else [])).parse(text)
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


@cache
def _parser(*off: str) -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # An HTML block may hold prose, and "[^1]: Word" is a footnote, not a link's address.
    off += ("html_block", "reference")
    return MarkdownIt().enable(["table", "strikethrough"]).disable(off)


def _lines(draft: Draft, content: str, first: int) -> Iterator[Line]:
    content = _MATHS.sub(lambda maths: "…" + "\n" * maths[0].count("\n"), content)
    text = with_citations(draft, _printed(draft, content, first), Place(first))
    draft.references += _ADDRESS.findall(text)
    for number, line in enumerate(text.split("\n"), first):
        yield Line(_MARKUP.sub("", _ADDRESS.sub("", line)), Place(number))


def _printed(draft: Draft, content: str, first: int) -> str:
    """The words of a block, line for line. Its links, and what its captions cite, are recorded."""
    marked = content.replace(_NEW_LINE, " ").replace("\n", f"\n{_NEW_LINE}")
    pieces, line = [], first
    for token in _parser().parseInline(marked)[0].children or []:
        breaks = token.content.count(_NEW_LINE)
        if token.type == "text":
            pieces.append(token.content)
        elif token.type == "code_inline":
            pieces.append(token.content.replace("@", " ").replace("\\", " "))  # code cites nothing
        else:
            pieces.append(_NEW_LINE * breaks)
        if token.type == "image":
            with_citations(draft, token.content, Place(line))
        elif token.type == "link_open":
            draft.references.append(unquote(str(token.attrs["href"])))
        line += breaks
    return "".join(pieces).replace("\n", " ").replace(_NEW_LINE, "\n")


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
    """One by one: a colon in the title is no valid YAML, and must not cost the bibliography."""
    line = 2
    for setting in re.split(r"\n(?=[\w-]+:)", front_matter):
        name, _, written = setting.partition(":")
        as_written = [part.strip(" \t-\"'") for part in written.split("\n")]
        value = split_front_matter(f"---\n{setting}\n---")[0].get(name, as_written)
        items = [item for item in (value if isinstance(value, list) else [value]) if item]
        text = " ".join(map(str, items))
        if name == "title":
            draft.title = " ".join(text.split())
        elif name == "bibliography":
            names = (part.strip(" \"'") for item in items for part in str(item).split(","))
            draft.bibliographies += filter(None, names)
        elif name == "nocite":
            with_citations(draft, f"[{text.strip().strip('[]')}]", Place(1))
            draft.cite(["*"] if "@*" in text else [], Place(1))
        elif name == "abstract" and not draft.abstract:
            # YAML joins the lines, which a passage needs for its place.
            if not written.lstrip().startswith(("'", '"')):
                text = written.lstrip(" |>+-")
            draft.add_heading(name)
            draft.add_paragraph(list(_lines(draft, text, line)))
            draft.add_heading("")
        line += setting.count("\n") + 1
