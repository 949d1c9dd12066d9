"""Lines of pasted text to paragraphs: undoes hard wrapping, and reads numbers and labels."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from explorer.read.formats.columns import NO_COLUMNS, fields_among
from explorer.text.folding import squash
from explorer.text.identifiers import parse_doi

Line = tuple[int, str]  # its number and its text

_RULE = re.compile(r"\s*(?:[-=_*#~—─] ?){3,}\s*")
_MARKER = re.compile(
    r"(?:Paper |#)\d{1,4}[.:)]?(?:\s+|$)|[-*•·+]\s+"
    r"|[\[(（]?\d{1,4}(?:[.)\]](?:\s+|$|(?=[A-Z\u3400-\u9fff]))|[、）．]\s*)"
)
_LABEL = re.compile(r"[【\[]?([^\W\d][\w ();/-]{0,24}?)(?: ?\d{1,4})?\s*(?:[:：】\]]\s*|$)")
_OTHER_LABELS = {"summary": "abstract", "tl;dr": "tldr", "tldr": "tldr"} | {
    name: name for name in ("date", "published", "pdf", "code", "tags", "subjects", "comments")
}
_SENTENCE_END = re.compile(r"""[.!?。！？]["'”’)\]]*$""")
_OPENER = re.compile(
    r"(?:We|This|These|In|The|Our|Recent(?:ly)?|Despite|While|Although|As),? [a-z]"
    r"|(?:BACKGROUND|OBJECTIVES?|PURPOSE|AIMS?|CONTEXT|IMPORTANCE|INTRODUCTION)\b"
)
_BREAK_WITHIN_WORD = re.compile(r"(?<=\w-)\n(?!and |or )|(?<=[\u3000-\u9fff，；：])\n")
_SENTENCE_WITHIN = re.compile(r"[a-z)]{3}\. |。")
_WIDEST_WRAP = 160
_LONG_TITLE = 200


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


def paragraphs_of(
    lines: Sequence[Line], columns: Mapping[str, str] = NO_COLUMNS
) -> list[Paragraph]:
    width = _wrapping_width([text.rstrip() for _, text in lines])
    singles = list(_one_a_line(lines, columns))
    _name_own_labels([paragraph for paragraph, _ in singles])
    paragraphs = _unwrapped(singles, width, None)
    # Most titles end short of the margin. Only a list with such is searched for those that don't.
    titles = sum(p.field == "title" or len(p.text) < _LONG_TITLE for p in paragraphs)
    if width and (len(paragraphs) < 5 or titles > len(paragraphs) / 10):
        words = {word for _, text in lines for word in text.split() if word.islower()}
        paragraphs = _unwrapped(singles, width, words)
    return paragraphs


def _name_own_labels(lines: list[Paragraph]) -> None:
    """Among labelled titles, a line such as "Session: Poster 3" is a field if its label recurs."""
    if sum(line.field == "title" for line in lines) < 2:
        return
    labels = [None if line.field else _LABEL.match(line.text) for line in lines]
    counts = Counter(label[1] for label in labels if label and not label[1].startswith("http"))
    # From the end, since such a line is one that the next does not continue.
    is_whole = True
    for line, label in zip(reversed(lines), reversed(labels), strict=True):
        value = line.text[label.end() :] if label else ""
        if label and value and counts[label[1]] > 1 and is_whole and not ends_sentence(value):
            line.field, line.text = label[1], value
        is_whole = line.after_gap or bool(line.field)


