"""The lengths of boxes in mm, where a frame of known size gives the scale."""

import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.frame import Frame

_EDGE_PIXELS = 1.5


def lengths_mm(
    boxes: Boxes, frame: Frame, frame_cm: tuple[float, float], photo_size: tuple[int, int]
) -> np.ndarray:
    """Each box's longer side, in the plane of the frame. NaN for one that the photo's edge cuts short."""
    sides = np.linalg.norm(np.roll(frame.corners, -1, axis=0) - frame.corners, axis=1)
    # The camera may have been held either way round to an oblong frame.
    across_is_longer = sides[0] + sides[2] > sides[1] + sides[3]
    frame_mm = 10 * np.array(sorted(frame_cm, reverse=bool(across_is_longer)))
    lengths = []
    for half in (boxes.sizes * (0.5, 0), boxes.sizes * (0, 0.5)):
        ends = frame.to_unit(boxes.centres + half) - frame.to_unit(boxes.centres - half)
        lengths.append(np.linalg.norm(ends * frame_mm, axis=1))
    cut = (boxes.xyxy[:, :2] < _EDGE_PIXELS) | (boxes.xyxy[:, 2:] > np.subtract(photo_size, _EDGE_PIXELS))
    return np.where(cut.any(axis=1), np.nan, np.maximum(*lengths))
