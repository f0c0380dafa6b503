"""Proposes the quadrat frame where a marker frame is plain to see.

A frame is four bars of one colour that leaves do not have. Bright leaves and stems may have the colour,
but not two straight edges along most of a side, so that is what is tested.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import cv2
import numpy as np

from floragui.core.errors import FloraError
from floragui.core.frame import Frame

_WORKING_PX = 912
_REACH_PX = 36  # how far from its line a bar's edges are looked for
_MOST_BARS = 10
_LEAST_SIDE_SEEN = 0.45
_LEAST_MEAN_SEEN = 0.6
_LEAST_AREA = 0.08  # of the photo
# Ranges of hue (0 to 255), saturation and value: white in sun, white or metal, red, yellow, blue.
_PAINTS = (
    ((0, 255), (0, 45), (205, 255)),
    ((0, 255), (0, 60), (125, 255)),
    ((225, 22), (110, 255), (80, 255)),
    ((22, 45), (140, 255), (150, 255)),
    ((135, 185), (100, 255), (80, 255)),
)


@dataclass(frozen=True)
class _Bar:
    edges: np.ndarray  # (2 edges, 2 points, xy)
    seen: np.ndarray  # points along it, a pixel apart, at which both edges show
    width: float

    @property
    def direction(self) -> np.ndarray:
        run = self.edges[0, 1] - self.edges[0, 0]
        return run / np.linalg.norm(run)

    def edge_facing(self, other: "_Bar") -> np.ndarray:
        normal = self.direction[::-1] * (1, -1)
        return self.edges[np.abs((self.edges[:, 0] - other.seen.mean(axis=0)) @ normal).argmin()]


def find_frame(rgb: np.ndarray) -> Frame | None:
    """The frame's inner corners, in the pixels of `rgb`."""
    height, width = rgb.shape[:2]
    shrink = max(max(width, height) / _WORKING_PX, 1)
    size = (round(width / shrink), round(height / shrink))
    if min(size) < 2 * _REACH_PX:
        return None
    hsv = cv2.cvtColor(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2HSV_FULL)
    candidates = [frame for mask in _paint_masks(hsv) for frame in _frames(_bars(mask), size)]
    if not candidates:
        return None
    # Strings may divide a frame, so the largest is wanted. Its tightest reading is the inner edge.
    largest = max(map(_area, candidates))
    corners = min((frame for frame in candidates if _area(frame) > 0.95 * largest), key=_area)
    return Frame(np.clip((corners + 0.5) * (width / size[0], height / size[1]), 0, (width, height)))


def _area(corners: np.ndarray) -> float:
    return cv2.contourArea(corners.astype(np.float32))


def _paint_masks(hsv: np.ndarray) -> Iterator[np.ndarray]:
    for paint in _PAINTS:
        low, high = np.array(paint, np.uint8).T
        # Unsigned subtraction wraps, as hue does.
        mask = (hsv - low <= high - low).all(axis=2)
        if 0.003 < mask.mean() < 0.45:
            yield mask.astype(np.uint8)


def _bars(mask: np.ndarray) -> list[_Bar]:
    shortest = min(mask.shape) // 6
    depth = cv2.distanceTransform(mask, cv2.DIST_L2, 3)
    spine = (depth > 0) & (depth + 1 > cv2.dilate(depth, np.ones((5, 5), np.uint8)))
    lines = cv2.HoughLines(spine.astype(np.uint8), 2, np.pi / 360, shortest)
    bars: list[_Bar] = []
    tried = np.empty((0, 2))
    for distance, angle in () if lines is None else lines.reshape(-1, 2)[:2000].tolist():
        normal = np.array([np.cos(angle), np.sin(angle)])
        middle = np.array(mask.shape[::-1]) / 2
        offset = distance - middle @ normal
        turn = np.abs(tried[:, 1] - angle)
        same_way = (turn < 0.1) & (np.abs(tried[:, 0] - offset) < _REACH_PX / 2)
        opposite_way = (turn > np.pi - 0.1) & (np.abs(tried[:, 0] + offset) < _REACH_PX / 2)
        if (same_way | opposite_way).any():
            continue
        tried = np.vstack([tried, (offset, angle)])
        bar = _bar_along(mask, middle + offset * normal, normal)
        if bar is not None and len(bar.seen) >= shortest:
            bars.append(bar)
        if len(bars) == _MOST_BARS or len(tried) == 3 * _MOST_BARS:
            break
    return bars


