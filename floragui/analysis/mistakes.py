"""Finds a photo's labels that are likely to be wrong, by comparing them with a model and with each other."""

from collections.abc import Mapping
from dataclasses import replace
from enum import IntEnum

import numpy as np

from floragui.core.boxes import Boxes, areas, intersections, nearby_blocks, paired_iou

# Boxes that overlap this much are about the same bud, however loosely they were drawn.
_RELATED_IOU = 0.3
_SAME_IOU = 0.5
_DUPLICATE_IOU = 0.75
_MOSTLY_INSIDE = 0.8
_CONFIDENT = 0.2  # of the way from the threshold up to 1
_FAINT = 1 / 3  # of the threshold


class Mistake(IntEnum):
    MISSING = 0  # a confident prediction with no label
    UNSEEN = 1  # a label with not even a faint prediction
    WRONG_CLASS = 2  # a label that the model is confident is something else
    DUPLICATE = 3


def find_mistakes(
    labels: Boxes, predicted: Boxes | None, thresholds: Mapping[str, float]
) -> dict[Mistake, Boxes]:
    """The boxes in question, scored by how likely the mistake is. WRONG_CLASS has the model's class.

    `thresholds` names the classes that the model and the labels have in common; no others are compared.
    """
    mistakes = {Mistake.DUPLICATE: _duplicates(labels)}
    if predicted is None:
        return mistakes
    box_thresholds = np.array([thresholds.get(name, np.inf) for name in predicted.names])[predicted.class_id]
    noticed = predicted.score >= box_thresholds * _FAINT
    predicted, box_thresholds = predicted[noticed].with_names(labels.names), box_thresholds[noticed]
    confident = predicted.score >= box_thresholds + (1 - box_thresholds) * _CONFIDENT

    label_rows, predicted_rows = _touching(labels.xyxy, predicted.xyxy)
    label_xyxy, predicted_xyxy = labels.xyxy[label_rows], predicted.xyxy[predicted_rows]
    overlap = paired_iou(label_xyxy, predicted_xyxy)
    related = overlap >= _RELATED_IOU
    part_of_label = intersections(label_xyxy, predicted_xyxy) >= _MOSTLY_INSIDE * areas(predicted_xyxy)
    mistakes[Mistake.MISSING] = predicted[
        confident & ~_among(predicted, predicted_rows[related | part_of_label])
    ]

    known = np.array([name in thresholds for name in labels.names], bool)[labels.class_id] & ~labels.difficult
    mistakes[Mistake.UNSEEN] = labels[known & ~_among(labels, label_rows[related])]

    agrees = labels.class_id[label_rows] == predicted.class_id[predicted_rows]
    supported = _among(
        labels, label_rows[agrees & related & (predicted.score >= box_thresholds)[predicted_rows]]
    )
    disputes = np.flatnonzero(
        (overlap >= _SAME_IOU) & confident[predicted_rows] & (known & ~supported)[label_rows]
    )
    disputes = disputes[np.unique(label_rows[disputes], return_index=True)[1]]
    mistakes[Mistake.WRONG_CLASS] = replace(predicted[predicted_rows[disputes]], xyxy=label_xyxy[disputes])
    return mistakes


def _duplicates(labels: Boxes) -> Boxes:
    """The later box of each pair."""
    earlier, later = _touching(labels.xyxy, labels.xyxy)
    earlier, later = earlier[earlier < later], later[earlier < later]
    overlap = np.zeros(len(labels), np.float32)
    np.maximum.at(overlap, later, paired_iou(labels.xyxy[earlier], labels.xyxy[later]))
    return replace(labels, score=overlap)[overlap >= _DUPLICATE_IOU]


def _touching(a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows of the pairs that meet: a few in a thousand, so only they need the arithmetic."""
    pairs = [np.empty((2, 0), int)]
    for rows, others in nearby_blocks(a, b):
        (left, top, right, bottom), (b_left, b_top, b_right, b_bottom) = (
            a[rows].T[..., None],
            b[others].T.copy(),
        )
        meet = (left < b_right) & (b_left < right) & (top < b_bottom) & (b_top < bottom)
        in_rows, in_others = np.divmod(np.flatnonzero(meet), len(others))
        pairs.append(np.stack([rows[in_rows], others[in_others]]))
    a_rows, b_rows = np.hstack(pairs)
    return a_rows, b_rows


def _among(boxes: Boxes, rows: np.ndarray) -> np.ndarray:
    return np.bincount(rows, minlength=len(boxes)) > 0
