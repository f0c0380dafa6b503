"""The box that a click of the review tool would add, and the other sizes that it could have."""

from collections.abc import Callable

import numpy as np

_STEADY_PX = 6  # a hand that turns the wheel moves the pointer a little


class Preview:
    def __init__(self) -> None:
        # For a point of the photo: boxes from the smallest to the largest, and which to offer first.
        self.sizes_at: Callable[[np.ndarray], tuple[np.ndarray, int]] | None = None
        self.reset()

    def reset(self) -> None:
        self._sizes, self._chosen = np.zeros((0, 4)), 0
        self._point: np.ndarray | None = None
        self._stepped = False

    def at(self, point: np.ndarray, scale: float) -> np.ndarray | None:
        """A size that the person has chosen holds until the pointer leaves the place."""
        reach = _STEADY_PX / scale if self._stepped else 0
        if self.sizes_at and (self._point is None or np.abs(point - self._point).max() > reach):
            self._sizes, self._chosen = self.sizes_at(point)
            self._point, self._stepped = point, False
        return self._sizes[self._chosen] if len(self._sizes) else None

    def step(self, steps: int) -> None:
        self._chosen, self._stepped = int(np.clip(self._chosen + steps, 0, len(self._sizes) - 1)), True
