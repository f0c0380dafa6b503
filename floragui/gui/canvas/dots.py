"""One small mark for each object: a disc for a label, a ring for a suggestion, a plus for a faint box."""

from enum import IntEnum
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

SHADOW = QColor("#101410")
_SURE_SCORES = (0.35, 0.6)


class Kind(IntEnum):
    UNSURE = 0
    LIKELY = 1
    SURE = 2
    LABEL = 3
    FAINT = 4


def kinds(score: np.ndarray, suggested: np.ndarray) -> np.ndarray:
    return np.where(suggested, np.digitize(score, _SURE_SCORES), Kind.LABEL)


def radius_px(line_width: int) -> float:
    return 3 + 1.5 * line_width


def paint_dots(painter: QPainter, centres: np.ndarray, colour: QColor, kind: int, radius: float) -> None:
    """In the painter's own pixels. One picture is stamped, which is far quicker than drawing circles."""
    stamp = _stamp(colour.name(), kind, radius)
    for x, y in np.rint(centres - stamp.width() // 2).astype(int).tolist():
        painter.drawImage(x, y, stamp)


@lru_cache(maxsize=256)
def _stamp(colour_name: str, kind: int, radius: float) -> QImage:
    side, colour = 2 * int(radius * 1.35 + 1) + 1, QColor(colour_name)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(side / 2, side / 2)
        painter.scale(radius / 6, radius / 6)
        if kind == Kind.LABEL:
            painter.setPen(Qt.PenStyle.NoPen)
            for fill, size in ((SHADOW, 6.8), (QColor("white"), 5.7), (SHADOW, 4.5), (colour, 4.1)):
                painter.setBrush(fill)
                painter.drawEllipse(QPointF(), size, size)
        elif kind == Kind.FAINT:
            for pen in (QPen(SHADOW, 3), QPen(colour, 1.4)):
                painter.setPen(pen)
                painter.drawLines([QLineF(-3, 0, 3, 0), QLineF(0, -3, 0, 3)])
        else:
            size, width = ((3.8, 1.9), (4.7, 2.6), (5.4, 3.6))[kind]
            for pen in (QPen(SHADOW, width + 1.7), QPen(colour, width)):
                painter.setPen(pen)
                painter.drawEllipse(QPointF(), size, size)
    return image
