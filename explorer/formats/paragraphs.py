"""Lines of pasted text to paragraphs: undoes hard wrapping, and reads numbers and labels."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from explorer.formats.columns import NO_COLUMNS, fields_among
from explorer.text.identifiers import parse_doi

Line = tuple[int, str]  # its number and its text

_RULE = re.compile(r"\s*(?:[-=_*#~—─] ?){3,}\s*")
_MARKER = re.compile(
    r"(?:Paper |#)\d{1,4}[.:)]?(?:\s+|$)|[-*•·+]\s+"
    r"|[\[(（]?\d{1,4}(?:[.)\]](?:\s+|$|(?=[A-Z\u3400-\u9fff]))|[、）．]\s*)"
)
_LABEL = re.compile(r"[【\[]?([^\W\d][\w ();/]{0,24}?)(?: ?\d{1,4})?\s*(?:[:：】\]]\s*|$)")
_OTHER_LABELS = {"summary": "abstract", "tl;dr": "tldr", "tldr": "tldr"} | {
    name: name for name in ("date", "published", "pdf", "code", "tags", "subjects", "comments")
}
_SENTENCE_END = re.compile(r"""[.!?。！？]["'”’)\]]*$""")
_OPENER = re.compile(
    r"(?:We|This|These|In|The|Our|Recent(?:ly)?|Despite|While|Although|As),? [a-z]"
)
_BREAK_WITHIN_WORD = re.compile(r"(?<=\w-)\n(?!and |or )|(?<=[\u3000-\u9fff，；：])\n")
_SENTENCE_WITHIN = re.compile(r"[a-z)]{3}\. |。")
_WIDEST_WRAP = 160


@dataclass
class Paragraph:
    line: int
    text: str
    field: str | None = None  # what its label says it is
    after_gap: bool = False  # it follows an empty line
    is_numbered: bool = False  # or bulleted


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-8:]))


def opens_abstract(text: str) -> bool:
    return bool(_OPENER.match(text))


def paragraphs_of(lines: Sequence[Line]) -> list[Paragraph]:
    width = _wrapping_width([text.rstrip() for _, text in lines])
    common_words = {word for _, text in lines for word in text.split() if width and word.islower()}
    paragraphs: list[Paragraph] = []
    parts: list[list[str]] = []  # each paragraph's lines
    for paragraph, written in _one_a_line(lines):
        # A wrapped sentence may leave "https://..." or "Code: ..." on a line of its own.
        is_mid_sentence = (
            paragraph.field in ("url", "doi", "code")
            and bool(parts and len(parts[-1]) > 3)
            and not (paragraph.after_gap or ends_sentence(parts[-1][-1]))
        )
        is_plain = is_mid_sentence or not (paragraph.field or paragraph.is_numbered)
        if (
            is_plain
            and paragraphs
            and (
                parts[-1] == [""]  # a label or a number on a line of its own
                or (not paragraph.after_gap and _continues(parts[-1], written, width, common_words))
            )
        ):
            parts[-1].append(written)
        else:
            paragraphs.append(paragraph)
            parts.append([written if paragraph.text else ""])
    for paragraph, (_, *rest) in zip(paragraphs, parts, strict=True):
        text = "\n".join([paragraph.text, *map(str.strip, rest)]).strip()
        paragraph.text = _BREAK_WITHIN_WORD.sub("", text).replace("\n", " ")
    return _without_bare_numbers(paragraphs)


def _without_bare_numbers(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """A number on a line of its own marks the labelled line after it."""
    for number, after in pairwise(paragraphs):
        if number.is_numbered and not number.text and not number.field:
            after.is_numbered, after.after_gap = True, number.after_gap
    return [paragraph for paragraph in paragraphs if paragraph.text]


def _one_a_line(lines: Iterable[Line]) -> Iterator[tuple[Paragraph, str]]:
    after_gap, count = True, 0
    expected: str | None = None  # the marker of the list's next item
    for number, written in lines:
        written = written.replace("\x00", "").rstrip()
        if not written or _RULE.fullmatch(written):
            after_gap = True
            continue
        text, is_numbered = written.strip(), False
        # Within a paragraph, "(2)" or "2019." may well begin a line.
        if (marker := _MARKER.match(text)) and (
            after_gap or marker[0].strip() == expected or (count == 1 and not expected)
        ):
            expected = re.sub(
                r"\d+", lambda n: str(int(n[0]) + 1).zfill(len(n[0])), marker[0].strip()
            )
            text, is_numbered = text[marker.end() :], True
        field, text = _labelled(text)
        yield Paragraph(number, text, field, after_gap, is_numbered), written
        after_gap, count = False, count + 1


def _labelled(text: str) -> tuple[str | None, str]:
    if re.fullmatch(r"https?://\S+|10\.\d{4,9}/\S+", text):
        return "doi" if parse_doi(text) else "url", text
    label = _LABEL.match(text)
    # Two capitals are a column of Web of Science, but here more likely a method's name.
    if not label or (label[1].isascii() and len(label[1]) < 3):
        return None, text
    field = _OTHER_LABELS.get(label[1].lower()) or min(
        fields_among([label[1]], NO_COLUMNS), default=None
    )
    is_bare_word = label[0] == label[1]
    if not field or (is_bare_word and (field not in ("title", "abstract") or text.islower())):
        return None, text
    return field, text[label.end() :]


def _wrapping_width(lines: list[str]) -> int | None:
    """The width up to which a line surely had room, if the text was wrapped."""
    pairs = [(line, after.strip()) for line, after in pairwise(lines) if line and after]
    wrapped = [
        (line, after)
        for line, after in pairs
        if len(line) <= _WIDEST_WRAP and not ends_sentence(line) and _runs_on(line, after)
    ]
    if len(wrapped) <= len(pairs) / 5:
        return None
    # Text from a PDF has no fixed width. A few of its lines are short for other reasons.
    reaches = sorted(_reach(line, after) for line, after in wrapped)
    return min(reaches[len(reaches) // 20] - 1, max(len(line) for line, _ in wrapped))


def _reach(line: str, after: str) -> int:
    """How long the line would be with the first word of the next."""
    return len(line) + (1 if _is_han(after[0]) else 1 + len(after.split()[0]))


def _is_han(character: str) -> bool:
    return "\u3400" <= character <= "\u9fff"


def _runs_on(line: str, after: str) -> bool:
    return "，" in line if _is_han(after[0]) else after[0].islower()


def _continues(so_far: list[str], line: str, width: int | None, common_words: set[str]) -> bool:
    """Whether a line is the rest of the paragraph that has these lines so far."""
    last, text = so_far[-1], line.strip()
    if width is None or len(last) > _WIDEST_WRAP or len(text) > _WIDEST_WRAP:
        return False
    if text[0].islower():
        return True
    # Had the next word fitted, the line was ended on purpose.
    had_room = _reach(last, text) <= width
    if len(so_far) <= 3 and not any(_SENTENCE_WITHIN.search(part) for part in so_far):  # a title?
        leaves_title_case = _in_title_case(" ".join(so_far)) and not _in_title_case(text)
        # A capital on a word that elsewhere has none begins a sentence.
        first, second, *_ = (*text.split(), "")
        starts_sentence = first.istitle() and first.lower() in common_words and second.islower()
        starts_prose = opens_abstract(text) or (leaves_title_case and len(text) > 30)
        return not (had_room or starts_prose or (starts_sentence and last[-1] not in ".:?"))
    return not (had_room and (ends_sentence(last) or len(last) < width / 2))


def _in_title_case(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 3 and word[0].isalpha()]
    return sum(word[0].isupper() for word in words) >= 0.8 * len(words) > 0