def _bar_along(mask: np.ndarray, origin: np.ndarray, normal: np.ndarray) -> _Bar | None:
    """Fit both edges of the paint that lies on a line."""
    direction = normal[::-1] * (1, -1)
    half = int(np.hypot(*mask.shape) / 2)
    corner = origin - half * direction - _REACH_PX * normal
    strip = cv2.warpAffine(
        mask,
        np.column_stack([normal, direction, corner]),
        (2 * _REACH_PX + 1, 2 * half),
        flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP,
    )
    runs = np.stack([strip[:, _REACH_PX::-1].argmin(axis=1), strip[:, _REACH_PX:].argmin(axis=1)])
    rows = np.flatnonzero((runs > 0).all(axis=0))
    if len(rows) < 20:
        return None
    offsets = (runs[:, rows] - 0.5) * [[-1], [1]]
    width = float(np.median(offsets[1] - offsets[0]))
    fits = np.array([_robust_line(rows, edge) for edge in offsets])
    straight = (np.abs(fits[:, :1] * rows + fits[:, 1:] - offsets) <= 1.3 + 0.06 * width).all(axis=0)
    ends = np.array([0, 2 * half])
    start = origin - half * direction
    edges = start + ends[:, None] * direction + (fits[:, :1] * ends + fits[:, 1:])[..., None] * normal
    return _Bar(edges, start + rows[straight, None] * direction, width)


def _robust_line(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Slope and intercept of the line through most points; leaves hide the edge at the others."""
    half = len(x) // 2
    slope = np.median((y[half : 2 * half] - y[:half]) / (x[half : 2 * half] - x[:half]))
    residuals = y - slope * x
    miss = np.abs(residuals - np.median(residuals))
    near = miss <= max(1.5, np.quantile(miss, 0.25))
    return np.polyfit(x[near], y[near], 1)


def _frames(bars: list[_Bar], size: tuple[int, int]) -> Iterator[np.ndarray]:
    opposite = [(a, b) for a, b in combinations(bars, 2) if abs(a.direction @ b.direction) > 0.88]
    for (top, bottom), (left, right) in combinations(opposite, 2):
        sides = [top, right, bottom, left]
        widths = [bar.width for bar in sides]
        square = all(abs(sides[i - 1].direction @ sides[i].direction) < 0.55 for i in range(4))
        if not square or max(widths) > 2.5 * min(widths):
            continue
        inner = [sides[i].edge_facing(sides[i - 2]) for i in range(4)]
        corners = np.array([_crossing(inner[i - 1], inner[i]) for i in range(4)])
        if _is_plausible(corners, size) and _is_seen(sides, corners):
            yield corners


def _crossing(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    run = first[1] - first[0]
    share, _ = np.linalg.solve(np.column_stack([run, second[0] - second[1]]), second[0] - first[0])
    return first[0] + share * run


def _is_plausible(corners: np.ndarray, size: tuple[int, int]) -> bool:
    try:
        Frame(corners)
    except FloraError:
        return False
    in_photo = (np.abs(corners / size - 0.5) < 0.505).all()
    return bool(in_photo) and _area(corners) >= _LEAST_AREA * size[0] * size[1]


def _is_seen(sides: list[_Bar], corners: np.ndarray) -> bool:
    shares = []
    for bar, start, end in zip(sides, corners, np.roll(corners, -1, axis=0), strict=True):
        length = np.linalg.norm(end - start)
        along = (bar.seen - start) @ (end - start) / length**2
        between = ((along >= 0) & (along <= 1)).sum()
        if len(along) - between > 0.3 * length:
            return False  # it runs on past the corners: a trellis or a rack
        shares.append(between / length)
    return min(shares) >= _LEAST_SIDE_SEEN and sum(shares) / 4 >= _LEAST_MEAN_SEEN
