"""Reads a source as examples, without adding it."""

import os
from dataclasses import dataclass, replace

from explorer.errors import SourceError
from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.read import sources
from explorer.read.papers import papers_in
from explorer.results import Skipped
from explorer.search.batches import in_batches
from explorer.search.related import Example, examples_at
from explorer.search.versions import rows_of
from explorer.text.wording import counted, unreadable_script
from explorer_index.errors import ModelError
from explorer_index.models.preparation import Document
from explorer_index.models.writing_systems import main_script

_MOST_EXAMPLES = 1500  # more would say no more about a reader's interests
_BATCH = 64


@dataclass(frozen=True)
class Entries:
    examples: list[Example]
    owned: list[int]  # the library's rows that the reader has already


def read_entries(
    snapshot: Snapshot, file: str | os.PathLike[str], embed: bool, notes: list[str]
) -> Entries:
    papers = _papers_in(snapshot, sources.identify(file, sources.ReadOptions()), notes)
    rows = [
        rows_of(snapshot, paper)
        for batch in in_batches(papers, _BATCH, "Looking up your entries", snapshot.progress)
        for paper in batch
    ]
    step = -(-len(papers) // _MOST_EXAMPLES)
    if step > 1:
        notes.append(f"One entry in {step} was used to find your interests.")
    examples = [
        _as_stored(snapshot, paper, found[0]) if found else Example(paper, None, None)
        for paper, found in zip(papers[::step], rows[::step], strict=True)
    ]
    try:
        examples = _embedded(snapshot, examples, notes) if embed else examples
    except ModelError as error:
        notes.append(f"{error} Until then, the entries are matched by keyword only.")
    return Entries(examples, sorted({row for found in rows for row in found}))


def _papers_in(snapshot: Snapshot, source: sources.Source, notes: list[str]) -> list[Paper]:
    papers: list[Paper] = []
    lost: list[Skipped] = []
    try:
        papers.extend(papers_in(source, snapshot.progress, lost))
    except SourceError as error:
        if not papers:
            raise
        notes.append(f"{error} The entries before that were used.")
    first_loss = f" At {lost[0]._place}: {lost[0].reason}." if lost else ""
    if not papers:
        raise SourceError(f"{source.name} gave no papers to go by.{first_loss}")
    if lost:
        notes.append(f"Skipped {counted(len(lost), 'record')}.{first_loss}")
    return papers


def _as_stored(snapshot: Snapshot, entry: Paper, row: int) -> Example:
    """The library's copy has a vector, and often the abstract that the entry lacks."""
    [stored] = examples_at(snapshot, [row])
    return replace(stored, paper=replace(stored.paper, id=entry.id or stored.paper.id))


def _embedded(snapshot: Snapshot, examples: list[Example], notes: list[str]) -> list[Example]:
    examples = list(examples)
    lacking = [place for place, example in enumerate(examples) if example.vector is None]
    for batch in in_batches(lacking, _BATCH, "Embedding your entries", snapshot.progress):
        texts = [Document(examples[n].paper.title, examples[n].paper.abstract) for n in batch]
        for place, vector in zip(batch, snapshot.encoder.encode_documents(texts), strict=True):
            examples[place] = replace(examples[place], vector=vector)
    scripts = (main_script(examples[place].paper.label) for place in lacking)
    if script := next((one for one in scripts if one not in snapshot.encoder.scripts), None):
        notes.append(unreadable_script(script, "such entries can be matched"))
    return examples
