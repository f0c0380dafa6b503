"""What the canvas shows over the photo, and what lies under the pointer."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRectF, Qt

from floragui.core.boxes import Boxes, areas
from floragui.core.frame import Frame

NO_ROWS = np.zeros(0, int)
GRAB_RADIUS_PX = 8  # on screen, so that it feels the same at every zoom
_DOT_REACH_PX, _FAINT_REACH_PX = (7, 14), 6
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


def _near_line(
    points: np.ndarray, start: np.ndarray, end: np.ndarray, reach: np.ndarray | float
) -> np.ndarray:
    line = end - start
    along = ((points - start) @ line / max(line @ line, 1e-9)).clip(0, 1)
    distance = np.hypot(*(points - start - along[:, None] * line).T)
    near = np.flatnonzero(distance <= reach)
    return near[np.argsort(distance[near], kind="stable")]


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
    as_dots: bool = False
    faint: Boxes = field(default_factory=Boxes.of)  # under the threshold, for the review tool to take

    @cached_property
    def _smallest_first(self) -> np.ndarray:
        order = np.argsort(areas(self.boxes.xyxy), kind="stable")
        return order[self.visible[order]]

    @cached_property
    def _sorted_sides(self) -> np.ndarray:
        return np.ascontiguousarray(self.boxes.xyxy[self._smallest_first].T)

    @cached_property
    def faint_centres(self) -> np.ndarray:
        return self.faint.centres

    def touching(self, xyxy: np.ndarray) -> np.ndarray:
        """The visible rows that reach into an area, smallest first."""
        left, top, right, bottom = self._sorted_sides
        x1, y1, x2, y2 = xyxy.tolist()
        return self._smallest_first[(left <= x2) & (right >= x1) & (top <= y2) & (bottom >= y1)]

    def under(self, point: np.ndarray, scale: float) -> np.ndarray:
        """Smallest first, but a dot under the pointer comes before the boxes, which are not drawn."""
        reach = 1 / scale  # the outline belongs to its box
        rows = self.touching(np.concatenate([point - reach, point + reach]))
        dot = self.dots_along(point, point, scale)[:1] if self.as_dots else NO_ROWS
        return np.concatenate([dot, rows[~np.isin(rows, dot)]]) if len(dot) else rows

    def dots_along(self, start: np.ndarray, end: np.ndarray, scale: float) -> np.ndarray:
        """The visible rows whose middle a line passes, nearest first. A larger box is easier to hit."""
        farthest = _DOT_REACH_PX[1] / scale
        rows = self.touching(
            np.concatenate([np.minimum(start, end) - farthest, np.maximum(start, end) + farthest])
        )
        xyxy = self.boxes.xyxy[rows]
        reach_px = np.clip((xyxy[:, 2:] - xyxy[:, :2]).min(axis=1) * scale / 5, *_DOT_REACH_PX)
        return rows[_near_line((xyxy[:, :2] + xyxy[:, 2:]) / 2, start, end, reach_px / scale)]

    def faint_along(self, start: np.ndarray, end: np.ndarray, scale: float) -> np.ndarray:
        return _near_line(self.faint_centres, start, end, _FAINT_REACH_PX / scale)

    def centred_in(self, xyxy: np.ndarray) -> np.ndarray:
        centres = self.boxes.centres
        return np.flatnonzero(((centres >= xyxy[:2]) & (centres <= xyxy[2:])).all(axis=1) & self.visible)

    def handle_at(self, point: np.ndarray, scale: float, selection: np.ndarray) -> Handle | None:
        """A corner or side of the one selected box, else the nearest corner of any box that is drawn."""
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
        if self.as_dots or not at_corner.any():
            return None
        index = int(np.where(at_corner, (distance * near).sum(axis=1), np.inf).argmin())
        return Handle(int(rows[index]), tuple(np.flatnonzero(near[index]).tolist()))
