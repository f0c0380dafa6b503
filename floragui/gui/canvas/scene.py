"""The screen-sized picture of photo and boxes. Pointer moves only draw over it, which keeps them quick."""

import numpy as np
from PySide6.QtGui import QImage, QPainter

from floragui.core.frame import Frame
from floragui.gui.canvas import marks
from floragui.gui.canvas.box_layer import BoxLayer
from floragui.gui.canvas.content import NO_ROWS, Content
from floragui.gui.canvas.photo_layer import Tone, paint_photo
from floragui.gui.canvas.viewport import Viewport


class Scene:
    def __init__(self, view: Viewport) -> None:
        self.view = view
        self.picture: QImage | None = None
        self.content = Content()
        self.selection = NO_ROWS
        self.lifted = NO_ROWS  # being dragged, and so drawn by the gesture
        self.active_quadrant: int | None = None
        self.tone = Tone()
        self.smooth = True
        self.peeking = False
        self.show_grid = True
        self.show_captions = False
        self.image = QImage()
        self._layer: tuple[tuple[object, ...], BoxLayer] | None = None
        self._smooth_photo: tuple[tuple[object, ...], QImage] | None = None
        self._stale = True

    def invalidate(self, colours: bool = False) -> None:
        self._stale = True
        if colours:
            self._layer = self._smooth_photo = None

    def render(self, ratio: float) -> QImage:
        width, height = np.ceil(self.view.size * ratio).astype(int).tolist()
        if (self.image.width(), self.image.height()) != (width, height):
            self.image, self._stale = QImage(width, height, QImage.Format.Format_RGB32), True
        if self._stale and self.picture is not None:
            self._stale = False
            self._paint_photo(self.picture, ratio)
            if not self.peeking:
                with QPainter(self.image) as painter:
                    self._paint_boxes(painter, ratio)
                    painter.scale(ratio, ratio)
                    self._paint_areas(painter)
        return self.image

    def _paint_photo(self, picture: QImage, ratio: float) -> None:
        """Smooth scaling takes longer than all the boxes, so an edit reuses it."""
        inputs = (picture.cacheKey(), self.view.scale, *self.view.offset, self.image.size(), ratio, self.tone)
        if self._smooth_photo and self._smooth_photo[0] == inputs:
            with QPainter(self.image) as painter:
                painter.drawImage(0, 0, self._smooth_photo[1])
            return
        paint_photo(self.image, picture, self.view, ratio, self.tone, self.smooth)
        if self.smooth:
            self._smooth_photo = inputs, self.image.copy()

    def _paint_boxes(self, painter: QPainter, ratio: float) -> None:
        inputs = (self.content, self.selection, self.lifted)
        if self._layer is None or any(a is not b for a, b in zip(inputs, self._layer[0], strict=True)):
            resting = self.content.visible.copy()
            resting[self.lifted] = False
            self._layer = inputs, BoxLayer(self.content, np.flatnonzero(resting), self.selection)
        self._layer[1].paint(painter, self.view, ratio)
        if self.show_captions:
            self._layer[1].paint_captions(painter, self.view, ratio)

    def _paint_areas(self, painter: QPainter) -> None:
        frame, view = self.content.frame, self.view
        area = frame or Frame.whole(view.photo_size)
        if self.active_quadrant is not None:
            marks.shade_outside(painter, view, area.quadrant_corners(self.active_quadrant))
        elif frame:
            marks.shade_outside(painter, view, np.array(frame.corners))
        if frame:
            marks.paint_frame(painter, view, np.array(frame.corners), closed=True, handles=False)
        if self.show_grid or self.active_quadrant is not None:
            marks.paint_grid(painter, view, area, self.content.done_quadrants)
        if self.content.verified:
            marks.paint_verified(painter, view)