def _unwrapped(
    singles: list[tuple[Paragraph, str]], width: int | None, common_words: set[str] | None
) -> list[Paragraph]:
    """With the list's lower-case words, it also finds the end of a title that fills its line."""
    paragraphs: list[Paragraph] = []
    parts: list[list[str]] = []  # each paragraph's lines
    is_solid = sum(bool(p.after_gap or p.is_numbered or p.field == "title") for p, _ in singles) < 3
    for (paragraph, written), (after, _) in pairwise([*singles, (Paragraph(0, ""), "")]):
        # A wrapped sentence may leave "https://..." or "Code: ..." on a line of its own.
        is_mid_sentence = (
            paragraph.field in ("url", "doi", "code")
            and bool(parts and len(parts[-1]) > 3)
            and not (paragraph.after_gap or ends_sentence(parts[-1][-1]))
        )
        is_plain = is_mid_sentence or not (paragraph.field or paragraph.is_numbered)
        is_joined = is_plain and parts[-1:] == [[""]]  # a label or a number on a line of its own
        if is_plain and width and parts and not (is_joined or paragraph.after_gap):
            # An abstract's first line runs to the margin.
            is_full = bool(after.text) and _reach(written, after.text) > width
            is_joined = _continues(parts[-1], written, width) and not (
                common_words is not None
                and (is_full or ends_sentence(written))
                and _may_be_title(paragraphs[-1], parts)
                and _leaves_title(parts[-1], paragraph.text, common_words)
            )
            if is_solid and not _is_short(parts[-1]) and _opens_title(parts[-1][-1], written):
                is_joined = False
        if is_joined:
            parts[-1].append(written)
        else:
            paragraphs.append(replace(paragraph))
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


def _one_a_line(
    lines: Sequence[Line], columns: Mapping[str, str]
) -> Iterator[tuple[Paragraph, str]]:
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
        field, text = _labelled(text, columns)
        yield Paragraph(number, text, field, after_gap, is_numbered), written
        after_gap, count = False, count + 1


def _labelled(text: str, columns: Mapping[str, str]) -> tuple[str | None, str]:
    if re.fullmatch(r"https?://\S+|10\.\d{4,9}/\S+", text):
        return "doi" if parse_doi(text) else "url", text
    label = _LABEL.match(text)
    # Two capitals are a column of Web of Science, but here more likely a method's name.
    if not label or (label[1].isascii() and len(label[1]) < 3):
        return None, text
    if label[0] != label[1] and squash(label[1]) in map(squash, columns.values()):
        return min(fields_among([label[1]], columns)), text[label.end() :]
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


def _continues(so_far: list[str], line: str, width: int) -> bool:
    """Whether a line is the rest of the paragraph that has these lines so far."""
    last, text = so_far[-1], line.strip()
    if len(last) > _WIDEST_WRAP or len(text) > _WIDEST_WRAP:
        return False
    # Had the next word fitted, the line was ended on purpose.
    if text[0].islower() or _reach(last, text) > width:
        return True
    return not (_is_short(so_far) or ends_sentence(last) or "://" in last or len(last) < width / 2)


def _is_short(lines: list[str]) -> bool:
    return len(lines) <= 3 and not any(_SENTENCE_WITHIN.search(line) for line in lines)


def _may_be_title(last: Paragraph, parts: list[list[str]]) -> bool:
    follows_title = len(parts) > 1 and _is_short(parts[-2]) and not last.is_numbered
    return _is_short(parts[-1]) and not (last.field or follows_title)


def _leaves_title(title: list[str], text: str, common_words: set[str]) -> bool:
    if opens_abstract(text) or (title[-1].endswith(".") and not text[0].islower()):
        return True
    if text[0].islower() or _in_title_case(text):
        return False
    # A capital on a word that elsewhere has none begins a sentence.
    first = text.split()[0]
    starts_sentence = (
        first.istitle() and first.lower() in common_words and title[-1][-1] not in ":?"
    )
    return starts_sentence or _in_title_case(" ".join(title))


def _opens_title(last: str, line: str) -> bool:
    is_phrase = len(line.split()) > 3 and not (ends_sentence(line) or _SENTENCE_WITHIN.search(line))
    return ends_sentence(last) and is_phrase and _in_title_case(line)


def _in_title_case(text: str) -> bool:
    words = [word for word in text.split() if len(word) > 3 and word[0].isalpha()]
    return sum(word[0].isupper() for word in words) >= 0.8 * len(words) > 0
