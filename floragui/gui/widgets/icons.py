"""Line icons, drawn sharp at any screen density in the current theme's colours."""

from functools import cache, lru_cache

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from floragui.assets import RESOURCES
from floragui.gui.widgets import theme


@cache
def icon(name: str, colour_role: str = "text") -> QIcon:
    return QIcon(_ThemedIcon((RESOURCES / "icons" / f"{name}.svg").read_bytes(), colour_role))


class _ThemedIcon(QIconEngine):
    def __init__(self, svg: bytes, colour_role: str) -> None:
        super().__init__()
        self._svg = svg
        self._colour_role = colour_role

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        role = "accent" if state == QIcon.State.On else self._colour_role
        ink = theme.colour("disabled" if mode == QIcon.Mode.Disabled else role)
        return QPixmap(_render(self._svg, ink.name(), size.width(), size.height()))

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.drawPixmap(rect, self.pixmap(rect.size() * painter.device().devicePixelRatioF(), mode, state))

    def clone(self) -> QIconEngine:
        return _ThemedIcon(self._svg, self._colour_role)


@lru_cache(maxsize=512)
def _render(svg: bytes, ink: str, width: int, height: int) -> QPixmap:
    """Spare width stays empty, on the right. Push buttons use it as the gap that Qt does not give them."""
    side = min(width, height)
    pixmap = QPixmap(width, height)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg.replace(b"currentColor", ink.encode())).render(painter, QRect(0, 0, side, side))
    return pixmap
