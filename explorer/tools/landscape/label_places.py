"""Finds room for labels in a picture: near their papers, off each other, hiding few points."""

import numpy as np
from matplotlib.transforms import Bbox
from numpy.typing import NDArray

_Array = NDArray[np.float64]

_CELL = 10  # dots; labels move by whole cells
_REACH = 60  # cells
_STEPS = np.arange(-_REACH, _REACH + 1) * _CELL
_SHIFTS = np.stack(np.meshgrid(_STEPS, _STEPS), axis=-1).reshape(-1, 2)
_FAIR_MOVE = 190  # dots; a move this long is as bad as hiding all of a label's papers


class Room:
    """A picture's area, measured in dots, which fills up as labels are placed."""

    def __init__(self, area: Bbox, points: _Array) -> None:
        self._area = area
        self._taken: list[_Array] = []
        edges = [np.arange(0, end + 2 * _CELL, _CELL) for end in area.p1]
        counts = np.histogram2d(points[:, 0], points[:, 1], bins=edges)[0]
        self._points_below = np.pad(counts.cumsum(axis=0).cumsum(axis=1), (1, 0))

    def reserve(self, box: Bbox) -> None:
        self._taken.append(box.get_points())

    def claim(self, box: Bbox, papers: int) -> _Array | None:
        """How far to move a label's box, or None if there is no room within reach."""
        boxes = box.get_points() + _SHIFTS[:, None]
        is_free = ((boxes[:, 0] >= self._area.p0) & (boxes[:, 1] <= self._area.p1)).all(axis=1)
        for low, high in self._taken:
            is_free &= ((boxes[:, 1] <= low) | (boxes[:, 0] >= high)).any(axis=1)
        if not is_free.any():
            return None
        boxes, shifts = boxes[is_free], _SHIFTS[is_free]
        best = (self._hidden(boxes) / papers + (shifts**2).sum(axis=1) / _FAIR_MOVE**2).argmin()
        self._taken.append(boxes[best])
        return np.array(shifts[best], dtype=float)

    def _hidden(self, boxes: _Array) -> _Array:
        (left, bottom), (right, top) = (boxes / _CELL).round().astype(int).transpose(1, 2, 0)
        below = self._points_below
        hidden: _Array = below[right, top] - below[left, top] - below[right, bottom]
        hidden += below[left, bottom]
        return hidden
