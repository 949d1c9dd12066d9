"""Splits a set of papers into subjects, so that results do not fall between them."""

import numpy as np

from explorer_index.arrays import Floats

# How many standard deviations above two random papers of the library make two groups one subject.
_SAME_SUBJECT = 0.5
# One paper beside several that agree is more often a loose example than a subject of its own.
_SAME_SUBJECT_FOR_A_STRAY = 0.1


def split(vectors: Floats, library_sample: Floats) -> list[list[int]]:
    """Groups of positions, the largest first, by average-linkage clustering."""
    groups = [[position] for position in range(len(vectors))]
    if len(vectors) == 1 or len(library_sample) < 2:
        return groups
    everyday = (library_sample @ library_sample.T)[np.triu_indices(len(library_sample), 1)]
    while True:
        centres = np.array([vectors[group].mean(axis=0) for group in groups])
        is_alone = np.array([len(group) == 1 for group in groups])
        needed = np.where(is_alone[:, None] != is_alone, _SAME_SUBJECT_FOR_A_STRAY, _SAME_SUBJECT)
        likeness = centres @ centres.T  # the mean cosine between two groups' papers
        likeness[likeness <= everyday.mean() + needed * everyday.std()] = -np.inf
        np.fill_diagonal(likeness, -np.inf)
        if np.isneginf(likeness.max()):
            return sorted(map(sorted, groups), key=lambda group: (-len(group), group))
        kept, joined = sorted(np.unravel_index(likeness.argmax(), likeness.shape))
        groups[kept] += groups.pop(joined)
