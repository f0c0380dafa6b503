"""Cuts varied training crops: other places, sizes, turns, light and cameras."""

from collections.abc import Sequence

import cv2
import numpy as np

from floragui.core.boxes import areas, clip
from floragui.core.tiles import PADDING_GREY
from floragui.engine.training.examples import Example

_MOSAIC_SHARE = 0.15
_NEAR_A_BOX_SHARE = 0.7
_LEAST_VISIBLE = 0.3
_LUMA = np.array([[0.30, 0.59, 0.11]])


def make_batch(
    examples: Sequence[Example], count: int, side: int, strength: float, random: np.random.Generator
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Images, and for each the rows of xmin, ymin, xmax, ymax and class."""
    # Crowded photos hold more to learn, but empty ones must still be seen.
    weights = np.array([len(example.boxes) + 3 for example in examples]) ** 0.6
    chosen = random.choice(len(examples), (count, 4), p=weights / weights.sum())
    images, targets = np.empty((count, side, side, 3), np.uint8), []
    for image, indices in zip(images, chosen, strict=True):
        cells = [(0, 0, side, side)]
        if random.random() < _MOSAIC_SHARE:
            x, y = random.integers(side // 4, 3 * side // 4, 2).tolist()
            cells = [(0, 0, x, y), (x, 0, side, y), (0, y, x, side), (x, y, side, side)]
        rows = []
        for (left, top, right, bottom), index in zip(cells, indices, strict=False):
            crop, target = _crop(examples[index], right - left, bottom - top, strength, random)
            image[top:bottom, left:right] = _other_camera(crop, strength, random)
            rows.append(target + np.array([left, top, left, top, 0]))
        targets.append(np.vstack(rows).astype(np.float32))
    return images, targets


def _octaves(random: np.random.Generator, most: float, count: int = 1) -> np.ndarray:
    return 2 ** random.uniform(-most, most, count)


def _crop(
    example: Example, width: int, height: int, strength: float, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    # Flips and quarter turns only: a box around a freely turned box is no longer tight.
    turn = np.diag(_octaves(random, 0.6 * strength) * _octaves(random, 0.1, 2) * random.choice([-1, 1], 2))
    turn = turn[::-1] if random.random() < 0.5 else turn
    size, middle = np.array(example.image.shape[1::-1]), np.array([width, height]) / 2
    reach = np.minimum(np.abs(np.linalg.solve(turn, middle)), size / 2)
    boxes = example.boxes
    if len(boxes) and random.random() < _NEAR_A_BOX_SHARE:
        centre = random.choice(boxes.centres) + random.uniform(-0.8, 0.8, 2) * reach
    else:
        centre = random.uniform(0, size)
    shift = middle - turn @ centre.clip(reach, size - reach)
    # OpenCV puts whole numbers at the middle of a pixel, and boxes put them at its corner.
    matrix = np.column_stack([turn, shift + turn.sum(1) / 2 - 0.5])
    image = cv2.warpAffine(example.image, matrix, (width, height), borderValue=(PADDING_GREY,) * 3)

    centres, halves = boxes.centres @ turn.T + shift, boxes.sizes @ np.abs(turn.T) / 2
    whole = np.hstack([centres - halves, centres + halves])
    seen = clip(whole, width, height)
    kept = (areas(seen) > _LEAST_VISIBLE * areas(whole)) & (seen[:, 2:] - seen[:, :2] > 2).all(1)
    return image, np.column_stack([seen, boxes.class_id])[kept]


def _other_camera(image: np.ndarray, strength: float, random: np.random.Generator) -> np.ndarray:
    """Exposure, white balance, saturation, contrast and sharpness. Hue stays: it may tell the class."""
    saturation = _octaves(random, 0.7 * strength)
    gains = _octaves(random, 0.4 * strength) * _octaves(random, 0.15 * strength, 3)
    image = cv2.transform(image, (np.eye(3) * saturation + (1 - saturation) * _LUMA) * gains)
    if random.random() < 0.3 * strength:
        blur = random.uniform(-1, 1)  # below zero it sharpens
        image = cv2.addWeighted(image, 1 - blur, cv2.GaussianBlur(image, (5, 5), 1), blur, 0)
    gamma = np.linspace(0, 1, 256) ** _octaves(random, 0.5 * strength)
    return cv2.LUT(image, (gamma * 255).round().astype(np.uint8))
