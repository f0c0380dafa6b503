"""How many boxes each class has, in which splits, and how large they are."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from floragui.core.boxes import Boxes

# Sides are counted in bins of a twelfth of a doubling, so millions of boxes need no memory of their own.
BINS_PER_DOUBLING = 12
_BINS = 15 * BINS_PER_DOUBLING


@dataclass(eq=False)
class ClassFigures:
    name: str
    boxes: int = 0
    photos: int = 0
    by_split: Counter[str] = field(default_factory=Counter)
    # Boxes by side, the square root of their area: bin n is around 2 ** (n / BINS_PER_DOUBLING) pixels.
    sides: np.ndarray = field(default_factory=lambda: np.zeros(_BINS, np.int64))

    def side_at(self, share: float) -> int:
        """The side in pixels that this share of the boxes does not exceed, to within 3%."""
        return round(2 ** (int(np.searchsorted(self.sides.cumsum(), share * self.boxes)) / BINS_PER_DOUBLING))


def class_figures(boxes_by_photo: Mapping[str, Boxes], splits: Mapping[str, str]) -> list[ClassFigures]:
    """The commonest class first."""
    figures: dict[str, ClassFigures] = {}
    for key, boxes in boxes_by_photo.items():
        sizes = boxes.sizes
        doublings = np.log2(np.maximum(sizes[:, 0] * sizes[:, 1], 1)) / 2
        bins = np.minimum((doublings * BINS_PER_DOUBLING + 0.5).astype(int), _BINS - 1)
        cells = np.bincount(boxes.class_id * _BINS + bins, minlength=len(boxes.names) * _BINS)
        sides = cells.reshape(-1, _BINS)
        for name, row, count in zip(boxes.names, sides, sides.sum(axis=1).tolist(), strict=True):
            if count:
                entry = figures.get(name) or figures.setdefault(name, ClassFigures(name))
                entry.boxes += count
                entry.photos += 1
                entry.sides += row
                if splits[key]:
                    entry.by_split[splits[key]] += count
    return sorted(figures.values(), key=lambda entry: (-entry.boxes, entry.name))
