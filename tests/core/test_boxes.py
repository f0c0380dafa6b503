from dataclasses import dataclass, replace

import numpy as np
import pytest

from floragui.core.batch import Batch
from floragui.core.boxes import Boxes, closest
from floragui.core.nms import box_voting
from floragui.project.labels import index
from floragui.project.labels.read import Labels
from floragui.project.labels.save import _fit_to_save
from tests.overlaps import iou

PLAIN = Boxes.of([[0, 0, 9, 9], [20, 0, 29, 9], [40, 0, 49, 9]], ["bud", "bloom", "bud"], [0.9, 0.8, 0.1])


@dataclass(frozen=True, eq=False)
class BoxesWithAge(Boxes):
    age: np.ndarray


@pytest.mark.parametrize(
    ("rebuild", "ages"),
    [
        (lambda boxes: boxes[[2, 0]], [7, 5]),
        (lambda boxes: boxes.above(0.5), [5, 6]),
        (
            lambda boxes: boxes.renamed({"bloom": "bud"}).with_names(["leaf"]).without_unused_names(),
            [5, 6, 7],
        ),
        (lambda boxes: type(boxes).concat([boxes[1:], boxes[:1]]), [6, 7, 5]),
        (lambda boxes: Batch(["a"], np.zeros(3, int), boxes).where(boxes.class_id == 0).boxes, [5, 7]),
        (lambda boxes: box_voting(boxes, np.array([0, 1])), [5, 6]),
        (lambda boxes: _fit_to_save(boxes, (45, 45)), [5, 6, 7]),
    ],
)
def test_a_new_column_survives_every_rebuild(rebuild, ages):
    assert rebuild(BoxesWithAge(**vars(PLAIN), age=np.array([5, 6, 7]))).age.tolist() == ages


def test_the_label_cache_keeps_every_column():
    boxes = replace(PLAIN, difficult=np.array([False, True, False]))
    cached = index._unpacked(index._packed("a.jpg", "stamp", Labels(boxes, False, (), "version"))).boxes

    assert vars(cached).keys() == vars(boxes).keys()
    for name, column in boxes.columns.items():
        np.testing.assert_array_equal(cached.columns[name], column, strict=True)


def test_boxes_print_as_their_counts():
    assert (repr(PLAIN), repr(Boxes.of())) == ("<Boxes bud: 2, bloom: 1>", "<Boxes none>")


def scattered(count, seed):
    rng = np.random.default_rng(seed)
    corners = rng.uniform(0, 30 * count**0.5, (count, 2))
    return Boxes.of(np.hstack([corners, corners + rng.uniform(5, 40, (count, 2))]), ["bud"] * count)


def test_the_closest_box_is_the_one_that_all_pairs_give():
    a, b = scattered(400, 0), scattered(300, 1)
    rows, overlap = closest(a, b)
    every_pair = iou(a.xyxy, b.xyxy)

    assert np.allclose(overlap, every_pair.max(axis=1))
    assert np.array_equal(rows[overlap > 0], every_pair.argmax(axis=1)[overlap > 0])
