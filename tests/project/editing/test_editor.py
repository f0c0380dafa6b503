from dataclasses import replace

import numpy as np
import pytest

from floragui.core.boxes import Boxes
from floragui.core.errors import Cancelled
from floragui.core.frame import Frame, quadrants
from floragui.core.progress import SILENT, Progress
from floragui.project.editing import edits
from floragui.project.editing.editor import Editor
from floragui.project.editing.overview import Status, all_summaries, shown_photos
from floragui.project.labels.read import read_labels
from floragui.project.project import Project
from floragui.project.runs.predictions import Predictions, store_matches
from floragui.workflows.annotate.bulk_edits import rename_class
from floragui.workflows.annotate.photo_order import Query, ordered_photos
from tests.trials import SIZE, grid_boxes, label, make_trial, predict

A, B, C, D = ([x, 100, x + 50, 150] for x in (100, 200, 300, 400))


def buds(*xyxy):
    return Boxes.of(xyxy, ["bud"] * len(xyxy))


@pytest.fixture
def editor_for(tmp_path):
    opened = []

    def open_editor(labelled=None, found=None, model="stand-in"):
        for project in opened:
            project.close()
        opened.append(make_trial(tmp_path, labelled) if labelled else Project.open(tmp_path))
        editor = Editor(opened[-1])
        if found:
            run = predict(editor.project, found, model)
            editor.use_run(run)
        return editor

    yield open_editor
    opened[-1].close()


def saved(editor, key="a.jpg"):
    assert editor.save()
    labels = read_labels(editor.project, key)
    return labels and sorted(labels.boxes.xyxy.tolist())


