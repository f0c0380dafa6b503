"""The questions that results depend on: the order of dates, the area and the yield factor."""

import re
import unicodedata

from PySide6.QtCore import QDate, QLocale, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QRadioButton,
    QWidget,
)

from floragui.core.translation import translate
from floragui.formats.tables.dates import UnclearDates
from floragui.gui.widgets.basics import FormDialog, choose, row, text_label
from floragui.project.trial.settings import StudySettings


def ask_date_order(parent: QWidget, unclear: UnclearDates) -> str | None:
    question = translate(
        "Results",
        "The layout has the date {date}. Which day is that? The other dates will be read the same way.",
    )
    days = [QDate.fromString(day, Qt.DateFormat.ISODate) for day in unclear.readings.values()]
    answers = [QLocale().toString(day, QLocale.FormatType.LongFormat) for day in days]
    answer = choose(parent, question.format(date=unclear.example), answers)
    return None if answer is None else list(unclear.readings)[answer]


class _NumberField(QLineEdit):
    """Takes a decimal point or a decimal comma, whatever the computer's language."""

    def __init__(self, value: float | None, can_be_thousands: bool = False) -> None:
        super().__init__(f"{value:.10g}" if value else "")
        self._can_be_thousands = can_be_thousands

    @property
    def value(self) -> float | None:
        text = unicodedata.normalize("NFKC", self.text()).replace(",", ".").replace(" ", "")
        if not re.fullmatch(r"\d{1,9}(\.\d{0,9})?|\.\d{1,9}", text):
            return None
        # 6,000 could be six or six thousand.
        return None if self._can_be_thousands and re.search(r"\.\d{3}$", text) else float(text) or None

    @property
    def is_unreadable(self) -> bool:
        return self.isEnabled() and bool(self.text().strip()) and self.value is None


class AreaDialog(FormDialog):
    def __init__(self, parent: QWidget, settings: StudySettings) -> None:
        super().__init__(parent, self.tr("Area and yield"))
        width, height = settings.frame_cm or (None, None)
        self.no_area = QRadioButton(self.tr("Not known: count per photo"))
        self.by_frame = QRadioButton(self.tr("Inside of the frame, width × height"))
        self.by_area = QRadioButton(self.tr("Every photo shows the same area"))
        self.frame_width, self.frame_height = _NumberField(width), _NumberField(height)
        self.area = _NumberField(settings.area_m2)
        self.cropped = QCheckBox(self.tr("Photos with no marked frame are already cropped to the frame"))
        self.cropped.setChecked(settings.cropped_to_frame)
        self.surface = _NumberField(settings.surface_m2, can_be_thousands=True)
        self.buds = _NumberField(settings.buds_per_500g, can_be_thousands=True)
        self.weighed = QLineEdit(
            settings.weighed, placeholderText=self.tr("for example: fresh, as harvested")
        )
        self._verdict = text_label(role="heading", wrap=True)
        (self.by_area if settings.area_m2 else self.by_frame if width else self.no_area).setChecked(True)

        area, crop, indented = QFormLayout(), QFormLayout(), row(self.cropped)
        indented.setContentsMargins(22, 0, 0, 0)
        area.addRow(self.no_area)
        area.addRow(
            self.by_frame, row(self.frame_width, text_label("×"), self.frame_height, text_label("cm"))
        )
        area.addRow(indented)
        area.addRow(self.by_area, row(self.area, text_label("m²")))
        crop.addRow(self.tr("Harvested surface"), row(self.surface, text_label("m²")))
        crop.addRow(self.tr("Number in 500 g"), self.buds)
        crop.addRow(self.tr("What was weighed"), self.weighed)
        area_hint = self.tr(
            "Measure your frame: a 30.48 cm foot gives 20% higher densities than a 33.33 cm chi. "
            "The tiles of one photo share this area. An area in the layout comes before it."
        )
        yield_hint = self.tr("Weigh a sample of your own. Published figures differ 25-fold.")
        self.lay_out(
            text_label(self.tr("Counted area"), "heading"),
            text_label(area_hint, "muted", wrap=True),
            area,
            text_label(self.tr("Yield estimate (optional)"), "heading"),
            text_label(yield_hint, "muted", wrap=True),
            crop,
            self._verdict,
        )
        for choice in (self.no_area, self.by_frame, self.by_area):
            choice.toggled.connect(self._check)
        for field in self.findChildren(QLineEdit):
            field.textChanged.connect(self._check)
        self._check()

    @property
    def settings(self) -> StudySettings:
        width, height = self.frame_width.value, self.frame_height.value
        return StudySettings(
            self.area.value if self.by_area.isChecked() else None,
            (width, height) if self.by_frame.isChecked() and width and height else None,
            self.cropped.isChecked(),
            self.surface.value,
            self.buds.value,
            self.weighed.text().strip(),
        )

    def _check(self) -> None:
        settings = self.settings
        for field in (self.frame_width, self.frame_height, self.cropped):
            field.setEnabled(self.by_frame.isChecked())
        self.area.setEnabled(self.by_area.isChecked())
        area = settings.area_m2 or settings.frame_m2
        factors = (settings.surface_m2, settings.buds_per_500g, settings.weighed)
        lacking = ""
        if any(field.is_unreadable for field in self.findChildren(_NumberField)):
            lacking = self.tr("Write numbers above 0, with no unit and no sign between the thousands.")
        elif not (area or self.no_area.isChecked()):
            lacking = self.tr("Give the size.")
        elif any(factors) and not all(factors):
            lacking = self.tr(
                "A yield needs all three: the surface, the number in 500 g, and what was weighed."
            )
        known = self.tr("Counts are divided by {area} m².").format(area=f"{area:.4g}") if area else ""
        self._verdict.setText(lacking or known)
        self.save_button.setEnabled(not lacking)
