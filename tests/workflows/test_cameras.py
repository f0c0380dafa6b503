from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from floragui.assets import MODELS
from floragui.core.boxes import Boxes
from floragui.core.progress import SILENT
from floragui.engine.magnification import zoom_for_boxes
from floragui.engine.training.start import load_model_file
from floragui.project.labels.read import read_labels
from floragui.project.labels.save import save_labels
from floragui.project.project import Project
from floragui.workflows.cameras import by_camera
from floragui.workflows.detect import DetectOptions, detect
from floragui.workflows.training.inputs import photos_of
from floragui.workflows.training.training_set import training_set
from tests.detectors import buds_and_blooms


def with_larger_copies(folder, times=4):
    project = buds_and_blooms(folder, photos=3)
    for key in project.photos:
        Image.open(folder / key).resize((192 * times,) * 2).save(folder / f"large-{key}")
    both = Project.open(folder)
    for key in project.photos:
        boxes = read_labels(project, key).boxes
        save_labels(
            both, f"large-{key}", replace(boxes, xyxy=boxes.xyxy * times), verified=False, based_on=None
        )
    return Project.open(folder)


def test_cameras_differ_by_make_and_by_size_but_not_by_being_held_upright_or_cropped(tmp_path):
    shots = {"a": (400, 300, "Canon"), "b": (300, 400, "Canon"), "c": (396, 290, "Canon")}
    for name, (width, height, make) in (shots | {"d": (400, 300, "Nikon"), "e": (800, 600, "Canon")}).items():
        exif = Image.Exif()
        exif[0x010F] = make
        Image.new("RGB", (width, height)).save(tmp_path / f"{name}.jpg", exif=exif)
    (tmp_path / "f.jpg").write_bytes(b"not a photo")
    project = Project.open(tmp_path)
    assert list(by_camera(project, project.photos).values()) == [
        ["a.jpg", "b.jpg", "c.jpg"],
        ["d.jpg"],
        ["e.jpg"],
    ]


@pytest.mark.parametrize(("side", "zoom"), [(42, 1), (50, 1), (60, 2**-0.5), (80, 0.5), (21, 2), (170, 0.25)])
def test_boxes_give_the_zoom(side, zoom):
    assert zoom_for_boxes(np.full((20, 2), side), 42) == zoom
    assert zoom_for_boxes(np.full((2, 2), side), 42) is None


def test_labels_set_each_cameras_zoom_and_the_run_keeps_it(tmp_path):
    project = with_larger_copies(tmp_path)
    small, large = "p0.jpg", "large-p0.jpg"
    run = detect(project, DetectOptions("base", photos=[small, large])).run
    zooms = run.zooms
    assert sorted(zooms.values()) == [0.5, 2]
    found = {key: np.sort(run.read(key).xyxy[:3], 0) for key in (small, large)}
    assert found[large] / 4 == pytest.approx(found[small], abs=3)

    for key in project.photos:
        tiny = Boxes.of([(x, 0, x + 5, 5) for x in range(0, 100, 10)], ["bud"] * 10)
        save_labels(project, key, tiny, verified=False, based_on=read_labels(project, key))
    assert detect(project, DetectOptions("base")).run.zooms == zooms


def test_older_models_and_a_given_tile_size_are_never_zoomed(tmp_path):
    project, model = with_larger_copies(tmp_path / "photos"), load_model_file(MODELS / "base.safetensors")
    replace(model, metadata=replace(model.metadata, typical_side=None)).save(
        old := tmp_path / "old.safetensors"
    )
    for options in (DetectOptions(str(old)), DetectOptions("base", tiles="640")):
        assert detect(project, replace(options, photos=["p0.jpg"])).run.zooms == {}


def test_a_model_that_finds_nothing_keeps_its_own_scale(tmp_path):
    Image.new("RGB", (300, 200), "grey").save(tmp_path / "a.jpg")
    assert list(detect(Project.open(tmp_path), DetectOptions("base")).run.zooms.values()) == [1]


def test_training_brings_each_cameras_boxes_to_one_size(tmp_path):
    project = with_larger_copies(tmp_path)
    photos = photos_of(project, training_set(project), ("bloom", "bud"), None, SILENT)
    examples = photos.sample(photos.data.train)
    assert len(examples) == 6 and len({one.image.shape for one in examples}) == 1
    assert np.median(np.sqrt(photos.box_sizes.prod(1))) == pytest.approx(42, rel=0.1)
