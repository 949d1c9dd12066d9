"""`search`: one box that takes a question, a topic, a name or a pasted abstract."""

import numpy as np

from explorer.ranking import named, query, spelling
from explorer.ranking.acronyms import other_name
from explorer.ranking.authors import find_author
from explorer.ranking.choices import Choices
from explorer.ranking.closeness import count_close
from explorer.ranking.fusion import Probe, Ranked, cosines, rank, score
from explorer.ranking.hits import candidates_of, hits_of, workable_mode
from explorer.ranking.scope import scope_of
from explorer.ranking.words import query_words
from explorer.results import Results
from explorer.snapshot import Snapshot
from explorer.text.wording import counted, quoted, unreadable_script
from explorer_index.arrays import Floats, Rows
from explorer_index.errors import ModelError
from explorer_index.writing_systems import main_script

_MOST_UNKNOWN_WORDS = 8


def search(snapshot: Snapshot, text: str, choices: Choices, literal: bool = False) -> Results:
    notes: list[str] = []
    text, index = query.checked(text), snapshot.keywords
    mode = workable_mode(snapshot, choices.mode, notes)
    pinned = named.papers_named(snapshot, text)
    asked = query.Query(text) if literal else query.parse(text)
    if len(pinned) and not (asked.required == [asked.text] and not asked.forbidden):
        asked = query.Query(text)  # a title's own quotes and dashes are no operators
    scope = query.narrowed(index, scope_of(snapshot, choices.where, notes), asked, notes)

    text = asked.text
    author = find_author(snapshot, text, notes) if asked.is_typed and not asked.required else None
    if author and not author.topic:
        pinned = author.rows
        notes.append(
            f"{counted(len(scope.admit(pinned)), 'paper')} by {author.name}, listed first."
        )
    elif asked.is_typed:
        text, slips = spelling.corrected(
            index, text, [*asked.required, author.name if author else ""]
        )
        if slips:
            notes.append(f'Searched for "{text}", since no paper has {quoted(slips)}.')
            pinned = named.papers_named(snapshot, text)

    also = other_name(index, text)
    words = query_words(index, text, [also] if also else [])
    vector = None if mode == "keyword" else _embedded(snapshot, text, notes)
    probe = Probe(vector, None if mode == "semantic" and vector is not None else words)
    ranked = rank(snapshot, probe, scope, choices.limit)

    def similarities(rows: Rows) -> Floats:
        unknown = np.full(len(rows), np.nan, np.float32)
        return unknown if vector is None else cosines(snapshot, vector, rows)

    close = count_close(snapshot, ranked.rows, similarities(ranked.rows), words)
    if author and author.topic:
        theirs = rank(snapshot, probe, scope.only(author.rows), choices.limit).rows
        pinned = theirs[: count_close(snapshot, theirs, similarities(theirs), words)]
    if len(pinned := scope.admit(pinned)):
        # A name says nothing by its meaning, so beyond an author's papers nothing is close.
        others = () if author and not author.topic else ranked.rows[:close]
        close = len(np.union1d(pinned, others))
        ranked = _with_first(snapshot, probe, ranked, pinned)

    found = candidates_of(ranked, similarities(ranked.rows), close, words, choices.limit)
    if not close and (unknown := spelling.unknown_words(index, text)):
        notes.append(f"No paper has {quoted(unknown[:_MOST_UNKNOWN_WORDS])}.")
    return Results(hits_of(snapshot, found, choices.explain), notes)


def _embedded(snapshot: Snapshot, text: str, notes: list[str]) -> Floats | None:
    """None, with a note, if the model cannot help."""
    try:
        encoder = snapshot.encoder
        if (script := main_script(text)) in encoder.scripts:
            vector: Floats = encoder.encode_queries([text])[0]
            return vector
        notes.append(unreadable_script(script, "this query was matched"))
    except ModelError as error:
        notes.append(f"{error} Until then, papers are found by keyword only.")
    return None


def _with_first(snapshot: Snapshot, probe: Probe, ranked: Ranked, pinned: Rows) -> Ranked:
    """Lift the papers that the query names above all the others."""
    is_missing = ~np.isin(pinned, ranked.rows)
    rows = np.concatenate([ranked.rows, pinned[is_missing]])
    parts = {
        name: np.nan_to_num(np.concatenate([ranked.parts[name], part]))
        for name, part in score(snapshot, probe, pinned[is_missing]).items()
    }
    lift = np.ceil(np.ptp(Ranked(rows, parts).scores)) + 1
    return Ranked.sorted(rows, parts | {"name": np.isin(rows, pinned) * lift})
