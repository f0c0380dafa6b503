"""Keeps one box of each group that a detector drew around the same object."""

import numpy as np

from floragui.core.boxes import Boxes, paired_iou

# Boxes this alike are one object whatever their classes: a flower is not both bud and bloom.
_SAME_OBJECT_IOU = 0.7
_BOXES_A_ROUND = 384


def distinct(boxes: Boxes, iou_limit: float) -> np.ndarray:
    """The rows that greedy non-maximum suppression keeps, best first. There is no cap.

    Each round settles the best boxes left, and its survivors then clear their neighbourhoods.
    In a dense canopy that is several times quicker than OpenCV, which compares all pairs.
    """
    waiting = np.argsort(-boxes.score, kind="stable")
    kept = [waiting[:0]]
    while len(waiting):
        best, waiting = waiting[:_BOXES_A_ROUND], waiting[_BOXES_A_ROUND:]
        better, worse = _rivals(boxes, best, best, iou_limit)
        in_order = better < worse
        kept.append(best[_survivors(len(best), better[in_order], worse[in_order])])
        waiting = np.delete(waiting, _rivals(boxes, kept[-1], waiting, iou_limit)[1])
    return np.concatenate(kept)


def _rivals(
    boxes: Boxes, rows: np.ndarray, others: np.ndarray, limit: float
) -> tuple[np.ndarray, np.ndarray]:
    """The places in `rows` and in `others` of the pairs that cannot both stay."""
    a, b = boxes.xyxy.take(rows, 0), boxes.xyxy.take(others, 0)
    (x, y), (other_x, other_y) = (((xyxy[:, :2] + xyxy[:, 2:]) / 2).T for xyxy in (a, b))
    # A box whose centre is further off than this cannot overlap by the limit, whatever its size.
    reach_x, reach_y = (a[:, 2:] - a[:, :2]).T * ((1 - limit) / (2 * limit + 1e-6))
    by_x = np.argsort(other_x)
    first, last = np.searchsorted(other_x[by_x], [x - reach_x, x + reach_x])
    counts = (last - first).clip(min=0)
    place = np.arange(counts.sum()) + np.repeat(first - (np.cumsum(counts) - counts), counts)
    near = np.flatnonzero(np.abs(other_y[by_x].take(place) - y.repeat(counts)) < reach_y.repeat(counts))
    one, other = np.arange(len(rows)).repeat(counts)[near], by_x[place[near]]
    same_class = boxes.class_id[rows][one] == boxes.class_id[others][other]
    limits = np.where(same_class, limit, max(limit, _SAME_OBJECT_IOU))
    clash = paired_iou(a.take(one, 0), b.take(other, 0)) > limits
    return one[clash], other[clash]


def _survivors(count: int, better: np.ndarray, worse: np.ndarray) -> np.ndarray:
    """A box survives unless a surviving better one overlaps it. Repeating that settles on greedy's answer."""
    alive = np.ones(count, bool)
    while True:
        still = np.ones(count, bool)
        still[worse[alive[better]]] = False
        if np.array_equal(still, alive):
            return alive
        alive = still
