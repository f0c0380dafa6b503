import numpy as np
import pytest
from PIL import Image

from floragui.core.boxes import Boxes
from floragui.core.frame import Frame
from floragui.core.tiles import View
from floragui.engine.training.anchors import fit_anchors, reachable_share
from floragui.engine.training.augment import make_batch
from floragui.engine.training.examples import LabelledPhoto, Pool, load_example
from floragui.engine.training.sizing import choose_view
from floragui.nets.registry import build


def white_box(tmp_path, name="a.png", frame=None):
    image = Image.new("RGB", (800, 600))
    image.paste("white", (300, 240, 420, 300))
    image.save(tmp_path / name)
    return LabelledPhoto(name, tmp_path / name, Boxes.of([(300, 240, 420, 300)], ["bud"]), frame)


def test_boxes_follow_their_pixels_through_every_augmentation(tmp_path):
    example = load_example(white_box(tmp_path), View(scale=0.5))
    images, targets = make_batch([example], 200, 128, 1.0, np.random.default_rng(0))
    assert sum(map(len, targets)) > 120 and max(map(len, targets)) > 1
    for image, rows in zip(images, targets, strict=True):
        for left, top, right, bottom in rows[:, :4].round().astype(int):
            assert (image[top + 1 : bottom - 1, left + 1 : right - 1].max(2) > 120).all()
        if len(rows) == 1 and (bright := np.argwhere(image.max(2) > 120)).size:
            assert len(bright) > 0.8 * (rows[0, 2] - rows[0, 0]) * (rows[0, 3] - rows[0, 1])


def test_what_lies_outside_a_labelled_frame_is_not_taught_as_background(tmp_path):
    frame = Frame([(200, 100), (600, 100), (600, 500), (200, 500)])
    image = load_example(white_box(tmp_path, frame=frame), View(scale=0.5)).image
    assert (image[10, 10] == 114).all() and (image[60, 110] == 0).all()


def test_photos_that_do_not_fit_in_memory_take_turns(tmp_path):
    photos = [white_box(tmp_path, f"{number}.png") for number in range(5)]
    pool, met = Pool(photos, View(scale=0.5), 2 * 400 * 300 * 3, lambda: None), set()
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
    assert reachable_share(slivers, default) == 0
    assert reachable_share(slivers, fit_anchors(slivers, default, random)) == 1
