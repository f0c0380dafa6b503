"""Labelled photos, held in memory at the network's scale."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import ArrayLike

from floragui.core.boxes import Boxes, areas, clip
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
_SAMPLE_PHOTOS, _SAMPLE_PIXELS = 6, 3_000_000
LEAST_VISIBLE = 0.3  # of a cut box, for it to stay a label


@dataclass(frozen=True)
class LabelledPhoto:
    key: str
    path: Path
    boxes: Boxes
    frame: Frame | None = None
    fingerprint: str = ""
    zoom: float = 1.0  # its camera's scale, as a multiple of the view's


@dataclass(frozen=True)
class Example:
    photo: LabelledPhoto
    size: tuple[int, int]  # of the photo, or of this part of it
    image: np.ndarray
    boxes: Boxes  # in pixels of `image`

    def part(self, xyxy: ArrayLike) -> "Example":
        """The same for a rectangle, given in pixels of the photo."""
        factor = np.tile(np.divide(self.image.shape[1::-1], self.size), 2)
        left, top, right, bottom = (
            clip(np.asarray(xyxy) * factor, *self.image.shape[1::-1]).round().astype(int)
        )
        whole = self.boxes.xyxy - np.array([left, top, left, top], np.float32)
        visible = clip(whole, right - left, bottom - top)
        boxes = replace(self.boxes, xyxy=visible)[areas(visible) > LEAST_VISIBLE * areas(whole)]
        size = round((right - left) / factor[0]), round((bottom - top) / factor[1])
        return Example(self.photo, size, self.image[top:bottom, left:right], boxes)


def sample_of(examples: Sequence[Example]) -> list[Example]:
    """Few enough pixels to score in about a second: the latest examples, each cut around its middle box."""
    chosen, parts = [one for one in examples if len(one.boxes)][-_SAMPLE_PHOTOS:], []
    for one in chosen:
        to_photo = np.divide(one.size, one.image.shape[1::-1])
        half = np.minimum((_SAMPLE_PIXELS / len(chosen)) ** 0.5 * to_photo, one.size) / 2
        centres = one.boxes.centres * to_photo
        middle = centres[np.abs(centres - np.median(centres, 0)).sum(1).argmin()].clip(half, one.size - half)
        parts.append(one.part([*(middle - half), *(middle + half)]))
    return parts


def load_example(photo: LabelledPhoto, view: View) -> Example:
    size = photo_size(photo.path)
    resized = plan_tiles(size, view.zoomed(photo.zoom)).size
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
