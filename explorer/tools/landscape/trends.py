"""Whether a topic is growing: its share of the latest papers against its share of the rest."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from explorer.store.value_counts import years_at
from explorer.tools.landscape.survey import Survey
from explorer_index.arrays import Rows

_RECENT_SHARE = 0.25
_LEAST_RATIO = 1.25
_LEAST_DEVIATIONS = 2  # of a two-proportion test, so that a few papers make no trend


@dataclass(frozen=True)
class Trend:
    direction: Literal["growing", "shrinking", "steady"]
    since: int  # the first of the recent years
    share_before: float
    share_since: float


class Periods:
    """The recent years are the fewest that hold a quarter of the dated papers."""

    def __init__(self, survey: Survey) -> None:
        year_of = years_at(survey.snapshot.db, survey.rows)
        years = np.array([year_of.get(row) for row in survey.rows.tolist()], dtype=float)
        dated = np.sort(years[~np.isnan(years)])
        self._since = None
        if len(later := dated[dated > dated[:1].sum()]):
            self._since = int(max(dated[-math.ceil(len(dated) * _RECENT_SHARE)], later[0]))
            self._periods = np.array([years < self._since, years >= self._since])
            self._totals = self._periods.sum(axis=1)

    def trend(self, members: Rows) -> Trend | None:
        """None where the years do not differ, or these papers have none."""
        if self._since is None or not (counts := self._periods[:, members].sum(axis=1)).any():
            return None
        before, since = (counts / self._totals).tolist()
        overall = counts.sum() / self._totals.sum()
        deviation = math.sqrt(overall * (1 - overall) * (1 / self._totals).sum())
        is_clear = abs(since - before) > _LEAST_DEVIATIONS * deviation
        if not is_clear or max(before, since) < _LEAST_RATIO * min(before, since):
            return Trend("steady", self._since, before, since)
        return Trend("growing" if since > before else "shrinking", self._since, before, since)
