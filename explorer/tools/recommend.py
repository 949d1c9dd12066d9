"""Splits a reader's papers into named interests, and gives each its share of the results."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from explorer.index.snapshot import Snapshot
from explorer.results import Interest, Results
from explorer.search.choices import Choices
from explorer.search.decisions import decision_notes
from explorer.search.hits import hits_of, workable_mode
from explorer.search.related import Example, by_subject, examples_at, neighbours, shared_out
from explorer.search.scope import as_rows, scope_of
from explorer.store.lookup import find_row
from explorer.text.wording import counted
from explorer.tools.landscape.topic_names import name_groups
from explorer.tools.reading_list import read_entries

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
    notes: list[str] = []
    mode = workable_mode(snapshot, choices.mode, notes)
    liked = [find_row(snapshot.db, paper) for paper in papers]
    disliked = [find_row(snapshot.db, paper) for paper in unlike]
    scope = scope_of(snapshot, choices.where, notes)
    entries = read_entries(snapshot, file, len(snapshot.vectors) > 0, notes)
    if entries.owned:
        notes.append(f"Left out {counted(len(entries.owned), 'paper')} that you already have.")
    scope = scope.excluding(as_rows(entries.owned + liked + disliked))

    groups = _interests(snapshot, examples_at(snapshot, liked) + entries.examples, choices.limit)
    names = name_groups(snapshot, [[example.paper for example in group] for group in groups])
    counter_examples = examples_at(snapshot, disliked)
    lists = [
        [
            replace(candidate, interest=name)
            for candidate in neighbours(
                snapshot, group, counter_examples, scope, mode, choices.limit, credit=True
            )
        ]
        for group, name in zip(groups, names, strict=True)
    ]
    found = shared_out(lists, [len(group) for group in groups], choices.limit)
    hits = hits_of(snapshot, found, choices.explain)
    results = Results(hits, notes + decision_notes(snapshot.db, hits, choices.where))
    results.interests = [
        Interest(name, len(group), sum(hit.interest == name for hit in hits))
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
