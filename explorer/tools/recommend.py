"""`related --file`: a reader's own papers as named interests, each with its share of the hits."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.errors import SourceError
from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.read import sources
from explorer.read.papers import papers_in
from explorer.results import Interest, Results, Skipped
from explorer.search.batches import in_batches
from explorer.search.choices import Choices
from explorer.search.pipeline import Ranker
from explorer.search.question import Example, about_papers, examples_at
from explorer.search.related import by_subject
from explorer.search.scope import as_rows
from explorer.search.versions import rows_of
from explorer.store.lookup import find_row
from explorer.text.wording import counted, unreadable_script
from explorer.tools.landscape.topic_names import name_groups
from explorer_index.errors import ModelError
from explorer_index.models.preparation import Document
from explorer_index.models.writing_systems import main_script

_MOST_EXAMPLES = 1500  # more would say no more about a reader's interests
_BATCH = 64
_FEW = 12  # so few papers are compared one by one
_MOST_INTERESTS = 12
_FEWEST_INTERESTS = 4


def recommend(
    snapshot: Snapshot,
    file: str | os.PathLike[str],
    papers: Sequence[str],
    unlike: Sequence[str],
    choices: Choices,
) -> Results:
    ranker = Ranker(snapshot, choices, unlike)
    liked = [find_row(snapshot.db, paper) for paper in papers]
    entries = _entries(snapshot, sources.identify(file, sources.ReadOptions()), ranker.notes)
    examples, owned = _as_examples(snapshot, entries, ranker.notes)
    if owned:
        ranker.notes.append(f"Left out {counted(len(owned), 'paper')} that you already have.")
    ranker.scope = ranker.scope.excluding(as_rows([*owned, *liked]))

    groups = _interests(snapshot, examples_at(snapshot, liked) + examples, choices.limit)
    names = name_groups(snapshot, [[example.paper for example in group] for group in groups])
    questions = [
        replace(about_papers(snapshot, group), share=len(group), interest=name, credit=True)
        for group, name in zip(groups, names, strict=True)
    ]
    results = ranker.answer(questions)
    results.interests = [
        Interest(name, len(group), sum(hit.interest == name for hit in results))
        for group, name in zip(groups, names, strict=True)
    ]
    return results


def _interests(snapshot: Snapshot, examples: list[Example], limit: int) -> list[list[Example]]:
    """The largest first."""
    if len(examples) <= _FEW:
        return by_subject(snapshot, examples)
    if any(example.vector is None for example in examples):
        return [[replace(example, vector=None) for example in examples]]
    from scipy.cluster.hierarchy import fcluster, ward

    # Ward's groups are of like size; average linkage leaves one giant and many strays.
    # There are fewer of them than places on the page, so that a large interest can get more.
    count = min(
        _MOST_INTERESTS,
        math.ceil(math.sqrt(len(examples) / 2)),
        max(_FEWEST_INTERESTS, limit * 2 // 3),
    )
    labels = fcluster(ward(np.array([example.vector for example in examples])), count, "maxclust")
    groups = [[examples[n] for n in np.flatnonzero(labels == label)] for label in np.unique(labels)]
    return sorted(groups, key=len, reverse=True)


def _entries(snapshot: Snapshot, source: sources.Source, notes: list[str]) -> list[Paper]:
    papers: list[Paper] = []
    lost: list[Skipped] = []
    try:
        papers.extend(papers_in(source, snapshot.progress, lost))
    except SourceError as error:
        if not papers:
            raise
        notes.append(f"{error} The entries before that were used.")
    first_loss = f" At {lost[0].place}: {lost[0].reason}." if lost else ""
    if not papers:
        raise SourceError(f"{source.name} gave no papers to go by.{first_loss}")
    if lost:
        notes.append(f"Skipped {counted(len(lost), 'record')}.{first_loss}")
    return papers


def _as_examples(
    snapshot: Snapshot, papers: list[Paper], notes: list[str]
) -> tuple[list[Example], set[int]]:
    """The examples, and the library's rows that the reader has already."""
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
        examples = _embedded(snapshot, examples, notes) if len(snapshot.vectors) else examples
    except ModelError as error:
        notes.append(f"{error} Until then, the entries are matched by keyword only.")
    return examples, {row for found in rows for row in found}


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
