"""The Audit page: review photos drawn at random, and see the model's counts corrected by them."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDoubleSpinBox, QFormLayout, QListWidget, QListWidgetItem, QWidget

from floragui.core.errors import FloraError
from floragui.core.translation import translate
from floragui.gui.pages.results.chart_view import ChartView
from floragui.gui.pages.results.notes import Notes
from floragui.gui.pages.results.page import ResultsPage, offer, picker
from floragui.gui.widgets.basics import FormDialog, button, card, column, row, stretched, text_label
from floragui.gui.widgets.table_view import TableView
from floragui.gui.workspace import Workspace
from floragui.reports import audit_views
from floragui.reports.table import as_text, style_for
from floragui.workflows.results.audit import Audit, SampleOptions, current_sample, draw_sample
from floragui.workflows.results.count import ALL_CLASSES, Counts

_QUEUE_SHOWN = 50


class DrawDialog(FormDialog):
    def __init__(self, parent: QWidget, counts: Counts, replaces: bool) -> None:
        super().__init__(parent, self.tr("Draw a sample"))
        design = counts.design
        self.within, self.date = (
            picker(self.tr("Correct"), lambda: None),
            picker(self.tr("Date"), lambda: None),
        )
        ways = [
            (self.tr("All photos together"), "study", True),
            (self.tr("Each date"), "date", len(design.dates) > 1),
            (self.tr("Each treatment, by date"), "treatment", design.treatments),
            (self.tr("Each plot, by date"), "plot", design.visits),
        ]
        for text, name, possible in ways:
            if possible:
                self.within.addItem(text, name)
        self.date.addItem(self.tr("All dates"))
        for date in filter(None, design.dates):
            self.date.addItem(date, date)
        form = QFormLayout()
        form.addRow(self.tr("Correct"), self.within)
        form.addRow(self.tr("Date"), self.date)
        form.setRowVisible(self.date, len(design.dates) > 1)
        hint = self.tr(
            "A correction holds only for the group that it was drawn from. To correct each treatment or "
            "plot, draw within each. Plan on about 20 reviews a group."
        )
        warning = text_label(
            self.tr(
                "This ends the present audit. The photos that you reviewed keep their labels, and count as "
                "known."
            ),
            "warning",
            wrap=True,
        )
        self.save_button.setText(self.tr("Draw"))
        self.lay_out(text_label(hint, wrap=True), form, warning)
        warning.setVisible(replaces)
        self.setMinimumWidth(440)


class AuditPage(ResultsPage):
    def __init__(self, workspace: Workspace) -> None:
        self.draw_button = button(
            translate("AuditPage", "Draw a sample…"),
            lambda: self.ask_draw(),
            "shuffle",
            primary=True,
        )
        super().__init__(workspace, "clipboard-check", self.draw_button)
        self.draw_button.hide()
        self.audit: Audit | None = None
        self._counts: Counts | None = None
        # Queued, so that no photo is opened in the middle of a save.
        workspace.photos_saved.connect(self._go_on, Qt.ConnectionType.QueuedConnection)
        self.classes = picker(self.tr("Class"), self.outdate)
        self.notes = Notes()
        self._origin = text_label(role="muted", wrap=True)
        self.figure, self._unit = text_label(role="figure"), text_label(role="muted", wrap=True)
        self.precision = QDoubleSpinBox(prefix="±", suffix="%", decimals=1, minimum=0.1, maximum=50, value=5)
        self.precision.valueChanged.connect(self._show_forecast)
        self.forecast = text_label(wrap=True)
        self.next_button = button(self.tr("Review the next photo"), self._review_next, "play", primary=True)
        self.queue = QListWidget()
        self.queue.itemActivated.connect(self._review)
        self.correction = ChartView(workspace, text_label(self.tr("Before and after correction"), "heading"))
        self.reviews = ChartView(workspace, text_label(self.tr("The reviewed photos"), "heading"))
        self.reviews.plot.clicked.connect(self.open_photo)
        self.table = TableView()
        self._table_caption = text_label(role="muted", wrap=True)

        rule = self.tr(
            "Take them in this order and skip none. Look for missed buds too, then accept the photo."
        )
        side = card(
            column(
                self.figure,
                self._unit,
                row(text_label(self.tr("Wanted precision")), None, self.precision),
                self.forecast,
                self.next_button,
                text_label(rule, "muted", wrap=True),
                self.queue,
                spacing=8,
            )
        )
        side.setFixedWidth(320)
        results = column(
            stretched(row(card(column(self.correction)), card(column(self.reviews))), 3),
            stretched(card(column(self.table, self._table_caption, spacing=4)), 2),
            spacing=8,
        )
        draw_anew = button(self.tr("Draw anew…"), self.ask_draw, "shuffle")
        top = row(self.classes, stretched(self._origin), draw_anew)
        self.content.setLayout(column(top, self.notes, stretched(row(side, results)), spacing=8))
        self.lay_out()

    def refresh(self) -> None:
        self.with_counts(self._show)

    def ask_draw(self) -> DrawDialog:
        counts = self._counts
        assert counts
        dialog = DrawDialog(self, counts, replaces=self.audit is not None)

        def draw() -> None:
            draw_sample(counts, SampleOptions(dialog.within.currentData(), dialog.date.currentData()))
            self.outdate()

        dialog.accepted.connect(draw)
        dialog.open()
        return dialog

    def _show(self, counts: Counts) -> None:
        self._counts, self.audit = counts, None
        self.draw_button.setVisible(bool(counts.by_model.any()))
        hint = self.tr(
            "A model misses some buds and invents others. Review a few photos drawn at random, and floragui "
            "corrects its counts on all the rest and says how sure the result is."
        )
        if not counts.by_model.any():
            hint += "\n\n" + self.tr("No photo is counted by a model alone yet. Pre-annotate first.")
        if draw := current_sample(self.workspace.project):
            everything = [(self.tr("All classes"), ALL_CLASSES)] if len(draw.classes) > 1 else []
            offer(self.classes, [*((label, label) for label in draw.classes), *everything])
            try:
                self.audit = Audit(counts, draw, self.classes.currentData())
            except FloraError as error:
                hint = str(error)
        if self.audit is None:
            return self.show_empty(self.tr("Correct the model's counts"), hint)
        self.views.setCurrentWidget(self.content)
        self._show_audit(self.audit)

    def _show_audit(self, audit: Audit) -> None:
        overall = audit_views.overall_estimate(audit)
        mean, half_width = (
            as_text(value[0], style_for(overall.value)) for value in (overall.value, overall.half_width)
        )
        self.figure.setText(
            f"{mean} ± {half_width}" if overall.half_width[0] >= 0 else self.tr("No interval yet")
        )
        self._unit.setText(audit_views.outcome_wording(audit))
        self._origin.setText(audit_views.draw_wording(audit))
        self.notes.show_notes(audit.notes)
        self.queue.clear()
        self.queue.addItems(audit.queue(_QUEUE_SHOWN))
        self.next_button.setEnabled(self.queue.count() > 0)
        self.correction.show_chart(audit_views.correction_chart(audit))
        self.reviews.show_chart(audit_views.reviews_chart(audit))
        table = audit_views.audit_table(audit)
        self.table.show_table(table)
        self._table_caption.setText(table.caption)
        self._show_forecast()

    def _show_forecast(self) -> None:
        if self.audit:
            self.forecast.setText(audit_views.forecast_wording(self.audit, self.precision.value()))

    def _review_next(self) -> None:
        self._review(self.queue.item(0))

    def _review(self, item: QListWidgetItem) -> None:
        self.workspace.set_audit_photo(item.text())
        self.open_photo(item.text())

    def _go_on(self, saved: list[str]) -> None:
        """Accepting a drawn photo opens the next one, until the user turns to something else."""
        workspace, project = self.workspace, self.workspace.project
        if workspace.audit_photo not in saved:
            workspace.set_audit_photo(None)
        elif self.audit and workspace.audit_photo and project.label_path(workspace.audit_photo):
            following = self.audit.next_unlabelled()
            workspace.set_audit_photo(following)
            if following:
                self.open_photo(following)
            else:
                workspace.show_page("audit")

    def showEvent(self, event: QShowEvent) -> None:
        self.workspace.set_audit_photo(None)
        super().showEvent(event)
