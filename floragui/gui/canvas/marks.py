"""The few shapes drawn around the boxes: grid, frame, handles, crosshair. All in the widget's pixels."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen, QPolygonF

from floragui.core.frame import Frame
from floragui.gui.canvas.box_layer import caption
from floragui.gui.canvas.content import rects
from floragui.gui.canvas.dots import SHADOW
from floragui.gui.canvas.viewport import Viewport

FRAME_COLOUR = QColor("#fff45c")
_VERIFIED = QColor("#3ccf7f")
_WHITE, _REMOVING = QColor("white"), QColor("#e0190f")


def paint_grid(painter: QPainter, view: Viewport, area: Frame, done: frozenset[int]) -> None:
    ends = view.to_screen(area.to_photo([(0.5, 0), (0.5, 1), (0, 0.5), (1, 0.5)])).reshape(2, 4)
    _paint_lines(painter, [QLineF(*line) for line in ends.tolist()], QColor(255, 255, 255, 200))
    for quadrant in done:
        # A tick in the quadrant's inner corner, where all four can be seen at once.
        x, y = view.to_screen(area.to_photo((0.5, 0.5)))[0].tolist()
        x, y = x + (16 if quadrant % 2 else -16), y + (16 if quadrant // 2 else -16)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(SHADOW, 1))
        painter.setBrush(_VERIFIED)
        painter.drawEllipse(QPointF(x, y), 9, 9)
        painter.setPen(QPen(SHADOW, 2))
        painter.drawPolyline(_polygon(np.array([(x - 4, y), (x - 1, y + 3.5), (x + 4.5, y - 3.5)])))
        painter.restore()


def shade_outside(painter: QPainter, view: Viewport, corners: np.ndarray) -> None:
    path = QPainterPath()
    path.addRect(QRectF(0, 0, *view.size.tolist()))
    path.addPolygon(_polygon(view.to_screen(corners)))
    painter.fillPath(path, QColor(0, 0, 0, 90))


def paint_outline(
    painter: QPainter, view: Viewport, corners: np.ndarray, colour: QColor = _WHITE, closed: bool = True
) -> None:
    points = view.to_screen(corners)
    ends = np.hstack([points, np.roll(points, -1, axis=0)])[: None if closed else -1]
    _paint_lines(painter, [QLineF(*line) for line in ends.tolist()], colour)


def paint_frame(painter: QPainter, view: Viewport, corners: np.ndarray, closed: bool, handles: bool) -> None:
    paint_outline(painter, view, corners, FRAME_COLOUR, closed)
    if handles:
        _paint_handles(painter, view.to_screen(corners), 5, FRAME_COLOUR)


def paint_verified(painter: QPainter, view: Viewport) -> None:
    photo = rects(view.to_screen([[0, 0, *view.photo_size]]))[0].adjusted(-2, -2, 2, 2)
    painter.setPen(QPen(_VERIFIED, 4, j=Qt.PenJoinStyle.MiterJoin))
    painter.drawRect(photo & QRectF(2, 2, *(view.size - 4).tolist()))


def paint_box(painter: QPainter, view: Viewport, xyxy: np.ndarray, colour: QColor, outlined: bool) -> None:
    """Under the pointer, or being drawn. Lit, not tinted, since the object's colour is being judged."""
    rect = rects(view.to_screen([xyxy]))[0]
    painter.fillRect(rect, QColor(255, 255, 255, 36))
    if outlined:
        painter.setPen(QPen(SHADOW, 4, j=Qt.PenJoinStyle.MiterJoin))
        painter.drawRect(rect)
        painter.setPen(QPen(colour, 2, j=Qt.PenJoinStyle.MiterJoin))
        painter.drawRect(rect)


def paint_crosses(painter: QPainter, view: Viewport, centres: np.ndarray) -> None:
    """Over the marks that are about to be removed."""
    points = view.to_screen(centres).tolist()
    lines = [QLineF(x - 7, y - slope, x + 7, y + slope) for x, y in points for slope in (-7, 7)]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for pen in (QPen(_WHITE, 5.5), QPen(_REMOVING, 3)):
        painter.setPen(pen)
        painter.drawLines(lines)
    painter.restore()


def paint_trail(painter: QPainter, view: Viewport, points: np.ndarray) -> None:
    painter.setPen(QPen(QColor(255, 255, 255, 150), 3))
    painter.drawPolyline(_polygon(view.to_screen(points)))


def paint_handles(painter: QPainter, view: Viewport, xyxy: np.ndarray, colour: QColor) -> None:
    x1, y1, x2, y2 = view.to_screen(xyxy).tolist()
    points = [(x1, y1), (x2, y1), (x2, y2), (x1, y2)]
    if min(x2 - x1, y2 - y1) > 36:
        x, y = (x1 + x2) / 2, (y1 + y2) / 2
        points += [(x, y1), (x2, y), (x, y2), (x1, y)]
    _paint_handles(painter, np.array(points), 3, colour)


def paint_tag(painter: QPainter, view: Viewport, xyxy: np.ndarray, text: str, colour: QColor) -> None:
    ratio = painter.device().devicePixelRatioF()
    image = caption(text, colour.name(), ratio)
    width, height = image.width() / ratio, image.height() / ratio
    x, y = view.to_screen(xyxy[:2]).round().tolist()
    x = max(min(x - 1, float(view.size[0]) - width), 0)
    painter.drawImage(QRectF(x, max(y - height - 4, 0), width, height), image)


def paint_crosshair(painter: QPainter, view: Viewport, pointer: np.ndarray) -> None:
    (x, y), (width, height) = pointer.tolist(), view.size.tolist()
    _paint_lines(painter, [QLineF(0, y, width, y), QLineF(x, 0, x, height)], _WHITE)


def _paint_lines(painter: QPainter, lines: list[QLineF], colour: QColor) -> None:
    """With a shadow, to be seen on sunlit leaves and in the shade alike."""
    painter.setPen(QPen(QColor(0, 0, 0, 150), 0))
    painter.drawLines([line.translated(1, 1) for line in lines])
    painter.setPen(QPen(colour, 0))
    painter.drawLines(lines)


def _paint_handles(painter: QPainter, points: np.ndarray, radius: int, colour: QColor) -> None:
    painter.setPen(QPen(SHADOW, 0))
    painter.setBrush(colour)
    painter.drawRects(rects(np.hstack([points - radius, points + radius]).round()))
    painter.setBrush(Qt.BrushStyle.NoBrush)


def _polygon(points: np.ndarray) -> QPolygonF:
    return QPolygonF([QPointF(x, y) for x, y in points.tolist()])
