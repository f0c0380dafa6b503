"""Takes a photo's name apart, so that the user can say what each part means without writing a pattern."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QWidget

from floragui.gui.widgets.basics import column, row, text_label
from floragui.reports.titles import layout_titles
from floragui.workflows.layout.name_patterns import ExampleName

_MOST_PARTS = 10
_WIDEST_PX = 110


class NameParts(QWidget):
    pattern_chosen = Signal(str)

    def __init__(self, photos: Sequence[str]) -> None:
        super().__init__()
        self._example = ExampleName(photos)
        self.pickers: list[QComboBox] = []
        titles, parts = layout_titles(), []
        for text in self._example.parts[:_MOST_PARTS]:
            picker = QComboBox()
            picker.setAccessibleName(text)
            picker.addItem("–", "")
            for name in ExampleName.meanings(text):
                picker.addItem(titles[name], name)
            picker.activated.connect(lambda _, picker=picker: self._on_pick(picker))
            self.pickers.append(picker)
            shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, _WIDEST_PX)
            parts.append(column(text_label(shown, "heading"), picker, spacing=2))
        self.setLayout(row(*parts, None, spacing=6))

    def clear(self) -> None:
        for picker in self.pickers:
            picker.setCurrentIndex(0)

    def _on_pick(self, picked: QComboBox) -> None:
        for other in self.pickers:
            if other is not picked and other.currentData() == picked.currentData():
                other.setCurrentIndex(0)
        self.pattern_chosen.emit(self._example.pattern([picker.currentData() for picker in self.pickers]))
