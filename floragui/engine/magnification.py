"""How much to zoom a camera's photos, so that their objects have the size that a model was trained on."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from floragui.core.parallel import in_threads
from floragui.core.tiles import PADDING_GREY, TileGrid
from floragui.engine.detect import PhotoDetector, read_resized
from floragui.formats.files import BadFile
from floragui.formats.photos.decode import photo_size

LARGEST_SCALE = 2.0  # Enlarging a photo further shows a network nothing new.
_FEWEST_BOXES = 10
# Whole octaves decode fastest, and photos near the model's own scale then stay at it.
_NEAR_A_WHOLE_OCTAVE = 0.35
_MOST_HALF_OCTAVES = 5
_WINDOW = TileGrid((640, 640), (640, 640), (0,), (0,))
# Where a window lies in the room that the photo leaves it. Few photos are looked at in several places.
_PLACES = np.array([(0.5, 0.5), (0, 0), (1, 1), (0, 1), (1, 0)])
_FEWEST_WINDOWS = 12
_BEST_BOXES, _FAINTEST_SCORE = 5, 0.02
# Responses above this share of the highest make up its peak.
_PEAK_SHARE = 0.8
# The best scores grow as about this power of the area in view, since there are more objects to pick from.
_AREA_POWER = 0.12


def median_side(box_sizes: np.ndarray) -> float:
    return float(np.median(np.sqrt(box_sizes.prod(1)).clip(min=1)))


def zoom_for_boxes(box_sizes: np.ndarray, wanted_side: float) -> float | None:
    """None if there are too few boxes to tell."""
    if len(box_sizes) < _FEWEST_BOXES:
        return None
    return _snapped(math.log2(wanted_side / median_side(box_sizes)))


def zoom_for_response(detector: PhotoDetector, photos: Sequence[Path], on_try: Callable[[], object]) -> float:
    """Where the model is surest of its best boxes, tried half an octave apart. 1 if it is sure of none."""
    scale = detector.metadata.view.scale or 1
    highest = min(_MOST_HALF_OCTAVES, max(math.floor(2 * math.log2(LARGEST_SCALE / scale)), 0))
    places = _PLACES[: math.ceil(_FEWEST_WINDOWS / max(len(photos), 1))]

    @cache
    def response(step: int) -> float:
        on_try()
        zoomed = scale * 2 ** (step / 2)
        responses = in_threads(lambda photo: _response(detector, photo, zoomed, places), photos)
        return float(np.mean(list(responses)))

    faint = min(detector.metadata.thresholds.values())
    low = high = 0
    while True:
        peak = max(map(response, range(low, high + 1)))
        # Until something is found, the search goes on to both sides.
        floor = _PEAK_SHARE * peak if peak >= faint else 0
        goes_lower = low > -_MOST_HALF_OCTAVES and response(low) >= floor
        goes_higher = high < highest and response(high) >= floor
        if not (goes_lower or goes_higher):
            break
        low, high = low - goes_lower, high + goes_higher
    if peak < faint:
        return 1.0
    steps = range(low, high + 1)
    middle = np.average(steps, weights=[max(response(step) - floor, 0) for step in steps])
    return _snapped(float(middle) / 2)


def _response(detector: PhotoDetector, photo: Path, scale: float, places: np.ndarray) -> float:
    """The mean of the best scores in a window, allowing for how much of the photo is in view."""
    try:
        width, height = size = photo_size(photo)
        # Only the window is enlarged, since the whole might not fit in memory.
        shrink, enlarge = min(scale, 1), max(scale, 1)
        image = read_resized(photo, size, (math.ceil(width * shrink), math.ceil(height * shrink)))
    except BadFile:
        return 0.0  # Detection reports it.
    in_view, at_own_scale = (
        np.minimum(np.divide(_WINDOW.size, by), size).prod()
        for by in (scale, detector.metadata.view.scale or 1)
    )
    # A wider view holds more objects, so more are taken. A narrower one has too few for that.
    share = in_view / at_own_scale
    taken = round(_BEST_BOXES * max(share, 1))
    spare = np.array(_WINDOW.size) - enlarge * np.array(image.shape[1::-1])
    best = []
    for shift in np.unique(np.where(spare < 0, places * spare, spare / 2).round(), axis=0):
        matrix = np.column_stack([enlarge * np.eye(2), shift])
        window = cv2.warpAffine(image, matrix, _WINDOW.size, borderValue=(PADDING_GREY,) * 3)
        scores = detector.detect_resized(window, _WINDOW, _FAINTEST_SCORE).score
        best.append(np.sort(scores)[-taken:].sum() / taken)
    return float(np.mean(best) / min(share, 1) ** _AREA_POWER)


def _snapped(octaves: float) -> float:
    whole = round(octaves)
    return 2.0 ** (whole if abs(octaves - whole) <= _NEAR_A_WHOLE_OCTAVE else math.floor(octaves) + 0.5)
