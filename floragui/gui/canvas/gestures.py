"""What a drag does. A gesture only previews; its result is a signal of the canvas when it ends."""

import numpy as np
from PySide6.QtGui import QColor, QPainter

from floragui.gui.canvas import marks
from floragui.gui.canvas.box_layer import BoxLayer
from floragui.gui.canvas.content import NO_ROWS, Handle
from floragui.gui.canvas.surface import Surface
from floragui.gui.widgets import theme


class Gesture:
    """Points are in photo pixels, so zooming or scrolling in mid-drag does no harm."""

    rows = NO_ROWS  # the boxes being dragged
    lifted = NO_ROWS  # those that the scene leaves out meanwhile
    xyxy: np.ndarray | None = None  # the one box being drawn or resized, for the size read-out

    def __init__(self, canvas: Surface, start: np.ndarray) -> None:
        self.canvas = canvas
        self.view = canvas.view
        self.start = start
        self.colour = canvas.drawing_colour

    def move(self, point: np.ndarray, square: bool) -> None: ...

    def finish(self) -> None: ...

    def paint(self, painter: QPainter) -> None:
        if self.xyxy is not None:
            marks.paint_box(painter, self.view, self.xyxy, self.colour, outlined=True)


class Pan(Gesture):
    def move(self, point: np.ndarray, square: bool) -> None:
        self.view.pan((point - self.start) * self.view.scale)
        self.canvas.view_moved()


class DrawBox(Gesture):
    def move(self, point: np.ndarray, square: bool) -> None:
        size = self.view.photo_size
        self.xyxy = _spanned(np.clip(self.start, 0, size).round(), point, size, square)

    def finish(self) -> None:
        if self.xyxy is not None and _has_area(self.xyxy):
            self.canvas.drawn.emit(self.xyxy)


class Stroke(Gesture):
    """Gathers the marks that it passes, of the kind that it began on."""

    def __init__(self, canvas: Surface, start: np.ndarray, row: int) -> None:
        super().__init__(canvas, start)
        self.content, self.rows, self._path = canvas.scene.content, np.array([row]), [start]

    def passed(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def move(self, point: np.ndarray, square: bool) -> None:
        self.rows = np.union1d(self.rows, self.passed(self._path[-1], point))
        self._path.append(point)

    def paint(self, painter: QPainter) -> None:
        marks.paint_trail(painter, self.view, np.array(self._path))


class Remove(Stroke):
    def passed(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        return self.content.dots_along(start, end, self.view.scale)

    def finish(self) -> None:
        self.canvas.remove_requested.emit(self.rows)

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        marks.paint_crosses(painter, self.view, self.content.boxes[self.rows].centres)


class TakeFaint(Stroke):
    def passed(self, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        return self.content.faint_along(start, end, self.view.scale)

    def finish(self) -> None:
        self.canvas.faint_taken.emit(self.rows)

    def paint(self, painter: QPainter) -> None:
        super().paint(painter)
        taken = self.content.faint[self.rows]
        for xyxy, name in zip(taken.xyxy, taken.label, strict=True):
            marks.paint_box(painter, self.view, xyxy, theme.class_colour(name), outlined=True)


class RubberBand(Gesture):
    def move(self, point: np.ndarray, square: bool) -> None:
        self.xyxy = np.concatenate([np.minimum(self.start, point), np.maximum(self.start, point)])

    def finish(self) -> None:
        if self.xyxy is not None:
            scene = self.canvas.scene
            self.canvas.selected.emit(np.union1d(scene.selection, scene.content.centred_in(self.xyxy)))

    def paint(self, painter: QPainter) -> None:
        if self.xyxy is not None:
            marks.paint_box(painter, self.view, self.xyxy, QColor("white"), outlined=True)


class Move(Gesture):
    """With `ask`, the originals stay in view and the user then chooses between copying and moving."""

    def __init__(self, canvas: Surface, start: np.ndarray, rows: np.ndarray, ask: bool = False) -> None:
        super().__init__(canvas, start)
        self.rows, self._ask = rows, ask
        self._from = canvas.scene.content.boxes.xyxy[rows]
        self._shift = np.zeros(2)
        self._layer = BoxLayer(canvas.scene.content, rows, rows)
        self.lifted = NO_ROWS if ask else rows

    def move(self, point: np.ndarray, square: bool) -> None:
        self._shift = shift_within(self._from, (point - self.start).round(), self.view.photo_size)

    def finish(self) -> None:
        if self._shift.any():
            signal = self.canvas.dropped if self._ask else self.canvas.reshaped
            signal.emit(self.rows, self._from + np.tile(self._shift, 2))

    def paint(self, painter: QPainter) -> None:
        self._layer.paint(painter, self.view, 1, self.canvas.scene.look, self._shift)


class Resize(Gesture):
    def __init__(self, canvas: Surface, start: np.ndarray, handle: Handle) -> None:
        super().__init__(canvas, start)
        boxes = canvas.scene.content.boxes[[handle.row]]
        self._sides = list(handle.sides)
        self._from = boxes.xyxy[0].astype(float)
        self.colour = theme.class_colour(boxes.label[0])
        self.rows = self.lifted = np.array([handle.row])

    def move(self, point: np.ndarray, square: bool) -> None:
        size = self.view.photo_size
        moved = self._from.copy()
        # By how far the pointer went, so that the side does not jump to where it was grabbed.
        dragged = np.clip(self._from + np.tile(point - self.start, 2), 0, np.tile(size, 2)).round()
        moved[self._sides] = dragged[self._sides]
        if square and len(self._sides) == 2:
            corner = sorted(self._sides, key=lambda side: side % 2)
            self.xyxy = _spanned(self._from[[side ^ 2 for side in corner]], moved[corner], size, square)
        else:
            self.xyxy = np.sort(moved.reshape(2, 2), axis=0).ravel()

    def finish(self) -> None:
        if self.xyxy is not None and _has_area(self.xyxy) and (self.xyxy != self._from).any():
            self.canvas.reshaped.emit(self.rows, self.xyxy[None])


class MoveFrameCorner(Gesture):
    def __init__(self, canvas: Surface, start: np.ndarray, corners: np.ndarray, index: int) -> None:
        super().__init__(canvas, start)
        self._corners, self._index = corners.copy(), index
        self._grabbed_by = corners[index] - start

    def move(self, point: np.ndarray, square: bool) -> None:
        self._corners[self._index] = (point + self._grabbed_by).round()

    def finish(self) -> None:
        self.canvas.frame_placed.emit(self._corners)

    def paint(self, painter: QPainter) -> None:
        marks.paint_frame(painter, self.view, self._corners, closed=True, handles=True)


def shift_within(xyxy: np.ndarray, shift: np.ndarray, photo_size: np.ndarray) -> np.ndarray:
    """As much of the shift as keeps all the boxes on the photo."""
    lowest = np.minimum(-xyxy[:, :2].min(axis=0), 0)
    highest = np.maximum(photo_size - xyxy[:, 2:].max(axis=0), 0)
    return np.clip(shift, lowest, highest)


def _has_area(xyxy: np.ndarray) -> bool:
    return bool((xyxy[2:] - xyxy[:2]).min() >= 1)


def _spanned(anchor: np.ndarray, point: np.ndarray, photo_size: np.ndarray, square: bool) -> np.ndarray:
    reach = np.clip(point, 0, photo_size).round() - anchor
    if square:
        room = np.where(reach < 0, anchor, photo_size - anchor)
        reach = np.where(reach < 0, -1, 1) * min(np.abs(reach).max(), room.min())
    return np.sort([anchor, anchor + reach], axis=0).ravel()
