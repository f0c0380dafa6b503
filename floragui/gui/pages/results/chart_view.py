"""A chart with its legend and caption, and a button that saves it for a paper."""

import html
import re
from pathlib import Path

from PySide6.QtCore import QBuffer, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

from floragui.core.errors import FloraError
from floragui.formats.files import write_atomically
from floragui.gui.pages.results.page import ask_save_path
from floragui.gui.widgets.basics import column, icon_button, row, stretched, text_label
from floragui.gui.widgets.plot import ChartPlot
from floragui.gui.workspace import Workspace
from floragui.reports.chart import Chart
from floragui.reports.svg import chart_as_svg

_DOTS_PER_INCH = 400


def save_chart(chart: Chart, path: Path) -> None:
    """As SVG, or as a PNG of that same drawing: dark on white whatever the window's theme."""
    data = chart_as_svg(chart).encode()
    if path.suffix.lower() != ".svg":
        drawing = QSvgRenderer(data)
        image = QImage(drawing.defaultSize() * (_DOTS_PER_INCH // 100), QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            drawing.render(painter)
        image.setDotsPerMeterX(round(_DOTS_PER_INCH / 0.0254))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        file = QBuffer()
        image.save(file, "PNG")  # type: ignore[call-overload]
        data = bytes(file.data().data())
    write_atomically(path, data)


class ChartView(QWidget):
    def __init__(self, workspace: Workspace, *controls: QWidget) -> None:
        """`controls` stand at the left of the top row."""
        super().__init__()
        self._workspace = workspace
        self.plot = ChartPlot()
        self.plot.setMinimumHeight(150)
        self.caption = text_label(role="muted", wrap=True)
        self._legend = QLabel()
        self._legend.setTextFormat(Qt.TextFormat.RichText)
        self._legend.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._legend.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        save = icon_button("download", self.tr("Save this chart…"), self._save)
        top = row(*controls, stretched(self._legend), save)
        self.setLayout(column(top, stretched(self.plot), self.caption, spacing=2))

    def show_chart(self, chart: Chart) -> None:
        self.plot.show_chart(chart)
        self.plot.setAccessibleName(chart.title)
        self.caption.setText(chart.caption)
        keys = (f"<span style='color:{c}'>●</span>&nbsp;{html.escape(n)}" for n, c in chart.legend.items())
        self._legend.setText("&nbsp; &nbsp;".join(keys))

    def _save(self) -> None:
        if chart := self.plot.chart:
            # Beside the project, since a PNG inside it would be taken for a photo.
            root = self._workspace.project.root
            kinds = {self.tr("PNG picture"): ".png", self.tr("SVG drawing"): ".svg"}
            if path := ask_save_path(self, root.parent / re.sub(r"[^\w-]+", " ", chart.title), kinds):
                if path.suffix.lower() != ".svg" and path.resolve().is_relative_to(root):
                    raise FloraError(
                        self.tr("Save it outside the project, or it would be taken for a photo.")
                    )
                save_chart(chart, path)
                self._workspace.say(self.tr("Saved {path}").format(path=path))
