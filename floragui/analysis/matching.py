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
    detected_photo: np.ndarray
    detected_class: np.ndarray
    detected_score: np.ndarray
    detected_right_levels: np.ndarray
    detected_ignored_levels: np.ndarray  # where it matches nothing but a difficult box
    # Overlapping pairs that differ in class, in the order in which they may be taken.
    crossed_detected: np.ndarray
    crossed_true: np.ndarray


def match_boxes(truth: Sequence[Boxes], predicted: Sequence[Boxes], classes: Sequence[str]) -> Matches:
    """Match photo by photo. `classes` must name each class that has a box."""
    batches, true_before, detected_before = [], 0, 0
    for photos in _batches(truth, predicted):
        true, true_photo = _concatenated(truth, photos, classes)
        detected, detected_photo = _concatenated(predicted, photos, classes)
        batches.append(_match_batch(true, true_photo, detected, detected_photo, true_before, detected_before))
        true_before += len(true)
        detected_before += len(detected)
    return Matches(*(np.concatenate([getattr(b, field.name) for b in batches]) for field in fields(Matches)))


def greedy_match(detected: np.ndarray, true: np.ndarray) -> np.ndarray:
    """Positions of the pairs taken by going down the list and using each box at most once.

    A pair that comes first for both of its boxes is certain to be taken, so each round takes all
    such pairs at once, and a few rounds do.
    """
    waiting = np.arange(len(detected))
    taken = [waiting[:0]]
    first_for_detected = np.empty(detected.max(initial=0) + 1, np.intp)
    first_for_true = np.empty(true.max(initial=0) + 1, np.intp)
    while len(waiting):
        first_for_detected[detected] = first_for_true[true] = waiting[-1]
        np.minimum.at(first_for_detected, detected, waiting)
        np.minimum.at(first_for_true, true, waiting)
        certain = (first_for_detected[detected] == waiting) & (first_for_true[true] == waiting)
        taken.append(waiting[certain])
        first_for_detected[detected[certain]] = first_for_true[true[certain]] = -1
        free = (first_for_detected[detected] >= 0) & (first_for_true[true] >= 0)
        waiting, detected, true = waiting[free], detected[free], true[free]
    return np.concatenate(taken)


def falling_order(score: np.ndarray) -> np.ndarray:
    """Like a stable argsort of -score, but several times quicker: it sorts score and place as one integer."""
    bits = np.maximum(score, 0, dtype=np.float32).view(np.uint32) & np.uint32(0x7FFFFFFF)
    keys = (~bits).astype(np.uint64) << np.uint64(32) | np.arange(len(score), dtype=np.uint64)
    keys.sort()
    return keys.astype(np.uint32).astype(np.intp)


def _batches(truth: Sequence[Boxes], predicted: Sequence[Boxes]) -> Iterator[range]:
    start, boxes = 0, 0
    for photo, (true, detected) in enumerate(zip(truth, predicted, strict=True)):
        if boxes >= _BATCH_BOXES:
            yield range(start, photo)
            start, boxes = photo, 0
        boxes += len(true) + len(detected)
    yield range(start, len(truth))


def _concatenated(boxes: Sequence[Boxes], photos: range, classes: Sequence[str]) -> tuple[Boxes, np.ndarray]:
    parts = [boxes[photo] for photo in photos]
    numbers = np.arange(photos.start, photos.stop, dtype=np.int32)
    return Boxes.concat(parts).with_names(classes), np.repeat(numbers, [len(part) for part in parts])


