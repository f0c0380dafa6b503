"""The controls above the photo list."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QSpinBox, QWidget

from floragui.core.text import natural_order
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets.basics import button, card, column, icon_button, row
from floragui.gui.widgets.controls import TextField, drop_down, refill, unfocused
from floragui.project.editing.overview import Status
from floragui.project.trial.layout import read_layout
from floragui.workflows.annotate.photo_order import Query

_STATUSES = {
    "": (),
    "to do": (Status.UNLABELLED, Status.SUGGESTED, Status.IN_PROGRESS),
    "done": (Status.LABELLED, Status.REVIEWED),
    **{status.name: (status,) for status in Status},
}


class PhotoFilter(QWidget):
    changed = Signal()

    def __init__(self, desk: Desk, status_names: dict[Status, str]) -> None:
        super().__init__()
        self._desk = desk
        self.search = TextField(self.tr("Find a photo"))
        self.search.setClearButtonEnabled(True)
        self.status = drop_down(
            [(self.tr("All"), ""), (self.tr("To do"), "to do"), (self.tr("Done"), "done")]
            + [(text, status.name) for status, text in status_names.items()]
        )
        self.sort = drop_down(
            [
                (self.tr("By name"), "name"),
                (self.tr("By status"), "status"),
                (self.tr("By plot"), "plot"),
                (self.tr("By date"), "date"),
                (self.tr("By class"), "class"),
                (self.tr("By count"), "count"),
                (self.tr("By doubt"), "doubt"),
            ]
        )
        self.plot, self.date, self.class_name = (drop_down([(self.tr("Any"), "")]) for _ in range(3))
        self.least, self.least_doubt = QSpinBox(maximum=99_999), QSpinBox(maximum=99_999)
        self.most = QSpinBox(minimum=-1, maximum=99_999, value=-1)
        self.most.setSpecialValueText(self.tr("Any"))
        self.least_doubt.setToolTip(
            self.tr("Doubt is the number of predictions that score close to the threshold.")
        )
        self.descending = QCheckBox(self.tr("Reverse the order"))
        self._more = self._more_panel()
        self.more_button = unfocused(icon_button("funnel", self.tr("More filters"), self._show_more))
        self.more_button.setCheckable(True)
        self.setLayout(
            column(
                row(self.search, self.more_button, spacing=4),
                row(self.status, self.sort, spacing=4),
                spacing=4,
            )
        )
        self.search.textChanged.connect(self.changed)
        self.descending.toggled.connect(self.changed)
        for box in (self.status, self.sort, self.plot, self.date, self.class_name):
            box.activated.connect(self.changed)
        for number in (self.least, self.most, self.least_doubt):
            number.valueChanged.connect(self.changed)
        self.changed.connect(self._mark_more)

    def query(self) -> Query:
        return Query(
            self.search.text().strip(),
            _STATUSES[self.status.currentData()],
            self.plot.currentData(),
            self.date.currentData(),
            self.class_name.currentData(),
            self.least.value(),
            None if self.most.value() < 0 else self.most.value(),
            self.least_doubt.value(),
            self.sort.currentData(),
            self.descending.isChecked(),
        )

    def clear(self) -> None:
        for box in (self.status, self.plot, self.date, self.class_name):
            box.setCurrentIndex(0)
        for number in (self.least, self.most, self.least_doubt):
            number.setValue(number.minimum())
        self.search.clear()
        self.descending.setChecked(False)
        self.changed.emit()

    def _more_panel(self) -> QWidget:
        form = QFormLayout()
        panel = card(form)
        panel.setParent(self, Qt.WindowType.Popup)
        form.addRow(self.tr("Plot"), self.plot)
        form.addRow(self.tr("Date"), self.date)
        form.addRow(self.tr("Class"), self.class_name)
        form.addRow(self.tr("Count at least"), self.least)
        form.addRow(self.tr("Count at most"), self.most)
        form.addRow(self.tr("Doubt at least"), self.least_doubt)
        form.addRow(self.descending)
        form.addRow(button(self.tr("Show all photos"), self.clear))
        return panel

    def _show_more(self) -> None:
        rows = read_layout(self._desk.editor.project).rows.values()
        refill(self.plot, sorted({found.plot for found in rows} - {""}, key=natural_order))
        refill(self.date, sorted({found.date for found in rows} - {""}))
        refill(self.class_name, self._desk.editor.class_names)
        for box in (self.plot, self.date):
            box.setEnabled(box.count() > 1)
        self._mark_more()
        self._more.move(self.more_button.mapToGlobal(self.more_button.rect().bottomLeft()))
        self._more.show()

    def _mark_more(self) -> None:
        query = self.query()
        self.more_button.setChecked(query != Query(query.text, query.statuses, sort=query.sort))
