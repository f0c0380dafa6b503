"""Where the user types the density or share that a forecast is for."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from floragui.core.errors import FloraError
from floragui.gui.widgets.basics import row, text_label
from floragui.reports.season.tables import forecast_table
from floragui.reports.season.target import Target, check_targets
from floragui.reports.table import Table
from floragui.workflows.results.count import ALL_CLASSES, Counts


class ForecastField(QWidget):
    def __init__(self, on_edit: Callable[[], object]) -> None:
        super().__init__()
        self.targets: list[Target] = []  # as last shown, for the exports
        self.field = QLineEdit(placeholderText=self.tr("800, or 80%"))
        self.field.setFixedWidth(120)
        self.field.textChanged.connect(lambda: on_edit())
        question = text_label(self.tr("When is this density or share reached?"))
        question.setBuddy(self.field)
        self.setLayout(row(question, self.field, None))
        self.hide()

    def table(self, counts: Counts, label: str | None) -> Table:
        """An empty one, with the cause as its caption, if what is typed cannot be answered."""
        self.targets, text = [], self.field.text().strip()
        try:
            targets = [Target.read(text)._replace(label=label or "")] if text else []
            check_targets(counts, targets)
        except FloraError as error:
            return Table("forecast", "", [], caption=str(error))
        if targets and targets[0].is_share and label is ALL_CLASSES:
            return Table("forecast", "", [], caption=self.tr("Choose the class whose share you mean."))
        self.targets = targets
        return forecast_table(counts, label, targets)
