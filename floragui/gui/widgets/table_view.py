"""Shows a table of results. Only the cells on screen are ever made into text."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QApplication, QTableView

from floragui.core.text import natural_order
from floragui.formats.tables.write import as_clipboard_text
from floragui.gui.widgets.basics import look_like_a_list
from floragui.gui.widgets.column_help import explanation
from floragui.gui.widgets.controls import NO_PARENT, AnyIndex
from floragui.reports.table import Column, Table

_ROWS_TO_MEASURE = 12


class _Model(QAbstractTableModel):
    def __init__(self) -> None:
        super().__init__()
        self.columns: list[Column] = []
        self.rows = np.zeros(0, int)

    def rowCount(self, parent: AnyIndex = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: AnyIndex = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: AnyIndex, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == _TEXT:
            return self.columns[index.column()].text(int(self.rows[index.row()]))
        return self._alignment(index.column()) if role == _ALIGNMENT else None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role not in (_TEXT, _ALIGNMENT, _TIP) or orientation != Qt.Orientation.Horizontal:
            return None
        if role == _TIP:
            return explanation(self.columns[section].name)
        return self.columns[section].title if role == _TEXT else self._alignment(section)

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        return _RIGHT if self.columns[column].style else _LEFT


# Looked up once, since Qt asks for seven roles of every cell at every repaint.
_TEXT, _ALIGNMENT = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.TextAlignmentRole.value
_TIP = Qt.ItemDataRole.ToolTipRole.value
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class TableView(QTableView):
    """A click on a heading sorts, a double click on a row asks for its photo, and Ctrl+C copies rows."""

    photo_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.table: Table | None = None
        self._date: str | None = None
        self._model = _Model()
        self._model.setParent(self)
        self.setModel(self._model)
        look_like_a_list(self)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header = self.horizontalHeader()
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.activated.connect(self._ask_for_photo)

    def show_table(self, table: Table, date: str | None = None) -> None:
        """With a date, only the rows of that date. New figures under the same headings keep the place."""
        model, columns = self._model, table.shown
        same_headings = [column.title for column in columns] == [column.title for column in model.columns]
        self.table, self._date = table, date
        if not same_headings:
            self.horizontalHeader().blockSignals(True)
            self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            self.horizontalHeader().blockSignals(False)
        rows = self._ordered_rows(table, columns)
        if same_headings and len(rows) == len(model.rows):
            model.columns, model.rows = columns, rows
            self.viewport().update()
        else:
            model.beginResetModel()
            model.columns, model.rows = columns, rows
            model.endResetModel()
        sample = rows[:: max(len(rows) // _ROWS_TO_MEASURE, 1)].tolist()
        measure = self.fontMetrics().horizontalAdvance
        for place, column in enumerate(columns):
            needed = min(max(map(measure, {column.title, *map(column.text, sample)})) + 22, 420)
            self.setColumnWidth(place, max(needed, self.columnWidth(place) if same_headings else 0))

    def table_row(self, shown_row: int) -> int:
        return int(self._model.rows[shown_row])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not event.matches(QKeySequence.StandardKey.Copy):
            return super().keyPressEvent(event)
        shown = sorted(index.row() for index in self.selectionModel().selectedRows())
        rows = [self.table_row(row) for row in shown]
        cells = [[c.title, *(map(c.cell, rows))] for c in self._model.columns]
        QApplication.clipboard().setText(as_clipboard_text(cells))

    def _ordered_rows(self, table: Table, columns: list[Column]) -> np.ndarray:
        rows = np.arange(len(table))
        by_name = {column.name: column.values for column in table.columns}
        dates = by_name.get("visit", by_name.get("date"))
        if self._date and dates is not None:
            rows = rows[np.array(dates, object) == self._date]
        header = self.horizontalHeader()
        if 0 <= header.sortIndicatorSection() < len(columns):
            column = columns[header.sortIndicatorSection()]
            falling = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            if column.style not in ("", "s"):
                values = np.array(column.cells, float)[rows]
                return rows[np.argsort(-values if falling else values, kind="stable")]
            ordered = sorted(rows.tolist(), key=lambda row: natural_order(column.text(row)), reverse=falling)
            return np.array(ordered, int)
        return rows

    def _sort(self) -> None:
        if self.table is not None:
            self.show_table(self.table, self._date)

    def _ask_for_photo(self, index: QModelIndex) -> None:
        if self.table and self.table.photo_at and (key := self.table.photo_at(self.table_row(index.row()))):
            self.photo_requested.emit(key)
