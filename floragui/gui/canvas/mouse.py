"""What a click or a drag means on the canvas, by the current tool and by what lies under the pointer."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QMouseEvent, QSinglePointEvent

from floragui.gui.canvas import gestures
from floragui.gui.canvas.content import GRAB_RADIUS_PX, NO_ROWS
from floragui.gui.canvas.surface import Surface, Tool

_Button, _Modifier, _Cursor = Qt.MouseButton, Qt.KeyboardModifier, Qt.CursorShape
_DRAG_PX = 3
_REVIEW_DRAG_PX = 7  # quick clicks slip, and must not become strokes or tiny boxes


@dataclass
class _Press:
    button: Qt.MouseButton
    modifiers: Qt.KeyboardModifier
    screen: np.ndarray
    point: np.ndarray
    double: bool


class Aim(NamedTuple):
    """What the review tool would do at a place. At most one is given."""

    removes: int | None = None
    takes_faint: int | None = None
    adds: np.ndarray | None = None


class Mouse:
    def __init__(self, canvas: Surface) -> None:
        self._canvas, self._view, self._scene = canvas, canvas.view, canvas.scene
        self.position: np.ndarray | None = None  # in the widget's pixels
        self.gesture: gestures.Gesture | None = None
        self.new_corners: list[np.ndarray] = []  # of a frame that is being placed
        self._press: _Press | None = None

    @property
    def is_down(self) -> bool:
        return self._press is not None

    def abandon(self) -> None:
        """Drop the drag, or the frame, that is under way."""
        self._let_go()
        self.new_corners = []
        self._canvas.redraw()

    def _let_go(self) -> None:
        self._press = self.gesture = None
        self._scene.lifted = NO_ROWS

    def hovered(self) -> int | None:
        """The box that a drag would take: a selected one under the pointer, else the smallest there."""
        if self.position is None or not self._canvas.ready:
            return None
        return self._box_at(self._view.to_photo(self.position))

    def aim(self, point: np.ndarray | None = None) -> Aim:
        """By default at the pointer. The nearer mark wins, so that each of two close ones can be hit."""
        canvas, content, scale = self._canvas, self._scene.content, self._view.scale
        if point is None and self.position is not None:
            point = self._view.to_photo(self.position)
        if point is None or not (canvas.tool is Tool.REVIEW and canvas.ready and canvas.editable):
            return Aim()
        dot, faint = content.dots_along(point, point, scale)[:1], content.faint_along(point, point, scale)[:1]
        if not (len(dot) or len(faint)):
            return Aim(adds=self._previewed(point))
        centres = np.vstack([content.boxes[dot].centres, content.faint[faint].centres])
        is_dot = np.hypot(*(centres - point).T).argmin() < len(dot)
        return Aim(removes=int(dot[0])) if is_dot else Aim(takes_faint=int(faint[0]))

    def _previewed(self, point: np.ndarray) -> np.ndarray | None:
        on_photo = (point >= 0).all() and (point <= self._view.photo_size).all()
        return self._canvas.preview.at(point, self._view.scale) if on_photo else None

    def press(self, event: QMouseEvent) -> None:
        self.position = position_of(event)
        if self._canvas.ready and self._press is None:
            double = event.type() == QEvent.Type.MouseButtonDblClick
            point = self._view.to_photo(self.position)
            self._press = _Press(event.button(), event.modifiers(), self.position, point, double)

    def move(self, event: QMouseEvent) -> None:
        self.position = position_of(event)
        if self._press and not event.buttons() & self._press.button:
            self.abandon()  # the release went to another window
        self._drag(event)
        self.update_cursor()
        self._canvas.pointer_moved.emit()
        self._canvas.update()

    def release(self, event: QMouseEvent) -> None:
        if self._press is None or event.button() != self._press.button:
            return
        self.position = position_of(event)
        self._drag(event)
        press, gesture = self._press, self.gesture
        self._let_go()
        if gesture:
            gesture.finish()
        elif press.button == _Button.LeftButton:
            self._click(press)
        elif press.button == _Button.RightButton:
            self._select_for_drag(self._box_at(press.point))
            self._canvas.menu_requested.emit(event.globalPosition().toPoint())
        self.update_cursor()
        self._canvas.redraw()
        self._canvas.released.emit()

    def _drag(self, event: QMouseEvent) -> None:
        press, position = self._press, position_of(event)
        if press is None:
            return
        if self.gesture is None:
            slack = _REVIEW_DRAG_PX if self._canvas.tool is Tool.REVIEW else _DRAG_PX
            if np.abs(position - press.screen).max() < slack:
                return
            self.gesture = self._gesture_for(press)
            self._scene.lifted = self.gesture.lifted
            self._scene.invalidate()
        square = self._canvas.always_square or bool(event.modifiers() & _Modifier.ControlModifier)
        self.gesture.move(self._view.to_photo(position), square)

    def _gesture_for(self, press: _Press) -> gestures.Gesture:
        content, point, left = self._scene.content, press.point, press.button == _Button.LeftButton
        if left and press.modifiers & _Modifier.ShiftModifier:
            return gestures.RubberBand(self._canvas, point)
        if not self._canvas.editable or press.button == _Button.MiddleButton:
            return gestures.Pan(self._canvas, point)
        if self._canvas.tool is Tool.FRAME:
            if left and content.frame and not self.new_corners:
                corners = np.array(content.frame.corners)
                distances = np.abs(corners - point).max(axis=1) * self._view.scale
                if distances.min() <= 2 * GRAB_RADIUS_PX:
                    return gestures.MoveFrameCorner(self._canvas, point, corners, int(distances.argmin()))
            return gestures.Pan(self._canvas, point)
        if self._canvas.tool is Tool.REVIEW:
            return self._review_gesture(point) if left else gestures.Pan(self._canvas, point)
        if left and self._canvas.tool is Tool.DRAW:
            return gestures.DrawBox(self._canvas, point)
        if left and (handle := content.handle_at(point, self._view.scale, self._scene.selection)):
            self._canvas.selected.emit(np.array([handle.row]))
            return gestures.Resize(self._canvas, point, handle)
        row = self._box_at(point)
        if row is None:
            return gestures.Pan(self._canvas, point)
        self._select_for_drag(row)
        return gestures.Move(self._canvas, point, self._scene.selection, ask=not left)

    def _review_gesture(self, point: np.ndarray) -> gestures.Gesture:
        aim = self.aim(point)
        if aim.removes is not None:
            return gestures.Remove(self._canvas, point, aim.removes)
        if aim.takes_faint is not None:
            return gestures.TakeFaint(self._canvas, point, aim.takes_faint)
        return gestures.DrawBox(self._canvas, point)

    def _review_click(self, point: np.ndarray) -> None:
        aim = self.aim(point)
        if aim.removes is not None:
            self._canvas.remove_requested.emit(np.array([aim.removes]))
        elif aim.takes_faint is not None:
            self._canvas.faint_taken.emit(np.array([aim.takes_faint]))
        elif aim.adds is not None:
            self._canvas.add_requested.emit(aim.adds)

    def _click(self, press: _Press) -> None:
        under, selection = self._scene.content.under(press.point, self._view.scale), self._scene.selection
        if press.modifiers & (_Modifier.ShiftModifier | _Modifier.ControlModifier):
            self._canvas.selected.emit(np.setxor1d(selection, under[:1]))
        elif self._canvas.tool is Tool.FRAME:
            self._add_corner(press)
        elif self._canvas.tool is Tool.REVIEW:
            if not press.double:  # which would take back what the first click did
                self._review_click(press.point)
        elif self._canvas.tool is Tool.SELECT and press.double and not self._is_on_a_dot(press.point):
            self._canvas.selected.emit(NO_ROWS)
            if (xyxy := self._previewed(press.point)) is not None:
                self._canvas.add_requested.emit(xyxy)
        elif self._canvas.tool is Tool.SELECT and len(under):
            # Clicking again steps through the boxes that overlap there.
            again = len(selection) == 1 and selection[0] in under
            index = (under.tolist().index(selection[0]) + 1) % len(under) if again else 0
            self._canvas.selected.emit(under[[index]])
        else:
            self._canvas.selected.emit(NO_ROWS)

    def _is_on_a_dot(self, point: np.ndarray) -> bool:
        return len(self._scene.content.dots_along(point, point, self._view.scale)) > 0

    def _add_corner(self, press: _Press) -> None:
        if not press.double:
            self.new_corners.append(press.point.round())
        if len(self.new_corners) == 4:
            corners, self.new_corners = np.array(self.new_corners), []
            # In order around their middle, so that they can be clicked in any order.
            from_middle = corners - corners.mean(axis=0)
            angles = np.arctan2(from_middle[:, 1], from_middle[:, 0])
            self._canvas.frame_placed.emit(corners[angles.argsort()])

    def _box_at(self, point: np.ndarray) -> int | None:
        under = self._scene.content.under(point, self._view.scale).tolist()
        return next((row for row in under if row in self._scene.selection), under[0] if under else None)

    def _select_for_drag(self, row: int | None) -> None:
        if row is not None and row not in self._scene.selection:
            self._canvas.selected.emit(np.array([row]))

    def update_cursor(self) -> None:
        shape = _Cursor.ArrowCursor
        if isinstance(self.gesture, gestures.Pan):
            shape = _Cursor.ClosedHandCursor
        elif self.gesture:
            return
        elif self._canvas.tool is not Tool.SELECT:
            shape = _Cursor.CrossCursor
        elif self.position is not None and self._canvas.editable:
            point = self._view.to_photo(self.position)
            if handle := self._scene.content.handle_at(point, self._view.scale, self._scene.selection):
                shape = handle.cursor
        if shape != self._canvas.cursor().shape():
            self._canvas.setCursor(shape)


def position_of(event: QSinglePointEvent) -> np.ndarray:
    return np.array([event.position().x(), event.position().y()])
