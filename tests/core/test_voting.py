import numpy as np
import pytest

from floragui.core.boxes import Boxes
from floragui.core.nms import box_voting, non_max_suppression


def vote(xyxy, labels, scores):
    boxes = Boxes.of(xyxy, labels, scores)
    return box_voting(boxes, non_max_suppression(boxes, 0.4))


def test_many_unsure_cells_outrank_one_sure_cell():
    found = vote([(0, 0, 20, 20)] + [(100, 0, 160, 60)] * 7, ["bud"] * 8, [0.5] + [0.3] * 7)
    assert found.xyxy[:, 0].tolist() == [100, 0]
    assert found.score == pytest.approx([0.3, 0.5 / 7**0.6])


def test_a_box_moves_towards_its_voters_but_not_towards_neighbours_or_other_classes():
    xyxy = [(0, 0, 100, 100), (0, 0, 100, 80), (40, 0, 140, 100), (0, 0, 110, 100), (0, 0, 90, 100)]
    found = vote(xyxy, ["bud", "bud", "bud", "bloom", "bud"], [0.8, 0.5, 0.7, 0.6, 0.009])
    assert found.label == ["bud"]
    assert found.xyxy[0] == pytest.approx([0, 0, 100, (0.8 * 100 + 0.4 * 80) / 1.2])


def test_scores_stay_within_one_and_no_boxes_give_none():
    assert vote([(0, 0, 9, 9)] * 30, ["bud"] * 30, [0.9] * 30).score.tolist() == [1]
    assert len(vote(np.zeros((0, 4)), [], [])) == 0
