"""Partitions of papers into named topics: making one, and the library's saved one."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass

import numpy as np

from explorer.landscape.naming import distinct_names
from explorer.landscape.survey import Survey
from explorer.progress import Progress
from explorer.store import topics as stored
from explorer.store.database import begin_reading, turn_to_mend
from explorer_index.arrays import Rows

NOT_SAVED = (
    "These topics could not be saved, because the library is read-only or another command is "
    "writing to it. Until they are, --where and exports do not know them."
)


@dataclass(frozen=True)
class Partition:
    names: dict[int, str]  # by topic id
    topic_at: Rows  # for each paper of a survey

    def members(self, topic: int) -> Rows:
        return np.flatnonzero(self.topic_at == topic)

    def is_same_as(self, other: "Partition") -> bool:
        return self.names == other.names and np.array_equal(self.topic_at, other.topic_at)

    def by_row(self, survey: Survey) -> dict[int, int]:
        return dict(zip(survey.rows.tolist(), self.topic_at.tolist(), strict=True))


def new_partition(survey: Survey, count: int | None = None, size: int | None = None) -> Partition:
    """Ids count from 1, the largest topic first."""
    from explorer.landscape import grouping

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
    db = survey.snapshot.db
    topic_of = stored.topics_of_rows(db)
    if not topic_of:
        return None
    rows = survey.rows.tolist()
    if any(row not in topic_of for row in rows):  # embedded by an add that has not yet ended
        topic_of |= stored.nearest_topics(db)
    if any(row not in topic_of for row in rows):
        return None
    topic_at = np.array([topic_of[row] for row in rows], dtype=np.int64)
    names = stored.names(db)
    return Partition({topic: names[topic] for topic in np.unique(topic_at).tolist()}, topic_at)


def save_if_first(survey: Survey, partition: Partition) -> bool:
    """Whether it is now the saved one. A reader neither waits for this nor fails by it."""
    folder = survey.snapshot.folder
    with (
        suppress(OSError, sqlite3.OperationalError),
        turn_to_mend(folder),
        closing(begin_reading(folder)) as db,
    ):
        if stored.is_in_use(db):  # another first use was quicker
            return stored.names(db) == partition.names
        db.rollback()
        stored.replace(db, partition.names, partition.by_row(survey))
        return True
    return False
