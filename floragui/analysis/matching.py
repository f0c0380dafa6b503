"""Pairs a detector's boxes with true ones as COCO does, many photos at a time and with no cap."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from floragui.core.boxes import Boxes, paired_iou

IOU_LEVELS = np.linspace(0.5, 0.95, 10)
# A batch of this many boxes stays in the processor's cache.
_BATCH_BOXES = 30_000


@dataclass(frozen=True)
class Matches:
    """The boxes of all photos, end to end. Bit i of a `levels` value stands for `IOU_LEVELS[i]`."""

    true_photo: np.ndarray
    true_class: np.ndarray
    true_difficult: np.ndarray
    true_partner_score: np.ndarray  # of the detection that took it at IoU 0.5, or -1
    found_photo: np.ndarray
    found_class: np.ndarray
    found_score: np.ndarray
    found_right_levels: np.ndarray
    found_ignored_levels: np.ndarray  # where it matches nothing but a difficult box
    # Overlapping pairs that differ in class, in the order in which they may be taken.
    crossed_found: np.ndarray
    crossed_true: np.ndarray


def match_boxes(truth: Sequence[Boxes], predicted: Sequence[Boxes], classes: Sequence[str]) -> Matches:
    """Match photo by photo. `classes` must name each class that has a box."""
    batches, true_before, found_before = [], 0, 0
    for photos in _batches(truth, predicted):
        true, true_photo = _joined(truth, photos, classes)
        found, found_photo = _joined(predicted, photos, classes)
        batches.append(_match_batch(true, true_photo, found, found_photo, true_before, found_before))
        true_before += len(true)
        found_before += len(found)
    return Matches(*(np.concatenate([getattr(b, field.name) for b in batches]) for field in fields(Matches)))


def take_in_order(found: np.ndarray, true: np.ndarray) -> np.ndarray:
    """Positions of the pairs taken by going down the list and using each box at most once.

    A pair that comes first for both of its boxes is certain to be taken, so each round takes all
    such pairs at once, and a few rounds do.
    """
    waiting = np.arange(len(found))
    taken = [waiting[:0]]
    first_for_found = np.empty(found.max(initial=0) + 1, np.intp)
    first_for_true = np.empty(true.max(initial=0) + 1, np.intp)
    while len(waiting):
        first_for_found[found] = first_for_true[true] = waiting[-1]
        np.minimum.at(first_for_found, found, waiting)
        np.minimum.at(first_for_true, true, waiting)
        certain = (first_for_found[found] == waiting) & (first_for_true[true] == waiting)
        taken.append(waiting[certain])
        first_for_found[found[certain]] = first_for_true[true[certain]] = -1
        free = (first_for_found[found] >= 0) & (first_for_true[true] >= 0)
        waiting, found, true = waiting[free], found[free], true[free]
    return np.concatenate(taken)


def falling_order(score: np.ndarray) -> np.ndarray:
    """Like a stable argsort of -score, but several times quicker: it sorts score and place as one integer."""
    bits = np.maximum(score, 0, dtype=np.float32).view(np.uint32) & np.uint32(0x7FFFFFFF)
    keys = (~bits).astype(np.uint64) << np.uint64(32) | np.arange(len(score), dtype=np.uint64)
    keys.sort()
    return keys.astype(np.uint32).astype(np.intp)


def _batches(truth: Sequence[Boxes], predicted: Sequence[Boxes]) -> Iterator[range]:
    start, boxes = 0, 0
    for photo, (true, found) in enumerate(zip(truth, predicted, strict=True)):
        if boxes >= _BATCH_BOXES:
            yield range(start, photo)
            start, boxes = photo, 0
        boxes += len(true) + len(found)
    yield range(start, len(truth))


def _joined(boxes: Sequence[Boxes], photos: range, classes: Sequence[str]) -> tuple[Boxes, np.ndarray]:
    parts = [boxes[photo] for photo in photos]
    numbers = np.arange(photos.start, photos.stop, dtype=np.int32)
    return Boxes.concat(parts).with_names(classes), np.repeat(numbers, [len(part) for part in parts])


def _overlapping_pairs(
    true: Boxes, true_photo: np.ndarray, found: Boxes, found_photo: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Detection, true box and IoU of each pair with an IoU of at least 0.5.

    Such a detection covers half of the true box, and so its centre. With the photos laid side by side
    and the centres sorted from left to right, each detection has only a short stretch to look at.
    """
    true_xyxy, found_xyxy = true.xyxy.astype(float), found.xyxy.astype(float)
    spacing = 2 * max(np.abs(true_xyxy).max(initial=0), np.abs(found_xyxy).max(initial=0)) + 2
    centre_x = (true_xyxy[:, 0] + true_xyxy[:, 2]) / 2 + true_photo * spacing
    by_x = np.argsort(centre_x)
    centre_x, centre_y = centre_x[by_x], true.centres[by_x, 1]

    # Searching in sorted order is far kinder to the branch predictor.
    left = found_xyxy[:, 0] + found_photo * spacing
    by_left = np.argsort(left)
    left, (x0, y0, x1, y1) = left[by_left], found.xyxy[by_left].T
    first = np.searchsorted(centre_x, left - 0.5)
    lengths = np.maximum(np.searchsorted(centre_x, left + (x1 - x0) + 0.5) - first, 0)
    places = np.repeat(first - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    y = centre_y[places]
    inside = np.flatnonzero((y >= np.repeat(y0 - 0.5, lengths)) & (y <= np.repeat(y1 + 0.5, lengths)))

    found_rows, true_rows = np.repeat(by_left, lengths)[inside], by_x[places[inside]]
    overlap = paired_iou(found_xyxy.take(found_rows, axis=0), true_xyxy.take(true_rows, axis=0))
    enough = overlap >= IOU_LEVELS[0]
    return found_rows[enough], true_rows[enough], overlap[enough]


def _match_batch(
    true: Boxes,
    true_photo: np.ndarray,
    found: Boxes,
    found_photo: np.ndarray,
    true_before: int,
    found_before: int,
) -> Matches:
    found_rows, true_rows, overlap = _overlapping_pairs(true, true_photo, found, found_photo)
    levels = (2 ** np.searchsorted(IOU_LEVELS, overlap, side="right") - 1).astype(np.uint16)
    same_class = found.class_id[found_rows] == true.class_id[true_rows]
    difficult = true.difficult[true_rows]

    def in_turn(pairs: np.ndarray) -> np.ndarray:
        """Surest detection first, and for each its closest box first; of equals, COCO takes the later."""
        rows = found_rows[pairs]
        return pairs[np.lexsort((-true_rows[pairs], -overlap[pairs], rows, -found.score[rows]))]

    right = np.zeros(len(found), np.uint16)
    partner_score = np.full(len(true), -1, np.float32)
    pairs = np.flatnonzero(same_class & ~difficult)
    found_once = np.bincount(found_rows[pairs])[found_rows[pairs]] == 1
    alone = found_once & (np.bincount(true_rows[pairs])[true_rows[pairs]] == 1)
    settled, contested = pairs[alone], in_turn(pairs[~alone])
    right[found_rows[settled]] = levels[settled]
    partner_score[true_rows[settled]] = found.score[found_rows[settled]]
    for level, least in enumerate(IOU_LEVELS):
        contested = contested[overlap[contested] >= least]
        taken = contested[take_in_order(found_rows[contested], true_rows[contested])]
        right[found_rows[taken]] |= np.uint16(1 << level)
        if level == 0:
            partner_score[true_rows[taken]] = found.score[found_rows[taken]]

    ignored = np.zeros(len(found), np.uint16)
    np.maximum.at(ignored, found_rows[same_class & difficult], levels[same_class & difficult])
    ignored &= ~right
    crossed = in_turn(np.flatnonzero(~same_class & ~difficult & ((right | ignored)[found_rows] & 1 == 0)))
    return Matches(
        true_photo,
        true.class_id,
        true.difficult,
        partner_score,
        found_photo,
        found.class_id,
        found.score,
        right,
        ignored,
        found_rows[crossed] + found_before,
        true_rows[crossed] + true_before,
    )
