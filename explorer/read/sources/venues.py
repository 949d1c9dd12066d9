"""The conferences that can be named, and where each one's papers are listed."""

import difflib
import re

from explorer.read.sources.services import VIRTUAL_SITES
from explorer.read.sources.source import Extent, ReadOptions, Source

# Before 2020 the Anthology named a collection by a letter and the year: ACL 2018 is P18.
_ANTHOLOGY_LETTERS = {
    "acl": "P",
    "cl": "J",
    "coling": "C",
    "conll": "K",
    "eacl": "E",
    "emnlp": "D",
    "ijcnlp": "I",
    "lrec": "L",
    "naacl": "N",
    "semeval": "S",
    "tacl": "Q",
}
_ANTHOLOGY_VENUES = {
    *_ANTHOLOGY_LETTERS,
    *("aacl", "amta", "bionlp", "blackboxnlp", "eamt", "findings", "inlg", "iwslt"),
    *("nodalida", "ranlp", "sigdial", "starsem", "wmt"),
}
VENUES = sorted({*VIRTUAL_SITES, *_ANTHOLOGY_VENUES})
_FORMER_NAMES = {"nips": "neurips"}
_EDITION = re.compile(r"([a-z]+)[-_ ]?((?:19|20)[0-9]{2})")
_COLLECTION = re.compile(r"anthology:([0-9]{4}\.[a-z0-9]+|[a-z][0-9]{2})")


def identify_venue(text: str, options: ReadOptions) -> Source | None:
    """The source for "iclr-2025", "ACL 2018" or "anthology:2020.sdp"; None for other text."""
    if match := _COLLECTION.fullmatch(text.lower()):
        collection = match[1].capitalize()
        return Source("anthology", collection, f"anthology:{collection}", Extent.WHOLE, options)
    if not (match := _EDITION.fullmatch(text.lower())):
        return None
    venue, year = _FORMER_NAMES.get(match[1], match[1]), match[2]
    name = f"{venue}-{year}"
    if venue in VIRTUAL_SITES:
        return Source("conference", name, name, Extent.WHOLE, options)
    if venue not in _ANTHOLOGY_VENUES:
        return None
    letter = _ANTHOLOGY_LETTERS.get(venue) if int(year) < 2020 else None
    collection = f"{letter}{year[2:]}" if letter else f"{year}.{venue}"
    return Source("anthology", collection, name, Extent.WHOLE, options)


def hint(text: str) -> str | None:
    """Advice for text that looks like an attempt to name a conference."""
    if match := _EDITION.fullmatch(text.lower()):
        if nearest := difflib.get_close_matches(match[1], VENUES, n=1, cutoff=0.8):
            return f"Did you mean {nearest[0]}-{match[2]}?"
        return (
            f"The conferences that can be named are {', '.join(VENUES)}. "
            f"For another venue of the ACL Anthology, try anthology:{match[2]}.{match[1]}"
        )
    if (venue := text.lower().rstrip("-_ '0123456789")) in VENUES:
        return f"A conference needs its year in full, as in {venue}-2025."
    return None
