"""What a release has stored must go on opening whole.

`released/0.1.0` was written by that release, from four plain pictures. Never write it again: a new format
gets a folder of its own. Its `state` is the project's `.floragui`, which git would ignore.
"""

import shutil
from pathlib import Path

import pytest

from floragui.formats.photos.fingerprint import photo_fingerprint
from floragui.project.editing.editor import Editor
from floragui.project.editing.overview import Status
from floragui.project.editing.review import review_of, suggested_by
from floragui.project.labels.classes import ClassList
from floragui.project.labels.history import earlier_versions
from floragui.project.labels.save import read_version
from floragui.project.project import Project
from floragui.project.runs.store import current_run
from floragui.project.trial.frames import frame_of
from floragui.project.trial.settings import StudySettings, read_settings
from floragui.workflows.results.count import CountOptions, count
from floragui.workflows.results.review_order import current_order, next_photos

MODEL_HASH = "0123456789abcdef0123"


@pytest.fixture
def project(tmp_path):
    root = shutil.copytree(Path(__file__).parent / "released" / "0.1.0", tmp_path / "trial")
    (root / "state").rename(root / ".floragui")
    project = Project.open(root)
    yield project
    project.close()


def test_a_run_keeps_its_boxes_its_model_and_the_users_threshold(project):
    run = current_run(project)
    info, boxes = run.info, run.read("d.jpg")

    assert run.done() == set(project.photos)
    assert boxes.label == ["shoot"] * 4 + ["weed"]
    assert boxes.xyxy[1].tolist() == [30, 10, 40.5, 20]
    assert boxes.score.tolist() == [0.875, 0.75, 0.625, 0.25, 0.875]
    assert (info.model, info.model_hash, info.parameters, info.gflops) == ("drawn", MODEL_HASH, 1000, 0.5)
    assert info.trained_on == {photo_fingerprint(project.photo_path("a.jpg"))}
    assert info.validated_on == {photo_fingerprint(project.photo_path("b.jpg"))}
    assert (run.thresholds, run.seconds_per_photo) == ({"shoot": 0.6, "weed": 0.5}, 0.5)


def test_reviews_drafts_frames_and_classes_are_as_they_were_left(project):
    run, editor, review = current_run(project), Editor(project), review_of(project, "b.jpg")
    editor.use_run(run)

    statuses = [editor.summary(key).status for key in project.photos]
    assert statuses == [Status.REVIEWED, Status.IN_PROGRESS, Status.SUGGESTED, Status.SUGGESTED]
    assert (review.draft.label, review.draft.xyxy.tolist()) == (["bud"], [[5, 60, 15, 70]])
    assert (review.dismissed.xyxy.tolist(), review.done_quadrants) == ([[10, 10, 20, 20]], {1})
    assert suggested_by(project) == {"a.jpg": {MODEL_HASH}}
    assert frame_of(project, "c.jpg").corners == ((2, 2), (70, 2), (70, 70), (2, 70))
    assert (ClassList.read(project).names, ClassList.read(project).renamed) == (("bud",), {"tip": "bud"})
    earlier = [read_version(project, "a.jpg", version) for version in earlier_versions(project, "a.jpg")]
    assert [labels.boxes.counts() for labels in earlier] == [{"tip": 3}, {}]


def test_the_study_gives_the_same_figures_and_its_audit_goes_on(project):
    counts = count(project, CountOptions())

    assert read_settings(project) == StudySettings(None, (50, 50), True, 100, 2000, "fresh")
    assert (counts.classes, counts.problems) == (["bud"], [])
    assert counts.per_photo("bud").tolist() == [3, 3, 2, 3]
    assert counts.density("bud").plots.value.tolist() == [11]
    assert (current_order(counts)[0].seed, next_photos(counts, 9)) == (7, ["b.jpg", "d.jpg", "c.jpg"])
