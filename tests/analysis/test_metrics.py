import json

import numpy as np
import pytest
from lxml import etree
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval
from pytest import approx

from floragui.analysis import matching
from floragui.analysis.agreement import agreement
from floragui.analysis.metrics import evaluate_boxes
from floragui.core.boxes import Boxes
from tests.analysis.coco_oracle import as_coco, coco_ap, random_scene


def square(x, y=0, height=100):
    return [x, y, x + 100, y + height]


TRUE = Boxes.of(
    [square(0), square(200), square(400), square(600), square(0, 200), square(200, 200)],
    ["bud"] * 4 + ["blooming"] * 2,
)
FOUND = Boxes.of(
    [square(0), square(800), square(200, 0, 72), square(0, 0, 92), square(600), square(0, 200), square(400)],
    ["bud"] * 5 + ["blooming"] * 2,
    [0.9, 0.8, 0.7, 0.6, 0.3, 0.95, 0.55],
)


def test_no_photos_and_no_boxes_give_blanks():
    for photos in ([], [Boxes.of()]):
        scores = evaluate_boxes(photos, photos).at(0.5)
        assert (scores.precision, scores.recall, scores.f1, scores.count_mae) == (None, None, None, 0)


def test_worked_example():
    evaluation = evaluate_boxes([TRUE], [FOUND])
    scores = evaluation.at(0.25)
    assert scores.confusion.tolist() == [[3, 1, 0], [0, 1, 1], [2, 0, 0]]
    bud, blooming = scores.by_class.values()
    assert (bud.precision, bud.recall, bud.f1) == approx((0.6, 0.75, 0.667), abs=5e-4)
    assert (blooming.precision, blooming.recall, blooming.f1) == (0.5, 0.5, 0.5)
    assert [result.ap50 for result in evaluation.by_class.values()] == approx([0.5710, 0.5050], abs=5e-5)
    assert [result.ap50_95 for result in evaluation.by_class.values()] == approx([0.4637, 0.5050], abs=5e-5)
    assert (evaluation.ap50, evaluation.ap50_95) == approx((0.5380, 0.4843), abs=5e-5)


def test_a_perfect_count_can_be_half_wrong():
    evaluation = evaluate_boxes([TRUE], [FOUND])
    thresholds = evaluation.unbiased_thresholds()
    assert thresholds["bud"] == evaluation.by_class["bud"].break_even_threshold == approx(0.6)
    scores = evaluation.at(thresholds)
    assert (scores.count_bias, scores.by_class["bud"].precision, scores.by_class["bud"].recall) == (
        0,
        0.5,
        0.5,
    )


def test_of_two_equally_biased_thresholds_the_lower_mae_wins_and_then_the_higher():
    def buds(*scores):
        return Boxes.of([square(200 * n) for n in range(len(scores))], ["bud"] * len(scores), scores)

    assert evaluate_boxes([buds(1, 1)], [buds(0.9, 0.5, 0.5)]).unbiased_thresholds()["bud"] == approx(0.9)
    evaluation = evaluate_boxes([buds(), buds(1, 1)], [buds(0.9), buds(0.5, 0.5)])
    assert evaluation.unbiased_thresholds()["bud"] == 0.5


def test_a_difficult_box_is_counted_but_is_never_missed_and_never_found():
    true = Boxes.of([square(0), square(200), square(400)], ["bud"] * 3, difficult=[False, True, True])
    found = Boxes.of([square(200), square(0)], ["bud"] * 2, [0.9, 0.8])
    evaluation = evaluate_boxes([true], [found])
    scores = evaluation.at(0.5)
    assert scores.confusion.tolist() == [[1, 0], [0, 0]]
    assert (evaluation.ap50, scores.count_bias) == (1, -1)


@pytest.mark.parametrize(("seed", "size"), [(0, (3648, 2736)), (1, (600, 400)), (2, (150, 150))])
def test_ap_agrees_with_pycocotools_from_sparse_to_crowded(seed, size, monkeypatch):
    monkeypatch.setattr(matching, "_BATCH_BOXES", 300)
    rng = np.random.default_rng(seed)
    truth, found = zip(*(random_scene(rng, boxes, size=size) for boxes in (0, 260, 3, 40, 90)), strict=True)
    evaluation = evaluate_boxes(truth, found)
    expected = coco_ap(*as_coco(truth, found), COCO, COCOeval)
    assert (evaluation.ap50, evaluation.ap50_95) == approx(expected, abs=1e-9)


def test_ap_agrees_with_pycocotools_on_real_predictions(real_data):
    photos = json.loads((real_data / "checkpoints/tea-yolov5n.json").read_bytes())["photos"]
    truth, found = [], []
    for name, rows in photos.items():
        boxes = etree.parse((real_data / "tea" / name).with_suffix(".xml")).findall("object/bndbox")
        corners = [[float(box.findtext(side)) for side in ("xmin", "ymin", "xmax", "ymax")] for box in boxes]
        truth.append(Boxes.of(corners, ["shoot"] * len(corners)))
        found.append(Boxes.of(*([row[key] for row in rows] for key in ("box", "label", "score"))))
    evaluation = evaluate_boxes(truth, found)
    expected = coco_ap(*as_coco(truth, found), COCO, COCOeval)
    assert (evaluation.ap50, evaluation.ap50_95) == approx(expected, abs=1e-6)


@pytest.mark.parametrize("threshold", [0.0, 0.4, 0.7])
def test_a_threshold_equals_matching_afresh_and_each_cell_knows_its_boxes(threshold):
    rng = np.random.default_rng(3)
    truth, found = zip(*(random_scene(rng, 80, size=(500, 500)) for _ in range(4)), strict=True)
    evaluation = evaluate_boxes(truth, found)
    confusion = evaluation.at(threshold).confusion
    afresh = evaluate_boxes(truth, [boxes.above(threshold) for boxes in found])
    assert confusion.tolist() == afresh.at(0).confusion.tolist()
    for (row, column), total in np.ndenumerate(confusion):
        photos, places = evaluation.cell(threshold, row, column)
        side, class_id = (truth, row) if column == 2 else (found, column)
        classes = [side[photo].class_id[place] for photo, place in zip(photos, places, strict=True)]
        assert classes == [class_id] * total


def test_count_agreement_worked_example():
    result = agreement([14, 17, 33, 32, 45], [10, 20, 30, 40, 50])
    assert (result.mae, result.bias, result.rmse) == approx((4.6, -1.8, 4.960), abs=5e-4)
    assert (result.r2, result.concordance) == approx((0.877, 0.926), abs=5e-4)
    assert result.limits == approx((-11.93, 8.33), abs=5e-3)
