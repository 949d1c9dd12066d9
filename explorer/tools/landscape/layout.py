"""Where papers lie on the plane: t-SNE for a new layout, and neighbours for those added to one."""

import numpy as np
from openTSNE import TSNE
from openTSNE.affinity import PerplexityBasedNN
from openTSNE.nearest_neighbors import PrecomputedNeighbors

from explorer.tools.landscape.features import circle_means, nearest, principal_axes, sample_of
from explorer_index.arrays import Floats, normalised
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


def lay_out(features: Floats, progress: OnProgress) -> Floats:
    """One point a paper, centred, with the wider spread running from -1 to 1 along x."""
    progress(Progress(_TASK, 0, _STEPS))
    fitted = sample_of(len(features), _MOST_FITTED)
    points = np.empty((len(features), 2), dtype=np.float32)
    points[fitted] = _upright(_t_sne(_blended(features[fitted]), progress))
    if len(rest := np.setdiff1d(np.arange(len(features)), fitted)):
        points[rest] = place(features[rest], features[fitted], points[fitted], progress)
    return points


def place(new: Floats, known: Floats, points: Floats, progress: OnProgress) -> Floats:
    """Points for new papers among those of known ones, which stay where they are."""
    count, found = min(_ANCHORS, len(known) // 10 + 1), []
    for start in range(0, len(new), _BATCH):
        progress(Progress("Placing papers on the map", start, len(new)))
        found.append(nearest(new[start : start + _BATCH], known, count)[1])
    anchors = points[np.concatenate(found)]
    # The mean of neighbours in two clusters would fall in the gap: take the most central one,
    # with the likest papers counting for most.
    gaps = np.linalg.norm(anchors[:, :, None] - anchors[:, None], axis=-1)
    central = (gaps @ (1 / np.arange(1, anchors.shape[1] + 1))).argmin(axis=1)
    # A step of about the usual distance between neighbours keeps both points in sight.
    step = np.random.default_rng(len(known)).normal(size=(len(new), 2)) * 0.2 / len(known) ** 0.5
    placed: Floats = (anchors[np.arange(len(new)), central] + step).astype(np.float32)
    return placed


def _blended(features: Floats) -> Floats:
    """Each paper drawn towards its neighbours, so that one chance likeness cannot carry it off."""
    if (circle := min(_LARGEST_CIRCLE, len(features) // 50)) < 3:
        return features
    _, neighbours = nearest(features, features, circle + 1)
    return normalised(features + _CIRCLE_WEIGHT * circle_means(features, neighbours[:, 1:]))


def _t_sne(features: Floats, progress: OnProgress) -> Floats:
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
    known = PrecomputedNeighbors(
        np.take_along_axis(neighbours, others, 1),
        np.sqrt(np.maximum(2 - 2 * np.take_along_axis(cosines, others, 1), 0), dtype=np.float64),
    )
    reports = iter(range(_STEPS_A_REPORT, _STEPS + 1, _STEPS_A_REPORT))
    embedding = TSNE(
        early_exaggeration_iter=_EARLY_STEPS,
        n_iter=_STEPS - _EARLY_STEPS,
        theta=0.6,
        ints_in_interval=_GRID_STEP,
        callbacks=lambda *_: progress(Progress(_TASK, next(reports), _STEPS)),
        callbacks_every_iters=_STEPS_A_REPORT,
        random_state=0,
    ).fit(
        affinities=PerplexityBasedNN(perplexity=perplexity, knn_index=known), initialization=start
    )
    return np.array(embedding, dtype=np.float32)


def _upright(points: Floats) -> Floats:
    centred = points - points.mean(axis=0)
    turned = centred @ principal_axes(centred, 2)
    scaled: Floats = turned / (np.abs(turned).max() or 1)
    return scaled
