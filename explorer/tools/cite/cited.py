"""Which of the library's papers a draft already cites."""

from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.search.versions import rows_of
from explorer.store import keys
from explorer.store.filters import rows_having
from explorer.store.papers import papers_at
from explorer.text.folding import fold
from explorer.text.mentions import identifiers_mentioned
from explorer.text.suggestions import nearest
from explorer.text.wording import counted
from explorer.tools.cite.bibliography import Bibliography, keys_of
from explorer.tools.cite.draft import Draft
from explorer.tools.cite.printed_list import PrintedList

_EVERYTHING = "*"  # as in \nocite{*}
_MOST_UNKNOWN_KEYS = 8


class Cited:
    def __init__(self, snapshot: Snapshot, draft: Draft, bibliography: Bibliography) -> None:
        self._printed = PrintedList("\n".join(draft.references))
        self._rows = _rows_mentioned(snapshot, draft)
        self.keys: dict[int, str] = {}  # of the papers in the bibliography, cited or not
        used = {key.lower() for key in (*draft.keys, *draft.possible_keys)}
        known: set[str] = {_EVERYTHING}
        for entry in bibliography.entries:
            own = keys_of(entry)
            known.update(key.lower() for key in own)
            is_cited = _EVERYTHING in used or any(key.lower() in used for key in own)
            is_cited = is_cited or self._printed.has(entry)
            rows = rows_of(snapshot, entry, retitled=is_cited)
            self._rows.update(rows if is_cited else ())
            self.keys |= {row: own[0] for row in rows if own and (is_cited or row not in self.keys)}
        if not bibliography.entries:
            # A library that was made from the author's own .bib knows the keys itself.
            for key in used:
                if keyed := _versions(
                    snapshot, rows_having(snapshot.db, "citation_key", fold(key))
                ):
                    known.add(key)
                    self._rows |= keyed
                    self.keys |= dict.fromkeys(keyed, key)
        _note_unknown(draft, bibliography, known | {key.lower() for key in draft.printed_keys})

    def has(self, row: int, paper: Paper) -> bool:
        return row in self._rows or self._printed.has(paper)


def _rows_mentioned(snapshot: Snapshot, draft: Draft) -> set[int]:
    prose = (line.text for paragraph in draft.paragraphs for line in paragraph)
    mentioned = identifiers_mentioned(" ".join([*prose, *draft.references]))
    found = [row for item in mentioned for row in keys.rows_with(snapshot.db, keys.key(*item))]
    return _versions(snapshot, found)


def _versions(snapshot: Snapshot, rows: list[int]) -> set[int]:
    papers = papers_at(snapshot.db, rows).values()
    return {*rows, *(row for paper in papers for row in rows_of(snapshot, paper))}


def _note_unknown(draft: Draft, bibliography: Bibliography, known: set[str]) -> None:
    unknown = [key for key in draft.keys if key.lower() not in known]
    if unknown and not bibliography.names:
        listed = ", ".join(unknown[:3]) + ", …" * (len(unknown) > 3)
        draft.note(
            f"No bibliography explains {counted(len(unknown), 'cite key')} ({listed}), so what "
            "they cite may be reported as not cited. Name one with --bib."
        )
        return
    for key in unknown[:_MOST_UNKNOWN_KEYS]:
        likely = nearest(key.lower(), sorted(known))
        fix = f"Did you mean {likely[0]}?" if likely else "Add its entry."
        names = " or ".join(bibliography.names)
        draft.note(f"The cite key {key} ({draft.keys[key]}) is not in {names}. {fix}")
    if rest := unknown[_MOST_UNKNOWN_KEYS:]:
        draft.note(f"The same goes for {counted(len(rest), 'more key')}.")
