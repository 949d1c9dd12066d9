"""The entries of a draft's bibliographies, by cite key."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from explorer.errors import SourceError, UsageError
from explorer.paper import Paper
from explorer.read import sources
from explorer.read.clean import to_paper
from explorer.read.papers import papers_in
from explorer.read.sources.paths import text_to_path
from explorer.results import Skipped
from explorer.tools.cite.draft import Draft
from explorer.tools.cite.folder import Folder, OutOfReachError
from explorer_index.progress import OnProgress

Named = str | os.PathLike[str]
_MOST_FAULTS = 5  # told for one source


@dataclass
class Bibliography:
    names: list[str] = field(default_factory=list)  # of the sources that were read
    entries: list[Paper] = field(default_factory=list)


def read_bibliography(
    draft: Draft, folder: Folder, given: Named | Sequence[Named], progress: OnProgress
) -> Bibliography:
    """Those given, and the draft's own. One that is broken costs only its broken entries."""
    names = [given] if isinstance(given, str | os.PathLike) else list(given or ())
    if not all(isinstance(name, str | os.PathLike) for name in names):
        raise UsageError("A bibliography is a path, or a source such as zotero.")
    wanted = [sources.identify(name, sources.ReadOptions()) for name in names]
    for name in dict.fromkeys(draft.bibliographies):
        try:
            path = folder.find([name] if name.endswith(".bib") else [f"{name}.bib", name])
            wanted.append(sources.identify(path, sources.ReadOptions()))
        except (OutOfReachError, SourceError) as error:
            if not names:
                draft.note(f"The bibliography {name} was not read: {error}. Name it with --bib.")
    bibliography = Bibliography()
    for source in {source.location: source for source in wanted}.values():
        draft.files += [text_to_path(source.location)] if source.kind == "file" else []
        bibliography.names.append(source.name)
        bibliography.entries += _entries(draft, source, progress)
    return bibliography


def keys_of(entry: Paper) -> list[str]:
    """The cite key first; BibLaTeX's `ids` are further names for it."""
    others = re.findall(r"[^\s,]+", str(entry.fields.get("ids", "")))
    return list(filter(None, [str(entry.fields.get("citation_key", entry.id)), *others]))


def _entries(draft: Draft, source: sources.Source, progress: OnProgress) -> Iterator[Paper]:
    lost: list[Skipped] = []
    try:
        yield from papers_in(source, progress, lost, _entry)
    except SourceError as error:
        draft.note(f"{error} Until then, what it lists may be reported as not cited.")
    for fault in lost[:_MOST_FAULTS]:
        draft.note(f"Skipped an entry ({fault._place}): {fault.reason}.")
    if len(lost) > _MOST_FAULTS:
        draft.note(f"Skipped {len(lost) - _MOST_FAULTS:,} more of {source.name}.")


def _entry(values: Mapping[str, object]) -> Paper:
    """Here a DOI or a key is enough, though a library would refuse a record with no text."""
    if values.get("title") or values.get("abstract"):
        return to_paper(values)
    return replace(to_paper({**values, "title": "none"}), title="")
