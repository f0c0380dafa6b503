"""Labelled photos, held in memory at the network's scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError, Problem
from floragui.core.frame import Frame
from floragui.core.limits import MEGABYTE
from floragui.core.parallel import in_parallel
from floragui.core.tiles import PADDING_GREY, View, plan_tiles
from floragui.engine.detect import read_resized
from floragui.formats.files import BadFile
from floragui.formats.photos.decode import photo_size

# Training begins once this much is read, and `rotate` brings in the rest.
_BYTES_AT_THE_START = 200 * MEGABYTE


@dataclass(frozen=True)
class LabelledPhoto:
    key: str
    path: Path
    boxes: Boxes
    frame: Frame | None = None


@dataclass(frozen=True)
class Example:
    photo: LabelledPhoto
    size: tuple[int, int]  # of the photo
    image: np.ndarray
    boxes: Boxes  # in pixels of `image`


def load_example(photo: LabelledPhoto, view: View) -> Example:
    size = photo_size(photo.path)
    resized = plan_tiles(size, view).size
    image = read_resized(photo.path, size, resized)
    factor = np.divide(resized, size).astype(np.float32)
    boxes = replace(photo.boxes, xyxy=photo.boxes.xyxy * np.tile(factor, 2))
    if photo.frame and photo.frame.contains(photo.boxes.centres).all():
        # Only the frame was labelled, so the buds outside it must not be taught as background.
        labelled = np.zeros(image.shape[:2], np.uint8)
        cv2.fillPoly(labelled, [(np.asarray(photo.frame.corners) * factor).astype(np.int32)], (1,))
        for left, top, right, bottom in boxes.xyxy.astype(int).tolist():
            labelled[top:bottom, left:right] = 1
        image = np.where(labelled[..., None], image, np.uint8(PADDING_GREY))
    return Example(photo, size, image, boxes)


class ExamplePool:
    """As many of the photos as fit in `most_bytes`. The others take their turn through `rotate`."""

    def __init__(
        self, photos: Sequence[LabelledPhoto], view: View, most_bytes: int, on_photo: Callable[[], object]
    ) -> None:
        self._view, self._most_bytes = view, most_bytes
        self.examples: list[Example] = []
        self.problems: list[Problem] = []
        self._waiting = [photos[index] for index in np.random.default_rng(0).permutation(len(photos))]
        held = tried = 0
        for _, loading in in_parallel(self._load, self._waiting):
            tried += 1
            if example := loading.result():
                self.examples.append(example)
                held += example.image.nbytes
            on_photo()
            if held >= min(most_bytes, _BYTES_AT_THE_START):
                break
        del self._waiting[:tried]
        if not self.examples:
            first = self.problems[0]
            raise FloraError(f"None of the labelled photos can be read. {first.file}: {first.message}")

    def rotate(self) -> None:
        if self._waiting and (example := self._load(self._waiting.pop(0))):
            is_full = sum(one.image.nbytes for one in self.examples) >= self._most_bytes
            leaving = self.examples[:1] if is_full else []
            self._waiting += [one.photo for one in leaving]
            # A new list, since other threads may be drawing from the old one.
            self.examples = [*self.examples[len(leaving) :], example]

    def _load(self, photo: LabelledPhoto) -> Example | None:
        try:
            return load_example(photo, self._view)
        except BadFile as error:
            self.problems.append(Problem(photo.key, error.reason))
            return None
