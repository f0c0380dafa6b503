"""Cuts the quadrants into cells, each of which fills the screen at a size at which objects can be judged."""

from itertools import product
from typing import NamedTuple

import numpy as np

from floragui.core.frame import Frame

_JUDGEABLE_PX = 48  # a typical object's side on screen
_LARGEST_SCALE = 1.0  # enlarging a photo shows nothing more
_MARGIN = 0.07  # of a cell: enough to see an object on the dividing line whole
_MOST_CUTS = 6  # of a quadrant, each way


class Cell(NamedTuple):
    """Its sides are shares of the frame, or of a photo that has none."""

    quadrant: int
    left: float
    top: float
    right: float
    bottom: float

    def corners(self, area: Frame) -> np.ndarray:
        _, left, top, right, bottom = self
        return area.to_photo([(left, top), (right, top), (right, bottom), (left, bottom)])

    def surroundings(self, area: Frame) -> np.ndarray:
        """The part of the photo to show."""
        corners = self.corners(area)
        low, high = corners.min(axis=0), corners.max(axis=0)
        return np.concatenate([low - (high - low) * _MARGIN, high + (high - low) * _MARGIN])

    def contains(self, area: Frame, points: np.ndarray) -> np.ndarray:
        # What lies beyond a photo's edge belongs to the cell at that edge.
        uv = area.to_unit(points).clip(0, 1 - 1e-9)
        return np.all((uv >= (self.left, self.top)) & (uv < (self.right, self.bottom)), axis=1)


def plan_cells(area: Frame, object_sizes: np.ndarray, screen_px: np.ndarray) -> list[Cell]:
    """Quadrant after quadrant, and each in reading order. With no objects to go by, they stay whole."""
    cuts = np.ones(2, int)
    if len(object_sizes):
        scale = min(_JUDGEABLE_PX / max(np.median(np.sqrt(object_sizes.prod(axis=1))), 1), _LARGEST_SCALE)
        quadrant_px = np.ptp(area.corners, axis=0) / 2 * (1 + 2 * _MARGIN) * scale
        cuts = np.ceil(quadrant_px / screen_px).clip(1, _MOST_CUTS).astype(int)
    across, down = cuts.tolist()
    return [
        Cell(quadrant, x / across / 2, y / down / 2, (x + 1) / across / 2, (y + 1) / down / 2)
        for quadrant, row, column in product(range(4), range(down), range(across))
        for x, y in [(quadrant % 2 * across + column, quadrant // 2 * down + row)]
    ]
