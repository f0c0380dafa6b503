import numpy as np
import pytest

from floragui.analysis.edits import count_edits, fewest_edits_thresholds
from floragui.analysis.metrics import evaluate_boxes
from floragui.core.boxes import Boxes
from tests.trials import grid_boxes


@pytest.mark.parametrize(
    ("suggested", "edits"),
    [(grid_boxes(5), 0), (Boxes.of(), 5), (grid_boxes(8), 3), (grid_boxes({"bud": 4, "bloom": 1}), 2)],
)
def test_edits_are_deletions_and_additions(suggested, edits):
    assert count_edits(grid_boxes(5), suggested) == edits


def test_an_empty_photo_with_no_suggestions_takes_no_edit():
    assert count_edits(Boxes.of(), Boxes.of()) == 0


def test_the_threshold_parts_the_right_boxes_from_the_false_ones():
    scores = np.concatenate([np.linspace(0.9, 0.6, 40), np.linspace(0.5, 0.1, 60)])
    evaluation = evaluate_boxes([grid_boxes(40)], [grid_boxes(100, scores)])
    thresholds = fewest_edits_thresholds(evaluation, {"bud": 0.2, "bloom": 0.3})
    assert 0.5 < thresholds["bud"] < 0.6
    assert thresholds["bloom"] == 0.3


def test_one_box_does_not_drag_the_threshold_far():
    evaluation = evaluate_boxes([grid_boxes(1)], [grid_boxes(2, [0.9, 0.8])])
    assert fewest_edits_thresholds(evaluation, {"bud": 0.3}) == {"bud": 0.3}
