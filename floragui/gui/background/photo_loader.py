"""Decodes photos off the window's thread, and keeps the ones that are likely to be wanted next."""

import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from floragui.formats.files import FileStamp, stamp_of
from floragui.formats.photos.decode import read_photo
from floragui.gui.background.jobs import PoolJob

_CACHE_BYTES = 200 << 20
_REDUCTIONS = (1, 2, 4, 8)
# Two, so that a jump does not queue behind a neighbour that is being fetched ahead.
_THREADS = 2


class Wanted(NamedTuple):
    path: Path
    reduce: int
    stamp: FileStamp | None  # so that a replaced photo is decoded again


def reduction(screen_px_per_photo_px: float) -> int:
    """The smallest decode that is still sharp on screen."""
    level = math.floor(math.log2(1.1 / screen_px_per_photo_px))
    return _REDUCTIONS[min(max(level, 0), len(_REDUCTIONS) - 1)]


def wanted(path: Path, reduce: int) -> Wanted:
    return Wanted(path, reduce, stamp_of(path))


def _decode(photo: Wanted) -> QImage:
    """In the one format that Qt scales quickly. Its own conversion holds the GIL, and would stall a drag."""
    rgb = read_photo(photo.path, photo.reduce)
    height, width = rgb.shape[:2]
    image = QImage(width, height, QImage.Format.Format_RGB32)
    image_bytes = np.frombuffer(image.bits(), np.uint8).reshape(height, width, 4)
    image_bytes.fill(255)
    for channel in range(3):
        image_bytes[..., 2 - channel] = rgb[..., channel]
    return image


class PhotoLoader(QObject):
    loaded = Signal(object)
    failed = Signal(object, object)  # with its FloraError

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._cache: dict[Wanted, QImage] = {}
        self._decoders = PoolJob(_THREADS, self)
        self._decoders.task_finished.connect(self._store)
        self._decoders.task_failed.connect(self.failed)
        cache = self._cache
        # At once, not when the garbage collector gets to it: the next project needs the memory.
        self.destroyed.connect(lambda: cache.clear())

    def has(self, photo: Wanted) -> bool:
        return photo in self._cache

    def picture(self, photo: Wanted) -> QImage | None:
        """The photo as wanted, else the nearest sharper copy at hand, else the nearest coarser one."""
        for reduce in sorted(
            _REDUCTIONS, key=lambda other: (other > photo.reduce, abs(other - photo.reduce))
        ):
            if (copy := photo._replace(reduce=reduce)) in self._cache:
                self._cache[copy] = self._cache.pop(copy)  # the last to be dropped
                return self._cache[copy]
        return None

    def fetch(self, photos: Sequence[Wanted]) -> None:
        """Decode these, in order. Earlier wishes that have not been started are dropped."""
        missing = [photo for photo in photos if photo not in self._cache]
        self._decoders.replace_tasks({photo: partial(_decode, photo) for photo in missing})

    def _store(self, photo: Wanted, image: QImage) -> None:
        self._cache[photo] = image
        while len(self._cache) > 1 and sum(map(QImage.sizeInBytes, self._cache.values())) > _CACHE_BYTES:
            del self._cache[next(iter(self._cache))]
        self.loaded.emit(photo)
