"""`search`: one box that takes a question, a topic, a name or a pasted abstract."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.results import Results
from explorer.search import named, query, spelling
from explorer.search.acronyms import other_name
from explorer.search.authors import Authored, find_authors
from explorer.search.choices import Choices
from explorer.search.closeness import count_close
from explorer.search.fusion import Probe, Ranked, cosines, rank, score
from explorer.search.hits import candidates_of, hits_of, workable_mode
from explorer.search.related import examples_at, penalties
from explorer.search.scope import Scope, as_rows, scope_of
from explorer.search.words import query_words
from explorer.store.lookup import find_row
from explorer.text.wording import counted, quoted, unreadable_script
from explorer_index.arrays import Floats, Rows, union
from explorer_index.errors import ModelError
from explorer_index.models.writing_systems import main_script

_MOST_UNKNOWN_WORDS = 8


@dataclass(frozen=True)
class _Meant:
    """What a query turns out to ask for."""

    query: query.Query
    named: Rows  # papers that it names outright
    authored: Authored | None = None


def search(
    snapshot: Snapshot,
    text: str,
    choices: Choices,
    literal: bool = False,
    unlike: Sequence[str] = (),
) -> Results:
    notes: list[str] = []
    text, index = query.checked(text), snapshot.keywords
    mode = workable_mode(snapshot, choices.mode, notes)
    disliked = [find_row(snapshot.db, paper) for paper in unlike]
    scope = scope_of(snapshot, choices.where, notes).excluding(as_rows(disliked))
    meant = _understood(snapshot, text, literal, notes)
    text, scope = meant.query.text, query.narrowed(index, scope, meant.query, notes)

    also = other_name(index, text)
    words = query_words(index, text, [also] if also else [])
    vector = None if mode == "keyword" else _embedded(snapshot, text, notes)
    probe = Probe(vector, None if mode == "semantic" and vector is not None else words)

    def close_among(within: Scope, enough: int | None = None) -> tuple[Ranked, Rows]:
        ranked = rank(snapshot, probe, within, choices.limit)
        likeness = cosines(snapshot, vector, ranked.rows)
        return ranked, ranked.rows[: count_close(snapshot, ranked.rows, likeness, words, enough)]

    ranked, close = close_among(scope, None if disliked else choices.limit)
    first = scope.admit(meant.named)
    if len(meant.named) and not len(first) and choices.where:
        notes.append("The paper of that name does not pass the filter.")
    if authored := meant.authored:
        theirs = scope.admit(authored.rows)
        if authored.topic:
            theirs = close_among(scope.only(authored.rows))[1]
        else:
            close = theirs  # a name says nothing by its meaning
        first = union(first, theirs)
        notes.append(
            f"{len(theirs):,} of {counted(len(authored.rows), 'paper')} by {authored.names} "
            f"{'are' if len(theirs) != 1 else 'is'} listed first."
        )
    if disliked and len(ranked.rows):
        lost = penalties(snapshot, ranked.rows, examples_at(snapshot, disliked), mode)
        # Being unlike a counter-example must not lift a poor match above a real one.
        lost[~np.isin(ranked.rows, close)] = lost.min()
        ranked = Ranked.sorted(ranked.rows, ranked.parts | {"unlike": lost})
    if len(first):
        ranked = _with_first(snapshot, probe, ranked, first)

    how_many = len(union(close, first))
    likeness = cosines(snapshot, vector, ranked.rows)
    found = candidates_of(ranked, likeness, how_many, words, choices.limit)
    is_a_name = authored and not authored.topic
    if not how_many and not is_a_name and (unknown := spelling.unknown_words(index, text)):
        notes.append(f"No paper has {quoted(unknown[:_MOST_UNKNOWN_WORDS])}.")
    return Results(hits_of(snapshot, found, choices.explain), notes)


def _understood(snapshot: Snapshot, text: str, literal: bool, notes: list[str]) -> _Meant:
    rows = named.papers_named(snapshot, text)
    asked = query.Query(text) if literal else query.parse(text)
    is_one_phrase = asked.required == [asked.text] and not asked.forbidden
    if len(rows) and not is_one_phrase:
        asked = query.Query(text)  # a title's own quotes and dashes are no operators
    if authored := find_authors(snapshot, asked.text, notes):
        # People put names in quotes, and no abstract has them.
        required = [phrase for phrase in asked.required if phrase not in authored.names]
        asked = replace(asked, text=authored.topic or asked.text, required=required)
    if asked.is_typed and not (authored and not authored.topic):
        mended, slips = spelling.corrected(snapshot.keywords, asked.text, asked.required)
        if slips:
            notes.append(f'Searched for "{mended}", since no paper has {quoted(slips)}.')
            asked, rows = replace(asked, text=mended), named.papers_named(snapshot, mended)
    return _Meant(asked, rows, authored)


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


def _with_first(snapshot: Snapshot, probe: Probe, ranked: Ranked, first: Rows) -> Ranked:
    """Lift the papers that the query names above all the others."""
    missing = first[~np.isin(first, ranked.rows)]
    rows = np.concatenate([ranked.rows, missing])
    added, none = score(snapshot, probe, missing), np.zeros(len(missing), np.float32)
    parts = {
        name: np.nan_to_num(np.concatenate([part, added.get(name, none)]))
        for name, part in ranked.parts.items()
    }
    lift = np.ceil(np.ptp(Ranked(rows, parts).scores)) + 1
    return Ranked.sorted(rows, parts | {"name": np.isin(rows, first) * lift})
