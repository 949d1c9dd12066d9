"""How near an unrelated query comes to a library by chance."""

from typing import NamedTuple

import numpy as np

from explorer.index.unrelated_queries import PROBE_DIGESTS
from explorer.store import vectors
from explorer.store.database import Database
from explorer_index.vectors.vector_index import VectorIndex


class Chance(NamedTuple):
    best: float  # the cosine of an unrelated query's nearest paper
    spread: float  # the standard deviation of unrelated cosines
    papers: int  # among how many it was measured


def measure_chance(db: Database, space: vectors.Space, index: VectorIndex) -> Chance | None:
    probes = vectors.get(db, space, PROBE_DIGESTS)
    if probes is None or not len(index):
        return None
    nearest, _ = index.search(probes, 1)
    # A low quantile, since a broad library really does cover many of the probes.
    best = float(np.quantile(nearest, 0.25))
    return Chance(best, float((probes @ index.sample.T).std()), len(index))
