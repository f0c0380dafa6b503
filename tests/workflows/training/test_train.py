import subprocess
import sys
from dataclasses import replace

import pytest
import torch

from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.core.progress import Progress
from floragui.formats.models.metadata import read_metadata
from floragui.formats.photos.fingerprint import photo_fingerprint
from floragui.nets.flora import Flora
from floragui.nets.registry import load_model
from floragui.project.labels.read import read_labels
from floragui.project.labels.save import save_labels
from floragui.project.project import Project
from floragui.workflows.detect import DetectOptions, detect
from floragui.workflows.training.options import TrainOptions, resume_file
from floragui.workflows.training.train import train
from floragui.workflows.training.training_set import training_set
from tests.detectors import buds_and_blooms, floragui, three_box_model


@pytest.fixture
def project(tmp_path):
    return buds_and_blooms(tmp_path / "photos", photos=14, side=128)


@pytest.fixture
def options(tmp_path):
    return TrainOptions(tmp_path / "m.safetensors", start_from="tea", epochs=3, device="cpu")


class Listener(Progress):
    def __init__(self, stop_at=101):
        self.stop_at, self.percent, self.messages = stop_at, 0, []

    def show(self, done, total, stage=""):
        self.percent = done if stage == "Training" else 0

    def event(self, name, **details):
        self.details = details
        self.messages.append(details.get("message", ""))

    @property
    def cancelled(self):
        return self.percent >= self.stop_at


def test_the_bundled_model_learns_two_other_classes_and_counts_them(project, options, tmp_path, monkeypatch):
    monkeypatch.setattr("floragui.workflows.training.train._LEAST_SECONDS_FOR_INT8", 0)
    listener = Listener()
    model = train(project, replace(options, epochs=60), listener).metadata
    assert listener.messages[-1].startswith("In int8") and bool(model.int8) == listener.details["holds"]
    assert model.classes == ("bloom", "bud") and model.scores["ap50"] > 0.9
    assert model.scores["count_bias"] == 0 and not set(model.trained_on) & set(model.validated_on)
    assert read_metadata(options.out) == model and not resume_file(options.out).exists()

    fresh = buds_and_blooms(tmp_path / "fresh", photos=8, side=192, seed=1)
    found = dict(detect(fresh, DetectOptions(str(options.out))).run.each())
    counts = Boxes.concat(list(found.values())).above(model.thresholds).counts()
    assert counts == {"bloom": pytest.approx(24, abs=4), "bud": pytest.approx(24, abs=4)}


@pytest.mark.parametrize("optimiser", ["adamw", "sgd"])
def test_a_yolov5_network_trains_from_scratch_and_one_class_keeps_its_scores(project, options, optimiser):
    for key in project.photos:
        labels = read_labels(project, key)
        save_labels(project, key, labels.boxes.renamed({"bloom": "bud"}), verified=False, based_on=labels)
    train(project, replace(options, start_from=None, architecture="yolov5n", optimiser=optimiser))
    metadata, network = load_model(options.out)
    assert (metadata.architecture, metadata.training["optimiser"]) == ("yolov5n", optimiser)
    assert network(torch.rand(1, 3, 64, 64))[..., 5].min() > 0.99


def test_a_stopped_training_keeps_its_best_and_goes_on_to_the_same_end(project, options, tmp_path):
    options = replace(options, epochs=8)
    unbroken = train(project, replace(options, out=tmp_path / "unbroken.safetensors")).metadata
    stopped = train(project, options, Listener(stop_at=40))
    assert not stopped.finished and read_metadata(options.out).training["steps"] < unbroken.training["steps"]

    listener = Listener()
    resumed = train(project, options, listener)
    assert resumed.finished and listener.messages[0].startswith("Going on")
    assert resumed.metadata.training["steps"] == unbroken.training["steps"]


def test_a_killed_training_goes_on(project, options):
    save_often = (
        "import floragui.engine.training.loop as l, floragui.__main__ as m; l._SECONDS_BETWEEN_SAVES = 0"
    )
    arguments = [
        "train",
        project.root,
        "--out",
        options.out,
        "--from",
        "tea",
        "--epochs",
        "10",
        "--device",
        "cpu",
    ]
    command = [sys.executable, "-c", f"{save_often}; m.main()", *arguments, "--progress", "json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        next(line for line in process.stdout if resume_file(options.out).exists())
        process.kill()
    assert "Going on" in floragui(*arguments).stderr and options.out.exists()


def test_only_finished_photos_are_learnt_from_and_empty_ones_count(project, options):
    project.label_path("p0.jpg").unlink()
    save_labels(project, "p1.jpg", Boxes.of(), verified=False, based_on=read_labels(project, "p1.jpg"))
    project = Project.open(project.root)
    detect(project, DetectOptions(str(three_box_model(options.out.with_suffix(".onnx")))))
    model = train(project, options).metadata
    used = {*model.trained_on, *model.validated_on}
    assert [photo_fingerprint(project.photo_path(key)) in used for key in ("p0.jpg", "p1.jpg")] == [
        False,
        True,
    ]


def test_a_class_without_boxes_is_left_out_and_said(project, options):
    (project.root / "classes.txt").write_text("bud\nfruit\nbloom\n")
    listener = Listener()
    assert train(Project.open(project.root), options, listener).metadata.classes == ("bud", "bloom")
    assert any('"fruit" has no boxes' in message for message in listener.messages)


@pytest.mark.parametrize("photos", [0, 1, 3])
def test_too_few_labels_get_a_plain_message(tmp_path, photos):
    with pytest.raises(FloraError, match="too few labels"):
        training_set(buds_and_blooms(tmp_path, photos=photos, side=128))


def test_a_diverging_loss_gets_a_plain_message(project, options, monkeypatch):
    monkeypatch.setattr(Flora, "loss", lambda *_: torch.tensor(float("nan")))
    with pytest.raises(FloraError, match="diverged"):
        train(project, replace(options, epochs=50))
    assert not options.out.exists()


def test_without_a_connection_the_bundled_model_is_offered(project, options, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    done = floragui("train", project.root, "--out", options.out, status=2)
    assert "--from tea" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("change", "message"),
    [({"architecture": "yolov5s"}, "do not fit"), ({"start_from": "coffee"}, "no model")],
)
def test_a_start_that_cannot_work_is_refused(project, options, change, message):
    with pytest.raises(FloraError, match=message):
        train(project, replace(options, **change))


def test_a_finished_model_is_replaced_only_when_asked(project, options):
    options.out.write_bytes(b"a day's training")
    with pytest.raises(FloraError, match="--replace"):
        train(project, options)
    assert options.out.read_bytes() == b"a day's training"

    train(project, replace(options, epochs=1, replace=True))
    assert options.out.stat().st_size > 1e5
