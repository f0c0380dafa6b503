"""The work that a model's boxes leave to a person. An edit is a deletion or an addition, at IoU 0.5."""

from collections.abc import Mapping

import numpy as np

from floragui.analysis.metrics import ClassResult, Evaluation, evaluate_boxes
from floragui.core.boxes import Boxes

_THRESHOLDS = np.arange(5, 96) / 100
_SMOOTHING = 0.04  # of a score. The best of a few photos' thresholds is mostly luck.
_PULL = 30  # edits that a move of the threshold by 1 must save; it goes by the square


def count_edits(labels: Boxes, suggested: Boxes) -> int:
    """A box of the wrong class is both deleted and added. With no suggestions, each label is one edit."""
    scores = evaluate_boxes([labels], [suggested]).at(0)
    return scores.false + scores.missed


def fewest_edits_thresholds(evaluation: Evaluation, fallback: Mapping[str, float]) -> dict[str, float]:
    """For each class of `fallback`, which they stay near for as long as there are few boxes to go by."""
    return {
        label: _fewest_edits(evaluation.by_class[label], start) if label in evaluation.by_class else start
        for label, start in fallback.items()
    }


def _fewest_edits(result: ClassResult, start: float) -> float:
    edits = [outcome.false + outcome.missed for outcome in map(result.outcome, _THRESHOLDS.tolist())]
    weights = np.exp(-0.5 * ((_THRESHOLDS[:, None] - _THRESHOLDS) / _SMOOTHING) ** 2)
    cost = weights @ edits / weights.sum(axis=1) + _PULL * (_THRESHOLDS - start) ** 2
    return float(_THRESHOLDS[cost.argmin()])
