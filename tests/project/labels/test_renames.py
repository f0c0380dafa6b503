import pytest

from floragui.project.editing.editor import Editor
from floragui.project.labels.classes import Renames
from floragui.project.runs.predictions import Predictions, store_matches
from floragui.workflows.annotate.bulk_edits import rename_class
from floragui.workflows.results.count import CountOptions, count
from tests.trials import make_trial, predict

CLASSES = ("red", "blue")


def swap(editor):
    for old, new in (("red", "x"), ("blue", "red"), ("x", "blue")):
        rename_class(editor, old, new)


def on_b(project, **options):
    counts = count(project, CountOptions(**options))
    return {label: counts.per_photo(label)[1] for label in CLASSES}


@pytest.fixture
def editor(tmp_path):
    project = make_trial(tmp_path, {"a.jpg": {"red": 1, "blue": 9}, "b.jpg": None})
    yield Editor(project)
    project.close()


def test_a_model_takes_only_the_renames_made_after_it(editor):
    project = editor.project
    old = predict(project, {"b.jpg": {"red": 1, "blue": 9}}, "old", CLASSES)
    swap(editor)
    assert on_b(project) == {"red": 9, "blue": 1}

    predict(project, {"b.jpg": {"red": 9, "blue": 1}}, "new", CLASSES)
    assert on_b(project) == {"red": 9, "blue": 1}
    other_tiles = predict(project, {"b.jpg": {"red": 1, "blue": 9}}, "old", CLASSES, tiles="none")
    assert Predictions.of(project, other_tiles).class_map == Predictions.of(project, old).class_map

    predict(project, {"b.jpg": {"red": 9, "blue": 1}}, "new", CLASSES)
    swap(editor)
    assert on_b(project) == {"red": 1, "blue": 9}


def test_a_match_made_after_a_swap_means_the_names_of_that_day(editor):
    project = editor.project
    run = predict(project, {"b.jpg": {"ripe": 4, "green": 2}}, classes=("ripe", "green"))
    swap(editor)
    assert on_b(project, class_map={"ripe": "red", "green": "blue"}) == {"red": 4, "blue": 2}
    store_matches(project, run, {"ripe": "red", "green": "blue"})
    assert on_b(project) == {"red": 4, "blue": 2}
    swap(editor)
    assert on_b(project) == {"red": 2, "blue": 4}


def test_a_newer_model_loses_only_a_name_that_is_out_of_use():
    renames = Renames().then("shoot", "bud")
    later = renames.now + 1
    assert renames.for_model(["shoot"], later) == {"shoot": "bud"}
    assert renames.for_model(["shoot", "bud"], later) == {"shoot": "shoot", "bud": "bud"}
