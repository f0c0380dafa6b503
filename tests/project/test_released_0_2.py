"""`released/0.2.0` was written by that release, and every figure here is one that it gave.

The photos are drawn discs and ovals. Its model is a seven-layer network that the release trained on others
like them, and on `north/1.jpg`. Never write the folder again.
"""

import json
import shutil

import pytest
from click.testing import CliRunner
from pytest import approx

import floragui
from floragui.cli.main import cli
from floragui.formats.models.metadata import read_metadata
from floragui.project.editing.editor import Editor
from floragui.project.editing.overview import Status
from floragui.project.labels.history import earlier_versions
from floragui.project.labels.save import read_version
from floragui.project.project import Project
from floragui.project.runs.store import current_run
from tests.project.identity.tidying import add_comment
from tests.released import copy_released
from tests.trials import label


@pytest.fixture
def trial(tmp_path):
    return copy_released("0.2.0", tmp_path / "trial")


def test_frames_classes_settings_and_the_users_threshold_give_the_same_counts(trial):
    counted = floragui.count(trial).as_json()
    photos = counted["photos"].values()
    assert [photo["counts"]["bloom"] for photo in photos] == [3, 2, 2, 2, 3, 3, 2, 3, 3, 3, 3, 3]
    assert [photo["counts"]["bud"] for photo in photos] == [3, 2, 3, 3, 2, 2, 5, 1, 2, 3, 3, 4]
    assert "".join(photo["source"][0] for photo in photos) == "llllmmlmmmll"
    assert {photo["area_m2"] for photo in photos} == {0.2}
    assert (counted["model"], counted["problems"]) == ("small", [])
    assert counted["thresholds"] == approx({"disc": 0.454997, "tip": 0.87}, abs=1e-6)
    bloom = counted["dates"][0]
    assert (bloom["label"], bloom["density"], bloom["basis"]) == ("bloom", approx(40 / 3), "unchecked")
    assert (bloom["surface_m2"], bloom["buds_per_500g"], bloom["yield_kg"]) == (600, 2500, None)


def test_the_audit_goes_on_from_its_three_reviews(trial):
    audit = json.loads(CliRunner().invoke(cli, ["audit", str(trial), "--json"]).stdout)
    assert (audit["seed"], audit["reviews"]) == (3, 3)
    assert audit["next"] == ["north/6.jpg", "south/3.jpg", "south/4.jpg", "south/2.jpg", "north/5.jpg"]
    (buds,) = (group for group in audit["groups"] if group["label"] == "bud")
    assert (buds["known"], buds["reviews"], buds["uncorrected"]) == approx((4, 3, 12.5))
    label(trial, "north/6.jpg", {"bloom": 3, "bud": 3})
    buds = floragui.audit(trial).groups.as_records()[1]
    assert buds["reviews"] == 4 and buds["low"] < 15 < buds["high"]


def test_evaluation_knows_what_the_model_saw_and_suggested(trial):
    scored = floragui.evaluate(trial).as_json()
    (model,) = scored["models"]
    assert scored["trained_left_out"] == 1 and "north/1.jpg" not in scored["photos"]
    assert model["labels_from_this_model"] == 4
    assert model["confusion"]["rows"] == [[14, 0, 0], [0, 15, 5], [2, 0, 0]]
    assert (model["ap50"], model["count_bias"]) == approx((0.868193, -0.5))


def test_marks_unfinished_work_and_history_are_as_they_were_left(trial):
    project = Project.open(trial)
    editor = Editor(project)
    editor.use_run(current_run(project))
    labelled, reviewed, suggested = Status.LABELLED, Status.REVIEWED, Status.SUGGESTED
    assert [editor.summary(key).status for key in project.photos] == [
        *(labelled, labelled, reviewed, reviewed, Status.IN_PROGRESS, suggested),
        *(reviewed, suggested, suggested, suggested, reviewed, reviewed),
    ]
    assert [key for key in project.photos if editor.document(key).snapshot.verified] == ["north/3.jpg"]
    unfinished = editor.document("north/5.jpg").snapshot
    assert (unfinished.boxes.label, unfinished.boxes.difficult.tolist()) == (["bud", "bloom"], [True, False])
    assert unfinished.boxes.xyxy.tolist() == [[80, 4, 100, 20], [26, 25, 60, 61]]
    assert unfinished.dismissed.xyxy[0] == approx([81.26, 145.97, 122.45, 186.54])
    assert unfinished.done_quadrants == {0}
    assert editor.document("south/1.jpg").snapshot.frame.corners == ((4, 6), (186, 2), (190, 128), (2, 130))
    assert editor.class_names == ["bloom", "bud"]
    earlier = [read_version(project, "north/3.jpg", old) for old in earlier_versions(project, "north/3.jpg")]
    assert [labels.boxes.counts()["bloom"] for labels in earlier] == [2, 2, 3]
    assert [labels.boxes.counts()["tip"] for labels in earlier] == [3, 3, 3]
    project.close()


def test_the_model_file_finds_the_same_boxes(trial):
    shutil.rmtree(trial / ".floragui" / "runs")
    assert len(read_metadata(trial / ".floragui" / "models" / "small.safetensors").int8) == 6
    ((_, boxes),) = floragui.detect(trial, model="small", photo="south/2.jpg")
    found = sorted(zip(boxes.xyxy[:, 0].tolist(), boxes.label, boxes.score.tolist(), strict=True))
    left_sides, labels, scores = zip(*found, strict=True)
    assert labels == ("disc", "disc", "disc", "tip", "tip", "tip")
    # Processors round int8 sums differently.
    assert left_sides == approx((9.32, 28.87, 73.9, 84.59, 146.98, 159.42), abs=1)
    assert scores == approx((0.9298, 0.9182, 0.9325, 0.8259, 0.9371, 0.8655), abs=0.04)


@pytest.mark.parametrize("opened_first", [True, False])
def test_its_work_follows_photos_that_are_moved_and_tagged(trial, opened_first):
    untouched = shutil.copytree(trial, trial.with_name("untouched"))
    before = floragui.count(trial if opened_first else untouched).as_json()
    for folder in ("north", "south"):
        (trial / "march").mkdir(exist_ok=True)
        (trial / folder).rename(trial / "march" / folder)
    add_comment(trial / "march/north/1.jpg")
    after = floragui.count(trial).as_json()
    assert after["photos"] == {f"march/{key}": photo for key, photo in before["photos"].items()}
    assert (after["plots"], after["problems"]) == (before["plots"], [])
    assert floragui.evaluate(trial).as_json()["trained_left_out"] == 1
