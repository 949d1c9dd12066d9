"""What the ranker is asked, and how papers and texts become that."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.search.batches import in_batches
from explorer.search.choices import Mode
from explorer.search.named import Authored
from explorer.search.scope import Scope, as_rows
from explorer.search.scoring import Probe
from explorer.search.words import Words, document_words
from explorer.store.papers import papers_at
from explorer.text.wording import unreadable_script
from explorer_index.arrays import NO_ROWS, Floats, Rows
from explorer_index.errors import ModelError
from explorer_index.models.writing_systems import main_script

_BATCH = 64


@dataclass(frozen=True, eq=False)
class Question:
    words: Words
    vector: Floats | None  # what to search by; None if the model has not read it
    anchors: Sequence[Floats | None]  # a hit's similarity is its cosine to the nearest of these
    papers: Sequence[Paper] = ()  # whose vectors those are, unless the question is a text
    scope: Scope = field(default_factory=Scope)  # what the question itself allows
    named: Rows = field(default_factory=NO_ROWS.copy)  # papers that it names outright
    authored: Authored | None = None
    credit: bool = False  # whether each hit says which of the papers led to it
    share: float = 1  # of the places, beside other questions
    interest: str | None = None  # its name among those

    def probe(self, mode: Mode) -> Probe:
        if mode == "keyword" or self.vector is None:
            return Probe(None, self.words)
        return Probe(self.vector, None if mode == "semantic" else self.words)


@dataclass(frozen=True)
class Example:
    """A paper that a user points to."""

    paper: Paper
    vector: Floats | None  # None while it is pending
    row: int | None  # None if it is not in the library


def examples_at(snapshot: Snapshot, rows: Sequence[int]) -> list[Example]:
    papers, index = papers_at(snapshot.db, rows), snapshot.vectors
    return [
        Example(papers[row], index.vectors(one)[0] if index.has(one)[0] else None, row)
        for row in dict.fromkeys(rows)
        for one in [as_rows([row])]
    ]


def about_papers(snapshot: Snapshot, group: Sequence[Example]) -> Question:
    """The papers are on one subject, and either all have a vector or none has."""
    papers, vectors = [one.paper for one in group], [one.vector for one in group]
    words = document_words(snapshot.keywords, papers, all(one.row is not None for one in group))
    pooled = None if vectors[0] is None else np.array(vectors, dtype=np.float32).mean(axis=0)
    return Question(words, pooled, vectors, papers)


def vectors_of(
    snapshot: Snapshot, texts: Sequence[str], called: str, notes: list[str]
) -> dict[str, Floats]:
    """For the texts that the model can read. A note tells of the others, as they are `called`."""
    vectors: dict[str, Floats] = {}
    try:
        known, scripts = snapshot.encoder.scripts, {text: main_script(text) for text in texts}
        for script in sorted(set(scripts.values()).difference(known)):
            notes.append(unreadable_script(script, f"{called} matched"))
        for batch in in_batches(texts, _BATCH, "Reading passages", snapshot.progress):
            if readable := [text for text in batch if scripts[text] in known]:
                vectors.update(zip(readable, snapshot.embed(readable), strict=True))
    except ModelError as error:
        notes.append(f"{error} Until then, papers are found by keyword only.")
    return vectors
