"""Keeps one box of each group that a detector drew around the same object."""

import cv2
import numpy as np

from floragui.core.boxes import Boxes

# Boxes this alike are one object whatever their classes: a flower is not both bud and bloom.
_SAME_OBJECT_IOU = 0.7


def distinct(boxes: Boxes, iou_limit: float) -> np.ndarray:
    """The rows that greedy non-maximum suppression keeps, best first. There is no cap."""
    if not len(boxes):
        return np.zeros(0, int)
    xywh = np.hstack([boxes.xyxy[:, :2], boxes.sizes]).astype(np.float64)
    if len(boxes.names) == 1:
        return _suppress(xywh, boxes.score, iou_limit)
    classes_apart = xywh.copy()
    classes_apart[:, 0] += boxes.class_id * (float(np.ptp(boxes.xyxy)) + 1)
    kept = _suppress(classes_apart, boxes.score, iou_limit)
    return kept[_suppress(xywh[kept], boxes.score[kept], max(iou_limit, _SAME_OBJECT_IOU))]


def _suppress(xywh: np.ndarray, score: np.ndarray, iou_limit: float) -> np.ndarray:
    return np.asarray(cv2.dnn.NMSBoxes(xywh, score, 0.0, iou_limit), int).reshape(-1)  # type: ignore[arg-type]
