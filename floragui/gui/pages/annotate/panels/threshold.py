"""How faint a box the canvas suggests. That is a matter of view, and moves no count."""

from PySide6.QtWidgets import QWidget

from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets.basics import column, row, text_label
from floragui.gui.widgets.controls import drop_down, refill, unfocused
from floragui.gui.widgets.threshold import ThresholdSlider


class ThresholdPanel(QWidget):
    def __init__(self, desk: Desk, parent: QWidget) -> None:
        super().__init__(parent)
        self._desk = desk
        self.threshold = ThresholdSlider(
            self.tr("Score"),
            self.tr("Lower shows more suggestions, and more false ones. No count moves. Keys: [ and ]"),
            self.tr("Back to the score that leaves the fewest edits"),
        )
        for control in (self.threshold.slider, self.threshold.reset):
            unfocused(control)
        self.threshold.moved.connect(desk.suggest_from)
        self.which = drop_down([(self.tr("All classes"), None)])
        self.which.activated.connect(self._show)
        self._hint = text_label(self.tr("Only this view. Counts are not moved."), "muted", wrap=True)
        heading = row(text_label(self.tr("Suggestions"), "heading"), None, self.which)
        self.setLayout(column(heading, self.threshold, self._hint, spacing=0))
        desk.changed.connect(self._show)
        self.hide()

    def step(self, hundredths: int) -> None:
        if not self.isHidden():
            self.threshold.slider.setValue(self.threshold.slider.value() + hundredths)

    def _show(self) -> None:
        predictions = self._desk.suggesting
        viewed, default = self._desk.viewed_thresholds, self._desk.default_thresholds
        self.setVisible(bool(predictions and predictions.classes))
        if predictions and viewed and default:
            refill(self.which, predictions.classes)
            self.which.setVisible(len(predictions.classes) > 1)
            classes = predictions.model_classes(self.which.currentData())
            self.threshold.show_thresholds(viewed, default, classes)
            self._hint.setVisible(viewed != default)
