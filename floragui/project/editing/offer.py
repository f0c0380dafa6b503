"""What the canvas offers a reviewer. It aims at the fewest edits, where a count aims at the least bias."""

from dataclasses import replace

import numpy as np

from floragui.core.boxes import Boxes, areas, clip, closest, is_among, nearby_blocks, paired_iou
from floragui.core.frame import in_frame
from floragui.project.editing.suggestions import SAME_OBJECT_IOU, Shown

_DECIDED_IOU = 0.3  # a faint box that overlaps a person's this much is about the same object
_POINTING_REACH = 0.35  # of a box's size, from its centre
_SIZE_STEP = 1.3
_CROWD, _CROWD_OVERLAPPING = 150, 25


def offered(shown: Shown) -> Shown:
    """Without the suggestions that are outside the frame, or that lie in or around a surer one."""
    if shown.predicted is None or not shown.suggested.any():
        return shown
    wanted = is_among(shown.ids, shown.predicted.ids[shown.predicted.distinct])
    if frame := shown.snapshot.frame:
        wanted &= frame.contains(shown.boxes.centres)
    rows = np.flatnonzero(wanted | ~shown.suggested)
    return replace(shown, boxes=shown.boxes.take(rows), ids=shown.ids[rows])


def faint_boxes(shown: Shown) -> Boxes:
    """The likeliest predictions under the threshold, where nothing is marked or decided yet."""
    predicted, snapshot = shown.predicted, shown.snapshot
    if predicted is None:
        return Boxes.of()
    faint = in_frame(
        predicted.boxes.take(np.flatnonzero(predicted.distinct & (predicted.margin < 0))), snapshot.frame
    )
    overlap = closest(faint, Boxes.concat([snapshot.boxes, snapshot.dismissed]))[1]
    return faint.take(np.flatnonzero(overlap < _DECIDED_IOU))


def best_hidden_at(shown: Shown, point: np.ndarray) -> np.ndarray:
    """The corners of the predictions centred near a point that are not on screen already. Best first."""
    if shown.predicted is None:
        return np.zeros((0, 4))
    boxes = shown.predicted.boxes
    off_centre = (np.abs(boxes.centres - point) / np.maximum(boxes.sizes, 1)).max(axis=1)
    rows = np.flatnonzero(off_centre <= _POINTING_REACH)
    if len(rows):
        rows = rows[closest(boxes[rows], shown.boxes)[1] < SAME_OBJECT_IOU]
    # Of two with like scores, the one centred on the point is the object, and the other a clump around it.
    return boxes.xyxy[rows[np.argsort(-boxes.score[rows] * (1 - 2 * off_centre[rows]) ** 2)]]


def sizes_at(
    found: np.ndarray, point: np.ndarray, typical: np.ndarray, photo_size: tuple[int, int]
) -> tuple[np.ndarray, int]:
    """Boxes for an object at a point, from the smallest to the largest, and which to offer first.

    That is the best of those `found`, or else one of the `typical` size.
    """
    halves = typical / 2 * _SIZE_STEP ** np.array([0, -1, 1, -2, 2, -3, 3, 4])[:, None]
    xyxy = clip(np.vstack([found, np.hstack([point - halves, point + halves])]), *photo_size)
    alike = np.tril(paired_iou(xyxy[:, None], xyxy[None]) > 0.7, -1)
    xyxy = xyxy[~alike.any(axis=1)]
    by_size = np.argsort(areas(xyxy), kind="stable")
    return xyxy[by_size], int(by_size.argmin())


def would_crowd(boxes: Boxes) -> bool:
    """Whether outlines would make a mesh, in which one object cannot be told from the next."""
    if len(boxes) >= _CROWD:
        return True
    overlapping = sum(
        int(((paired_iou(boxes.xyxy[rows, None], boxes.xyxy[None, others]) > 0.02).sum(axis=1) > 1).sum())
        for rows, others in nearby_blocks(boxes.xyxy, boxes.xyxy)
    )
    return overlapping >= _CROWD_OVERLAPPING
