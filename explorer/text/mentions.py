"""Identifiers that stand somewhere within a text."""

import re

from explorer.text.identifiers import identifiers_in

_MENTION = re.compile(
    r"""\b10\.\d{4,9}/[^\s"<>{}\]]{1,200}
    | openreview\.net/\w+\?id=[\w-]+
    | (?:arxiv[:\s]\s?|\babs/|arxiv\.org/(?:pdf|html)/)(?P<arxiv>\d{4}\.\d{4,5}|[a-z.-]{2,20}/\d{7})
    """,
    re.I | re.X,
)


def identifiers_mentioned(text: str) -> set[tuple[str, str]]:
    """Each DOI, arXiv id and OpenReview id, with its scheme."""
    return {
        identifier
        for match in _MENTION.finditer(text)
        for identifier in identifiers_in(match["arxiv"] or match[0].rstrip(".,;:)'”")).items()
    }
