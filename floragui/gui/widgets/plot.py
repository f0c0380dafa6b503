"""Draws charts in the window's theme, with tips and clicks."""

import html
import math
from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter
from PySide6.QtWidgets import QLabel, QToolTip, QWidget

# isort: split
# pyqtgraph takes whichever Qt binding has been imported before it.
import pyqtgraph as pg

from floragui.gui.widgets import theme
from floragui.gui.widgets.basics import tooltip
from floragui.reports.chart import (
    Axis,
    Blocks,
    Chart,
    Line,
    Mark,
    Points,
    Texts,
    Whiskers,
    ink_on,
    shortened,
    symbol_of,
    ticks,
)

_REACH_PIXELS = 9
_LEAST_HEIGHT = 110  # above the axis
_SLANT_DEGREES = 35
_WRAPPED = Qt.AlignmentFlag.AlignHCenter.value | Qt.TextFlag.TextWordWrap.value
_FLUSH_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_SYMBOLS = {"●": "o", "■": "s", "▲": "t1", "◆": "d", "▼": "t"}


class Legend(QLabel):
    def __init__(self) -> None:
        super().__init__(wordWrap=True)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.hide()

    def show_chart(self, chart: Chart) -> None:
        keys = (
            f"<nobr><span style='color:{_in_theme(colour).name()}'>{symbol_of(colour)}</span>"
            f"&nbsp;{html.escape(shortened(name))}</nobr>"
            for name, colour in chart.legend.items()
        )
        self.setText("&nbsp; &nbsp; ".join(keys))
        self.setVisible(bool(chart.legend))


class ChartPlot(pg.PlotWidget):
    """The wheel zooms a chart of many plots or dates sideways, and a double click shows all of it again."""

    clicked = Signal(object)

    def __init__(self) -> None:
        axes = {side: _LabelledAxis(side) for side in ("bottom", "left")}
        super().__init__(enableMenu=False, axisItems=axes)
        # pyqtgraph builds its menu all the same, with no parent, so it would outlive the plot.
        self.getPlotItem().ctrlMenu.setParent(self, Qt.WindowType.Popup)
        self.getPlotItem().hideButtons()
        self.getPlotItem().setMouseEnabled(x=False, y=False)
        self.getPlotItem().layout.setContentsMargins(4, 8, 12, 4)
        self._axes = axes
        self._pressed_at = QPointF()
        self.chart: Chart | None = None
        self.getPlotItem().disableAutoRange()
        self.setMouseTracking(True)
        theme.notifier().changed.connect(self._follow_theme)
        self._follow_theme()

    def show_chart(self, chart: Chart) -> None:
        before, self.chart = self.chart, chart
        view = self.getPlotItem().getViewBox()
        view.clear()
        for mark in chart.marks:
            view.addItem(_item(mark), ignoreBounds=True)
        self._axes["bottom"].follow(chart.x)
        self._axes["left"].follow(chart.y)
        if before is None or (before.x.title, before.y.title) != (chart.x.title, chart.y.title):
            self._axes["bottom"].setLabel(html.escape(chart.x.title))
            self._axes["left"].setLabel(html.escape(chart.y.title))
            self._axes["left"].setGrid(45 if chart.y.names is None else False)
        view.setYRange(chart.y.low, chart.y.high, padding=0)
        if before is None or before.x != chart.x:
            view.setLimits(xMin=chart.x.low, xMax=chart.x.high)
            view.setXRange(chart.x.low, chart.x.high, padding=0)
            view.setMouseEnabled(x=len(chart.x.names or ()) > 8, y=False)

    def position_of(self, x: float, y: float) -> QPointF:
        return QPointF(self.mapFromScene(self.getPlotItem().getViewBox().mapViewToScene(QPointF(x, y))))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        still = (event.position() - self._pressed_at).manhattanLength() < 5
        if still and event.button() == Qt.MouseButton.LeftButton:
            mark, index = self._under(event.position())
            if mark and mark.target and (target := mark.target(index)) is not None:
                self.clicked.emit(target)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.chart:
            self.getPlotItem().getViewBox().setXRange(self.chart.x.low, self.chart.x.high, padding=0)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        mark, index = self._under(event.position())
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.PointingHandCursor if mark and mark.target else shapes.ArrowCursor)
        tip = tooltip(mark.tip(index)) if mark and mark.tip else ""
        QToolTip.showText(event.globalPosition().toPoint(), tip, self)

    def leaveEvent(self, event: QEvent) -> None:
        QToolTip.hideText()
        super().leaveEvent(event)

    def _follow_theme(self) -> None:
        self.setBackground(theme.colour("surface"))
        for axis in self._axes.values():
            axis.enableAutoSIPrefix(False)
            axis.setPen(theme.colour("disabled"))
            axis.setTextPen(theme.colour("text"))
        if self.chart:
            self.show_chart(self.chart)

    def _under(self, position: QPointF) -> tuple[Points | Blocks | None, int]:
        view = self.getPlotItem().getViewBox()
        at = view.mapSceneToView(self.mapToScene(position.toPoint()))
        pixel_width, pixel_height = view.viewPixelSize()
        nearest: tuple[Points | Blocks | None, int] = (None, 0)
        least = float(_REACH_PIXELS)
        for mark in self.chart.marks if self.chart else ():
            if not isinstance(mark, Points | Blocks) or not (mark.tip or mark.target) or not len(mark.x):
                continue
            dx, dy = np.abs(mark.x - at.x()), np.abs(mark.y - at.y())
            if isinstance(mark, Points):
                distance = np.nan_to_num(np.hypot(dx / pixel_width, dy / pixel_height), nan=np.inf)
            else:
                distance = np.where((dx <= mark.width / 2) & (dy <= mark.height / 2), _REACH_PIXELS, np.inf)
            if distance.min() <= least:
                nearest, least = (mark, int(distance.argmin())), distance.min()
        return nearest


