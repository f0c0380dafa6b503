"""Class balance and box sizes."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from floragui.gui.widgets import theme
from floragui.gui.widgets.basics import card, column, row, stretched, text_label
from floragui.gui.widgets.item_table import ItemTable
from floragui.gui.widgets.plot import ChartPlot
from floragui.project.labels.balance import BINS_PER_DOUBLING, ClassFigures
from floragui.reports.chart import Axis, Blocks, Chart, named_axis, number_axis

_CLASSES_CHARTED = 12
_BINS_PER_BAR = 3


class ClassesTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._total = 0
        headings = [
            self.tr("Class"),
            self.tr("Boxes"),
            self.tr("Share"),
            self.tr("Photos"),
            self.tr("Typical side"),
            self.tr("Nine in ten"),
            self.tr("Boxes by split"),
        ]
        self.table = ItemTable(headings, self._cells)
        self.table.chosen.connect(self._show_sizes)
        self.balance, self.sizes = ChartPlot(), ChartPlot()
        self._sizes_title = text_label(role="heading")
        charts = row(
            stretched(card(column(text_label(self.tr("Class balance"), "heading"), self.balance))),
            stretched(card(column(self._sizes_title, self.sizes))),
            spacing=10,
        )
        layout = column(stretched(self.table), stretched(charts, 2))
        layout.setContentsMargins(0, 10, 0, 0)
        self.setLayout(layout)

    def show_classes(self, classes: Sequence[ClassFigures]) -> None:
        self._total = sum(figures.boxes for figures in classes)
        self.table.set_items(classes)
        shown = classes[:_CLASSES_CHARTED]
        counts = np.array([figures.boxes for figures in shown], float)
        colours = [theme.class_colour(figures.name).name() for figures in shown]
        bars = Blocks(
            np.arange(len(shown)),
            counts / 2,
            0.6,
            counts,
            colours,
            [f"{count:,.0f}" for count in counts],
            tip=lambda index: f"{shown[index].name}: {shown[index].boxes:,}",
        )
        names = named_axis("", [figures.name for figures in shown])
        self.balance.show_chart(Chart("", names, number_axis(self.tr("Boxes"), counts), [bars]))

    def _cells(self, figures: ClassFigures) -> list[str]:
        return [
            figures.name,
            f"{figures.boxes:,}",
            f"{figures.boxes / self._total:.1%}",
            f"{figures.photos:,}",
            self.tr("{side} px").format(side=figures.side_at(0.5)),
            self.tr("{low} to {high} px").format(low=figures.side_at(0.05), high=figures.side_at(0.95)),
            ", ".join(f"{split} {count:,}" for split, count in figures.by_split.most_common()) or "–",
        ]

    def _show_sizes(self, figures: ClassFigures | None) -> None:
        if figures is None:
            return
        self._sizes_title.setText(self.tr("Box sizes: {name}").format(name=figures.name))
        counts = figures.sides.reshape(-1, _BINS_PER_BAR).sum(axis=1)
        used = np.flatnonzero(counts)
        width = _BINS_PER_BAR / BINS_PER_DOUBLING
        starts = used * width - 0.5 / BINS_PER_DOUBLING  # in doublings of the side
        heights = counts[used].astype(float)

        def tip(index: int) -> str:
            low, high = round(2 ** starts[index]), round(2 ** (starts[index] + width))
            return self.tr("{low} to {high} px").format(low=low, high=high) + f": {heights[index]:,.0f}"

        colours = [theme.class_colour(figures.name).name()] * len(used)
        bars = Blocks(starts + width / 2, heights / 2, width * 0.9, heights, colours, tip=tip)
        low, high = int(np.floor(starts[0])), int(np.ceil(starts[-1] + width))
        marks = [(float(power), f"{2**power:,}") for power in range(max(low, 0), high + 1)]
        sides = Axis(self.tr("Side of a square of the same area (px)"), low - 0.2, high + 0.2, marks)
        self.sizes.show_chart(Chart("", sides, number_axis(self.tr("Boxes"), heights), [bars]))
