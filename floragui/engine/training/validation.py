"""Scores a network on labelled photos, just as `detect` would run it."""

from collections.abc import Sequence

from floragui.analysis.metrics import Evaluation, evaluate_boxes
from floragui.core.parallel import in_threads
from floragui.core.tiles import plan_tiles
from floragui.engine.detect import PhotoDetector
from floragui.engine.training.examples import Example
from floragui.project.runs.store import LOWEST_SCORE


def validate(detector: PhotoDetector, examples: Sequence[Example]) -> Evaluation:
    model = detector.metadata
    predicted = in_threads(
        lambda one: detector.detect_resized(one.image, plan_tiles(one.size, model.view), LOWEST_SCORE),
        examples,
    )
    return evaluate_boxes([example.boxes for example in examples], list(predicted), model.classes)
