"""Controls for the panels around the canvas. They do not take the keyboard focus from it."""

from collections.abc import Iterable
from functools import cache
from typing import TypeVar

from PySide6.QtCore import QEvent, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QComboBox, QHeaderView, QLineEdit, QTableView, QWidget

from floragui.gui.widgets.basics import look_like_a_list

AnyIndex = QModelIndex | QPersistentModelIndex
NO_PARENT = QModelIndex()
_Widget = TypeVar("_Widget", bound=QWidget)


def unfocused(widget: _Widget) -> _Widget:
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    return widget


class TextField(QLineEdit):
    """Enter and Esc end the typing, and do not reach the editor's commands of the same keys."""

    left = Signal()
    entered = Signal()  # left by Enter

    def __init__(self, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.key() in (
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
            Qt.Key.Key_Escape,
        ):
            event.accept()
            if event.type() == QEvent.Type.KeyPress:
                self.left.emit()
                if event.key() != Qt.Key.Key_Escape:
                    self.entered.emit()
            return True
        return super().event(event)


def drop_down(choices: Iterable[tuple[str, object]]) -> QComboBox:
    made = unfocused(QComboBox(minimumContentsLength=5))
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    for text, value in choices:
        made.addItem(text, value)
    return made


def refill(box: QComboBox, values: Iterable[str]) -> None:
    """Put `values` after the first entry, which stands for all of them."""
    chosen = box.currentData()
    while box.count() > 1:
        box.removeItem(1)
    for value in values:
        box.addItem(value, value)
    box.setCurrentIndex(max(box.findData(chosen), 0))


def plain_list(row_height: int) -> QTableView:
    """A table without its headers: unlike QListView, it does no work for rows that are out of sight."""
    view = unfocused(QTableView())
    look_like_a_list(view)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.horizontalHeader().hide()
    view.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
    view.verticalHeader().setMinimumSectionSize(row_height)
    view.verticalHeader().setDefaultSectionSize(row_height)
    return view


@cache
def swatch(colour: str) -> QIcon:
    pixmap = QPixmap(32, 32)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(colour).darker(140), 2))
        painter.setBrush(QColor(colour))
        painter.drawRoundedRect(4, 4, 24, 24, 6, 6)
    made = QIcon(pixmap)
    made.addPixmap(pixmap, QIcon.Mode.Selected)  # or Qt would tint it
    return made
