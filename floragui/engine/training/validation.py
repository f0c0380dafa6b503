"""Scores a network on labelled photos, just as `detect` would run it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from floragui.analysis.metrics import ClassResult, Evaluation, evaluate_boxes
from floragui.core.boxes import Boxes
from floragui.core.parallel import in_threads
from floragui.core.tiles import plan_tiles
from floragui.engine.detect import PhotoDetector
from floragui.engine.training.examples import Example
from floragui.project.runs.run import LOWEST_SCORE


def validate(detector: PhotoDetector, examples: Sequence[Example]) -> Evaluation:
    model = detector.metadata
    # An example is at the network's scale already.
    view = replace(model.view, scale=1.0) if model.view.scale else model.view

    def detect(one: Example) -> Boxes:
        size = (one.image.shape[1], one.image.shape[0]) if view.scale else one.size
        return detector.detect_resized(one.image, plan_tiles(size, view), LOWEST_SCORE)

    predicted = list(in_threads(detect, examples))
    return evaluate_boxes([example.boxes for example in examples], predicted, model.classes)


def counting_thresholds(evaluation: Evaluation, fallback: Mapping[str, float]) -> dict[str, float]:
    """For each class, the score at which the total is unbiased. A class with no boxes gets its fallback."""
    return {
        label: _counting_threshold(result) if result.true_counts.any() else fallback[label]
        for label, result in evaluation.by_class.items()
    }


def edits_per_box(evaluation: Evaluation, thresholds: Mapping[str, float]) -> float:
    """Deletions and additions that the boxes need, for each true box. Boxing by hand is 1."""
    outcome = evaluation.at(thresholds)
    return (outcome.false + outcome.missed) / max(outcome.right + outcome.missed, 1)


def _counting_threshold(result: ClassResult) -> float:
    """Thresholds between two neighbouring scores count alike here. The middle holds best on new photos."""
    highest, scores = result.unbiased_threshold, result.ranking.score
    return (highest + float(scores[scores < highest].max(initial=LOWEST_SCORE))) / 2
