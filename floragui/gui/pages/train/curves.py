"""The curves of the training that is running, or else of the chosen model."""

from PySide6.QtWidgets import QWidget

from floragui.gui.widgets.basics import card, column, row, stretched, text_label
from floragui.gui.widgets.plot import ChartPlot, Legend
from floragui.reports.training_curves import Rows, training_charts


class Curves(QWidget):
    """Hidden while there is nothing to draw."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: Rows = []
        self._panels = [(text_label(role="heading"), Legend(), ChartPlot()) for _ in range(2)]
        self._cards = [
            card(column(title, legend, stretched(plot), spacing=2)) for title, legend, plot in self._panels
        ]
        self.setLayout(row(*map(stretched, self._cards), spacing=10))
        self.hide()

    def show_rows(self, rows: Rows) -> None:
        self.rows, charts = rows, training_charts(rows)
        for chart, (title, legend, plot) in zip(charts, self._panels, strict=False):
            title.setText(chart.title)
            legend.show_chart(chart)
            plot.show_chart(chart)
        self._cards[1].setVisible(len(charts) > 1)
        self.setVisible(bool(charts))

    def add(self, event: dict) -> None:
        numbers = {name: value for name, value in event.items() if isinstance(value, float | int)}
        del numbers["done"]
        if "epoch" in numbers:
            self.show_rows([*self.rows, numbers])
