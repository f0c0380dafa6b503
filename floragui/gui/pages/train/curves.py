"""A training's loss and accuracy, drawn as they arrive."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush, QColor
from PySide6.QtWidgets import QWidget

from floragui.gui.widgets import theme
from floragui.gui.widgets.basics import card, column, row, stretched, text_label
from floragui.gui.widgets.plot import ThemedPlot
from floragui.reports.chart import series_colour


class Curves(QWidget):
    def __init__(self) -> None:
        super().__init__()
        loss, accuracy = ThemedPlot(), ThemedPlot()
        for plot, title in ((loss, self.tr("Loss")), (accuracy, self.tr("Average precision"))):
            plot.set_titles(self.tr("Share of the time (%)"), title)
            plot.getPlotItem().setXRange(0, 100)
        accuracy.getPlotItem().setYRange(0, 1)
        accuracy.getPlotItem().addLegend(offset=(-8, -4), labelTextColor=theme.colour("muted"))
        self.lines = {
            "loss": loss.getPlotItem().plot(pen={"color": series_colour(3), "width": 2}, antialias=True)
        }
        for name, title, colour, style in (
            ("ap50", "AP50", series_colour(0), Qt.PenStyle.SolidLine),
            ("ap50_95", "AP50-95", series_colour(1), Qt.PenStyle.DashLine),
        ):
            pen = {"color": colour, "width": 2, "style": style}
            self.lines[name] = accuracy.getPlotItem().plot(
                name=title,
                pen=pen,
                symbol="o",
                symbolSize=7,
                symbolPen=None,
                symbolBrush=QBrush(QColor(colour)),
                antialias=True,
            )
        self._points: dict[str, list[tuple[float, float]]] = {name: [] for name in self.lines}
        headings = self.tr("Loss: lower is better"), self.tr("Accuracy on held-out photos: higher is better")
        cards = [
            card(column(text_label(heading, "heading"), plot))
            for heading, plot in zip(headings, (loss, accuracy), strict=True)
        ]
        self.setLayout(row(*map(stretched, cards), spacing=10))

    def clear(self) -> None:
        for name, line in self.lines.items():
            self._points[name].clear()
            line.setData([], [])

    def add(self, event: dict) -> None:
        for name in self.lines.keys() & event.keys():
            self._points[name].append((100 * event["done"], event[name]))
            self.lines[name].setData(*map(list, zip(*self._points[name], strict=True)))
