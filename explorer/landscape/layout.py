"""Where papers lie on the plane: t-SNE for a new layout, and neighbours for those added to one."""

import numpy as np
from openTSNE import TSNE
from openTSNE.affinity import PerplexityBasedNN
from openTSNE.nearest_neighbors import PrecomputedNeighbors

from explorer.landscape.features import nearest, principal_axes, sample_of
from explorer.progress import OnProgress, Progress
from explorer_index.arrays import Floats

_MOST_FITTED = 20_000
_PERPLEXITY = 20
_EARLY_STEPS, _LATE_STEPS = 200, 400
_STEPS_A_REPORT = 25
_ANCHORS = 8


def lay_out(features: Floats, progress: OnProgress) -> Floats:
    """One point a paper, centred, with the wider spread running from -1 to 1 along x."""
    fitted = sample_of(len(features), _MOST_FITTED)
    points = np.empty((len(features), 2), dtype=np.float32)
    points[fitted] = _upright(_t_sne(features[fitted], progress))
    if len(rest := np.setdiff1d(np.arange(len(features)), fitted)):
        progress(Progress("Placing the other papers"))
        points[rest] = place(features[rest], features[fitted], points[fitted])
    return points


def place(new: Floats, known: Floats, points: Floats) -> Floats:
    """Points for new papers among those of known ones, which stay where they are."""
    anchors = points[nearest(new, known, min(_ANCHORS, len(known) // 10 + 1))[1]]
    # The mean of neighbours in two clusters would fall in the gap: take the most central one,
    # with the likest papers counting for most.
    gaps = np.linalg.norm(anchors[:, :, None] - anchors[:, None], axis=-1)
    central = (gaps @ (1 / np.arange(1, anchors.shape[1] + 1))).argmin(axis=1)
    # A step of about the usual distance between neighbours keeps both points in sight.
    step = np.random.default_rng(len(known)).normal(size=(len(new), 2)) * 0.2 / len(known) ** 0.5
    placed: Floats = (anchors[np.arange(len(new)), central] + step).astype(np.float32)
    return placed


def _t_sne(features: Floats, progress: OnProgress) -> Floats:
    count = len(features)
    # Two random directions do for papers too few, or too alike, to have principal axes.
    start = np.random.default_rng(0).normal(size=(count, 2)) * 1e-6
    if count < 3:
        return start.astype(np.float32)
    start += features @ principal_axes(features, 2) * 3e-4
    perplexity = min(_PERPLEXITY, max((count - 1) / 6, 1.2))
    cosines, neighbours = nearest(features, features, int(3 * perplexity) + 1)
    # Among identical papers, a paper need not be its own first neighbour.
    others = np.argsort(neighbours == np.arange(count)[:, None], axis=1, kind="stable")[:, :-1]
    known = PrecomputedNeighbors(
        np.take_along_axis(neighbours, others, 1),
        np.sqrt(np.maximum(2 - 2 * np.take_along_axis(cosines, others, 1), 0), dtype=np.float64),
    )
    reports = iter(range(_STEPS_A_REPORT, _EARLY_STEPS + _LATE_STEPS + 1, _STEPS_A_REPORT))
    total = _EARLY_STEPS + _LATE_STEPS
    progress(Progress("Laying out the map", 0, total))
    embedding = TSNE(
        early_exaggeration_iter=_EARLY_STEPS,
        n_iter=_LATE_STEPS,
        callbacks=lambda *_: progress(Progress("Laying out the map", next(reports), total)),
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
