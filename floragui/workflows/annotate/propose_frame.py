"""Looks for the quadrat frame in a photo."""

from pathlib import Path

import numpy as np

from floragui.core.frame import Frame
from floragui.formats.photos.decode import read_photo

_SEARCH_SIDE_PX = 900


def propose_frame(photo: Path, size: tuple[int, int]) -> Frame | None:
    from floragui.analysis.frame_finder import find_frame

    reduce = next((reduce for reduce in (8, 4, 2) if max(size) / reduce >= _SEARCH_SIDE_PX), 1)
    frame = find_frame(read_photo(photo, reduce))
    return frame and Frame(np.rint(np.array(frame.corners) * reduce))