def random_edit(editor, rng):
    key = str(rng.choice(editor.project.photos))
    shown, name = editor.shown(key), str(rng.choice(["bud", "bloom", "leaf"]))
    rows = np.flatnonzero(rng.random(len(shown.boxes)) < 0.3)
    x, y = rng.integers(0, 700, 2)
    where = quadrants(shown.boxes.centres, SIZE, shown.snapshot.frame)
    choices = [
        lambda: edits.add(shown, Boxes.of([(x, y, x + 30, y + 40)], [name])),
        lambda: edits.remove(shown, rows),
        lambda: edits.reshape(shown, rows, shown.boxes.xyxy[rows] // 2 + (0, 0, 9, 9)),
        lambda: edits.relabel(shown, rows, name),
        lambda: edits.mark_difficult(shown, rows, True),
        lambda: edits.keep(shown, rows),
        lambda: edits.finish_quadrant(edits.keep(shown, np.flatnonzero(where == x % 4)), int(x % 4)),
        lambda: edits.accept(shown),
        lambda: edits.replace_boxes(shown.snapshot, grid_boxes(int(x % 5))),
        lambda: replace(shown.snapshot, frame=Frame([(0, 0), (x + 99, 0), (800, 700), (0, y + 99)])),
    ]
    choice = rng.integers(len(choices) + 4)
    if choice < len(choices):
        editor.apply({key: choices[choice]()}, series=key if x % 3 == 0 else None)
    else:
        [editor.undo, editor.redo, editor.save, lambda: rename_class(editor, "bud", name)][
            choice - len(choices)
        ]()


def everything(editor):
    shown = {key: editor.shown(key) for key in editor.project.photos}
    return {
        key: (
            one.boxes.xyxy.tolist(),
            one.boxes.label,
            one.boxes.difficult.tolist(),
            editor.summary(key),
            one.snapshot.frame,
        )
        for key, one in shown.items()
    }


@pytest.mark.parametrize("seed", range(12))
def test_any_run_of_edits_then_undo_gives_back_the_start_and_redo_the_end(editor_for, tmp_path, seed):
    found = {"a.jpg": 12, "b.jpg": 15}
    editor = editor_for({"a.jpg": {"bud": 6, "bloom": 3}, "b.jpg": None, "c.jpg": None}, found)
    start, rng = everything(editor), np.random.default_rng(seed)
    for _ in range(40):
        random_edit(editor, rng)
    while editor.can_redo:
        editor.redo()
    end = everything(editor)
    assert editor.save() and end != start
    for step, can_step, expected in (
        (editor.undo, lambda: editor.can_undo, start),
        (editor.redo, lambda: editor.can_redo, end),
        (editor.undo, lambda: editor.can_undo, start),
    ):
        while can_step():
            step()
        assert editor.save() and everything(editor) == expected
    assert everything(editor_for(found=found)) == start
    assert [path.name for path in tmp_path.glob("*.xml")] == ["a.xml"]


def test_unknown_elements_survive_moving_and_deleting_with_undo(editor_for, tmp_path):
    make_trial(tmp_path, {"a.jpg": buds(A, B)})
    path = tmp_path / "a.xml"
    path.write_text(path.read_text().replace("<name>", "<stage>2</stage><name>"))
    editor = editor_for()
    editor.apply({"a.jpg": edits.reshape(editor.shown("a.jpg"), np.array([1]), np.array([D]))})
    editor.reject({"a.jpg": buds(A)})
    editor.undo()
    assert saved(editor) == [A, D] and path.read_text().count("<stage>2</stage>") == 2


def test_a_new_model_undoes_no_decision(editor_for):
    editor = editor_for({"a.jpg": None}, {"a.jpg": buds(A, B, C)})
    editor.reject({"a.jpg": buds(A)})
    editor.relabel({"a.jpg": buds(B)}, "bloom")
    editor.apply(
        {"a.jpg": edits.reshape(editor.shown("a.jpg"), np.array([1]), np.array([[600, 0, 650, 50]]))}
    )
    assert saved(editor) is None
    shown = editor_for(found={"a.jpg": buds(*(np.array([A, B, C, D]) + 4))}, model="second").shown("a.jpg")
    assert shown.boxes.xyxy.tolist() == [B, [600, 0, 650, 50], [404, 104, 454, 154]]
    assert shown.boxes.label == ["bloom", "bud", "bud"]


def test_turning_down_one_of_two_touching_suggestions_leaves_the_other(editor_for):
    touching = [110, 100, 160, 150]
    editor = editor_for({"a.jpg": None}, {"a.jpg": buds(A, touching)})
    editor.reject({"a.jpg": buds(A)})
    assert editor.shown("a.jpg").boxes.xyxy.tolist() == [touching]


def test_an_outside_change_is_merged_at_the_save_and_outlasts_undo(editor_for, tmp_path):
    editor = editor_for({"a.jpg": buds(A, B)})
    editor.apply({"a.jpg": edits.remove(editor.shown("a.jpg"), np.array([0]))})
    editor.apply({"a.jpg": edits.add(editor.shown("a.jpg"), buds(C))})
    label(tmp_path, "a.jpg", buds(A, B, D))
    assert saved(editor) == [B, C, D]
    editor.undo()
    editor.undo()
    assert saved(editor) == [A, B, D]


def test_a_label_file_deleted_outside_is_written_again_if_it_was_edited(editor_for, tmp_path):
    editor = editor_for({"a.jpg": buds(A)})
    editor.add({"a.jpg": buds(B)})
    (tmp_path / "a.xml").unlink()
    editor.refresh(["a.jpg"])
    assert saved(editor) == [A, B]


def test_a_label_file_broken_outside_is_not_overwritten_and_the_edits_wait(editor_for, tmp_path):
    editor = editor_for({"a.jpg": buds(A)})
    editor.apply({"a.jpg": edits.add(editor.shown("a.jpg"), buds(B))})
    (tmp_path / "a.xml").write_text("<annotation")
    assert not editor.save() and (tmp_path / "a.xml").read_text() == "<annotation"
    label(tmp_path, "a.jpg", buds(A, C))
    assert saved(editor) == [A, B, C] and not editor.save_errors


@pytest.mark.parametrize("reopened", [False, True])
def test_a_draft_joins_a_colleagues_labels_without_counting_a_bud_twice(editor_for, tmp_path, reopened):
    editor = editor_for({"a.jpg": None})
    editor.add({"a.jpg": buds(A, B)})
    label(tmp_path, "a.jpg", buds([105, 100, 155, 150], C))
    editor = editor_for() if reopened else editor
    editor.document("a.jpg").refresh()
    assert saved(editor) == [[105, 100, 155, 150], B, C]


def test_an_outside_edit_ends_the_review(editor_for, tmp_path):
    editor = editor_for({"a.jpg": buds(A)})
    editor.apply({"a.jpg": edits.accept(editor.shown("a.jpg"))})
    editor.add({"a.jpg": buds(B)})
    assert editor_for().summary("a.jpg").status is Status.REVIEWED
    label(tmp_path, "a.jpg", buds(C))
    assert editor_for().summary("a.jpg").status is Status.LABELLED


def test_a_cancelled_rename_changes_nothing(editor_for):
    class Stopped(Progress):
        cancelled = True

    editor = editor_for({"a.jpg": 2})
    with pytest.raises(Cancelled):
        rename_class(editor, "bud", "shoot", Stopped())
    assert not editor.can_undo and editor.shown("a.jpg").boxes.label == ["bud"] * 2


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (Query(text="B."), "b"),
        (Query(statuses=(Status.SUGGESTED, Status.UNLABELLED)), "cd"),
        (Query(sort="status"), "dcab"),
        (Query(plot="P2"), "bc"),
        (Query(sort="plot"), "bcad"),
        (Query(date="2020-03-16"), "ac"),
        (Query(sort="date"), "bacd"),
        (Query(class_name="bloom"), "b"),
        (Query(sort="class"), "bacd"),
        (Query(least=4, most=4), "c"),
        (Query(sort="count", descending=True), "acbd"),
        (Query(least_doubt=1), "c"),
        (Query(sort="doubt"), "cabd"),
    ],
)
def test_the_photo_list_is_filtered_and_sorted(tmp_path, query, expected):
    layout = "photo,plot,date\na.jpg,P10,2020-03-16\nb.jpg,P2,2020-03-14\nc.jpg,P2,2020-03-16\n"
    project = make_trial(tmp_path, {"a.jpg": 5, "b.jpg": {"bloom": 2}, "c.jpg": None, "d.jpg": None}, layout)
    run = predict(project, {"c.jpg": grid_boxes(4, 0.55)})
    assert (
        "".join(key[0] for key in ordered_photos(project, Predictions.of(project, run), query, SILENT))
        == expected
    )


