"""XML, one record at a time. Entities are refused, so nothing expands and nothing is fetched."""

import re
from collections.abc import Iterator
from typing import NoReturn
from xml.etree.ElementTree import Element, ParseError, TreeBuilder

from explorer.errors import SourceError
from explorer.read.formats.columns import rename
from explorer.read.formats.document import NotPapers, TextDocument
from explorer.read.formats.xml_dialects import XML_DIALECTS
from explorer.read.record import (
    MAX_NESTING,
    MAX_RECORD_CHARACTERS,
    TOO_DEEP,
    TOO_LARGE,
    Broken,
    Entry,
    Record,
)

# An abstract that was pasted with its markup opens with a paragraph or a style.
_OPENING = re.compile(r"\s*<(?:[?!]|(?!(?:[pbi]|em|strong|h\d)\b|jats:)[A-Za-z][\w:.-]*[\s/>])")
# EndNote writes these, although XML forbids them.
_FORBIDDEN = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]|&#x0*(?:[1-8BCEF]|1[0-9A-F]);", re.I)
_CHUNK = 1 << 16
ARXIV_ERROR = "arXiv answered with an error: "


def is_xml(document: TextDocument) -> bool:
    return bool(_OPENING.match(document.head))


def read(document: TextDocument) -> Iterator[Entry]:
    from defusedxml import DefusedXmlException

    collector = _Collector(document)
    try:
        chunk = document.stream.read(_CHUNK).lstrip("\ufeff \t\n")
        while chunk:
            collector.parser.feed(_FORBIDDEN.sub(" ", chunk))
            yield from collector.take()
            chunk = document.stream.read(_CHUNK)
        collector.parser.close()
    except ParseError as error:
        yield from collector.take()
        raise SourceError(
            f"{document.name} is damaged or incomplete XML ({error}), and was read up to there. "
            "Correct it or export it again."
        ) from None
    except DefusedXmlException:
        raise SourceError(
            f"{document.name} declares XML entities, which can expand without bound. "
            "Export it again without them."
        ) from None
    yield from collector.take()
    if not collector.is_known:
        collector.refuse()


class _Collector(TreeBuilder):
    """Builds each record's tree, turns it into an entry and lets it go."""

    def __init__(self, document: TextDocument) -> None:
        from defusedxml.ElementTree import XMLParser

        super().__init__()
        self.parser = XMLParser(target=self)
        self.is_known = False
        self._document = document
        self._open: list[Element] = []
        self._record: Element | None = None
        self._line = self._characters = 0
        self._entries: list[Entry] = []

    def take(self) -> list[Entry]:
        entries, self._entries = self._entries, []
        return entries

    def refuse(self) -> NoReturn:
        raise NotPapers(
            f"{self._document.name} is a web page, or XML other than that of arXiv, PubMed, "
            "EndNote or the ACL Anthology. Export the papers as RIS, BibTeX or CSV."
        )

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        name = tag.rpartition("}")[2]
        if not self._open and name.lower() in ("html", "svg"):
            self.refuse()
        line = self.parser.parser.CurrentLineNumber
        if len(self._open) >= MAX_NESTING:
            raise SourceError(f"{self._document.name}, line {line}: {TOO_DEEP}.")
        element = super().start(name, attributes)
        # A search that found nothing is still a reply of a known kind.
        self.is_known |= name in XML_DIALECTS or name in ("feed", "PubmedArticleSet")
        if self._record is None and name in XML_DIALECTS:
            self._record, self._line, self._characters = element, line, 0
        self._open.append(element)
        self._count(len(name))
        return element

    def data(self, text: str, /) -> None:
        self._count(len(text))
        super().data(text)

    def end(self, tag: str, /) -> Element:
        element = super().end(self._open.pop().tag)
        if element is self._record:
            self._entries.append(self._entry(element))
            self._record, self._characters = None, 0
            if self._open:
                self._open[-1].remove(element)
        return element

    def _count(self, characters: int) -> None:
        self._characters += characters
        # A record that is too large is reported, but one that is huge is not even held.
        if self._characters > 10 * MAX_RECORD_CHARACTERS:
            if not self.is_known:
                self.refuse()
            raise SourceError(f"{self._document.name}, line {self._line}: {TOO_LARGE}.")

    def _entry(self, record: Element) -> Entry:
        values = XML_DIALECTS[record.tag].values(record, self._open)
        if record.tag == "entry" and values.get("title") == "Error" and "arxiv_id" not in values:
            return Broken(f"{ARXIV_ERROR}{values.get('abstract')}", self._line)
        return Record(rename(values, self._document.columns), self._line)
