"""What the canvas shows over the photo, and what lies under the pointer."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF, Qt

from floragui.core.boxes import Boxes, areas
from floragui.core.frame import Frame

NO_ROWS = np.zeros(0, int)
GRAB_RADIUS_PX = 8  # on screen, so that it feels the same at every zoom
_Cursor = Qt.CursorShape
_RESIZE_CURSORS = {
    (0,): _Cursor.SizeHorCursor,
    (2,): _Cursor.SizeHorCursor,
    (1,): _Cursor.SizeVerCursor,
    (3,): _Cursor.SizeVerCursor,
    (0, 1): _Cursor.SizeFDiagCursor,
    (2, 3): _Cursor.SizeFDiagCursor,
}


def rects(xyxy: np.ndarray) -> list[QRectF]:
    return [QRectF(x1, y1, x2 - x1, y2 - y1) for x1, y1, x2, y2 in xyxy.tolist()]


@dataclass(frozen=True)
class Handle:
    row: int
    sides: tuple[int, ...]  # which of xmin, ymin, xmax, ymax follow the pointer

    @property
    def cursor(self) -> Qt.CursorShape:
        return _RESIZE_CURSORS.get(self.sides, _Cursor.SizeBDiagCursor)


@dataclass(frozen=True, eq=False)
class CanvasContent:
    boxes: Boxes = field(default_factory=Boxes.of)
    suggested: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    visible: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    counted: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))
    frame: Frame | None = None
    done_quadrants: frozenset[int] = frozenset()
    verified: bool = False

    @cached_property
    def _smallest_first(self) -> np.ndarray:
        order = np.argsort(areas(self.boxes.xyxy), kind="stable")
        return order[self.visible[order]]

    @cached_property
    def _sorted_sides(self) -> np.ndarray:
        return np.ascontiguousarray(self.boxes.xyxy[self._smallest_first].T)

    def touching(self, xyxy: np.ndarray) -> np.ndarray:
        """The visible rows that reach into an area, smallest first."""
        left, top, right, bottom = self._sorted_sides
        x1, y1, x2, y2 = xyxy.tolist()
        return self._smallest_first[(left <= x2) & (right >= x1) & (top <= y2) & (bottom >= y1)]

    def under(self, point: np.ndarray, scale: float) -> np.ndarray:
        reach = 1 / scale  # the outline belongs to its box
        return self.touching(np.concatenate([point - reach, point + reach]))

    def centred_in(self, xyxy: np.ndarray) -> np.ndarray:
        centres = self.boxes.centres
        return np.flatnonzero(((centres >= xyxy[:2]) & (centres <= xyxy[2:])).all(axis=1) & self.visible)

    def handle_at(self, point: np.ndarray, scale: float, selection: np.ndarray) -> Handle | None:
        """A corner or side of the one selected box, else the nearest corner of any box."""
        radius = GRAB_RADIUS_PX / scale
        rows = self.touching(np.concatenate([point - radius, point + radius]))
        xyxy = self.boxes.xyxy[rows]
        distance = np.abs(xyxy - np.tile(point, 2))
        # Inside a small box the handles shrink, leaving its middle for moving it.
        inward = (np.tile(point, 2) - xyxy) * (1, 1, -1, -1) > 0
        inner_reach = np.minimum(np.tile(xyxy[:, 2:] - xyxy[:, :2], 2) / 4, radius)
        near = distance <= np.where(inward, inner_reach, radius)
        if len(selection) == 1 and selection[0] in rows:
            index = rows.tolist().index(selection[0])
            if near[index].any():
                return Handle(int(rows[index]), tuple(np.flatnonzero(near[index]).tolist()))
            return None
        at_corner = (near[:, 0] | near[:, 2]) & (near[:, 1] | near[:, 3])
        if not at_corner.any():
            return None
        index = int(np.where(at_corner, (distance * near).sum(axis=1), np.inf).argmin())
        return Handle(int(rows[index]), tuple(np.flatnonzero(near[index]).tolist()))
