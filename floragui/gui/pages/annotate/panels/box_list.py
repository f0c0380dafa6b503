"""LabelImg's list of the photo's boxes."""

import numpy as np
from PySide6.QtCore import QAbstractListModel, QItemSelection, QItemSelectionModel, Qt, QTimer, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QWidget

from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets import theme
from floragui.gui.widgets.basics import column, row, text_label
from floragui.gui.widgets.controls import (
    NO_PARENT,
    AnyIndex,
    drop_down,
    plain_list,
    refill,
    swatch,
    unfocused,
)

_Role = Qt.ItemDataRole
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsUserCheckable


class _BoxModel(QAbstractListModel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._desk = desk
        self._cells: list[dict[int, object] | None] = []
        self._listed: object = None

    def renew(self) -> None:
        content, boxes = self._desk.content, self._desk.content.boxes
        facts = (
            boxes.class_id,
            boxes.score,
            boxes.difficult,
            content.suggested,
            content.counted,
            content.visible,
        )
        colours = [*map(theme.class_colour, boxes.names), theme.colour("text")]
        # Moving a box changes no row, and painting the rows takes longer than painting the canvas.
        before, self._listed = self._listed, (boxes.names, colours, *(fact.tobytes() for fact in facts))
        if self._listed == before:
            return
        count = len(boxes)
        if count == len(self._cells):
            self._cells = [None] * count
            if count:
                self.dataChanged.emit(self.index(0), self.index(count - 1))
        else:
            self.beginResetModel()
            self._cells = [None] * count
            self.endResetModel()

    def rowCount(self, parent: AnyIndex = NO_PARENT) -> int:
        return len(self._cells)

    def flags(self, index: AnyIndex) -> Qt.ItemFlag:
        return _FLAGS

    def data(self, index: AnyIndex, role: int = _Role.DisplayRole) -> object:
        place = index.row()
        cell = self._cells[place] = self._cells[place] or self._cell(place)
        return cell.get(role)

    def setData(self, index: AnyIndex, value: object, role: int = _Role.EditRole) -> bool:
        desk = self._desk
        hidden = set(desk.shown.ids[~desk.content.visible].tolist())
        desk.hidden_ids = hidden ^ {int(desk.shown.ids[index.row()])}
        desk.all_hidden, desk.only_class = False, None
        desk.refresh()
        return True

    def _cell(self, place: int) -> dict[int, object]:
        content = self._desk.content
        boxes, suggested = content.boxes, content.suggested[place]
        name = boxes.names[boxes.class_id[place]]
        notes = [f"{boxes.score[place]:.2f}"] if suggested else []
        notes += [self.tr("difficult")] if boxes.difficult[place] else []
        notes += [] if content.counted[place] else [self.tr("outside")]
        return {
            _Role.DisplayRole: " · ".join([name, *notes]),
            _Role.DecorationRole: swatch(theme.class_colour(name).name()),
            _Role.ForegroundRole: theme.colour("muted" if suggested else "text"),
            _Role.CheckStateRole: Qt.CheckState.Checked
            if content.visible[place]
            else Qt.CheckState.Unchecked,
        }


class BoxList(QWidget):
    row_chosen = Signal(int)

    def __init__(self, desk: Desk, edit_label: QAction, difficult: QAction) -> None:
        super().__init__()
        self._desk = desk
        self._following = False
        self._names: list[str] = []
        self._model = _BoxModel(desk)
        self.view = plain_list(self.fontMetrics().height() + 6)
        self.view.setModel(self._model)
        self.view.selectionModel().selectionChanged.connect(self._select_on_canvas)
        self.view.doubleClicked.connect(edit_label.trigger)
        self.only = drop_down([(self.tr("All classes"), None)])
        self.only.setMinimumWidth(120)
        self.only.activated.connect(self._show_only)
        self.difficult = unfocused(QCheckBox(difficult.text()))
        self.difficult.setEnabled(False)
        self.difficult.clicked.connect(difficult.trigger)
        self.difficult.clicked.connect(lambda: self.difficult.setChecked(difficult.isChecked()))
        difficult.toggled.connect(self.difficult.setChecked)
        difficult.enabledChanged.connect(self.difficult.setEnabled)
        self._selected = text_label(role="muted")
        heading = row(text_label(self.tr("Boxes"), "heading"), None, self.only)
        self.setLayout(column(heading, self.view, row(self.difficult, None, self._selected), spacing=4))
        # The canvas answers a click first, and the rows are painted in a frame of their own.
        self._paint_later = QTimer(self, singleShot=True, interval=40)
        self._paint_later.timeout.connect(lambda: self.view.setUpdatesEnabled(True))
        self._model.modelAboutToBeReset.connect(self._hold_painting)
        desk.changed.connect(self._renew)
        desk.selection_changed.connect(self._follow_selection)
        theme.notifier().changed.connect(self._renew)

    def _hold_painting(self) -> None:
        self.view.setUpdatesEnabled(False)
        self._paint_later.start()

    def _renew(self) -> None:
        self._following = True
        self._model.renew()
        if self._names != (names := self._desk.editor.class_names):
            self._names = names
            refill(self.only, names)
        self.only.setCurrentIndex(max(self.only.findData(self._desk.only_class), 0))
        self._follow_selection()

    def _follow_selection(self) -> None:
        rows, index = np.sort(self._desk.selection), self._model.index
        selection = QItemSelection()
        for run in np.split(rows, np.flatnonzero(np.diff(rows) > 1) + 1) if len(rows) else ():
            selection.select(index(int(run[0])), index(int(run[-1])))
        self._following = True
        self.view.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        self._following = False
        if len(rows) == 1:
            self.view.scrollTo(index(int(rows[0])))
        self._selected.setText(self.tr("{count} selected").format(count=len(rows)) if len(rows) else "")

    def _select_on_canvas(self) -> None:
        if not self._following:
            rows = np.array([index.row() for index in self.view.selectionModel().selectedRows()], int)
            self._desk.select(rows[self._desk.content.visible[rows]])
            if len(rows) == 1:
                self.row_chosen.emit(int(rows[0]))

    def _show_only(self) -> None:
        desk = self._desk
        desk.only_class, desk.hidden_ids, desk.all_hidden = self.only.currentData(), set(), False
        desk.refresh()
