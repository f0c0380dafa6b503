"""The sheet of keys and gestures. It is read from the menus, so it cannot fall behind them."""

from collections.abc import Iterator, Sequence

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QDialog, QHeaderView, QLineEdit, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from floragui.gui.widgets.basics import column

_Rows = Sequence[tuple[str, str]]


class ShortcutSheet(QDialog):
    def __init__(self, parent: QWidget, menus: Sequence[QMenu], gestures: _Rows) -> None:
        super().__init__(parent)
        self.setWindowTitle(self.tr("Keys and gestures"))
        self.search = QLineEdit(placeholderText=self.tr("Search"), clearButtonEnabled=True)
        self.search.textChanged.connect(self._filter)
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setRootIsDecorated(False)
        self.tree.setItemsExpandable(False)
        self.tree.setIndentation(10)
        self._sections: list[tuple[QTreeWidgetItem, list[QTreeWidgetItem]]] = []
        self.tree.setObjectName("shortcuts")
        self.tree.setHeaderHidden(True)
        self.tree.setAlternatingRowColors(True)
        self.tree.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self._add_section(self.tr("Mouse and held keys"), gestures)
        for menu in menus:
            self._add_section(_without_mnemonic(menu.title()), list(_shortcuts(menu)))
        self.tree.expandAll()
        self.setLayout(column(self.search, self.tree, margin=12))
        self.resize(760, 600)

    def _add_section(self, title: str, rows: _Rows) -> None:
        if not rows:
            return
        section = QTreeWidgetItem(self.tree, [title])
        font = self.font()
        font.setBold(True)
        section.setFont(0, font)
        self._sections.append((section, [QTreeWidgetItem(section, list(cells)) for cells in rows]))

    def _filter(self, text: str) -> None:
        for section, items in self._sections:
            for item in items:
                item.setHidden(text.casefold() not in f"{item.text(0)} {item.text(1)}".casefold())
            section.setHidden(all(item.isHidden() for item in items))


def _shortcuts(menu: QMenu) -> Iterator[tuple[str, str]]:
    for command in menu.actions():
        if isinstance(submenu := command.menu(), QMenu):
            yield from _shortcuts(submenu)
        elif keys := [key.toString(QKeySequence.SequenceFormat.NativeText) for key in command.shortcuts()]:
            yield ",  ".join(keys), _without_mnemonic(command.text())


def _without_mnemonic(text: str) -> str:
    return text.partition("(&")[0].replace("&", "")