class _LabelledAxis(pg.AxisItem):
    def __init__(self, side: str) -> None:
        super().__init__(side)
        self._axis = Axis("", 0, 1)
        self._labels: dict[float, str] = {}
        self._slanted, self._wrap_width = False, 0
        self.setStyle(hideOverlappingLabels=False, maxTextLevel=0, tickLength=4)
        self.setZValue(-1000)

    def follow(self, axis: Axis) -> None:
        self._axis = axis
        self._make_room()
        self.picture = None
        self.update()

    def resizeEvent(self, event: object = None) -> None:
        super().resizeEvent(event)
        self._make_room()

    def _make_room(self) -> None:
        """Names that do not fit side by side are wrapped, or else slanted, so that none is lost."""
        if self.orientation != "bottom" or self.getViewWidget() is None:
            return
        metrics, names = self.getViewWidget().fontMetrics(), [shortened(n) for _, n in self._axis.names or ()]
        widest = max(map(metrics.horizontalAdvance, names), default=0)
        slot = int(self.geometry().width() / max(len(names), 1)) - 11
        self._wrap_width, self._slanted, below = 0, False, 0.0
        if names and widest > slot:
            boxes = [metrics.boundingRect(0, 0, slot, 0, _WRAPPED, name) for name in names]
            if all(box.width() <= slot and box.height() < 4.5 * metrics.height() for box in boxes):
                self._wrap_width, below = slot, max(box.height() for box in boxes) - metrics.height()
            else:
                self._slanted, below = True, widest * math.sin(math.radians(_SLANT_DEGREES))
        if self.fixedHeight != (height := round(below + 2 * metrics.height() + 8)):
            self.setHeight(height)
            self.getViewWidget().setMinimumHeight(height + _LEAST_HEIGHT)

    def drawPicture(self, painter: QPainter, line: object, marks: object, texts: list) -> None:
        crowded = self._slanted or self._wrap_width
        super().drawPicture(painter, line, marks, [] if crowded else texts)
        for box, _, text in texts if crowded else ():
            painter.save()
            painter.setClipping(False)
            painter.translate(box.center().x(), box.top())
            if self._slanted:
                painter.rotate(-_SLANT_DEGREES)
                painter.drawText(QRectF(-400, 3 - box.height() / 2, 400, box.height()), _FLUSH_RIGHT, text)
            else:
                painter.drawText(QRectF(-self._wrap_width / 2, 0, self._wrap_width, 200), _WRAPPED, text)
            painter.restore()

    def boundingRect(self) -> QRectF:
        spill = 200 if self._slanted or self._wrap_width else 0
        # pyqtgraph drops a label that reaches past this, as the one for zero does.
        return super().boundingRect().adjusted(-spill, -8, spill, 8)

    def tickValues(self, low: float, high: float, pixels: float) -> list[tuple[None, list[float]]]:
        metrics = self.getViewWidget().fontMetrics()

        def room(text: str) -> float:
            across = (
                1.3 * metrics.height()
                if self._slanted or self._wrap_width
                else metrics.horizontalAdvance(text) + 10
            )
            return (across if self.orientation == "bottom" else 1.4 * metrics.height()) / max(pixels, 1)

        self._labels = dict(ticks(self._axis, low, high, room))
        return [(None, list(self._labels))]

    def tickStrings(self, values: list[float], *_: object) -> list[str]:
        return [self._labels.get(value, "") for value in values]


