"""Which part of the photo is on screen, and how large."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

MAX_SCALE = 32.0
_FIT_MARGIN_PX = 6
# Zoomed in, the photo's edge may come this far inside the window, so that a bud on it can be worked on.
_OVERSCROLL = 0.25


class Viewport:
    """screen = photo * scale + offset, in the widget's own pixels."""

    def __init__(self) -> None:
        self.photo_size = np.ones(2)
        self.size = np.array([640.0, 480.0])
        self.scale = 1.0
        self.offset = np.zeros(2)
        self.fit: Literal["window", "width"] | None = "window"

    def to_screen(self, points: ArrayLike) -> np.ndarray:
        """Also takes boxes, which are pairs of points."""
        array = np.asarray(points, float)
        return (array.reshape(-1, 2) * self.scale + self.offset).reshape(array.shape)

    def to_photo(self, points: ArrayLike) -> np.ndarray:
        return (np.asarray(points, float) - self.offset) / self.scale

    @property
    def visible(self) -> np.ndarray:
        return self.to_photo(np.outer((0, 1), self.size)).ravel()

    def scale_for(self, photo_size: ArrayLike) -> float:
        """The scale that a photo of this size would be shown at."""
        fitting = np.maximum(self.size - 2 * _FIT_MARGIN_PX, 1) / np.asarray(photo_size)
        return {"window": float(fitting.min()), "width": float(fitting[0]), None: self.scale}[self.fit]

    def set_photo_size(self, photo_size: tuple[int, int]) -> None:
        """The zoom carries over from photo to photo."""
        self.photo_size = np.array(photo_size, float)
        self._settle()

    def resize(self, width: int, height: int) -> None:
        size = np.array([width, height], float)
        self.offset = self.offset + (size - self.size) / 2
        self.size = size
        self._settle()

    def fit_to(self, fit: Literal["window", "width"]) -> None:
        self.fit, self.offset = fit, np.zeros(2)
        self._settle()

    def zoom_to(self, scale: float, anchor: ArrayLike | None = None) -> None:
        """The photo point under `anchor`, by default the middle of the screen, stays where it is."""
        anchor = self.size / 2 if anchor is None else np.asarray(anchor, float)
        smallest = min(float((self.size / self.photo_size).min()) / 2, 1)
        fixed = self.to_photo(anchor)
        self.fit, self.scale = None, min(max(scale, smallest), MAX_SCALE)
        self.offset = anchor - fixed * self.scale
        self._settle()

    def pan(self, screen_delta: ArrayLike) -> None:
        self.offset = self.offset + np.asarray(screen_delta, float)
        self._settle()

    def show_area(self, xyxy: np.ndarray) -> None:
        self.fit = None
        self.scale = min(float((self.size / np.maximum(xyxy[2:] - xyxy[:2], 1)).min()), MAX_SCALE)
        self.centre_on(xyxy)

    def centre_on(self, xyxy: np.ndarray) -> None:
        self.offset = self.size / 2 - (xyxy[:2] + xyxy[2:]) / 2 * self.scale
        self._settle()

    def _settle(self) -> None:
        self.scale = self.scale_for(self.photo_size)
        spare = self.size - self.photo_size * self.scale
        if self.fit:
            self.offset = np.where(spare >= 0, spare / 2, np.clip(self.offset, spare, 0))
        elif (spare >= 0).all():
            self.offset = spare / 2
        else:
            slack = self.size * _OVERSCROLL
            self.offset = np.clip(self.offset, np.minimum(spare, 0) - slack, np.maximum(spare, 0) + slack)
