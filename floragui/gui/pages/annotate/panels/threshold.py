"""The slider for how sure the model must be. It moves at once, and is stored when it rests."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QSlider, QWidget

from floragui.core.errors import FloraError
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets.basics import column, icon_button, row, text_label, tooltip
from floragui.gui.widgets.controls import drop_down, refill, unfocused


class ThresholdPanel(QWidget):
    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(parent)
        self._desk, self._workspace = desk, desk.workspace
        self._moved: dict[str, float] | None = None
        self.slider = unfocused(QSlider(Qt.Orientation.Horizontal))
        self.slider.setRange(1, 99)
        self.slider.setToolTip(tooltip(self.tr("Lower finds more buds, and more false ones. Keys: [ and ]")))
        self.slider.valueChanged.connect(self._preview)
        self.which = drop_down([(self.tr("All classes"), "")])
        self.which.activated.connect(self._show)
        self._value = text_label()
        reset = icon_button("rotate-ccw", self.tr("Back to the model's own threshold"), self._reset)
        heading = row(
            text_label(self.tr("Threshold"), "heading"), self._value, None, unfocused(reset), spacing=6
        )
        self.setLayout(column(heading, row(self.slider, self.which), spacing=0))
        self._rest = QTimer(self, singleShot=True, interval=400)
        self._rest.timeout.connect(self._store)
        self._workspace.flush_requested.connect(self._store)
        self._workspace.predictions_changed.connect(self._on_run)
        self._workspace.threshold_changed.connect(self._show)
        self._on_run()

    def step(self, hundredths: int) -> None:
        if self._workspace.run:
            self.slider.setValue(self.slider.value() + hundredths)

    def _chosen(self) -> dict[str, float]:
        thresholds = self._moved or self._workspace.thresholds
        return {name: value for name, value in thresholds.items() if self.which.currentData() in ("", name)}

    def _on_run(self) -> None:
        thresholds = self._workspace.thresholds
        if self._moved and self._moved.keys() == thresholds.keys():
            self._desk.editor.use_run(self._workspace.run, self._moved)
        else:
            self._moved = None
        self.setVisible(self._workspace.run is not None)
        refill(self.which, thresholds)
        self.which.setVisible(len(thresholds) > 1)
        self._show()

    def _show(self) -> None:
        if values := sorted(self._chosen().values()):
            with QSignalBlocker(self.slider):
                self.slider.setValue(round(100 * sum(values) / len(values)))
            self._value.setText(" – ".join(dict.fromkeys([f"{values[0]:.2f}", f"{values[-1]:.2f}"])))

    def _preview(self, hundredths: int) -> None:
        chosen = self._chosen()
        # Classes keep their distance: each one's threshold was tuned for an unbiased count of its own.
        shift = (hundredths - round(100 * sum(chosen.values()) / len(chosen))) / 100
        moved = {name: min(max(round(value + shift, 2), 0.01), 0.99) for name, value in chosen.items()}
        self._moved = (self._moved or self._workspace.thresholds) | moved
        self._desk.editor.use_run(self._workspace.run, self._moved)
        self._desk.refresh()
        self._show()
        self._rest.start()

    def _store(self) -> None:
        if self._moved:
            self._set(self._moved)

    def _reset(self) -> None:
        self._set(None)

    def _set(self, thresholds: dict[str, float] | None) -> None:
        self._moved = None
        try:
            self._workspace.set_thresholds(thresholds)
        except FloraError as error:
            self._moved = thresholds
            self._workspace.say(str(error))
