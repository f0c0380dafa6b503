import cv2
import numpy as np
import pytest
import torch
from PIL import Image

from floragui.core.boxes import Boxes
from floragui.core.frame import Frame
from floragui.core.tiles import View
from floragui.engine.training.anchors import best_possible_recall, fit_anchors
from floragui.engine.training.augment import Augmentation, make_batch
from floragui.engine.training.examples import ExamplePool, LabelledPhoto, load_example
from floragui.engine.training.sizing import choose_view
from floragui.nets.flora_loss import _nearest_allowed
from floragui.nets.overlap import iou
from floragui.nets.registry import build


def white_box(tmp_path, name="a.png", frame=None):
    image = Image.new("RGB", (800, 600))
    image.paste("white", (300, 240, 420, 300))
    image.save(tmp_path / name)
    return LabelledPhoto(name, tmp_path / name, Boxes.of([(300, 240, 420, 300)], ["bud"]), frame)


def bright_box(image):
    rows, columns = np.nonzero(image.max(2) > 150)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


def test_boxes_follow_their_pixels_through_every_augmentation(tmp_path):
    example = load_example(white_box(tmp_path), View(scale=0.5))
    images, targets = make_batch([example], 200, 128, Augmentation(1.0), np.random.default_rng(0))
    assert sum(map(len, targets)) > 120 and max(map(len, targets)) > 1
    for image, rows in zip(images, targets, strict=True):
        for left, top, right, bottom in rows[:, :4].round().astype(int):
            assert (image[top + 1 : bottom - 1, left + 1 : right - 1].max(2) > 120).all()
        if len(rows) == 1 and (bright := np.argwhere(image.max(2) > 120)).size:
            assert len(bright) > 0.8 * (rows[0, 2] - rows[0, 0]) * (rows[0, 3] - rows[0, 1])


def test_after_a_free_turn_a_slanting_objects_true_box_is_within_the_play(tmp_path, monkeypatch):
    monkeypatch.setattr("floragui.engine.training.augment._MOSAIC_SHARE", 0)
    image = cv2.ellipse(np.zeros((400, 400, 3), np.uint8), (200, 200), (45, 17), 40, 0, 360, (255,) * 3, -1)
    cv2.imwrite(tmp_path / "a.png", image)
    photo = LabelledPhoto("a.png", tmp_path / "a.png", Boxes.of([bright_box(image)], ["bud"]))
    example = load_example(photo, View(scale=1))
    images, targets = make_batch(
        [example], 100, 224, Augmentation(0, rotated_share=0.7), np.random.default_rng(0)
    )
    pairs = [(bright_box(image), rows[0]) for image, rows in zip(images, targets, strict=True) if len(rows)]
    whole = [(box, row) for box, row in pairs if min(*box, *row[:4]) > 0 and max(*box, *row[:4]) < 224]
    true, rows = (torch.tensor(np.array(column), dtype=torch.float32) for column in zip(*whole, strict=True))
    assert len(rows) > 40 and iou(rows[:, :4], true).quantile(0.2) < 0.65
    assert iou(_nearest_allowed(rows, true), true).min() > 0.9
    upright = rows[rows[:, 5] == 0]
    assert torch.allclose(_nearest_allowed(upright, true[: len(upright)]), upright[:, :4], atol=1e-3)


def test_a_large_pool_starts_small_and_fills_as_it_goes(tmp_path, monkeypatch):
    monkeypatch.setattr("floragui.engine.training.examples._BYTES_AT_THE_START", 1)
    photos = [white_box(tmp_path, f"{number}.png") for number in range(5)]
    pool, sizes = ExamplePool(photos, View(scale=0.5), 3 * 400 * 300 * 3, lambda: None), []
    for _ in range(5):
        sizes.append(len(pool.examples))
        pool.rotate()
    assert sizes == [1, 2, 3, 3, 3]


def test_what_lies_outside_a_labelled_frame_is_not_taught_as_background(tmp_path):
    frame = Frame([(200, 100), (600, 100), (600, 500), (200, 500)])
    image = load_example(white_box(tmp_path, frame=frame), View(scale=0.5)).image
    assert (image[10, 10] == 114).all() and (image[60, 110] == 0).all()


def test_photos_that_do_not_fit_in_memory_take_turns(tmp_path):
    photos = [white_box(tmp_path, f"{number}.png") for number in range(5)]
    pool, met = ExamplePool(photos, View(scale=0.5), 2 * 400 * 300 * 3, lambda: None), set()
    for _ in range(4):
        assert len(pool.examples) == 2
        met |= {example.photo.key for example in pool.examples}
        pool.rotate()
    assert len(met) == 5


@pytest.mark.parametrize(("side", "scale"), [(84, 0.5), (168, 0.25), (42, 1), (5, 2)])
def test_the_scale_brings_boxes_to_the_same_size(side, scale):
    assert choose_view(np.full((50, 2), side)).scale == scale


def test_anchors_are_fitted_only_when_they_miss_boxes():
    random, default = np.random.default_rng(0), build("yolov5n", 1).head.anchor_pixels.view(-1, 2).numpy()
    assert fit_anchors(random.uniform(20, 80, (200, 2)), default, random) is default
    slivers = random.uniform((3, 150), (6, 300), (200, 2))
    assert best_possible_recall(slivers, default) == 0
    assert best_possible_recall(slivers, fit_anchors(slivers, default, random)) == 1