def _overlapping_pairs(
    true: Boxes, true_photo: np.ndarray, detected: Boxes, detected_photo: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Detection, true box and IoU of each pair with an IoU of at least 0.5.

    Such a detection covers half of the true box, and so its centre. With the photos laid side by side
    and the centres sorted from left to right, each detection has only a short stretch to look at.
    """
    true_xyxy, detected_xyxy = true.xyxy.astype(float), detected.xyxy.astype(float)
    spacing = 2 * max(np.abs(true_xyxy).max(initial=0), np.abs(detected_xyxy).max(initial=0)) + 2
    centre_x = (true_xyxy[:, 0] + true_xyxy[:, 2]) / 2 + true_photo * spacing
    by_x = np.argsort(centre_x)
    centre_x, centre_y = centre_x[by_x], true.centres[by_x, 1]

    # Searching in sorted order is far kinder to the branch predictor.
    left = detected_xyxy[:, 0] + detected_photo * spacing
    by_left = np.argsort(left)
    left, (x0, y0, x1, y1) = left[by_left], detected.xyxy[by_left].T
    first = np.searchsorted(centre_x, left - 0.5)
    lengths = np.maximum(np.searchsorted(centre_x, left + (x1 - x0) + 0.5) - first, 0)
    places = np.repeat(first - (np.cumsum(lengths) - lengths), lengths) + np.arange(lengths.sum())
    y = centre_y[places]
    inside = np.flatnonzero((y >= np.repeat(y0 - 0.5, lengths)) & (y <= np.repeat(y1 + 0.5, lengths)))

    detected_rows, true_rows = np.repeat(by_left, lengths)[inside], by_x[places[inside]]
    overlap = paired_iou(detected_xyxy.take(detected_rows, axis=0), true_xyxy.take(true_rows, axis=0))
    enough = overlap >= IOU_LEVELS[0]
    return detected_rows[enough], true_rows[enough], overlap[enough]


def _match_batch(
    true: Boxes,
    true_photo: np.ndarray,
    detected: Boxes,
    detected_photo: np.ndarray,
    true_before: int,
    detected_before: int,
) -> Matches:
    detected_rows, true_rows, overlap = _overlapping_pairs(true, true_photo, detected, detected_photo)
    levels = (2 ** np.searchsorted(IOU_LEVELS, overlap, side="right") - 1).astype(np.uint16)
    same_class = detected.class_id[detected_rows] == true.class_id[true_rows]
    difficult = true.difficult[true_rows]

    def by_priority(pairs: np.ndarray) -> np.ndarray:
        """Surest detection first, and for each its closest box first; of equals, COCO takes the later."""
        rows = detected_rows[pairs]
        return pairs[np.lexsort((-true_rows[pairs], -overlap[pairs], rows, -detected.score[rows]))]

    right = np.zeros(len(detected), np.uint16)
    partner_score = np.full(len(true), -1, np.float32)
    pairs = np.flatnonzero(same_class & ~difficult)
    detected_once = np.bincount(detected_rows[pairs])[detected_rows[pairs]] == 1
    alone = detected_once & (np.bincount(true_rows[pairs])[true_rows[pairs]] == 1)
    settled, contested = pairs[alone], by_priority(pairs[~alone])
    right[detected_rows[settled]] = levels[settled]
    partner_score[true_rows[settled]] = detected.score[detected_rows[settled]]
    for level, least in enumerate(IOU_LEVELS):
        contested = contested[overlap[contested] >= least]
        taken = contested[greedy_match(detected_rows[contested], true_rows[contested])]
        right[detected_rows[taken]] |= np.uint16(1 << level)
        if level == 0:
            partner_score[true_rows[taken]] = detected.score[detected_rows[taken]]

    ignored = np.zeros(len(detected), np.uint16)
    np.maximum.at(ignored, detected_rows[same_class & difficult], levels[same_class & difficult])
    ignored &= ~right
    unmatched = (right | ignored)[detected_rows] & 1 == 0
    crossed = by_priority(np.flatnonzero(~same_class & ~difficult & unmatched))
    return Matches(
        true_photo,
        true.class_id,
        true.difficult,
        partner_score,
        detected_photo,
        detected.class_id,
        detected.score,
        right,
        ignored,
        detected_rows[crossed] + detected_before,
        true_rows[crossed] + true_before,
    )
