"""Cuts thumbnails of boxes out of their photos, in the background, the visible ones first."""

import threading
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from PIL import Image
from PySide6.QtCore import QObject, QRectF, Signal
from PySide6.QtGui import QImage

from floragui.core.errors import FloraError
from floragui.core.parallel import cpu_cores
from floragui.formats.photos.decode import read_photo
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

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._lock = threading.Lock()
        self._thumbnails: OrderedDict[Crop, QImage] = OrderedDict()
        self._waiting: dict[str, list[Crop]] = {}
        self._decoding: set[str] = set()
        self._threads = 0

    def thumbnail(self, crop: Crop) -> QImage | None:
        """None until it is loaded; a null image if the photo cannot be read."""
        with self._lock:
            return self._thumbnails.get(crop)

    def want(self, crops: Iterable[Crop] = ()) -> None:
        """Load these, in this order, and forget earlier wishes. A photo is decoded once for all its crops."""
        with self._lock:
            self._waiting = {}
            for crop in crops:
                if crop in self._thumbnails:
                    self._thumbnails.move_to_end(crop)
                else:
                    self._waiting.setdefault(crop.photo, []).append(crop)
            while self._threads < min(_THREADS, len(self._waiting)):
                self._threads += 1
                threading.Thread(target=self._work).start()

    def stop(self) -> None:
        self.want()

    def _work(self) -> None:
        while True:
            with self._lock:
                photo = next((photo for photo in self._waiting if photo not in self._decoding), None)
                if photo is None:
                    self._threads -= 1
                    return
                crops = [crop for crop in self._waiting.pop(photo) if crop not in self._thumbnails]
                self._decoding.add(photo)
            thumbnails = self._cut(photo, crops) if crops else []
            with self._lock:
                self._decoding.discard(photo)
                self._thumbnails.update(zip(crops, thumbnails, strict=True))
                while len(self._thumbnails) > _CACHED_THUMBNAILS:
                    self._thumbnails.popitem(last=False)
            self.loaded.emit()

    def _cut(self, photo: str, crops: list[Crop]) -> list[QImage]:
        smallest_px = min(crop.square.width() for crop in crops)
        reduce = next(step for step in (8, 4, 2, 1) if step == 1 or smallest_px / step >= _THUMBNAIL_PX / 2)
        try:
            pixels = read_photo(self._project.photo_path(photo), reduce)
        except (FloraError, OSError):
            return [QImage() for _ in crops]
        return [_thumbnail(pixels, crop.square, reduce) for crop in crops]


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
