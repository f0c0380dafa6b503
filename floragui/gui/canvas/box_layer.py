"""Paints thousands of boxes or dots quickly: solid for a person's, and the less sure the more broken."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QGuiApplication, QImage, QPainter, QPen, QTransform

from floragui.gui.canvas.content import CanvasContent, rects
from floragui.gui.canvas.dots import SHADOW, Kind, kinds, paint_dots, radius_px
from floragui.gui.canvas.viewport import Viewport
from floragui.gui.widgets import theme

_UNCOUNTED = QColor("#a9b0ab")
_CROWD = 1200  # with more boxes than this on screen, thin lines are both clearer and quicker
_DASHES = {Kind.UNSURE: (2, 4), Kind.LIKELY: (5, 5), Kind.SURE: (10, 4)}
_MOST_CAPTIONS = 200
_SMALLEST_CAPTIONED_PX = 22


@dataclass(frozen=True)
class Look:
    line_width: int = 2
    targets: bool = False  # boxes have a dot too, to aim at


def box_styles(content: CanvasContent, selection: np.ndarray) -> np.ndarray:
    """A code for how each box is drawn, made of the index of its colour and its `Kind`."""
    classes = len(content.boxes.names)
    colour = np.where(content.counted, content.boxes.class_id, classes)
    colour[selection] = classes + 1
    return colour * len(Kind) + kinds(content.boxes.score, content.suggested)


def is_crowded(content: CanvasContent, view: Viewport) -> bool:
    return len(content.touching(view.visible)) > _CROWD


class BoxLayer:
    """Some rows of a `CanvasContent`, grouped by their style. Kept for as long as only the view changes."""

    def __init__(self, content: CanvasContent, rows: np.ndarray, selection: np.ndarray) -> None:
        self._content = content
        self._included = np.zeros(len(content.boxes), bool)
        self._included[rows] = True
        boxes, style_of = content.boxes, box_styles(content, selection)[rows]
        colours = [*map(theme.class_colour, boxes.names), _UNCOUNTED, QColor("white")]
        self._outlines: list[tuple[QColor, Kind, list[QRectF]]] = []
        self._dots: list[tuple[QColor, Kind, np.ndarray]] = []
        for style in sorted(set(style_of.tolist())):
            (colour, kind), xyxy = divmod(style, len(Kind)), boxes.xyxy[rows[style_of == style]]
            self._dots.append((colours[colour], Kind(kind), (xyxy[:, :2] + xyxy[:, 2:]) / 2))
            is_selected = colour == len(colours) - 1
            if is_selected or not content.as_dots:
                self._outlines.append((colours[colour], Kind(kind), rects(xyxy)))
        difficult = boxes.xyxy[rows[boxes.difficult[rows]]]
        side = (difficult[:, 2:] - difficult[:, :2]).min(axis=1, keepdims=True) / 4
        self._difficult_marks = rects(np.hstack([difficult[:, :2], difficult[:, :2] + side]))

    def paint(
        self, painter: QPainter, view: Viewport, ratio: float, look: Look, shift: ArrayLike = (0, 0)
    ) -> None:
        """`painter` works in device pixels, of which there are `ratio` for each of the viewport's."""
        crowded = is_crowded(self._content, view)
        self._paint_outlines(painter, view, ratio, 1 if crowded else round(look.line_width * ratio), shift)
        if self._content.as_dots or (look.targets and not crowded):
            radius = (
                radius_px(look.line_width) * ratio * (0.65 if crowded or not self._content.as_dots else 1)
            )
            for colour, kind, centres in self._dots:
                points = view.to_screen(centres + shift)
                on_screen = ((points > -radius) & (points < view.size + radius)).all(axis=1)
                paint_dots(painter, points[on_screen] * ratio, colour, kind, radius)

    def _paint_outlines(
        self, painter: QPainter, view: Viewport, ratio: float, thickness: int, shift: ArrayLike
    ) -> None:
        scale = view.scale * ratio
        x, y = (view.to_screen(shift) * ratio - thickness // 2).tolist()
        # Qt draws a one-pixel line ten times quicker than a wider dashed one, so wide lines are stacked.
        for step in reversed(range(thickness + 1)):
            painter.setTransform(QTransform(scale, 0, 0, scale, x + step, y + step))
            for colour, kind, group in self._outlines:
                pen = QPen(SHADOW if step == thickness else colour, 0)
                if kind in _DASHES and step < thickness:  # over an unbroken shadow, to show on pale leaves
                    pen.setDashPattern([length * ratio for length in _DASHES[kind]])
                painter.setPen(pen)
                painter.drawRects(group)
        for mark in self._difficult_marks:
            painter.fillRect(mark, QColor(255, 255, 255, 190))
        painter.resetTransform()

    def paint_captions(self, painter: QPainter, view: Viewport, ratio: float) -> None:
        """Class names, on the boxes that are large and few enough for them to be read."""
        boxes, rows = self._content.boxes, self._content.touching(view.visible)
        rows = rows[self._included[rows]]
        rows = rows[boxes.sizes[rows, 0] * view.scale >= _SMALLEST_CAPTIONED_PX]
        if len(rows) > _MOST_CAPTIONS:
            return
        beside = view.to_screen(boxes.centres[rows]) + np.array([9, 7])
        places = beside if self._content.as_dots else view.to_screen(boxes.xyxy[rows, :2])
        corners = np.rint(places * ratio).astype(int).tolist()
        for name, (x, y) in zip(boxes[rows].label, corners, strict=True):
            image = caption(name, theme.class_colour(name).name(), ratio)
            painter.drawImage(QPoint(x - 1, max(y - image.height(), 0)), image)


@lru_cache(maxsize=256)
def caption(text: str, background: str, ratio: float) -> QImage:
    """A small tag, in device pixels."""
    font = QGuiApplication.font()
    font.setPixelSize(round(11 * ratio))
    metrics = QFontMetrics(font)
    text = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, round(220 * ratio))
    image = QImage(
        metrics.horizontalAdvance(text) + round(8 * ratio), metrics.height(), QImage.Format.Format_RGB32
    )
    image.fill(QColor(background))
    with QPainter(image) as painter:
        painter.setFont(font)
        painter.setPen(QColor("black" if _is_light(QColor(background)) else "white"))
        painter.drawText(image.rect(), Qt.AlignmentFlag.AlignCenter, text)
    return image


def _is_light(colour: QColor) -> bool:
    return 0.3 * colour.red() + 0.59 * colour.green() + 0.11 * colour.blue() > 120
