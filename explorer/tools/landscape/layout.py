"""Where papers lie on the plane: t-SNE for a new layout, and neighbours for those added to one."""

from typing import NamedTuple

import numpy as np

from explorer.tools.landscape.grouping import circle_means, nearest, principal_axes, sample_of
from explorer_index.arrays import Floats, Rows, normalised
from explorer_index.progress import OnProgress, Progress

_TASK = "Laying out the map"
_MOST_FITTED = 20_000
_PERPLEXITY = 40
_LARGEST_CIRCLE, _CIRCLE_WEIGHT = 40, 2
_STEPS, _EARLY_STEPS = 550, 150
_STEPS_A_REPORT = 25
# From 10,000 papers, openTSNE works on a grid. Its own step of 1 takes half as long again.
_GRID_STEP = 1.5
_ANCHORS = 8
_BATCH = 4096


class Placed(NamedTuple):
    """Papers that have their points."""

    keys: Rows
    vectors: Floats
    points: Floats

    def points_for(self, keys: Rows, vectors: Floats, progress: OnProgress) -> Floats:
        """These papers keep their points, and any others are put among their neighbours."""
        _, known, source = np.intersect1d(keys, self.keys, return_indices=True)
        points = np.empty((len(keys), 2), dtype=np.float32)
        points[known] = self.points[source]
        new, found = np.setdiff1d(np.arange(len(keys)), known), []
        count = min(_ANCHORS, len(self.keys) // 10 + 1)
        for start in range(0, len(new), _BATCH):
            progress(Progress("Placing papers on the map", start, len(new)))
            found.append(nearest(vectors[new[start : start + _BATCH]], self.vectors, count)[1])
        if found:
            points[new] = _among(self.points[np.concatenate(found)], len(self.keys))
        return points


def lay_out(features: Floats, progress: OnProgress) -> Floats:
    """One point a paper, centred, with the wider spread running from -1 to 1 along x."""
    progress(Progress(_TASK, 0, _STEPS))
    fitted = sample_of(len(features), _MOST_FITTED)
    points = _t_sne(_blended(features[fitted]), progress)
    points -= points.mean(axis=0)
    points = points @ principal_axes(points, 2)
    placed = Placed(fitted, features[fitted], points / (np.abs(points).max() or 1))
    return placed.points_for(np.arange(len(features)), features, progress)


def _among(anchors: Floats, papers: int) -> Floats:
    """A point for each row of neighbours' points, on a map of so many papers."""
    # The mean of neighbours in two clusters would fall in the gap: take the most central one,
    # with the likest papers counting for most.
    gaps = np.linalg.norm(anchors[:, :, None] - anchors[:, None], axis=-1)
    central = (gaps @ (1 / np.arange(1, anchors.shape[1] + 1))).argmin(axis=1)
    # A step of about the usual distance between neighbours keeps both points in sight.
    step = np.random.default_rng(papers).normal(size=(len(anchors), 2)) * 0.2 / papers**0.5
    placed: Floats = anchors[np.arange(len(anchors)), central] + step
    return placed


def _blended(features: Floats) -> Floats:
    """Each paper drawn towards its neighbours, so that one chance likeness cannot carry it off."""
    if (circle := min(_LARGEST_CIRCLE, len(features) // 50)) < 3:
        return features
    _, neighbours = nearest(features, features, circle + 1)
    return normalised(features + _CIRCLE_WEIGHT * circle_means(features, neighbours[:, 1:]))


def _t_sne(features: Floats, progress: OnProgress) -> Floats:
    from openTSNE import TSNE, affinity, nearest_neighbors

    count = len(features)
    # Two random directions do for papers too few, or too alike, to have principal axes.
    start = np.random.default_rng(0).normal(size=(count, 2)) * 1e-6
    if count < 3:
        return start.astype(np.float32)
    start += features @ principal_axes(features, 2) * 3e-4
    perplexity = min(_PERPLEXITY, max(count**0.5 * 0.7, 1.2))
    cosines, neighbours = nearest(features, features, int(3 * perplexity) + 1)
    # Among identical papers, a paper need not be its own first neighbour.
    others = np.argsort(neighbours == np.arange(count)[:, None], axis=1, kind="stable")[:, :-1]
    known = nearest_neighbors.PrecomputedNeighbors(
        np.take_along_axis(neighbours, others, 1),
        np.sqrt(np.maximum(2 - 2 * np.take_along_axis(cosines, others, 1), 0), dtype=np.float64),
    )
    reports = iter(range(_STEPS_A_REPORT, _STEPS + 1, _STEPS_A_REPORT))
    t_sne = TSNE(
        early_exaggeration_iter=_EARLY_STEPS,
        n_iter=_STEPS - _EARLY_STEPS,
        theta=0.6,
        ints_in_interval=_GRID_STEP,
        callbacks=lambda *_: progress(Progress(_TASK, next(reports), _STEPS)),
        callbacks_every_iters=_STEPS_A_REPORT,
        random_state=0,
    )
    affinities = affinity.PerplexityBasedNN(perplexity=perplexity, knn_index=known)
    return np.array(t_sne.fit(affinities=affinities, initialization=start), dtype=np.float32)
