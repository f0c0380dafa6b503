import json
import os
import shutil
import sqlite3
import subprocess
import sys
from dataclasses import replace

import pytest
from PIL import Image

from floragui.core.errors import Cancelled, FloraError
from floragui.core.progress import Progress
from floragui.project.project import Project
from floragui.project.runs.run import RunInfo
from floragui.project.runs.store import choose_run, current_run, open_run, runs
from floragui.workflows.detect import DetectOptions, detect
from floragui.workflows.models import stored_run
from floragui.workflows.results.count import CountOptions, count
from floragui.workflows.results.evaluate import PhotoChoice
from floragui.workflows.results.evaluate_models import evaluate_models
from tests.detectors import buds_and_blooms, floragui, three_box_model


@pytest.fixture
def project(tmp_path):
    return buds_and_blooms(tmp_path / "田 1", photos=6, side=128)


@pytest.fixture
def options(tmp_path):
    return DetectOptions(model=str(three_box_model(tmp_path / "three.onnx")))


class StopAfter(Progress):
    def __init__(self, photos):
        self.photos, self.done = photos, 0

    def show(self, done, total, stage=""):
        self.done = done

    @property
    def cancelled(self):
        return self.done >= self.photos


def test_predictions_keep_low_scores_and_touch_no_label_file(project, options):
    before = {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in project.root.glob("*.*ml")}
    boxes = detect(project, options).run.read("p0.jpg")
    assert boxes.score.tolist() == pytest.approx([0.9, 0.4, 0.1], abs=0.01)
    assert boxes.xyxy[0].tolist() == [22, 22, 42, 42]
    assert before == {
        path: (path.read_bytes(), path.stat().st_mtime_ns) for path in project.root.glob("*.*ml")
    }


def test_a_cancelled_run_resumes_and_a_finished_one_does_nothing(project, options):
    with pytest.raises(Cancelled):
        detect(project, options, StopAfter(2))
    assert current_run(project).done() == {"p0.jpg", "p1.jpg"}
    assert [detect(project, options).detected for _ in range(2)] == [4, 0]


def test_a_copied_project_keeps_its_predictions_but_a_replaced_photo_loses_them(project, options, tmp_path):
    detect(project, options)
    copy = shutil.copytree(project.root, tmp_path / "copy", copy_function=shutil.copyfile)
    Image.new("RGB", (128, 128)).save(copy / "p3.jpg")
    moved = Project.open(copy)
    assert current_run(moved).read("p3.jpg") is None and len(list(current_run(moved).each())) == 5
    assert detect(moved, DetectOptions()).detected == 1


def test_each_model_has_its_own_run_and_the_last_is_the_default(project, options, tmp_path):
    other = three_box_model(tmp_path / "other.onnx", "bloom")
    detect(project, options)
    detect(project, DetectOptions(model=str(other)))
    assert [run.info.model for run in runs(project)] == ["other", "three"]
    assert detect(project, DetectOptions()).run.info.classes == ("bloom",)
    os.remove(options.model)  # noqa: PTH107
    assert stored_run(project, "three").read("p0.jpg").names == ("bud",)


def test_only_a_run_over_every_photo_takes_the_place_of_the_one_that_counts(project, options, tmp_path):
    other, first = str(three_box_model(tmp_path / "other.onnx", "bloom")), detect(project, options).run

    class Watching(Progress):
        """A kill can come at any of these moments."""

        def show(self, done, total, stage=""):
            assert current_run(project).id == first.id

    detect(project, replace(options, tiles="quadrants", photos=["p1.jpg"]))
    evaluate_models(project, [other], PhotoChoice(), {"bloom": "bud"}, Watching())
    with pytest.raises(Cancelled):
        detect(project, DetectOptions(other, tiles="none"), StopAfter(2))
    assert current_run(project).id == stored_run(project, options.model).id == first.id
    assert len(runs(project)) == 4
    assert detect(project, DetectOptions(other, tiles="none"), Watching()).run.id == current_run(project).id


def test_an_evaluation_does_not_choose_the_first_run(project, options):
    evaluate_models(project, [options.model], PhotoChoice())
    assert current_run(project) is None and detect(project, DetectOptions()).run.info.model == "three"


@pytest.mark.parametrize("change", [{"min_score": 0.005}, {"exact": True}, {"tiles": "none"}])
def test_the_users_threshold_stays_with_the_model(project, options, change):
    detect(project, options).run.set_thresholds({"bud": 0.8})
    detect(project, replace(options, **change))
    assert count(project, CountOptions()).thresholds == {"bud": 0.8} and len(runs(project)) == 2


def test_a_bad_photo_is_named_and_the_rest_are_done(project, options):
    cut = project.photo_path("p2.jpg")
    cut.write_bytes(cut.read_bytes()[:1500])
    printed = floragui("detect", project.root, "--model", options.model, "--json", status=1)
    assert [problem["file"] for problem in printed["problems"]] == ["p2.jpg"]
    assert len(printed["photos"]) == 5 and len(printed["photos"]["p0.jpg"]) == 2


def test_min_score_lists_more_without_a_new_run(project, options):
    detect(project, options)
    printed = floragui("detect", project.root, "--min-score", 0.05, "--json")
    assert printed["photos"]["p0.jpg"][2] == {
        "label": "bud",
        "box": [86, 70, 106, 90],
        "score": pytest.approx(0.1, abs=0.01),
    }
    assert len(runs(project)) == 1


@pytest.mark.parametrize(
    "option", [("--model", "coffee"), ("--tiles", "many"), ("--device", "tpu"), ("--photo", "x.jpg")]
)
def test_a_wrong_option_is_one_plain_message(project, option):
    done = floragui("detect", project.root, *option, status=2)
    assert option[1] in done.stderr and "Traceback" not in done.stderr and not done.stdout


def test_a_damaged_run_is_made_again_and_a_newer_one_is_left_alone(project, options):
    detect(project, options)
    (path,) = (project.state_dir / "runs").iterdir()
    path.write_bytes(b"not a database" * 100)
    assert "garbled" in current_run(project).problem.message
    assert detect(project, options).detected == 6 and current_run(project).problem is None
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA user_version=99")
    connection.close()
    before = path.read_bytes()
    with pytest.raises(FloraError, match="newer floragui"):
        detect(project, options)
    assert path.read_bytes() == before


def test_the_worker_answers_each_request_and_survives_a_bad_one(project, options):
    requests = [{"model": "coffee"}, {"model": options.model, "photos": ["p4.jpg"]}]
    done = floragui("worker", project.root, input="".join(json.dumps(one) + "\n" for one in requests))
    events = [json.loads(line)["event"] for line in done.stdout.splitlines()]
    assert (events[0], events[-1]) == ("error", "result") and current_run(project).done() == {"p4.jpg"}


def test_a_model_that_has_run_before_starts_without_torch(project):
    detect(project, DetectOptions(device="cpu", photos=["p0.jpg"]))
    command = [
        sys.executable,
        "-X",
        "importtime",
        "-m",
        "floragui",
        "detect",
        project.root,
        "--device",
        "cpu",
    ]
    imported = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "openvino" in imported and not {"torch", "PySide6"} & set(imported)


def test_an_earlier_teas_predictions_stand_until_the_present_one_is_run(project):
    earlier = open_run(project, RunInfo("tea", "tea", "other weights", "flora", ("shoot",), {"shoot": 0.3}))
    assert stored_run(project, "tea").id == earlier.id
    present = detect(project, DetectOptions("tea", photos=["p0.jpg"])).run
    choose_run(project, earlier)
    assert stored_run(project, "tea").id == present.id != earlier.id
