"""A grid of box crops that only ever touches the rows on screen, so millions cost no more than dozens."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QToolTip

from floragui.gui.background.crop_loader import Crop, CropLoader
from floragui.gui.widgets import theme
from floragui.gui.widgets.basics import tooltip
from floragui.gui.widgets.icons import icon
from floragui.project.project import Project

_PADDING_PX = 4
_CAPTION_PX = 18


class CropGrid(QAbstractScrollArea):
    """Click, Ctrl+click, Shift+click, drag and the arrow keys select. A double click or Enter activates."""

    activated = Signal(int)
    selection_changed = Signal()

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.crops: Sequence[Crop] = []
        self._chosen = np.zeros(0, bool)
        self._chosen_before_drag = self._chosen
        self._anchor = self._cursor = 0
        self._wanted_side_px = 120
        self.loader = CropLoader(project, self)
        self.loader.loaded.connect(self._repaint)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)

    def set_crops(self, crops: Sequence[Crop], keep_place: bool = False) -> None:
        """`crops` is only indexed where it is shown, so it may make its items on demand."""
        self.crops = crops
        self._chosen = self._chosen_before_drag = np.zeros(len(crops), bool)
        self._anchor = self._cursor = min(self._cursor, max(len(crops) - 1, 0)) if keep_place else 0
        self._fit_scroll_bar()
        if not keep_place:
            self.verticalScrollBar().setValue(0)
        self._selection_did_change()

    def set_crop_side(self, side_px: int) -> None:
        first = self.visible.start
        self._wanted_side_px = side_px
        self._fit_scroll_bar()
        self.verticalScrollBar().setValue(first // self._columns * self._cell_height)
        self._repaint()

    @property
    def selected(self) -> np.ndarray:
        return np.flatnonzero(self._chosen)

    def select(self, indices: Sequence[int]) -> None:
        self._chosen[:] = False
        self._chosen[list(indices)] = True
        if indices:
            self._anchor = self._cursor = indices[0]
        self._selection_did_change()

    @property
    def visible(self) -> range:
        top = self.verticalScrollBar().value()
        first_row, last_row = top // self._cell_height, (top + self.viewport().height()) // self._cell_height
        return range(first_row * self._columns, min((last_row + 1) * self._columns, len(self.crops)))

    def cell(self, index: int) -> QRect:
        row, column = divmod(index, self._columns)
        top = row * self._cell_height - self.verticalScrollBar().value()
        return QRect(column * self._cell_width, top, self._cell_width, self._cell_height)

    @property
    def _columns(self) -> int:
        return max(round(self.viewport().width() / (self._wanted_side_px + 2 * _PADDING_PX)), 1)

    @property
    def _cell_width(self) -> int:
        return max(self.viewport().width() // self._columns, 1)

    @property
    def _cell_height(self) -> int:
        return self._cell_width + _CAPTION_PX

    def _index_at(self, point: QPoint) -> int | None:
        column = point.x() // self._cell_width
        index = (point.y() + self.verticalScrollBar().value()) // self._cell_height * self._columns + column
        return index if 0 <= column < self._columns and 0 <= index < len(self.crops) else None

    def _fit_scroll_bar(self) -> None:
        bar, height = self.verticalScrollBar(), self.viewport().height()
        rows = -(-len(self.crops) // self._columns)
        bar.setRange(0, min(max(rows * self._cell_height - height, 0), 2**31 - 1))
        bar.setSingleStep(self._cell_height // 3)
        bar.setPageStep(height)
        bar.setEnabled(bar.maximum() > 0)

    def _repaint(self) -> None:
        self.viewport().update()

    def _selection_did_change(self) -> None:
        self._repaint()
        self.selection_changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_scroll_bar()

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.visible
        # The next screenful loads while this one is being looked at.
        wanted = [self.crops[i] for i in range(shown.start, min(shown.stop + len(shown), len(self.crops)))]
        self.loader.want(wanted)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), theme.colour("window"))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for index, crop in zip(shown, wanted, strict=False):
                self._paint_cell(painter, self.cell(index), crop, bool(self._chosen[index]))

    def _paint_cell(self, painter: QPainter, cell: QRect, crop: Crop, chosen: bool) -> None:
        if chosen:
            painter.fillRect(cell.adjusted(1, 1, -1, -1), theme.colour("accent"))
        picture = cell.adjusted(_PADDING_PX, _PADDING_PX, -_PADDING_PX, -_PADDING_PX - _CAPTION_PX)
        thumbnail = self.loader.thumbnail(crop)
        if thumbnail is None or thumbnail.isNull():
            painter.fillRect(picture, theme.colour("raised"))
            if thumbnail is not None:
                icon("image-off", "muted").paint(
                    painter, QRect(picture.center() - QPoint(12, 12), picture.center() + QPoint(12, 12))
                )
        else:
            painter.drawImage(picture, thumbnail)
            left, top, right, bottom = crop.xyxy
            scale = picture.width() / crop.square.width()
            box = QRectF(0, 0, (right - left) * scale, (bottom - top) * scale)
            box.moveCenter(QRectF(picture).center())
            style = Qt.PenStyle.DashLine if crop.predicted else Qt.PenStyle.SolidLine
            painter.setPen(QPen(theme.class_colour(crop.label), 2, style))
            painter.drawRect(box)
        if chosen:
            badge = QRect(picture.left(), picture.top(), 22, 22)
            painter.fillRect(badge, theme.colour("accent"))
            icon("check", "on_accent").paint(painter, badge.adjusted(1, 1, -4, -4))
        caption = QRect(picture.left(), picture.bottom() + 1, picture.width(), _CAPTION_PX + 2)
        text = painter.fontMetrics().elidedText(
            crop.caption or crop.label, Qt.TextElideMode.ElideMiddle, caption.width()
        )
        painter.setPen(theme.colour("on_accent" if chosen else "muted"))
        painter.drawText(caption, Qt.AlignmentFlag.AlignCenter, text)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and (index := self._index_at(event.pos())) is not None:
            crop = self.crops[index]
            text = tooltip(
                self.loader.failures.get(crop.photo, f"{crop.photo}\n{crop.caption or crop.label}")
            )
            QToolTip.showText(event.globalPos(), text, self.viewport(), self.cell(index))
            return True
        return super().viewportEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position().toPoint())
        if index is None:
            self.select([])
        elif event.button() == Qt.MouseButton.LeftButton or not self._chosen[index]:
            self._go_to(index, event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self._index_at(event.position().toPoint())
        if event.buttons() & Qt.MouseButton.LeftButton and index not in (None, self._cursor):
            self._go_to(index, Qt.KeyboardModifier.ShiftModifier)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (index := self._index_at(event.position().toPoint())) is not None:
            self.activated.emit(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.crops:
            return super().keyPressEvent(event)
        page = max(self.viewport().height() // self._cell_height, 1) * self._columns
        steps: dict[int, int] = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Up: -self._columns,
            Qt.Key.Key_Down: self._columns,
            Qt.Key.Key_PageUp: -page,
            Qt.Key.Key_PageDown: page,
            Qt.Key.Key_Home: -len(self.crops),
            Qt.Key.Key_End: len(self.crops),
        }
        if event.key() in steps:
            index = min(max(self._cursor + steps[event.key()], 0), len(self.crops) - 1)
            self._go_to(index, event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.activated.emit(self._cursor)
        elif event.key() == Qt.Key.Key_Escape:
            self.select([])
        else:
            super().keyPressEvent(event)

    def _go_to(self, index: int, modifiers: Qt.KeyboardModifier) -> None:
        if modifiers & Qt.KeyboardModifier.ShiftModifier:
            self._chosen = self._chosen_before_drag.copy()
            self._chosen[min(self._anchor, index) : max(self._anchor, index) + 1] = True
        else:
            if not modifiers & Qt.KeyboardModifier.ControlModifier:
                self._chosen[:] = False
            self._chosen_before_drag = self._chosen.copy()
            self._chosen[index] ^= True
            self._anchor = index
        self._cursor = index
        cell, bar = self.cell(index), self.verticalScrollBar()
        bar.setValue(bar.value() + min(cell.top(), max(cell.bottom() - self.viewport().height(), 0)))
        self._selection_did_change()
