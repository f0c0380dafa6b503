"""The labels say `bud` and the model says `shoot`."""

from dataclasses import replace
from types import SimpleNamespace

import pytest
from PySide6.QtCore import Qt

from floragui.gui.detection.class_matching import MatchDialog
from floragui.project.labels.classes import ClassList
from floragui.project.labels.read import read_labels
from floragui.project.project import Project
from floragui.workflows.results.count import CountOptions, count
from tests.trials import grid_boxes, make_trial, predict


def shoots(project, **found):
    return predict(project, {f"{key}.jpg": {"shoot": n} for key, n in found.items()}, classes=("shoot",))


def question(hands):
    matcher = hands.window.view.detect_bar.matcher
    hands.qtbot.waitUntil(lambda: not matcher.job.running)
    return next((dialog for dialog in hands.window.findChildren(MatchDialog) if dialog.isVisible()), None)


def answer(hands, text):
    dialog = question(hands)
    dialog.pickers["shoot"].setCurrentText(text)
    dialog.save_button.click()
    hands.window.activateWindow()
    hands.wait_for_photo()


def counted(folder):
    counts = count(Project.open(folder), CountOptions())
    return {label: counts.per_photo(label).tolist() for label in counts.classes}


def test_a_model_that_finds_the_labelled_buds_takes_their_name_unasked(hands_on, tmp_path):
    project = make_trial(tmp_path, {"a.jpg": 20, "b.jpg": None, "c.jpg": None})
    shoots(project, a=18, b=5, c=7)
    ClassList(("bud", "shoot")).store(project)  # as working beside the unmatched model leaves it
    hands = hands_on(tmp_path)
    assert question(hands) is None
    assert hands.message == "The model's “shoot” is counted as your “bud”."
    assert hands.window.view.detect_bar.models.currentText() == "stand-in (shoot → bud)"
    hands.press("D", "Return")
    assert hands.on_disk("b.jpg").boxes.counts() == {"bud": 5}
    assert hands.workspace.editor.class_names == ["bud"]
    assert counted(tmp_path) == {"bud": [20, 5, 7]}


@pytest.mark.parametrize(
    ("reply", "classes"),
    [
        ("my class “flower”", ["flower"]),
        ("another thing: add it as a class", ["flower", "shoot"]),
        ("not wanted: leave it out", ["flower"]),
    ],
)
def test_a_model_that_finds_other_places_is_asked_about_once(hands_on, tmp_path, reply, classes):
    project = make_trial(tmp_path, {"a.jpg": {"flower": 20}, "b.jpg": None})
    found = grid_boxes({"shoot": 20}, 0.9)
    predict(project, {"a.jpg": replace(found, xyxy=found.xyxy + 300)}, classes=("shoot",))
    hands = hands_on(tmp_path)
    dialog = question(hands)
    for key in (Qt.Key.Key_M, Qt.Key.Key_Down, Qt.Key.Key_Space, Qt.Key.Key_Return):
        hands.qtbot.keyClick(dialog.windowHandle(), key)
    assert dialog.isVisible()
    assert not dialog.save_button.isEnabled()
    answer(hands, reply)
    assert hands.workspace.editor.class_names == classes
    assert (hands.desk.shown.predicted is None) == reply.startswith("not wanted")
    hands.window.close()
    assert question(hands_on(tmp_path)) is None


def test_suggestions_accepted_before_the_match_are_renamed_on_the_users_word_and_undoably(hands_on, tmp_path):
    project = make_trial(tmp_path, {"a.jpg": 20, "b.jpg": None, "c.jpg": None})
    shoots(project, b=5, c=7)
    hands = hands_on(tmp_path)
    question(hands).reject()
    hands.window.activateWindow()
    hands.wait_for_photo()
    hands.press("D", "Return")
    hands.window.close()
    shoots(project, a=18)

    hands = hands_on(tmp_path)
    assert question(hands).names == {"shoot": "bud"}
    assert read_labels(hands.workspace.project, "b.jpg").boxes.counts() == {"shoot": 5}
    answer(hands, "my class “bud”")
    assert counted(tmp_path) == {"bud": [20, 5, 7]}
    assert hands.workspace.editor.class_names == ["bud"]
    hands.press("Ctrl+Z")
    assert hands.on_disk("b.jpg").boxes.counts() == {"shoot": 5}
    assert hands.workspace.editor.shown("c.jpg").boxes.counts() == {"shoot": 7}


def test_during_a_run_the_question_waits_for_an_edit(hands_on, tmp_path):
    project = make_trial(tmp_path, {"a.jpg": None, "b.jpg": 20})
    hands = hands_on(tmp_path)
    hands.window.view.detect_bar.job = SimpleNamespace(running=True)
    hands.workspace.editor.use_run(shoots(project, a=5))
    assert question(hands) is None
    hands.press("Return")
    hands.on_disk("a.jpg")
    answer(hands, "my class “bud”")
    assert counted(tmp_path) == {"bud": [5, 20]}
