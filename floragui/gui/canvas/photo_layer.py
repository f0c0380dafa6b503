"""The photo, scaled to the screen and adjusted for brightness and contrast."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QImage, QPainter

from floragui.gui.canvas.viewport import Viewport
from floragui.gui.widgets import theme


@dataclass(frozen=True)
class Tone:
    """Each from -100 to 100. Only the screen changes, never the photo."""

    brightness: int = 0
    contrast: int = 0

    @cached_property
    def table(self) -> np.ndarray:
        # A gamma curve opens the shade between leaves without burning out the sunlit ones.
        levels = np.linspace(0, 1, 256) ** (2 ** (-self.brightness / 70))
        levels = (levels - 0.5) * 2 ** (self.contrast / 80) + 0.5
        colour = np.rint(np.clip(levels, 0, 1) * 255)
        return np.stack([colour, colour, colour, np.full(256, 255)], axis=-1).astype(np.uint8)[None]


def paint_photo(
    target: QImage, picture: QImage, view: Viewport, ratio: float, tone: Tone, smooth: bool
) -> None:
    """`target` has `ratio` pixels for each of the viewport's."""
    left, top, right, bottom = (view.to_screen([0, 0, *view.photo_size]) * ratio).tolist()
    place = QRectF(left, top, right - left, bottom - top)
    target.fill(theme.colour("canvas"))
    with QPainter(target) as painter:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        painter.drawImage(place, picture)
    if tone != Tone():
        _adjust(target, place.toRect() & target.rect(), tone)


def _adjust(image: QImage, area: QRect, tone: Tone) -> None:
    import cv2

    pixels = np.frombuffer(image.bits(), np.uint8).reshape(image.height(), image.width(), 4)
    part = pixels[area.top() : area.bottom() + 1, area.left() : area.right() + 1]
    if part.size:
        cv2.LUT(part, tone.table, dst=part)
