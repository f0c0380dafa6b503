import pytest

from floragui.cli.commands.check import FIXES
from floragui.project.labels.fixes import Fix
from floragui.project.project import Project
from floragui.workflows.check import check
from floragui.workflows.repair import repair, undo_repair
from tests.label_files import (
    BLOOM,
    BUD,
    CLASSES,
    YOLO_BUD,
    checked,
    contents,
    picture,
    run_json,
    voc,
    write_files,
)


@pytest.mark.parametrize(
    ("files", "fix", "boxes"),
    [
        (
            {"a.xml": voc(("bud", (30, 24, 10, 12)), ("x", (70, 1, 99, 9)))},
            Fix.TIDY,
            [BUD, ("x", (70, 1, 80, 9))],
        ),
        ({"a.txt": "0 0.9 0.5 0.4 0.5", "classes.txt": CLASSES}, Fix.TIDY, [("bud", (56, 15, 80, 45))]),
        ({"a.xml": voc(("bloom", (160, 120, 288, 216)), size=(320, 240))}, Fix.SCALE, [BLOOM]),
        ({"a.xml": voc(("bud", (12, 50, 24, 70)), size=(60, 80))}, Fix.TURN_RIGHT, [BUD]),
        ({"a.xml": voc(("bud", (72, 20, 96, 60)), size=(120, 160))}, Fix.TURN_LEFT, [BUD]),
        ({"a.xml": voc(BUD, size=(640, 640))}, Fix.KEEP_BOXES, [BUD]),
        ({"a.xml": voc(BUD, ("Bud", BLOOM[1]))}, Fix.RESPELL, [BUD, ("bud", BLOOM[1])]),
        (
            {"a.txt": f"{YOLO_BUD}\n1 0.7 0.7 0.4 0.4", "classes.txt": "bud\nBud"},
            Fix.RESPELL,
            [BUD, ("bud", BLOOM[1])],
        ),
        ({"a.xml": voc(BUD, BUD, ("x", BUD[1]))}, Fix.DROP_REPEATS, [BUD, ("x", BUD[1])]),
        ({"a.xml": voc("<object/>", BUD, ("bud", (5, 5, 5, 5)))}, Fix.DROP_ENTRIES, [BUD]),
        ({"a.xml": "<annotation><obj"}, Fix.SET_ASIDE, None),
    ],
)
def test_each_fix_mends_its_problem_and_is_undone_exactly(tmp_path, files, fix, boxes):
    before = contents(write_files(tmp_path, {"a.jpg": ..., **files}))
    project = Project.open(tmp_path)
    result = check(project)

    done = repair(project, result, result.findings, fix)
    assert (done.photos, done.problems) == (["a.jpg"], [])
    assert checked(tmp_path) == ({"a.jpg": boxes}, set())
    assert undo_repair(project, done).problems == []
    assert contents(tmp_path) == before
    project.close()


@pytest.mark.parametrize(("orientation", "drawn"), [(6, (12, 50, 24, 70)), (8, (36, 10, 48, 30))])
def test_boxes_drawn_without_exif_are_offered_the_right_turn_first(tmp_path, orientation, drawn):
    write_files(
        tmp_path, {"a.jpg": picture(orientation=orientation), "a.xml": voc(("bud", drawn), size=(60, 80))}
    )
    (finding,) = check(Project.open(tmp_path)).findings

    assert checked(tmp_path, "--fix", finding.fixes[0].value) == ({"a.jpg": [BUD]}, set())


def test_neither_a_fix_nor_its_undoing_overwrites_a_later_edit(tmp_path):
    untidy = voc(("bud", (30, 24, 10, 12)))
    project = Project.open(
        write_files(tmp_path, {"a.jpg": ..., "a.xml": untidy, "b.jpg": ..., "b.xml": untidy})
    )
    result = check(project)
    write_files(tmp_path, {"a.xml": voc(BLOOM)})
    done = repair(project, result, result.findings, Fix.TIDY)
    write_files(tmp_path, {"b.xml": voc(BLOOM)})

    assert (len(done.problems), len(undo_repair(project, done).problems)) == (1, 1)
    assert checked(tmp_path)[0] == {"a.jpg": [BLOOM], "b.jpg": [BLOOM]}
    project.close()


def test_a_sound_yolo_file_is_not_set_aside_for_its_class_list(tmp_path):
    write_files(tmp_path, {"a.jpg": ..., "a.txt": YOLO_BUD, "classes.txt": bytes(range(256))})

    assert [finding.fixes for finding in check(Project.open(tmp_path)).findings] == [(), ()]


def test_classes_sizes_and_duplicates_across_splits_are_reported(tmp_path):
    files = {
        "train/a.jpg": ...,
        "train/a.xml": voc(("bud", (0, 0, 16, 16)), ("bud", (20, 20, 52, 28)), BLOOM),
        "valid/b.jpg": ...,
        "valid/b.xml": voc(("bud", (0, 0, 32, 32))),
        "train/c_jpg.rf.0a.jpg": picture(shade=1),
        "test/c_jpg.rf.1b.jpg": picture(shade=99),
    }
    printed = run_json("check", write_files(tmp_path, files))

    assert printed["classes"][0] == {
        "label": "bud",
        "boxes": 3,
        "photos": 2,
        "splits": {"train": 2, "val": 1},
        "side_px": {"p5": 16, "median": 16, "p95": 32},
    }
    assert printed["duplicates"] == [
        {"photos": ["train/a.jpg", "valid/b.jpg"], "splits": ["train", "val"], "identical": True},
        {
            "photos": ["test/c_jpg.rf.1b.jpg", "train/c_jpg.rf.0a.jpg"],
            "splits": ["test", "train"],
            "identical": False,
        },
    ]
    assert (len(printed["notices"]), printed["problems"]) == (2, [])


def test_awkward_class_names_stay_valid_json(tmp_path):
    name = '100% "bud" \\ %d'

    assert checked(write_files(tmp_path, {"a.jpg": ..., "a.xml": voc((name, BUD[1]))}))[0] == {
        "a.jpg": [(name, BUD[1])]
    }


def test_the_command_offers_every_fix():
    assert tuple(Fix) == FIXES
