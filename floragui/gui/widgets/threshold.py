"""A slider for one run's thresholds. It shows each step at once, and stores only where it comes to rest."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QSlider, QWidget

from floragui.gui.widgets.basics import icon_button, row, text_label, tooltip
from floragui.gui.workspace import Workspace
from floragui.reports.evaluate_tables import threshold_wording
from floragui.workflows.results.study import RunScores

_REST_MS = 400


class ThresholdSlider(QWidget):
    moved = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._model: RunScores | None = None
        self._names: Sequence[str] = ()
        self._unstored = False
        self.thresholds: dict[str, float] = {}
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, 99)
        self.slider.setPageStep(5)
        self.slider.setFixedWidth(130)
        self.slider.setAccessibleName(self.tr("Threshold"))
        self.slider.setToolTip(tooltip(self.tr("The model's boxes count if they score at least this.")))
        self.slider.valueChanged.connect(self._on_move)
        self._value = text_label()
        self._value.setMinimumWidth(self.fontMetrics().horizontalAdvance("0.000"))
        self._reset = icon_button("rotate-ccw", self.tr("Back to the model's own threshold"), self._go_back)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._store)
        self.setLayout(
            row(text_label(self.tr("Threshold"), "muted"), self.slider, self._value, self._reset, spacing=6)
        )

    def follow(self, model: RunScores | None, label: str | None) -> None:
        """Move the threshold of the model's classes that go by this label; of all of them, for None."""
        same_run = model and self._model and model.run.id == self._model.run.id
        if self._rest.isActive() and not same_run:
            self._store()
        self._model = model
        if not (same_run and self._unstored):
            self.thresholds, self._unstored = model.run.thresholds if model else {}, False
        names = model.class_map.items() if model else ()
        self._names = [name for name, target in names if target and label in (None, target)]
        self.setVisible(bool(self._names))
        self._show()

    def set_thresholds(self, thresholds: dict[str, float]) -> None:
        self.thresholds, self._unstored = self.thresholds | thresholds, True
        self._show()
        self._rest.start()
        self.moved.emit()

    def hideEvent(self, event: QHideEvent) -> None:
        if self._rest.isActive():
            self._store()

    def _on_move(self, hundredths: int) -> None:
        self.set_thresholds(dict.fromkeys(self._names, hundredths / 100))

    def _go_back(self) -> None:
        if self._model:
            self.set_thresholds({name: self._model.run.info.thresholds[name] for name in self._names})

    def _show(self) -> None:
        if self._model and self._names:
            chosen = {name: self.thresholds[name] for name in self._names}
            self.slider.blockSignals(True)
            self.slider.setValue(round(100 * sum(chosen.values()) / len(chosen)))
            self.slider.blockSignals(False)
            self._value.setText(
                threshold_wording(chosen) if len(set(chosen.values())) == 1 else self.tr("mixed")
            )
            self._reset.setEnabled(any(self._model.run.info.thresholds[n] != t for n, t in chosen.items()))

    def _store(self) -> None:
        self._rest.stop()
        if self._model is None or self._workspace.project.read_only:
            return
        self._unstored = False
        run, current = self._model.run, self._workspace.run
        thresholds = None if self.thresholds == run.info.thresholds else self.thresholds
        if current and current.id == run.id:
            self._workspace.set_thresholds(thresholds)
        else:
            run.set_thresholds(thresholds)
