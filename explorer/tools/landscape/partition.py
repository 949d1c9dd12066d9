"""Partitions of papers into named topics: making one, and the library's saved one."""

import sqlite3
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from explorer.store import topics as stored
from explorer.store.database import Database, transaction_beside
from explorer.tools.landscape.survey import Survey
from explorer.tools.landscape.topic_names import distinct_names
from explorer_index.arrays import Rows, normalised
from explorer_index.progress import Progress

NOT_SAVED = (
    "These topics could not be saved, because the library is read-only or another command is "
    "writing to it. Until they are, --where and exports do not know them."
)


@dataclass(frozen=True)
class Partition:
    names: dict[int, str]  # by topic id
    topic_at: Rows  # for each paper of a survey
    saved_sizes: dict[int, int] | None = None  # in the whole library; None unless it is saved

    @property
    def is_saved(self) -> bool:
        return self.saved_sizes is not None

    def members(self, topic: int) -> Rows:
        return np.flatnonzero(self.topic_at == topic)

    def is_same_as(self, other: "Partition") -> bool:
        return self.names == other.names and np.array_equal(self.topic_at, other.topic_at)

    def sizes(self, survey: Survey) -> dict[int, int]:
        """Of the topics that have papers. A sample gives estimates, unless the store knows."""
        if survey.is_sample and not survey.is_filtered and self.saved_sizes:
            return dict(sorted(self.saved_sizes.items()))
        topics, counts = np.unique(self.topic_at, return_counts=True)
        estimates = np.rint(counts * survey.population / len(survey)).astype(int)
        return dict(zip(topics.tolist(), estimates.tolist(), strict=True))


def new_partition(survey: Survey, count: int | None = None, size: int | None = None) -> Partition:
    """Ids count from 1, the largest topic first."""
    from explorer.tools.landscape import grouping

    features = survey.features
    survey.snapshot.progress(Progress("Grouping the papers"))
    if size:
        groups = grouping.of_equal_size(features, size)
    else:
        count = min(count or grouping.suitable_count(len(survey)), len(survey))
        groups = sorted(grouping.by_subject(features, count), key=lambda g: (-len(g), g[0]))
    topic_at = np.empty(len(survey), dtype=np.int64)
    for topic, group in enumerate(groups, start=1):
        topic_at[group] = topic
    index = survey.phrases
    survey.snapshot.progress(Progress("Naming the topics"))
    return Partition(dict(enumerate(distinct_names(index, groups), start=1)), topic_at)


def saved_partition(survey: Survey) -> Partition | None:
    db, space = survey.snapshot.db, survey.snapshot.space
    if not (space and stored.is_in_use(db)):
        return None
    topic_of = stored.topics_at(db, survey.rows)
    topic_at = np.array([topic_of.get(row, 0) for row in survey.rows.tolist()], dtype=np.int64)
    if (joining := topic_at == 0).any():  # embedded by an add that has not yet ended
        if not (centres := stored.centres(db, space)).size:
            return None
        topic_at[joining] = stored.nearest(survey.vectors[joining], centres)
    return Partition(stored.names(db), topic_at, stored.sizes(db))


def carried_over(partition: Partition, whole: Survey, part: Survey) -> Partition:
    """The partition of `whole`, for `part`. Papers outside its sample join their nearest topic."""
    _, shared, source = np.intersect1d(part.rows, whole.rows, return_indices=True)
    topic_at = np.zeros(len(part), dtype=np.int64)
    if len(shared) < len(part):
        sums = np.zeros((max(partition.names) + 1, whole.vectors.shape[1]), np.float32)
        np.add.at(sums, partition.topic_at, whole.vectors)
        topic_at = stored.nearest(part.vectors, normalised(sums))
    topic_at[shared] = partition.topic_at[source]
    return replace(partition, topic_at=topic_at)


def save(survey: Survey, partition: Partition) -> Partition:
    """Replace the library's saved partition."""
    with transaction_beside(survey.snapshot.db, survey.snapshot.progress, wait=True) as db:
        return _saved(db, survey, partition)


def save_if_first(survey: Survey, partition: Partition) -> Partition:
    """A reader neither waits for this nor fails by it: the partition then stays unsaved."""
    with (
        suppress(OSError, sqlite3.OperationalError),
        transaction_beside(survey.snapshot.db, survey.snapshot.progress, wait=False) as db,
    ):
        if not stored.is_in_use(db):
            return _saved(db, survey, partition)
        if stored.names(db) == partition.names:  # another first use was quicker
            return replace(partition, saved_sizes=stored.sizes(db))
    return partition


def _saved(db: Database, survey: Survey, partition: Partition) -> Partition:
    by_row = dict(zip(survey.rows.tolist(), partition.topic_at.tolist(), strict=True))
    sizes = stored.replace(db, partition.names, by_row, survey.snapshot.progress)
    return replace(partition, saved_sizes=sizes)
