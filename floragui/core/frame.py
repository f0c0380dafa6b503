"""The quadrat frame: which boxes count, and in which quarter of it they lie."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError

OUTSIDE = -1
_UNIT_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)


@dataclass(frozen=True, init=False)
class Frame:
    """Four corners in photo pixels, kept clockwise from the top left whichever way round they came."""

    corners: tuple[tuple[float, float], ...]

    def __init__(self, corners: ArrayLike) -> None:
        points = np.asarray(corners, float)
        if points.shape != (4, 2) or not np.isfinite(points).all():
            raise FloraError("A frame needs four corners.")
        sides = np.roll(points, -1, axis=0) - points
        following = np.roll(sides, -1, axis=0)
        turns = sides[:, 0] * following[:, 1] - sides[:, 1] * following[:, 0]
        if (turns < 0).all():
            points = points[::-1]
        elif not (turns > 0).all():
            raise FloraError("The frame's sides cross or bend inwards. Place its corners in order around it.")
        points = np.roll(points, -int(points.sum(axis=1).argmin()), axis=0)
        object.__setattr__(self, "corners", tuple((x, y) for x, y in points.tolist()))

    @classmethod
    def whole(cls, photo_size: ArrayLike) -> Self:
        return cls(_UNIT_SQUARE * np.asarray(photo_size))

    @cached_property
    def _square_to_photo(self) -> np.ndarray:
        equations = []
        for (u, v), (x, y) in zip(_UNIT_SQUARE, self.corners, strict=True):
            equations += [[u, v, 1, 0, 0, 0, -u * x, -v * x], [0, 0, 0, u, v, 1, -u * y, -v * y]]
        return np.append(np.linalg.solve(equations, np.ravel(self.corners)), 1).reshape(3, 3)

    def to_unit(self, points: ArrayLike) -> np.ndarray:
        """Photo pixels as (u, v), where the frame is the unit square."""
        # Rounded so that a centre exactly on a dividing line is not decided by floating-point noise.
        return _project(np.linalg.inv(self._square_to_photo), points).round(9)

    def contains(self, points: ArrayLike) -> np.ndarray:
        """A box counts if its centre is inside. One on the edge between two frames is in just one."""
        uv = self.to_unit(points)
        return np.all((uv >= 0) & (uv < 1), axis=1)

    def to_photo(self, uv: ArrayLike) -> np.ndarray:
        return _project(self._square_to_photo, uv)


def in_frame(boxes: Boxes, frame: Frame | None) -> Boxes:
    """The boxes that count. Without a frame, all do."""
    return boxes[np.flatnonzero(frame.contains(boxes.centres))] if frame else boxes


def quadrants(centres: np.ndarray, photo_size: tuple[int, int], frame: Frame | None) -> np.ndarray:
    """0 to 3 in reading order, or `OUTSIDE`. Without a frame, the whole photo is divided."""
    uv = frame.to_unit(centres) if frame else np.reshape(centres, (-1, 2)) / np.array(photo_size)
    quadrant = (uv[:, 0] >= 0.5) + 2 * (uv[:, 1] >= 0.5)
    return np.where(frame.contains(centres), quadrant, OUTSIDE) if frame else quadrant


def _project(matrix: np.ndarray, points: ArrayLike) -> np.ndarray:
    mapped = np.asarray(points, float).reshape(-1, 2) @ matrix[:, :2].T + matrix[:, 2]
    # A point on the frame's horizon has no image, and is outside.
    with np.errstate(divide="ignore", invalid="ignore"):
        return mapped[:, :2] / mapped[:, 2:]
