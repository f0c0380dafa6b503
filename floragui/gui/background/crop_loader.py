"""Cuts thumbnails of boxes out of their photos, in the background, the visible ones first."""

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from PIL import Image
from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage

from floragui.core.errors import FloraError
from floragui.core.parallel import cpu_cores
from floragui.formats.photos.decode import read_photo
from floragui.gui.background.jobs import PoolJob
from floragui.project.project import Project

_THUMBNAIL_PX = 192
_CACHED_THUMBNAILS = 1000  # about 150 MB at most
_THREADS = min(cpu_cores(), 4)
_CONTEXT = 1.5  # a thumbnail's side, in lengths of its box


@dataclass(frozen=True)
class Crop:
    """A box to show. Two crops of one place are equal, so they share a thumbnail."""

    photo: str
    xyxy: tuple[float, ...]
    label: str = field(compare=False)
    caption: str = field(default="", compare=False)
    predicted: bool = field(default=False, compare=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "xyxy", tuple(float(value) for value in self.xyxy))

    @property
    def square(self) -> QRectF:
        """The part of the photo that the thumbnail shows."""
        left, top, right, bottom = self.xyxy
        side = max(right - left, bottom - top, 16) * _CONTEXT
        return QRectF((left + right - side) / 2, (top + bottom - side) / 2, side, side)


class CropLoader(QObject):
    loaded = Signal()

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self._project = project
        self._thumbnails: OrderedDict[Crop, QImage] = OrderedDict()
        self.failures: dict[str, str] = {}  # why a photo could not be read
        self._cutters = PoolJob(_THREADS, self)
        self._cutters.task_finished.connect(self._store)
        self._cutters.task_failed.connect(self._note_failure)

    def thumbnail(self, crop: Crop) -> QImage | None:
        """None until it is loaded; a null image if the photo cannot be read."""
        return self._thumbnails.get(crop, QImage() if crop.photo in self.failures else None)

    def want(self, crops: Iterable[Crop]) -> None:
        """Load these, in this order, and forget earlier wishes. A photo is decoded once for all its crops."""
        missing: dict[str, list[Crop]] = {}
        for crop in crops:
            if crop in self._thumbnails:
                self._thumbnails.move_to_end(crop)
            elif crop.photo not in self.failures:
                missing.setdefault(crop.photo, []).append(crop)
        self._cutters.replace_tasks({photo: partial(self._cut, photo, missing[photo]) for photo in missing})

    def _cut(self, photo: str, crops: list[Crop]) -> list[tuple[Crop, QImage]]:
        smallest_px = min(crop.square.width() for crop in crops)
        reduce = next((step for step in (8, 4, 2) if smallest_px / step >= _THUMBNAIL_PX / 2), 1)
        pixels = read_photo(self._project.photo_path(photo), reduce)
        return [(crop, _thumbnail(pixels, crop.square, reduce)) for crop in crops]

    def _store(self, photo: str, thumbnails: list[tuple[Crop, QImage]]) -> None:
        self._thumbnails.update(thumbnails)
        while len(self._thumbnails) > _CACHED_THUMBNAILS:
            self._thumbnails.popitem(last=False)
        self.loaded.emit()

    def _note_failure(self, photo: str, error: FloraError) -> None:
        self.failures[photo] = str(error)
        self.loaded.emit()


def _thumbnail(pixels: np.ndarray, square: QRectF, reduce: int) -> QImage:
    left, top, side = (round(value / reduce) for value in (square.left(), square.top(), square.width()))
    inside = pixels[max(top, 0) : max(top + side, 0), max(left, 0) : max(left + side, 0)]
    if not inside.size:
        return QImage()
    size = min(side, _THUMBNAIL_PX)
    scale = size / side
    scaled_size = (max(round(inside.shape[1] * scale), 1), max(round(inside.shape[0] * scale), 1))
    picture = Image.new("RGB", (size, size), (40, 44, 42))
    picture.paste(
        Image.fromarray(inside).resize(scaled_size, Image.Resampling.BILINEAR),
        (round(max(-left, 0) * scale), round(max(-top, 0) * scale)),
    )
    data = picture.tobytes()
    image = QImage(data, size, size, 3 * size, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)
