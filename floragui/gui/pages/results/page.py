"""What the pages of results share: they work only while shown, and do slow work off the window's thread."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QMenu, QPushButton, QStackedWidget, QWidget

from floragui.core.progress import Progress
from floragui.core.thresholds import Thresholds
from floragui.core.translation import translate
from floragui.gui.background.jobs import LatestJob, ThreadJob
from floragui.gui.results_store import ResultsStore
from floragui.gui.widgets.basics import EmptyState, column, show_error, stretched
from floragui.gui.widgets.icons import icon
from floragui.gui.widgets.progress_strip import ProgressStrip
from floragui.gui.widgets.prompts import ask_save_path
from floragui.gui.widgets.threshold import ThresholdSlider
from floragui.gui.workspace import Workspace
from floragui.project.runs.predictions import Predictions
from floragui.workflows.results.count import Counts


class ResultsPage(QWidget):
    """A subclass fills `content`, and brings it up to date in `refresh`."""

    def __init__(self, workspace: Workspace, icon_name: str, remedy: QPushButton | None = None) -> None:
        super().__init__()
        self.workspace = workspace
        self.store = ResultsStore.of(workspace)
        self.content = QWidget()
        self.empty = EmptyState(icon_name, self.tr("Reading the project…"), "", remedy)
        self.views = QStackedWidget()
        self.views.addWidget(self.empty)
        self.views.addWidget(self.content)
        self.job = LatestJob(self)
        self._loading_strip, self._saving_strip = ProgressStrip(), ProgressStrip()
        self._stale = True
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._refresh_if_due)
        self.store.outdated.connect(self.outdate)
        workspace.threshold_changed.connect(self._on_thresholds)

    def lay_out(self, *above: Any) -> None:
        strips = self._loading_strip, self._saving_strip
        layout = column(*above, stretched(self.views), *strips, spacing=8, margin=12)
        self.setLayout(layout)

    def refresh(self) -> None:
        raise NotImplementedError

    def follow_thresholds(self) -> None:
        """While the slider is dragged. A page may do less than a whole refresh."""
        self.outdate()

    def outdate(self) -> None:
        self._stale = True
        self._timer.start()

    @property
    def up_to_date(self) -> bool:
        return not self._stale and not self.job.running

    def show_empty(self, title: str, hint: str) -> None:
        self.empty.set_text(title, hint)
        self.views.setCurrentWidget(self.empty)

    def load(self, work: Callable[[Progress], object], then: Callable[[Any], None]) -> None:
        """What is outdated by the time that it has been read is not used, and is read again."""
        changes = self.store.changes

        def take(result: object) -> None:
            if changes == self.store.changes:
                then(result)

        job = self.job.start(work, take, partial(self.show_empty, self.tr("Nothing to show yet")))
        job.cancelled.connect(self._on_cancel)
        job.ended.connect(self._timer.start)
        self._loading_strip.follow(job, self.tr("Reading the project…"))

    def with_counts(self, then: Callable[[Counts], None]) -> None:
        def keep(counts: Counts) -> None:
            self.store.keep(counts.study, counts.scores)
            then(counts)

        if counts := self.store.counts():
            then(counts)
        else:
            self.load(self.store.counter(), keep)

    def save(self, write: Callable[[Progress], str]) -> ThreadJob:
        """`write` returns what to tell the user."""
        job = ThreadJob(write, self)
        job.finished.connect(self.workspace.say)
        job.failed.connect(partial(show_error, self))
        self._saving_strip.follow(job, self.tr("Saving…"))
        job.start()
        return job

    def ask_table_path(self, name: str) -> Path | None:
        kinds = {self.tr("Excel workbook"): ".xlsx", self.tr("CSV files"): ".csv"}
        return ask_save_path(self, self.workspace.project.root / name, kinds)

    def saved(self, paths: Sequence[Path]) -> str:
        return self.tr("Saved {names} in {folder}").format(
            names=", ".join(path.name for path in paths), folder=paths[0].parent
        )

    def open_photo(self, key: object) -> None:
        self.workspace.show_photo(str(key))

    def showEvent(self, event: QShowEvent) -> None:
        self.store.notice_outside_changes()
        self._timer.start()

    def _refresh_if_due(self) -> None:
        if self._stale and self.isVisible() and not self.job.running:
            self._stale = False
            self.refresh()

    def _on_thresholds(self) -> None:
        if self.isVisible() and self.up_to_date:
            self.follow_thresholds()
        else:
            self.outdate()

    def _on_cancel(self) -> None:
        self.show_empty(self.tr("Stopped"), self.tr("Press F5 to read the project again."))


class CountingSlider(ThresholdSlider):
    """Moves the thresholds at which a run counts."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(
            translate("Results", "Threshold"),
            translate("Results", "The model's boxes count if they score at least this."),
            translate("Results", "Back to the model's own threshold"),
        )
        self.moved.connect(lambda thresholds: workspace.editor.set_thresholds(self._run, thresholds))
        self.hide()

    def follow(self, predictions: Predictions, label: str | None) -> None:
        self._run = predictions.run
        own = Thresholds(self._run.info.thresholds)
        self.show_thresholds(predictions.thresholds, own, predictions.model_classes(label))


def menu_button(text: str, menu: QMenu, icon_name: str = "") -> QPushButton:
    made = QPushButton(icon(icon_name), text) if icon_name else QPushButton(text)
    menu.setParent(made, menu.windowFlags())
    made.setMenu(menu)
    return made


def picker(description: str, on_pick: Callable[[], object]) -> QComboBox:
    made = QComboBox()
    made.setAccessibleName(description)
    made.setToolTip(description)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    made.setMaximumWidth(220)
    made.currentIndexChanged.connect(lambda: on_pick())
    return made


def offer(box: QComboBox, choices: Sequence[tuple[str, object]], default: int = 0) -> None:
    """Keeps what was picked, if it is still there. A box that leaves no choice is hidden."""
    if list(choices) != [(box.itemText(n), box.itemData(n)) for n in range(box.count())]:
        values = [value for _, value in choices]
        index = values.index(box.currentData()) if box.count() and box.currentData() in values else default
        box.blockSignals(True)
        box.clear()
        for text, value in choices:
            box.addItem(text, value)
        box.setCurrentIndex(index)
        box.blockSignals(False)
    box.setVisible(len(choices) > 1)
