"""Decodes photos off the window's thread, and keeps the ones that are likely to be wanted next."""

import math
import threading
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage

from floragui.core.errors import FloraError
from floragui.formats.photos.decode import read_photo

_CACHE_BYTES = 200 << 20
_REDUCTIONS = (1, 2, 4, 8)
# Two, so that a jump does not queue behind a neighbour that is being fetched ahead.
_decoders = ThreadPoolExecutor(2, "photo-decoder")


class Wanted(NamedTuple):
    path: Path
    reduce: int
    stamp: tuple[int, int]  # size and time of the file, so that a replaced photo is decoded again


def reduction(screen_px_per_photo_px: float) -> int:
    """The smallest decode that is still sharp on screen."""
    level = math.floor(math.log2(1.1 / screen_px_per_photo_px))
    return _REDUCTIONS[min(max(level, 0), len(_REDUCTIONS) - 1)]


def wanted(path: Path, reduce: int) -> Wanted:
    try:
        status = path.stat()
    except OSError:
        return Wanted(path, reduce, (0, 0))
    return Wanted(path, reduce, (status.st_size, status.st_mtime_ns))


def _as_image(rgb: np.ndarray) -> QImage:
    """In the one format that Qt scales quickly. Its own conversion holds the GIL, and would stall a drag."""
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
    _decoded = Signal(object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._cache: dict[Wanted, QImage] = {}
        self._pending: dict[Wanted, Future[None]] = {}
        self._gone = gone = threading.Event()
        cache = self._cache
        self.destroyed.connect(lambda: gone.set())
        # At once, not when the garbage collector gets to it: the next project needs the memory.
        self.destroyed.connect(lambda: cache.clear())
        self._decoded.connect(self._store, Qt.ConnectionType.QueuedConnection)

    def has(self, photo: Wanted) -> bool:
        return photo in self._cache

    def picture(self, photo: Wanted) -> QImage | None:
        """The photo as wanted, else the nearest sharper copy at hand, else the nearest coarser one."""
        for reduce in sorted(
            _REDUCTIONS, key=lambda other: (other > photo.reduce, abs(other - photo.reduce))
        ):
            if (found := photo._replace(reduce=reduce)) in self._cache:
                self._cache[found] = self._cache.pop(found)
                return self._cache[found]
        return None

    def fetch(self, photos: Sequence[Wanted]) -> None:
        """Decode these, in order. Earlier wishes that have not been started are dropped."""
        for photo in list(self._pending):
            if self._pending[photo].cancel():
                del self._pending[photo]
        for photo in photos:
            if photo not in self._cache and photo not in self._pending:
                self._pending[photo] = _decoders.submit(self._decode, photo)

    def _decode(self, photo: Wanted) -> None:
        if self._gone.is_set():
            return
        result: QImage | FloraError
        try:
            result = _as_image(read_photo(photo.path, photo.reduce))
        except FloraError as error:
            result = error
        if not self._gone.is_set():
            self._decoded.emit(photo, result)

    def _store(self, photo: Wanted, result: QImage | FloraError) -> None:
        self._pending.pop(photo, None)
        if isinstance(result, FloraError):
            self.failed.emit(photo, result)
            return
        self._cache[photo] = result
        while (
            len(self._cache) > 1 and sum(image.sizeInBytes() for image in self._cache.values()) > _CACHE_BYTES
        ):
            del self._cache[next(iter(self._cache))]
        self.loaded.emit(photo)
