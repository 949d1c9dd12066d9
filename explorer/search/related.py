"""`related`: papers like these, and unlike those."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.errors import UsageError
from explorer.index.snapshot import Snapshot
from explorer.paper import Paper
from explorer.results import Results, Shown
from explorer.search import subjects
from explorer.search.choices import Choices, Mode
from explorer.search.closeness import count_close
from explorer.search.decisions import decision_notes
from explorer.search.fusion import Probe, Ranked, cosines, rank, score
from explorer.search.hits import Candidate, candidates_of, hits_of, workable_mode
from explorer.search.scope import Scope, as_rows, scope_of
from explorer.search.words import Words, document_words
from explorer.store.lookup import find_row
from explorer.store.papers import papers_at
from explorer.text.folding import squash
from explorer_index.arrays import Floats, Rows

_UNLIKE_WEIGHT = 0.6
_UNLIKE_DEPTH = 300  # a counter-example may push out all of the usual candidates


@dataclass(frozen=True)
class Example:
    """A paper that a user points to."""

    paper: Paper
    vector: Floats | None  # None while it is pending
    row: int | None  # None if it is not in the library


def related(
    snapshot: Snapshot, papers: Sequence[str], unlike: Sequence[str], choices: Choices
) -> Results:
    if not papers:
        raise UsageError(
            "Name a paper by its id, its title or a piece of it, or use --file or --each."
        )
    notes: list[str] = []
    mode, limit = workable_mode(snapshot, choices.mode, notes), choices.limit
    liked = [find_row(snapshot.db, paper) for paper in papers]
    disliked = [find_row(snapshot.db, paper) for paper in unlike]
    if set(liked) & set(disliked):
        raise UsageError("One paper is both an example and a counter-example. Name it once.")
    scope = scope_of(snapshot, choices.where, notes).excluding(as_rows(liked + disliked))
    examples, counter_examples = examples_at(snapshot, liked), examples_at(snapshot, disliked)
    named = dict(zip(liked, papers, strict=True))
    notes += [
        f"Papers like {one.paper.id}: {one.paper.label}"
        for one in examples
        if one.row is not None and not _is_plainly(named[one.row], one.paper)
    ]
    groups = by_subject(snapshot, examples)
    if len(groups) > 1:
        notes.append(
            f"The papers are on {len(groups)} subjects; each has its share of the results."
        )
    lists = [
        neighbours(snapshot, group, counter_examples, scope, mode, limit, credit=len(examples) > 1)
        for group in groups
    ]
    # Papers that agree are surer evidence of what is wanted than each would be alone.
    found = shared_out(lists, [len(group) ** 1.5 for group in groups], limit)
    hits = hits_of(snapshot, found, choices.explain)
    return Results(hits, notes + decision_notes(snapshot.db, hits, choices.where))


def show(snapshot: Snapshot, paper: str, choices: Choices) -> Shown:
    [found] = papers_at(snapshot.db, [find_row(snapshot.db, paper)]).values()
    nearest = related(snapshot, [found.id], [], choices)
    return Shown(found, nearest, nearest.notes)


def examples_at(snapshot: Snapshot, rows: Sequence[int]) -> list[Example]:
    papers, index = papers_at(snapshot.db, rows), snapshot.vectors
    return [
        Example(papers[row], index.vectors(one)[0] if index.has(one)[0] else None, row)
        for row in dict.fromkeys(rows)
        for one in [as_rows([row])]
    ]


def by_subject(snapshot: Snapshot, examples: Sequence[Example]) -> list[list[Example]]:
    """A pending paper has no vector to place it by, so it stands alone."""
    embedded = [example for example in examples if example.vector is not None]
    alone = [[example] for example in examples if example.vector is None]
    if not embedded:
        return alone
    groups = subjects.split(_vectors(embedded), snapshot.vectors.sample)
    return [[embedded[position] for position in group] for group in groups] + alone


def neighbours(
    snapshot: Snapshot,
    group: Sequence[Example],
    counter_examples: Sequence[Example],
    scope: Scope,
    mode: Mode,
    limit: int,
    credit: bool = False,
) -> list[Candidate]:
    """The papers nearest to one subject. With `credit`, each names the example that led to it."""
    probe, words = _probe(snapshot, group, mode)
    ranked = rank(snapshot, probe, scope, limit + _UNLIKE_DEPTH * bool(counter_examples))
    if counter_examples:
        lost = penalties(snapshot, ranked.rows, counter_examples, mode)
        ranked = Ranked.sorted(ranked.rows, ranked.parts | {"unlike": lost})
    to_each = np.array([cosines(snapshot, example.vector, ranked.rows) for example in group])
    nearest = to_each.max(axis=0)
    close = count_close(snapshot, ranked.rows, nearest, words, enough=limit)
    found = candidates_of(ranked, nearest, close, words, limit)
    if not credit:
        return found
    if len(group) > 1 and group[0].vector is None:
        to_each = _shared_words(snapshot, group, ranked.rows[: len(found)])
    leaders = to_each.argmax(axis=0)
    return [replace(one, because=group[leaders[place]].paper) for place, one in enumerate(found)]


def shared_out(
    lists: Sequence[Sequence[Candidate]], shares: Sequence[float], limit: int
) -> list[Candidate]:
    """One list from several, each getting places by its share. Real matches come first."""
    if len(lists) == 1:
        return list(lists[0])
    queues = [list(reversed(found)) for found in lists]
    given = [0] * len(lists)
    taken: dict[int, Candidate] = {}
    ceiling = np.inf
    while len(taken) < limit and any(queues):
        # Seats go by Adams's method, which gives every subject one before any gets a second.
        turn = min(
            (number for number, queue in enumerate(queues) if queue),
            key=lambda n: (not queues[n][-1].close, given[n] / shares[n], -shares[n]),
        )
        candidate = queues[turn].pop()
        if candidate.row not in taken:
            if candidate.score > ceiling:  # a score must still order the list
                parts = candidate.parts | {"turn": ceiling - candidate.score}
                candidate = replace(candidate, parts=parts)
            taken[candidate.row], ceiling = candidate, candidate.score
            given[turn] += 1
    return list(taken.values())


def _is_plainly(name: str, paper: Paper) -> bool:
    """Whether the user can tell, from the name alone, which paper was taken."""
    return name in (paper.id, *paper.aliases) or squash(paper.label).startswith(squash(name))


def _probe(snapshot: Snapshot, group: Sequence[Example], mode: Mode) -> tuple[Probe, Words]:
    in_library = all(example.row is not None for example in group)
    words = document_words(snapshot.keywords, [example.paper for example in group], in_library)
    if mode == "keyword" or group[0].vector is None:
        return Probe(None, words), words
    vector = _vectors(group).mean(axis=0)
    return Probe(vector, None if mode == "semantic" else words, len(group)), words


def penalties(
    snapshot: Snapshot, rows: Rows, counter_examples: Sequence[Example], mode: Mode
) -> Floats:
    """What each row's score loses for being like its nearest counter-example."""
    likeness = [
        Ranked(rows, score(snapshot, _probe(snapshot, [one], mode)[0], rows)).scores
        for one in counter_examples
    ]
    lost: Floats = -_UNLIKE_WEIGHT * np.max(likeness, axis=0).clip(min=0)
    return lost


def _shared_words(snapshot: Snapshot, group: Sequence[Example], rows: Rows) -> Floats:
    """For each example, the word scores of the rows: all that there is to go by with no model."""
    index = snapshot.keywords
    matchers = (index.matcher(document_words(index, [one.paper], 0).boosts) for one in group)
    return np.array([index.scores(one, rows) for one in matchers])


def _vectors(examples: Sequence[Example]) -> Floats:
    return np.array([example.vector for example in examples], dtype=np.float32)
