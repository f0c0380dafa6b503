"""The boxes of many photos end to end, since a season is too slow to work through photo by photo."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.frame import Frame


@dataclass(frozen=True, eq=False)
class Batch:
    """Rows are in the order of `keys`."""

    keys: Sequence[str]
    photo: np.ndarray  # index into `keys`
    boxes: Boxes

    def where(self, chosen: np.ndarray) -> Self:
        if chosen.all():
            return self
        rows = np.flatnonzero(chosen)
        return replace(self, photo=self.photo[rows], boxes=self.boxes.take(rows))

    def totals(self, chosen: np.ndarray) -> np.ndarray:
        """For each photo, how many of its rows are chosen."""
        return np.diff(np.searchsorted(np.flatnonzero(chosen), self._bounds))

    def in_frames(self, frames: Mapping[str, Frame]) -> np.ndarray:
        """Which boxes count. On a photo without a frame, all do."""
        inside, bounds = np.ones(len(self.photo), bool), self._bounds
        for number, key in enumerate(self.keys):
            if frame := frames.get(key):
                rows = slice(bounds[number], bounds[number + 1])
                inside[rows] = frame.contains(self.boxes[rows].centres)
        return inside

    @property
    def _bounds(self) -> np.ndarray:
        return np.searchsorted(self.photo, np.arange(len(self.keys) + 1, dtype=self.photo.dtype))