def test_taking_back_an_accept_keeps_the_label_file_until_the_draft_is_safe(
    editor_for, tmp_path, monkeypatch
):
    editor = editor_for({"a.jpg": None})
    editor.add({"a.jpg": buds(A)})
    editor.apply({"a.jpg": edits.accept(editor.shown("a.jpg"))})
    editor.save()
    editor.undo()

    def refuse(*_):
        raise OSError("No space left on device")

    monkeypatch.setattr(editor.project.state, "change", refuse)
    assert not editor.save() and (tmp_path / "a.xml").exists()


def test_suggestions_are_accepted_under_the_names_that_their_classes_were_matched_to(editor_for):
    editor = editor_for({"a.jpg": None})
    run = predict(editor.project, {"a.jpg": {"weed": 2, "shoot": 3}}, classes=("weed", "shoot"))
    store_matches(editor.project, run, {"shoot": "bud", "weed": ""})
    editor.use_run(run)

    assert editor.class_names == ["bud"]
    assert dict(shown_photos(editor.project, Predictions.of(editor.project, run)))[
        "a.jpg"
    ].boxes.counts() == {"bud": 3}
    editor.apply({"a.jpg": edits.accept(editor.shown("a.jpg"))})
    assert editor.save()
    assert read_labels(editor.project, "a.jpg").boxes.counts() == {"bud": 3}


def test_a_label_file_that_gives_no_box_is_not_listed_as_zero(editor_for, tmp_path):
    editor = editor_for({"a.jpg": None})
    (tmp_path / "a.xml").write_text("<annotation><object><name>bud</name><point/></object></annotation>")
    assert editor.summary("a.jpg").counts is None
    assert "a.jpg" not in all_summaries(editor.project, None, SILENT)
