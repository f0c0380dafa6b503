"""The canvas: shows a scene and turns the mouse into requests. It changes no box itself."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QColor,
    QEnterEvent,
    QFocusEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QSinglePointEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from floragui.gui import theme
from floragui.gui.canvas import gestures, marks
from floragui.gui.canvas.content import GRAB_RADIUS_PX, NO_ROWS, Content
from floragui.gui.canvas.scene import Scene
from floragui.gui.canvas.viewport import Viewport

_Button, _Modifier, _Cursor = Qt.MouseButton, Qt.KeyboardModifier, Qt.CursorShape
_DRAG_PX = 3
_ZOOM_PER_NOTCH = 1.25
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Tool(Enum):
    SELECT = auto()
    DRAW = auto()
    CLICK = auto()  # a click adds a box, a drag draws one
    FRAME = auto()


@dataclass
class _Press:
    button: Qt.MouseButton
    modifiers: Qt.KeyboardModifier
    screen: np.ndarray
    point: np.ndarray
    double: bool


class Canvas(QWidget):
    selected = Signal(object)  # rows
    drawn = Signal(object)  # xyxy
    reshaped = Signal(object, object)  # rows, xyxy
    dropped = Signal(object, object)  # rows, xyxy: dragged with the right button
    add_requested = Signal(float, float)
    nudged = Signal(int, int)
    frame_placed = Signal(object)  # corners
    menu_requested = Signal(QPoint)
    escaped = Signal()
    released = Signal()
    pointer_moved = Signal()
    view_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.view = Viewport()
        self.scene = Scene(self.view)
        self.tool = Tool.SELECT
        self.editable = True
        self.always_square = self.always_crosshair = self.wheel_zooms = False
        self.drawing_colour = QColor("white")
        self.pointer: np.ndarray | None = None  # in the widget's pixels
        self.gesture: gestures.Gesture | None = None
        self._message = ""
        self._press: _Press | None = None
        self._new_corners: list[np.ndarray] = []
        self._at_rest = QTimer(self, singleShot=True, interval=120)
        self._at_rest.timeout.connect(self._sharpen)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 240)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(self.tr("Photo"))
        theme.notifier().changed.connect(self._recolour)

    # What is shown

    @property
    def ready(self) -> bool:
        return self.scene.picture is not None

    @property
    def busy(self) -> bool:
        return self._press is not None

    @property
    def placing_frame(self) -> bool:
        return bool(self._new_corners)

    def set_picture(self, picture: QImage | None, message: str = "") -> None:
        """With neither, the last frame stays up, which avoids a flash while the next photo is decoded."""
        self.scene.picture, self._message = picture, message
        if picture is None:
            self.abandon()
        self.redraw()

    def set_content(self, content: Content, selection: np.ndarray) -> None:
        if self.gesture and len(self.gesture.rows) and content is not self.scene.content:
            self.abandon()
        self.scene.content, self.scene.selection = content, selection
        self.redraw()

    def set_tool(self, tool: Tool) -> None:
        self.abandon()
        self.tool = tool
        self._point_cursor()

    def abandon(self) -> None:
        """Drop the drag, or the frame, that is under way."""
        self._press, self.gesture, self._new_corners = None, None, []
        self.scene.lifted = NO_ROWS
        self.redraw()

    def redraw(self) -> None:
        self.scene.invalidate()
        self.update()

    def view_moved(self) -> None:
        """While the view moves the photo is scaled roughly, and smoothly once it rests."""
        self.scene.smooth = False
        self._at_rest.start()
        self.redraw()
        self.view_changed.emit()

    def zoom_to(self, scale: float) -> None:
        self.view.zoom_to(scale, self.pointer)
        self.view_moved()

    def hovered(self) -> int | None:
        """The box that a drag would take: a selected one under the pointer, else the smallest there."""
        return (
            None if self.pointer is None or not self.ready else self._box_at(self.view.to_photo(self.pointer))
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self.ready and (self._message or self.scene.image.isNull()):
                painter.fillRect(self.rect(), theme.colour("canvas"))
                painter.setPen(QColor("#d5dbd6"))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(40, 0, -40, 0), flags, self._message)
                return
            ratio = self.devicePixelRatioF()
            image = self.scene.render(ratio) if self.ready else self.scene.image
            painter.drawImage(QRectF(0, 0, image.width() / ratio, image.height() / ratio), image)
            if self.ready and not self.scene.peeking:
                self._paint_marks(painter)

    def _paint_marks(self, painter: QPainter) -> None:
        content, view = self.scene.content, self.view
        if self.gesture:
            self.gesture.paint(painter)
        elif self.tool is Tool.FRAME:
            if content.frame and not self._new_corners:
                marks.paint_frame(painter, view, np.array(content.frame.corners), closed=True, handles=True)
            elif self._new_corners:
                pointer = [] if self.pointer is None else [view.to_photo(self.pointer)]
                corners = np.array(self._new_corners + pointer)
                marks.paint_frame(painter, view, corners, closed=len(corners) == 4, handles=True)
        else:
            hovered = None if self.tool is Tool.DRAW else self.hovered()
            if hovered is not None:
                self._paint_hover(painter, hovered)
            if len(self.scene.selection) == 1:
                box = content.boxes[self.scene.selection]
                marks.paint_handles(painter, view, box.xyxy[0], theme.class_colour(box.labels[0]))
        if self.pointer is not None and (self.always_crosshair or self.tool is Tool.DRAW):
            marks.paint_crosshair(painter, view, self.pointer)

    def _paint_hover(self, painter: QPainter, row: int) -> None:
        box = self.scene.content.boxes[[row]]
        name, colour = box.labels[0], theme.class_colour(box.labels[0])
        marks.paint_box(painter, self.view, box.xyxy[0], colour, outlined=False)
        text = f"{name}  {box.score[0]:.2f}" if self.scene.content.suggested[row] else name
        marks.paint_tag(painter, self.view, box.xyxy[0], text, colour)

    def _sharpen(self) -> None:
        if self.busy:
            self._at_rest.start()
        else:
            self.scene.smooth = True
            self.redraw()

    def _recolour(self) -> None:
        self.scene.invalidate(colours=True)
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.view.resize(self.width(), self.height())
        self.view_moved()

    # The mouse

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pointer = _position(event)
        if self.ready and self._press is None:
            double = event.type() == QEvent.Type.MouseButtonDblClick
            point = self.view.to_photo(self.pointer)
            self._press = _Press(event.button(), event.modifiers(), self.pointer, point, double)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.pointer = _position(event)
        if self._press and not event.buttons() & self._press.button:
            self.abandon()  # the release went to another window
        self._drag(event)
        self._point_cursor()
        self.pointer_moved.emit()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press is None or event.button() != self._press.button:
            return
        self.pointer = _position(event)
        self._drag(event)
        press, gesture = self._press, self.gesture
        self._press = self.gesture = None
        self.scene.lifted = NO_ROWS
        if gesture:
            gesture.finish()
        elif press.button == _Button.LeftButton:
            self._click(press)
        elif press.button == _Button.RightButton:
            self._select_for_drag(self._box_at(press.point))
            self.menu_requested.emit(event.globalPosition().toPoint())
        self._point_cursor()
        self.redraw()
        self.released.emit()

    def enterEvent(self, event: QEnterEvent) -> None:
        self.pointer = _position(event)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointer = None
        self.pointer_moved.emit()
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = np.array([event.angleDelta().x(), event.angleDelta().y()]) / 120
        if self.wheel_zooms or event.modifiers() & _Modifier.ControlModifier:
            self.view.zoom_to(self.view.scale * _ZOOM_PER_NOTCH ** notches[1], _position(event))
        else:
            pixels = event.pixelDelta()
            delta = notches * 80 if pixels.isNull() else np.array([pixels.x(), pixels.y()])
            sideways = event.modifiers() & _Modifier.ShiftModifier and not delta[0]
            self.view.pan(delta[::-1] if sideways else delta)
        self.view_moved()

    def event(self, event: QEvent) -> bool:
        if (
            isinstance(event, QNativeGestureEvent)
            and event.gestureType() == Qt.NativeGestureType.ZoomNativeGesture
        ):
            self.zoom_to(self.view.scale * (1 + event.value()))
            return True
        return super().event(event)

    def _drag(self, event: QMouseEvent) -> None:
        press, position = self._press, _position(event)
        if press is None:
            return
        if self.gesture is None:
            if np.abs(position - press.screen).max() < _DRAG_PX:
                return
            self.gesture = self._gesture_for(press)
            self.scene.lifted = self.gesture.lifted
            self.scene.invalidate()
        square = self.always_square or bool(event.modifiers() & _Modifier.ControlModifier)
        self.gesture.move(self.view.to_photo(position), square)

    def _gesture_for(self, press: _Press) -> gestures.Gesture:
        content, point, left = self.scene.content, press.point, press.button == _Button.LeftButton
        if left and press.modifiers & _Modifier.ShiftModifier:
            return gestures.RubberBand(self, point)
        if not self.editable or press.button == _Button.MiddleButton:
            return gestures.Pan(self, point)
        if self.tool is Tool.FRAME:
            if left and content.frame and not self._new_corners:
                corners = np.array(content.frame.corners)
                distances = np.abs(corners - point).max(axis=1) * self.view.scale
                if distances.min() <= 2 * GRAB_RADIUS_PX:
                    return gestures.MoveFrameCorner(self, point, corners, int(distances.argmin()))
            return gestures.Pan(self, point)
        if left and self.tool is not Tool.SELECT:
            return gestures.Draw(self, point)
        if left and (handle := content.handle_at(point, self.view.scale, self.scene.selection)):
            self.selected.emit(np.array([handle.row]))
            return gestures.Resize(self, point, handle)
        row = self._box_at(point)
        if row is None:
            return gestures.Pan(self, point)
        self._select_for_drag(row)
        return gestures.Move(self, point, self.scene.selection, ask=not left)

    def _click(self, press: _Press) -> None:
        under, selection = self.scene.content.under(press.point, self.view.scale), self.scene.selection
        if press.modifiers & (_Modifier.ShiftModifier | _Modifier.ControlModifier):
            self.selected.emit(np.setxor1d(selection, under[:1]))
        elif self.tool is Tool.FRAME:
            self._add_corner(press)
        elif self.tool is Tool.CLICK:
            if not press.double:
                self.add_requested.emit(*press.point.tolist())
        elif self.tool is Tool.SELECT and len(under):
            again = len(selection) == 1 and selection[0] in under
            self.selected.emit(under[[(under.tolist().index(selection[0]) + 1) % len(under) if again else 0]])
        elif self.tool is Tool.SELECT and press.double:
            self.add_requested.emit(*press.point.tolist())
        else:
            self.selected.emit(NO_ROWS)

    def _add_corner(self, press: _Press) -> None:
        if not press.double:
            self._new_corners.append(press.point.round())
        if len(self._new_corners) == 4:
            corners, self._new_corners = np.array(self._new_corners), []
            # In order around their middle, so that they can be clicked in any order.
            from_middle = corners - corners.mean(axis=0)
            self.frame_placed.emit(corners[np.arctan2(from_middle[:, 1], from_middle[:, 0]).argsort()])

    def _box_at(self, point: np.ndarray) -> int | None:
        under = self.scene.content.under(point, self.view.scale).tolist()
        return next((row for row in under if row in self.scene.selection), under[0] if under else None)

    def _select_for_drag(self, row: int | None) -> None:
        if row is not None and row not in self.scene.selection:
            self.selected.emit(np.array([row]))

    def _point_cursor(self) -> None:
        shape = _Cursor.ArrowCursor
        if isinstance(self.gesture, gestures.Pan):
            shape = _Cursor.ClosedHandCursor
        elif self.gesture:
            return
        elif self.tool is not Tool.SELECT:
            shape = _Cursor.CrossCursor
        elif self.pointer is not None and self.editable:
            point = self.view.to_photo(self.pointer)
            if handle := self.scene.content.handle_at(point, self.view.scale, self.scene.selection):
                shape = handle.cursor
        if shape != self.cursor().shape():
            self.setCursor(shape)

    # The keys that are not commands of the menu

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ARROWS:
            step = np.array(_ARROWS[Qt.Key(event.key())])
            if len(self.scene.selection):
                self.nudged.emit(
                    *(step * (10 if event.modifiers() & _Modifier.ShiftModifier else 1)).tolist()
                )
            else:
                self.view.pan(-step * self.view.size / 8)
                self.view_moved()
        elif event.key() == Qt.Key.Key_H:
            self._peek(True)
        elif event.key() == Qt.Key.Key_Escape:
            if self.gesture or self._new_corners:
                self.abandon()
            else:
                self.escaped.emit()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_H and not event.isAutoRepeat():
            self._peek(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._peek(False)

    def _peek(self, peeking: bool) -> None:
        if peeking != self.scene.peeking:
            self.scene.peeking = peeking
            self.redraw()


def _position(event: QSinglePointEvent) -> np.ndarray:
    return np.array([event.position().x(), event.position().y()])