class _BlocksItem(pg.GraphicsObject):
    def __init__(self, blocks: Blocks) -> None:
        super().__init__()
        self._blocks = blocks
        corners = zip(blocks.x - blocks.width / 2, blocks.y - blocks.height / 2, blocks.height, strict=True)
        self._rectangles = [QRectF(x, y, blocks.width, height) for x, y, height in corners]

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def paint(self, painter: QPainter, _option: object, _widget: QWidget | None = None) -> None:
        # Drawn in pixels, so that the text is not stretched with the axes.
        to_pixels = painter.transform()
        painter.resetTransform()
        measure: Callable = painter.fontMetrics().size
        for index, rectangle in enumerate(self._rectangles):
            box, colour = to_pixels.mapRect(rectangle), self._blocks.colours[index]
            if colour:
                painter.fillRect(box, QColor(colour))
            else:
                painter.setPen(theme.colour("border"))
                painter.drawRect(box)
            if self._blocks.texts and box.width() > 16:
                needed = measure(0, self._blocks.texts[index])
                if needed.width() <= box.width() and needed.height() <= box.height():
                    painter.setPen(QColor(ink_on(colour)) if colour else theme.colour("muted"))
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, self._blocks.texts[index])


class _TextsItem(pg.GraphicsObject):
    def __init__(self, texts: Texts) -> None:
        super().__init__()
        self._texts = texts

    def boundingRect(self) -> QRectF:
        return self.viewRect() or QRectF()

    def paint(self, painter: QPainter, _option: object, _widget: QWidget | None = None) -> None:
        to_pixels = painter.transform()
        painter.resetTransform()
        painter.setPen(theme.colour("text"))
        for x, y, text in zip(self._texts.x, self._texts.y, self._texts.texts, strict=True):
            if np.isfinite(y):
                offset = QPointF(painter.fontMetrics().horizontalAdvance(text) / 2, 7)
                painter.drawText(to_pixels.map(QPointF(x, y)) - offset, text)


def _in_theme(colour: str) -> QColor:
    return QColor(colour).lighter(125 if theme.is_dark() else 100)


def _item(mark: Mark) -> pg.GraphicsObject:
    if isinstance(mark, Blocks):
        return _BlocksItem(mark)
    if isinstance(mark, Texts):
        return _TextsItem(mark)
    colour = _in_theme(mark.colour)
    if isinstance(mark, Whiskers):
        known = np.isfinite(mark.low) & np.isfinite(mark.high)
        ends = np.column_stack([mark.low[known], mark.high[known]]).ravel()
        return pg.PlotCurveItem(
            np.repeat(mark.x[known], 2), ends, connect="pairs", pen=pg.mkPen(colour, width=2)
        )
    known = np.isfinite(mark.x) & np.isfinite(mark.y)
    x, y = mark.x[known], mark.y[known]
    if isinstance(mark, Line):
        style = Qt.PenStyle.DashLine if mark.dashed else Qt.PenStyle.SolidLine
        pen = pg.mkPen(colour, width=1 if mark.dashed else 2, style=style)
        return pg.PlotCurveItem(x, y, pen=pen, antialias=True)
    colour.setAlphaF(mark.opacity)
    pen, brush = (pg.mkPen(colour, width=1.5), None) if mark.hollow else (None, colour)
    return pg.ScatterPlotItem(
        x=x, y=y, size=mark.size, pen=pen, brush=brush, symbol=_SYMBOLS[symbol_of(mark.colour)]
    )
