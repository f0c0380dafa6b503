"""The slider for a model's thresholds. It says where they are moved to, and keeps none itself."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from floragui.core.thresholds import Thresholds
from floragui.gui.widgets.basics import icon_button, row, text_label, tooltip


class ThresholdSlider(QWidget):
    moved = Signal(object)

    def __init__(self, title: str, explanation: str, reset_text: str) -> None:
        super().__init__()
        self._thresholds = self._home = Thresholds()
        self._classes: Sequence[str] = ()
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(1, 99)
        self.slider.setPageStep(5)
        self.slider.setMaximumWidth(150)
        self.slider.setAccessibleName(title)
        self.slider.setToolTip(tooltip(explanation))
        self.slider.valueChanged.connect(self._move)
        self.value = text_label()
        self.reset = icon_button("rotate-ccw", reset_text, self._go_home)
        self.setLayout(row(text_label(title, "muted"), self.slider, self.value, self.reset, spacing=6))

    def show_thresholds(self, thresholds: Thresholds, home: Thresholds, classes: Sequence[str]) -> None:
        """It moves the model's `classes`, and its button takes them back to `home`. With none it hides."""
        self._thresholds, self._home, self._classes = thresholds, home, classes
        self.setVisible(bool(classes))
        if values := sorted(thresholds[name] for name in classes):
            with QSignalBlocker(self.slider):
                self.slider.setValue(thresholds.level(classes))
            self.value.setText("–".join(dict.fromkeys([f"{values[0]:.2f}", f"{values[-1]:.2f}"])))
            self.reset.setEnabled(thresholds.taking(home, classes) != thresholds)

    def _move(self, level: int) -> None:
        self.moved.emit(self._thresholds.moved_to(level, self._classes))

    def _go_home(self) -> None:
        self.moved.emit(self._thresholds.taking(self._home, self._classes))
