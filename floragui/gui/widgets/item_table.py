"""A read-only table whose rows are made into text only when they are shown, so it may have any length."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent
from PySide6.QtWidgets import QTableView

from floragui.gui.widgets import theme
from floragui.gui.widgets.basics import look_like_a_list, tooltip
from floragui.gui.widgets.controls import NO_PARENT, AnyIndex

_Role = Qt.ItemDataRole


class _Rows(QAbstractTableModel):
    def __init__(
        self, table: "ItemTable", headings: Sequence[str], cells: Callable[[Any], Sequence[str]]
    ) -> None:
        super().__init__(table)
        self._table, self._headings, self._cells = table, headings, cells

    def rowCount(self, parent: AnyIndex = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self._table.items)

    def columnCount(self, parent: AnyIndex = NO_PARENT) -> int:
        return len(self._headings)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        is_heading = role == _Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return self._headings[section] if is_heading else None

    def data(self, index: AnyIndex, role: int = _Role.DisplayRole) -> object:
        item = self._table.items[index.row()]
        if role in (_Role.DisplayRole, _Role.ToolTipRole):
            text = self._cells(item)[index.column()]
            return text if role == _Role.DisplayRole else tooltip(text)
        styles_link = index.column() == 0 and role in (_Role.ForegroundRole, _Role.FontRole)
        if styles_link and self._table.is_link(item):
            font = QFont(self._table.font())
            font.setUnderline(True)
            return font if role == _Role.FontRole else theme.colour("accent")
        return None


class ItemTable(QTableView):
    """The first cell of an item is a link if `is_link` says so. Enter and a double click follow it too."""

    followed = Signal(object)
    chosen = Signal(object)

    def __init__(
        self,
        headings: Sequence[str],
        cells: Callable[[Any], Sequence[str]],
        is_link: Callable[[Any], bool] = lambda _: False,
    ) -> None:
        super().__init__()
        self.items: Sequence[Any] = ()
        self.is_link = is_link
        self._rows = _Rows(self, headings, cells)
        self.setModel(self._rows)
        look_like_a_list(self)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setResizeContentsPrecision(50)
        self.clicked.connect(self._on_click)
        self.doubleClicked.connect(self._follow)
        self.selectionModel().currentRowChanged.connect(self._on_row)

    @property
    def current(self) -> Any:
        return self.items[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def set_items(self, items: Sequence[Any]) -> None:
        """The choice stays on its item if that is still there, and else in its place."""
        current, row = self.current, max(self.currentIndex().row(), 0)
        self._rows.beginResetModel()
        self.items = items
        self._rows.endResetModel()
        for column in range(self._rows.columnCount() - 1):
            self.resizeColumnToContents(column)
            self.setColumnWidth(column, min(self.columnWidth(column) + 16, 420))
        if items:
            self.selectRow(items.index(current) if current in items else min(row, len(items) - 1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._follow()
        else:
            super().keyPressEvent(event)

    def _on_row(self) -> None:
        self.chosen.emit(self.current)

    def _on_click(self, index: QModelIndex) -> None:
        if index.column() == 0:
            self._follow()

    def _follow(self) -> None:
        if self.current is not None and self.is_link(self.current):
            self.followed.emit(self.current)
