"""How much to zoom a camera's photos, so that their objects have the size that a model was trained on."""

import math

import numpy as np

_FEWEST_BOXES = 3
# Whole octaves decode fastest, and photos near the model's own scale then stay at it.
_NEAR_A_WHOLE_OCTAVE = 0.35


def median_side(box_sizes: np.ndarray) -> float:
    return float(np.median(np.sqrt(box_sizes.prod(1)).clip(min=1)))


def zoom_for_boxes(box_sizes: np.ndarray, wanted_side: float) -> float | None:
    """None if there are too few boxes to tell."""
    return (
        _snapped(math.log2(wanted_side / median_side(box_sizes))) if len(box_sizes) >= _FEWEST_BOXES else None
    )


def _snapped(octaves: float) -> float:
    whole = round(octaves)
    return 2.0 ** (whole if abs(octaves - whole) <= _NEAR_A_WHOLE_OCTAVE else math.floor(octaves) + 0.5)
