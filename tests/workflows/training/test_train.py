import subprocess
import sys
from dataclasses import replace

import pytest
import torch

import floragui as api
from floragui.assets import MODELS
from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.core.progress import Progress
from floragui.formats.models.metadata import read_metadata
from floragui.formats.photos.fingerprint import picture_fingerprint
from floragui.nets.flora import Flora
from floragui.nets.registry import load_model
from floragui.project.labels.read import read_labels
from floragui.project.labels.save import save_labels
from floragui.project.photos import PhotoIndex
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


@pytest.fixture
def offline(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")


def write_splits(project, splits):
    rows = [f"{key},{key},{side}" for key, side in splits.items()]
    (project.root / "layout.csv").write_text("\n".join(["photo,plot,split", *rows]))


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
    assert "count_mae" not in model.scores and not set(model.trained_on) & set(model.validated_on)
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
    assert [picture_fingerprint(project.photo_path(key)) in used for key in ("p0.jpg", "p1.jpg")] == [
        False,
        True,
    ]


def test_a_class_without_boxes_is_left_out_and_said(project, options):
    (project.root / "classes.txt").write_text("bud\nfruit\nbloom\n")
    listener = Listener()
    assert train(Project.open(project.root), options, listener).metadata.classes == ("bud", "bloom")
    assert any('"fruit" has no boxes' in message for message in listener.messages)


def test_a_project_without_labels_gets_a_plain_message(tmp_path):
    with pytest.raises(FloraError, match="Box everything on one photo"):
        training_set(buds_and_blooms(tmp_path, photos=0, side=128))


def test_one_photo_is_enough_offline_and_nothing_is_claimed_for_it(tmp_path, offline):
    project, out = buds_and_blooms(tmp_path / "one", photos=1, side=192), tmp_path / "m.safetensors"
    result = floragui("train", project.root, "--out", out, "--epochs", 240, "--json")
    assert [result[name] for name in ("ap50", "count_mae", "count_bias", "advice")] == [None] * 4
    fresh = buds_and_blooms(tmp_path / "fresh", photos=6, side=192, seed=1)
    assert floragui("evaluate", fresh.root, "--model", out, "--json")["models"][0]["ap50"] > 0.9


def test_the_count_error_comes_from_test_photos_and_a_child_knows_what_its_parent_saw(
    project, options, tmp_path
):
    splits = dict(zip(project.photos, ["train"] * 8 + ["val"] * 3 + ["test"] * 3, strict=True))
    write_splits(project, splits)
    parent = train(project, options).metadata
    prints = PhotoIndex(project).fingerprints(splits)
    of = {side: {prints[key] for key in splits if splits[key] == side} for side in ("train", "val", "test")}
    assert of["train"] <= set(parent.trained_on) and of["val"] <= set(parent.validated_on)
    assert not of["test"] & {*parent.trained_on, *parent.validated_on}
    assert parent.training["test_photos"] == 3 and "count_mae" in parent.scores

    # What was val is test now, but it set the parent's thresholds.
    write_splits(project, {key: "test" if side == "val" else "train" for key, side in splits.items()})
    child_options = replace(
        options, out=tmp_path / "child.safetensors", start_from=str(options.out), epochs=1
    )
    child = train(Project.open(project.root), child_options).metadata
    assert set(parent.trained_on) < set(child.trained_on) and set(parent.validated_on) <= set(
        child.validated_on
    )
    assert "count_mae" not in child.scores


def test_the_curves_are_stored_by_epoch(project, options):
    train(project, options)
    curves = read_metadata(options.out).curves
    assert {frozenset(row) for row in curves} == {
        frozenset(["epoch", "loss", "box_loss", "class_loss"]),
        frozenset(["epoch", "precision", "recall", "ap50", "ap50_95"]),
    }
    epochs = [row["epoch"] for row in curves]
    assert epochs == sorted(epochs) and epochs[0] == 0 and 3 <= epochs[-1] < 4


def test_a_training_that_does_harm_keeps_its_start(copy_real, options, monkeypatch):
    folder = copy_real("tea")
    by_boxes = sorted(folder.glob("*.jpg"), key=lambda photo: -photo.with_suffix(".xml").stat().st_size)
    for photo in by_boxes[2:]:
        photo.unlink()
    write_splits(project := Project.open(folder), dict(zip(project.photos, ["train", "val"], strict=True)))
    monkeypatch.setattr(Flora, "losses", lambda _, maps, targets: {"class_loss": maps[0].mean()})
    monkeypatch.setattr("floragui.engine.training.optimisers._MUON_RATE", 5.0)
    listener = Listener()
    train(Project.open(folder), options, listener)
    kept, start = (
        load_model(path)[1].mix16.conv.weight for path in (options.out, MODELS / "tea.safetensors")
    )
    assert torch.equal(kept, start) and any("no better than tea" in message for message in listener.messages)


def test_a_model_that_finds_nothing_is_not_called_ready(project, options):
    result = api.train(project.root, out=options.out, from_scratch=True, epochs=1)
    assert "start from a bundled model" in result.as_json()["advice"] and "AP50" not in str(result)


def test_a_diverging_loss_gets_a_plain_message(project, options, monkeypatch):
    monkeypatch.setattr(Flora, "losses", lambda *_: {"box_loss": torch.tensor(float("nan"))})
    with pytest.raises(FloraError, match="diverged"):
        train(project, replace(options, epochs=50))
    assert not options.out.exists()


def test_without_a_connection_the_bundled_models_are_offered(project, options, offline):
    done = floragui("train", project.root, "--out", options.out, "--arch", "flora", status=2)
    assert "leave out --arch" in done.stderr and "Traceback" not in done.stderr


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
