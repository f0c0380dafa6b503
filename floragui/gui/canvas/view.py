"""The canvas: shows a scene, and signals what the mouse and keys ask for. It changes no box itself."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Qt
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
    QWheelEvent,
)

from floragui.gui.canvas.content import CanvasContent
from floragui.gui.canvas.mouse import Mouse, position_of
from floragui.gui.canvas.overlay import paint_overlay
from floragui.gui.canvas.surface import Surface, Tool
from floragui.gui.widgets import theme

_Modifier = Qt.KeyboardModifier
_ZOOM_PER_NOTCH = 1.25
_ARROWS = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class Canvas(Surface):
    def __init__(self) -> None:
        super().__init__()
        self.mouse = Mouse(self)
        self._message = ""
        self._turned = 0.0  # the wheel's notches that have not made a step yet
        self.at_rest.timeout.connect(self._sharpen)
        self.setMouseTracking(True)
        self.setMinimumSize(320, 240)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setAccessibleName(self.tr("Photo"))
        theme.notifier().changed.connect(self._recolour)

    # What is shown

    @property
    def busy(self) -> bool:
        return self.mouse.is_down

    def set_picture(self, picture: QImage | None, message: str = "") -> None:
        """With neither, the last frame stays up, which avoids a flash while the next photo is decoded."""
        self.scene.picture, self._message = picture, message
        if picture is None:
            self.mouse.abandon()
        self.redraw()

    def set_content(self, content: CanvasContent, selection: np.ndarray) -> None:
        if self.mouse.gesture and len(self.mouse.gesture.rows) and content is not self.scene.content:
            self.mouse.abandon()
        self.scene.content, self.scene.selection = content, selection
        self.preview.reset()
        self.redraw()

    def set_tool(self, tool: Tool) -> None:
        self.mouse.abandon()
        self.tool = tool
        self.scene.look = replace(self.scene.look, targets=tool is Tool.REVIEW)
        self.mouse.update_cursor()

    def step_size(self, steps: int) -> None:
        """Makes the box that a click would add larger or smaller."""
        if self.mouse.aim().adds is not None:
            self.preview.step(steps)
            self.update()

    def zoom_to(self, scale: float) -> None:
        self.view.zoom_to(scale, self.mouse.position)
        self.view_moved()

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
            if self.ready and not self.scene.boxes_hidden:
                paint_overlay(painter, self, self.mouse)
        self.painted.emit()

    def _sharpen(self) -> None:
        if self.busy:
            self.at_rest.start()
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
        self.mouse.press(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mouse.move(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouse.release(event)

    def enterEvent(self, event: QEnterEvent) -> None:
        self.mouse.position = position_of(event)
        self.update()

    def leaveEvent(self, event: QEvent) -> None:
        self.mouse.position = None
        self.pointer_moved.emit()
        self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = np.array([event.angleDelta().x(), event.angleDelta().y()]) / 120
        if self.wheel_zooms or event.modifiers() & _Modifier.ControlModifier:
            self.view.zoom_to(self.view.scale * _ZOOM_PER_NOTCH ** notches[1], position_of(event))
        elif self.tool is Tool.REVIEW and not (notches[0] or event.modifiers()):
            # A touchpad sends parts of a notch.
            whole, self._turned = divmod(self._turned + notches[1] + 0.5, 1)
            self._turned -= 0.5
            return self.step_size(int(whole))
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
            self._hide_boxes(True)
        elif event.key() == Qt.Key.Key_Escape:
            if self.mouse.gesture or self.mouse.new_corners:
                self.mouse.abandon()
            else:
                self.escaped.emit()
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_H and not event.isAutoRepeat():
            self._hide_boxes(False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._hide_boxes(False)

    def _hide_boxes(self, boxes_hidden: bool) -> None:
        if boxes_hidden != self.scene.boxes_hidden:
            self.scene.boxes_hidden = boxes_hidden
            self.redraw()
