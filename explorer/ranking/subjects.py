"""Splits a set of papers into subjects, so that results do not fall between them."""

import numpy as np

from explorer_index.arrays import Floats

# How many standard deviations above two random papers of the library make two papers one subject.
_SAME_SUBJECT = 0.25


def split(vectors: Floats, library_sample: Floats) -> list[list[int]]:
    """Groups of positions, the largest first, by average-linkage clustering."""
    if len(vectors) == 1:
        return [[0]]
    everyday = (library_sample @ library_sample.T)[np.triu_indices(len(library_sample), 1)]
    threshold = everyday.mean() + _SAME_SUBJECT * everyday.std() if len(everyday) else 1.0
    groups = {position: [position] for position in range(len(vectors))}
    likeness = vectors @ vectors.T
    np.fill_diagonal(likeness, -np.inf)
    while likeness.max() > threshold:
        kept, joined = map(int, np.unravel_index(likeness.argmax(), likeness.shape))
        sizes = [len(groups[kept]), len(groups[joined])]
        mean = np.average(likeness[[kept, joined]], axis=0, weights=sizes)
        likeness[kept], likeness[:, kept] = mean, mean
        likeness[joined], likeness[:, joined] = -np.inf, -np.inf
        groups[kept] += groups.pop(joined)
    return sorted(map(sorted, groups.values()), key=lambda group: (-len(group), group))
