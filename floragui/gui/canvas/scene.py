"""The screen-sized picture of photo and boxes. Pointer moves only draw over it, which keeps them quick."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from PySide6.QtCore import QRect
from PySide6.QtGui import QImage, QPainter

from floragui.core.boxes import is_among
from floragui.core.frame import Frame
from floragui.gui.canvas import marks
from floragui.gui.canvas.box_layer import BoxLayer, Look, box_styles, is_crowded
from floragui.gui.canvas.content import NO_ROWS, CanvasContent, rects
from floragui.gui.canvas.photo_layer import Tone, paint_photo
from floragui.gui.canvas.viewport import Viewport
from floragui.workflows.annotate.cells import Cell

_LINE_REACH_PX = 16  # the widest dot, on the smallest box
_HASH_WEIGHTS = np.cumprod(np.full(6, 0x9E3779B97F4A7C15, np.uint64))


@dataclass(frozen=True, eq=False)
class _Painted:
    backdrop: tuple[object, ...]  # all that decides the picture, apart from the boxes
    content: CanvasContent
    selection: np.ndarray
    resting: np.ndarray

    @cached_property
    def _hashes(self) -> np.ndarray:
        """The same for boxes that are drawn the same, whatever their rows."""
        boxes = self.content.boxes
        corners = np.ascontiguousarray(boxes.xyxy, np.float32).view(np.uint32)
        facts = np.column_stack([corners, box_styles(self.content, self.selection), boxes.difficult])
        return facts[self.resting].astype(np.uint64) @ _HASH_WEIGHTS

    def lacking_in(self, other: "_Painted") -> np.ndarray:
        return self.content.boxes.xyxy[self.resting][~is_among(self._hashes, other._hashes)]


class Scene:
    def __init__(self, view: Viewport) -> None:
        self.view = view
        self.picture: QImage | None = None
        self.content = CanvasContent()
        self.selection = NO_ROWS
        self.lifted = NO_ROWS  # being dragged, and so drawn by the gesture
        self.cell: Cell | None = None
        self.look = Look()
        self.tone = Tone()
        self.smooth = True
        self.boxes_hidden = False
        self.show_grid = True
        self.show_captions = False
        self.image = QImage()
        self._layer: tuple[tuple[object, ...], BoxLayer] | None = None
        self._smooth_photo: tuple[tuple[object, ...], QImage] | None = None
        self._painted: _Painted | None = None
        self._stale = True

    def invalidate(self, colours: bool = False) -> None:
        self._stale = True
        if colours:
            self._layer = self._smooth_photo = self._painted = None

    def render(self, ratio: float) -> QImage:
        width, height = np.ceil(self.view.size * ratio).astype(int).tolist()
        if (self.image.width(), self.image.height()) != (width, height):
            self.image, self._stale = QImage(width, height, QImage.Format.Format_RGB32), True
        if self._stale and self.picture is not None:
            self._stale = False
            self._paint(self.picture, ratio)
        return self.image

    def _paint(self, picture: QImage, ratio: float) -> None:
        content, view = self.content, self.view
        photo = (picture.cacheKey(), view.scale, *view.offset, self.image.size(), ratio, self.tone)
        # Smooth scaling takes longer than all the boxes, so an edit reuses it.
        kept = self._smooth_photo[1] if self._smooth_photo and self._smooth_photo[0] == photo else None
        if kept is None:
            paint_photo(self.image, picture, view, ratio, self.tone, self.smooth)
            if self.smooth:
                self._smooth_photo = photo, self.image.copy()
        resting = content.visible.copy()
        resting[self.lifted] = False
        backdrop = (*photo, content.frame, content.done_quadrants, content.verified, content.boxes.names)
        backdrop += (
            self.cell,
            self.look,
            content.as_dots,
            self.show_grid,
            self.show_captions,
            self.boxes_hidden,
        )
        before, now = (
            self._painted,
            _Painted((*backdrop, is_crowded(content, view)), content, self.selection, resting),
        )
        self._painted = now
        with QPainter(self.image) as painter:
            if kept is not None and before and before.backdrop == now.backdrop and not self.show_captions:
                layer = self._clip_to_changes(painter, before, now, ratio)
            else:
                layer = self._whole_layer(resting)
            if kept is not None:
                painter.drawImage(0, 0, kept)
            if not self.boxes_hidden:
                layer.paint(painter, view, ratio, self.look)
                if self.show_captions:
                    layer.paint_captions(painter, view, ratio)
                painter.scale(ratio, ratio)
                self._paint_areas(painter)

    def _clip_to_changes(self, painter: QPainter, before: _Painted, now: _Painted, ratio: float) -> BoxLayer:
        """An edit or a click touches a few boxes of thousands, so only their surroundings are painted."""
        changed = np.concatenate([before.lacking_in(now), now.lacking_in(before)])
        if not len(changed):
            painter.setClipRect(QRect())
            return BoxLayer(self.content, NO_ROWS, self.selection)
        area = np.concatenate([changed[:, :2].min(axis=0), changed[:, 2:].max(axis=0)])
        reach = np.array([-1, -1, 1, 1]) * _LINE_REACH_PX / self.view.scale
        painter.setClipRect(rects(self.view.to_screen([area + reach]) * ratio)[0].toAlignedRect())
        rows = np.sort(self.content.touching(area + 2 * reach))
        return BoxLayer(self.content, rows[now.resting[rows]], self.selection)

    def _whole_layer(self, resting: np.ndarray) -> BoxLayer:
        inputs = (self.content, self.selection, self.lifted)
        if self._layer is None or any(a is not b for a, b in zip(inputs, self._layer[0], strict=True)):
            self._layer = inputs, BoxLayer(self.content, np.flatnonzero(resting), self.selection)
        return self._layer[1]

    def _paint_areas(self, painter: QPainter) -> None:
        frame, view = self.content.frame, self.view
        area = frame or Frame.whole(view.photo_size)
        if self.cell:
            marks.shade_outside(painter, view, self.cell.corners(area))
            marks.paint_outline(painter, view, self.cell.corners(area))
        elif frame:
            marks.shade_outside(painter, view, np.array(frame.corners))
        if frame:
            marks.paint_frame(painter, view, np.array(frame.corners), closed=True, handles=False)
        if self.show_grid or self.cell:
            marks.paint_grid(painter, view, area, self.content.done_quadrants)
        if self.content.verified:
            marks.paint_verified(painter, view)
