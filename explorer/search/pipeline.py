"""The one way from a question to its hits, whether it began as a query, as papers or as a draft.

    understand   question.py   words and a vector; for a typed query, also search.py
    filter       scope.py      the rows that may be returned
    gather       scoring.py    a few hundred of them, by meaning and by words
    score        scoring.py    each on both sides
    judge        closeness.py  how many are real matches
    present      hits.py       papers, explanations, and one list from several

The caller understands, and `Ranker` takes the other steps.
"""

from collections.abc import Sequence

import numpy as np

from explorer.errors import ExplorerError
from explorer.index.snapshot import Snapshot
from explorer.results import Results
from explorer.search.choices import Choices, Mode
from explorer.search.closeness import close_rows
from explorer.search.hits import Candidate, candidates_of, decision_notes, hits_of, shared_out
from explorer.search.question import Question, about_papers, examples_at
from explorer.search.scope import Scope, as_rows, scope_of
from explorer.search.scoring import Probe, Ranked, cosines, gather, pool_of, score, widened
from explorer.store.lookup import find_row
from explorer.text.wording import EMPTY_LIBRARY, counted
from explorer_index.arrays import Rows, union

_CANDIDATES = 100  # a side
_UNLIKE_WEIGHT = 0.6
_UNLIKE_DEPTH = 300  # a counter-example may push out all of the usual candidates


class Ranker:
    """Answers any number of questions under one set of choices, and collects notes for the user."""

    def __init__(self, snapshot: Snapshot, choices: Choices, unlike: Sequence[str] = ()) -> None:
        self.snapshot, self.choices = snapshot, choices
        self.notes: list[str] = []
        self.mode = self._workable_mode()
        self.unlike = [find_row(snapshot.db, paper) for paper in unlike]
        self.scope = scope_of(snapshot, choices.where, self.notes).excluding(as_rows(self.unlike))
        self._unlike_probes = [
            about_papers(snapshot, [example]).probe(self.mode)
            for example in examples_at(snapshot, self.unlike)
        ]

    def answer(self, questions: Sequence[Question]) -> Results:
        """One list of hits, in which each question has its share of the places."""
        lists, shares = list(map(self.rank, questions)), [one.share for one in questions]
        found = shared_out(lists, shares, self.choices.limit)
        results = Results(hits_of(self.snapshot, found, self.choices.explain), self.notes)
        if any(question.papers for question in questions):
            results.notes += decision_notes(self.snapshot.db, results, self.choices.where)
        return results

    def rank(self, question: Question) -> list[Candidate]:
        """The best rows for one question, the real matches first."""
        snapshot, limit = self.snapshot, self.choices.limit
        scope = self.scope & question.scope
        depth = limit + (_UNLIKE_DEPTH if self.unlike and question.papers else 0)
        ranked = self._scored(question, scope, depth)

        likeness = cosines(snapshot, question.anchors, ranked.rows)
        enough = None if self.unlike else limit
        close = close_rows(snapshot, ranked.rows, likeness, question.words, enough)
        if (authored := question.authored) and not authored.topic:
            close = scope.admit(authored.rows)  # a name says nothing by its meaning

        # Two things overrule the score: counter-examples, and papers that the question names.
        if self.unlike and len(ranked.rows):
            ranked = self._pushed_down(question, ranked, close)
        if len(named := self._named(question, scope)):
            ranked = self._lifted(question, ranked, named)
        if self.unlike or len(named):
            likeness = cosines(snapshot, question.anchors, ranked.rows)
        return candidates_of(snapshot, question, ranked, likeness, len(union(close, named)), limit)

    def _scored(self, question: Question, scope: Scope, depth: int) -> Ranked:
        """At least `depth` rows, if the scope has that many that the question can reach."""
        snapshot, probe = self.snapshot, question.probe(self.mode)
        scope = scope.for_searching(snapshot)
        depth = max(_CANDIDATES, depth) + len(scope.without)
        pool = gather(snapshot, probe, scope, depth)
        ranked = score(snapshot, probe, pool).sorted()
        if wider := widened(snapshot, probe, ranked, len(question.anchors)):
            pool = gather(snapshot, wider, scope, depth, beyond=pool)
            ranked = score(snapshot, wider, pool).sorted()
        return ranked

    def _named(self, question: Question, scope: Scope) -> Rows:
        """The papers that a query names, outright or by their authors."""
        named = scope.admit(question.named)
        if len(question.named) and not len(named) and self.choices.where:
            self.notes.append("The paper of that name does not pass the filter.")
        if not (authored := question.authored):
            return named
        theirs = scope.admit(authored.rows)
        if authored.topic:
            ranked = self._scored(question, scope.only(authored.rows), self.choices.limit)
            likeness = cosines(self.snapshot, question.anchors, ranked.rows)
            theirs = close_rows(self.snapshot, ranked.rows, likeness, question.words)
        self.notes.append(
            f"{len(theirs):,} of {counted(len(authored.rows), 'paper')} by {authored.names} "
            f"{'are' if len(theirs) != 1 else 'is'} listed first."
        )
        return union(named, theirs)

    def _pushed_down(self, question: Question, ranked: Ranked, close: Rows) -> Ranked:
        """Each row loses by how well it would score for its nearest counter-example."""
        scores = [self._score_of(probe, ranked.rows).scores for probe in self._unlike_probes]
        lost = -_UNLIKE_WEIGHT * np.max(scores, axis=0).clip(min=0)
        if not question.papers:
            # For a query, being unlike them must not lift a poor match above a real one.
            lost[~np.isin(ranked.rows, close)] = lost.min()
        return Ranked(ranked.rows, ranked.parts | {"unlike": lost}).sorted()

    def _lifted(self, question: Question, ranked: Ranked, named: Rows) -> Ranked:
        """With the `named` rows above all the others."""
        added = self._score_of(question.probe(self.mode), named[~np.isin(named, ranked.rows)])
        rows, none = np.concatenate([ranked.rows, added.rows]), np.zeros_like(added.scores)
        parts = {
            name: np.nan_to_num(np.concatenate([part, added.parts.get(name, none)]))
            for name, part in ranked.parts.items()
        }
        lift = np.ceil(np.ptp(Ranked(rows, parts).scores)) + 1
        return Ranked(rows, parts | {"name": np.isin(rows, named) * lift}).sorted()

    def _score_of(self, probe: Probe, rows: Rows) -> Ranked:
        return score(self.snapshot, probe, pool_of(self.snapshot, probe, rows))

    def _workable_mode(self) -> Mode:
        """The mode asked for, or the nearest that still reaches every paper."""
        mode, size = self.choices.mode, self.snapshot.size
        if not size:
            raise ExplorerError(EMPTY_LIBRARY)
        if mode == "keyword" or not (pending := size - len(self.snapshot.vectors)):
            return mode
        self.notes.append(
            f"{pending:,} of {counted(size, 'paper')} still pending: not embedded, so found "
            "by keyword only. If no add is running, finish with: paper-explorer rebuild"
        )
        return "hybrid" if pending < size else "keyword"
