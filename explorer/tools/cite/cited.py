"""Which of the library's papers a draft already cites: by key, in a printed list or by a link."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

from explorer.errors import SourceError, UsageError
from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.read import sources
from explorer.read.clean import to_paper
from explorer.read.sources.source import text_to_path
from explorer.search.versions import entries_of, rows_of, with_versions
from explorer.store import keys
from explorer.store.filters import rows_having
from explorer.text.author_lists import name_parts
from explorer.text.folding import fold, squash
from explorer.text.identifiers import identifiers_mentioned
from explorer.text.names import coined_name
from explorer.text.wording import counted, nearest
from explorer.tools.cite.draft import Draft
from explorer.tools.cite.files import find_in

Named = str | os.PathLike[str]

_EVERYTHING = "*"  # as in \nocite{*}
_MOST_UNKNOWN_KEYS = 8
_BOUNDARY = re.compile(r"""([.,:;?!"“”‘’'()\[\]<>\n。，])""")
# In letters.
_SHORTEST_TITLE = 12
_LONGEST_AUTHOR_LIST = 300


class Cited:
    def __init__(self, snapshot: Snapshot, draft: Draft, given: Named | Sequence[Named]) -> None:
        db, bibs = snapshot.db, _bibliographies(draft, given)
        self._printed = _PrintedList("\n".join(draft.references))
        mentioned = identifiers_mentioned(" ".join([draft.prose, *draft.references]))
        linked = [row for item in mentioned for row in keys.rows_with(db, keys.key(*item))]
        self._rows = with_versions(snapshot, linked)
        self.keys: dict[int, str] = {}  # of the papers in the bibliography, cited or not
        self.keys_in_use = list(draft.keys)
        used = {key.lower() for key in (*draft.keys, *draft.possible_keys)}
        known = {_EVERYTHING, *map(str.lower, draft.printed_keys)}
        entries = [one for bib in bibs for one in entries_of(snapshot, bib, draft.notes, _entry)]
        for entry in entries:
            own = _keys_of(entry)
            self.keys_in_use += own
            known.update(key.lower() for key in own)
            is_cited = _EVERYTHING in used or any(key.lower() in used for key in own)
            is_cited = is_cited or self._printed.has(entry)
            rows = rows_of(snapshot, entry, retitled=is_cited)
            self._rows.update(rows if is_cited else ())
            self.keys |= {row: own[0] for row in rows if own and (is_cited or row not in self.keys)}
        # A library that was made from the author's own .bib knows the keys itself.
        for key in () if entries else used:
            if keyed := with_versions(snapshot, rows_having(db, "citation_key", fold(key))):
                known.add(key)
                self._rows |= keyed
                self.keys |= dict.fromkeys(keyed, key)
        _note_unknown(draft, " or ".join(bib.name for bib in bibs), known)

    def has(self, row: int, paper: Paper) -> bool:
        return row in self._rows or self._printed.has(paper)


def _bibliographies(draft: Draft, given: Named | Sequence[Named]) -> list[sources.Source]:
    """Those given, and the draft's own."""
    names = [given] if isinstance(given, str | os.PathLike) else list(given or ())
    if not all(isinstance(name, str | os.PathLike) for name in names):
        raise UsageError("A bibliography is a path, or a source such as zotero.")
    wanted = [sources.identify(name, sources.ReadOptions()) for name in names]
    for name in dict.fromkeys(draft.bibliographies):
        try:
            path = find_in(draft.folder, [f"{name.removesuffix('.bib')}.bib", name])
            wanted.append(sources.identify(path, sources.ReadOptions()))
        except SourceError as error:
            if not names:
                draft.note(f"The bibliography {name} was not read: {error}. Name it with --bib.")
    bibs = list({source.location: source for source in wanted}.values())
    draft.files += [text_to_path(bib.location) for bib in bibs if bib.kind == "file"]
    return bibs


def _entry(values: Mapping[str, object]) -> Paper:
    """Here a DOI or a key is enough, though a library would refuse a record with no text."""
    if values.get("title") or values.get("abstract"):
        return to_paper(values)
    return replace(to_paper({**values, "title": "none"}), title="")


def _keys_of(entry: Paper) -> list[str]:
    """The cite key first; BibLaTeX's `ids` are further names for it."""
    others = re.findall(r"[^\s,]+", str(entry.fields.get("ids", "")))
    return list(filter(None, [str(entry.fields.get("citation_key", entry.id)), *others]))


def _note_unknown(draft: Draft, names: str, known: set[str]) -> None:
    unknown = [key for key in draft.keys if key.lower() not in known]
    if unknown and not names:
        listed = ", ".join(unknown[:3]) + ", …" * (len(unknown) > 3)
        draft.note(
            f"No bibliography explains {counted(len(unknown), 'cite key')} ({listed}), so what "
            "they cite may be reported as not cited. Name one with --bib."
        )
        return
    for key in unknown[:_MOST_UNKNOWN_KEYS]:
        likely = nearest(key.lower(), sorted(known))
        fix = f"Did you mean {likely[0]}?" if likely else "Add its entry."
        draft.note(f"The cite key {key} ({draft.keys[key]}) is not in {names}. {fix}")
    if rest := unknown[_MOST_UNKNOWN_KEYS:]:
        draft.note(f"The same goes for {counted(len(rest), 'more key')}.")


class _PrintedList:
    """A list of references in any style, which is searched and not parsed.

    It holds the letters alone, since lines break anywhere, and where the punctuation stood.
    """

    def __init__(self, text: str) -> None:
        parts = _BOUNDARY.split(text)
        pieces = [squash(piece) for piece in parts[::2]]
        self._letters = "".join(pieces)
        self._marks = {0: ""}
        for offset, mark in zip(accumulate(map(len, pieces)), [*parts[1::2], ""], strict=True):
            self._marks.setdefault(offset, mark)

    def has(self, paper: Paper) -> bool:
        title = squash(paper.title)
        if len(title) >= _SHORTEST_TITLE and any(mark != ":" for _, mark in self._places(title)):
            return True
        # A title that changed on publication keeps its coined name and its first author.
        name = squash(coined_name(paper.title, ""))
        surname = "".join(name_parts(paper.authors[0])[:1]) if paper.authors else ""
        return bool(name and surname) and any(
            mark == ":" and surname in self._letters[max(0, start - _LONGEST_AUTHOR_LIST) : start]
            for start, mark in self._places(name)
        )

    def _places(self, letters: str) -> Iterator[tuple[int, str]]:
        """Where they fill the space between two marks, each with the mark that follows."""
        start = -1
        while (start := self._letters.find(letters, start + 1)) >= 0:
            if start in self._marks and start + len(letters) in self._marks:
                yield start, self._marks[start + len(letters)]
