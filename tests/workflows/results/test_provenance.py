"""Labels are evidence only of what the person judged."""

from dataclasses import replace

import numpy as np

import floragui
from floragui.core.boxes import Boxes
from floragui.project.editing.provenance import Provenance
from floragui.project.editing.review import Review, store_review
from floragui.workflows.training.training_set import training_set
from tests.trials import grid_boxes, make_trial, predict


def test_dots_score_what_was_found_and_never_how_the_boxes_fit(tmp_path):
    found = grid_boxes(4, 0.9)
    specks = replace(found, xyxy=found.xyxy + np.float32([15, 15, -15, -15]))
    project = make_trial(tmp_path, {"dots.jpg": specks, "boxes.jpg": Boxes.concat([found[:2], specks[2:]])})
    predict(project, dict.fromkeys(project.photos, found))
    store_review(project, "dots.jpg", Review(provenance=Provenance(as_dots=True)))
    (model,) = floragui.evaluate(tmp_path).as_json()["models"]
    assert (model["recall"], round(model["ap50"], 2), round(model["classes"][0]["ap50"], 2)) == (
        0.75,
        0.5,
        0.5,
    )
    store_review(project, "boxes.jpg", Review(provenance=Provenance(as_dots=True)))
    (model,) = floragui.evaluate(tmp_path).as_json()["models"]
    assert (model["recall"], model["ap50"], model["ap50_95"], model["count_mae"]) == (1, None, None, 0)


def test_a_class_that_nobody_looked_for_is_neither_scored_nor_taught_as_absent(tmp_path):
    both = {"bud": 3, "bloom": 2}
    project = make_trial(tmp_path, {"a.jpg": both, "b.jpg": both, "c.jpg": both, "buds only.jpg": 3})
    predict(project, dict.fromkeys(project.photos, both), classes=("bud", "bloom"))
    store_review(project, "buds only.jpg", Review(provenance=Provenance(sought=frozenset(["bud"]))))
    assert floragui.evaluate(tmp_path).as_json()["models"][0]["precision"] == 1
    assert sorted(training_set(project).train) == ["a.jpg", "b.jpg", "c.jpg"]
