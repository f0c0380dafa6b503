"""A chart with its legend and caption, and a button that saves it for a paper."""

import re

from PySide6.QtWidgets import QWidget

from floragui.core.errors import FloraError
from floragui.gui.widgets.basics import column, icon_button, row, stretched, text_label
from floragui.gui.widgets.plot import ChartPlot, Legend
from floragui.gui.widgets.prompts import ask_save_path
from floragui.gui.workspace import Workspace
from floragui.reports.chart import Chart
from floragui.reports.figure import save_figure


class ChartView(QWidget):
    def __init__(self, workspace: Workspace, *controls: QWidget) -> None:
        """`controls` stand at the left of the top row."""
        super().__init__()
        self._workspace = workspace
        self.plot = ChartPlot()
        self.caption = text_label(role="muted", wrap=True)
        self._legend = Legend()
        save = icon_button("download", self.tr("Save this chart…"), self._save)
        top = row(*controls, None, save)
        self.setLayout(column(top, self._legend, stretched(self.plot), self.caption, spacing=2))

    def show_chart(self, chart: Chart) -> None:
        self.plot.show_chart(chart)
        self.plot.setAccessibleName(chart.title)
        self.caption.setText(chart.caption)
        self._legend.show_chart(chart)

    def _save(self) -> None:
        if chart := self.plot.chart:
            # Beside the project, since a PNG inside it would be taken for a photo.
            root = self._workspace.project.root
            kinds = {
                self.tr("PDF figure"): ".pdf",
                self.tr("PNG picture"): ".png",
                self.tr("SVG drawing"): ".svg",
            }
            if path := ask_save_path(self, root.parent / re.sub(r"[^\w-]+", " ", chart.title), kinds):
                if path.suffix.lower() == ".png" and path.resolve().is_relative_to(root):
                    raise FloraError(
                        self.tr("Save it outside the project, or it would be taken for a photo.")
                    )
                save_figure([chart], path)
                self._workspace.say(self.tr("Saved {path}").format(path=path))
