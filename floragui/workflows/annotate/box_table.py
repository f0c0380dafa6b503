"""Boxes from all over a project in one table, for the gallery and the mistakes queue."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from floragui.core.batch import Batch
from floragui.core.boxes import Boxes

# One photo's boxes, and for each a small number whose meaning is the caller's.
Tagged = tuple[Boxes, np.ndarray]


@dataclass(frozen=True, eq=False)
class BoxTable:
    """Rows are in the order of `photos`."""

    photos: Sequence[str]
    photo: np.ndarray  # index into `photos`
    boxes: Boxes
    tag: np.ndarray

    @classmethod
    def empty(cls, photos: Sequence[str]) -> Self:
        return cls.of(photos, (), 0)

    @classmethod
    def of(cls, photos: Sequence[str], batches: Iterable[Batch], tag: int) -> Self:
        """The batches must be in the order of `photos`."""
        photos = tuple(photos)
        numbers = {key: number for number, key in enumerate(photos)}
        places, boxes = [np.zeros(0, np.int32)], []
        for batch in batches:
            places.append(np.array([numbers[key] for key in batch.keys], np.int32).take(batch.photo))
            boxes.append(batch.boxes)
        photo = np.concatenate(places)
        return cls(photos, photo, Boxes.concat(boxes), np.full(len(photo), tag, np.int8))

    def __len__(self) -> int:
        return len(self.photo)

    def replacing(self, parts: Mapping[str, Tagged]) -> Self:
        """The table with these photos' rows exchanged for new ones."""
        numbers = [number for number, key in enumerate(self.photos) if key in parts]
        bounds = np.searchsorted(self.photo, np.array([numbers, np.add(numbers, 1)], np.int32)).T.tolist()
        pieces, kept_from = [], 0
        for number, (start, stop) in zip(numbers, bounds, strict=True):
            if start > kept_from:
                pieces.append(self._rows(slice(kept_from, start)))
            boxes, tag = parts[self.photos[number]]
            pieces.append((np.full(len(boxes), number, np.int32), boxes, tag.astype(np.int8)))
            kept_from = stop
        photo, all_boxes, tags = zip(*pieces, self._rows(slice(kept_from, None)), strict=True)
        joined = Boxes.concat([self.boxes[:0], *all_boxes])  # classes keep their numbers
        return type(self)(self.photos, np.concatenate(photo), joined, np.concatenate(tags))

    def by_photo(self, rows: np.ndarray) -> dict[str, Boxes]:
        rows = np.sort(rows)
        numbers, starts = np.unique(self.photo[rows], return_index=True)
        groups = np.split(rows, starts)[1:]
        return {self.photos[number]: self.boxes[group] for number, group in zip(numbers, groups, strict=True)}

    def _rows(self, rows: slice) -> tuple[np.ndarray, Boxes, np.ndarray]:
        return self.photo[rows], self.boxes[rows], self.tag[rows]
