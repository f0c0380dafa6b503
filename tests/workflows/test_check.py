import pytest
from click.testing import CliRunner

from floragui.cli.commands.labels.check import FIXES
from floragui.cli.main import cli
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
    coco,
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


@pytest.mark.parametrize(
    "files",
    [
        {"a.txt": "0 0.9 0.5 0.4 0.5 0.9 0.5 2 0.8 0.4 1\n0 0.5\n", "classes.txt": CLASSES},
        {"a.txt": "0 0.9 0.5 1.2 0.6 1.1 0.9 0.8 0.8\n", "classes.txt": CLASSES},
        {"a.txt": "0 20 18 20 12\n", "classes.txt": CLASSES},
        {"a.xml": voc(BUD, BUD, "<object><name>bud</name><polygon><x1>3</x1></polygon></object>")},
        {"a.xml": voc((*BUD, "<keypoints><x1>12</x1></keypoints>"), size=(160, 120))},
        {"a.json": coco({"a.jpg": [("bud", (70, 1, 99, 9))]})},
    ],
    ids=["key points", "a turned box", "pixels", "a VOC polygon", "VOC key points", "COCO"],
)
def test_no_fix_rewrites_a_file_that_is_only_partly_understood(tmp_path, files):
    before = contents(write_files(tmp_path, {"a.jpg": ..., **files}))

    printed = run_json("check", tmp_path, *(f"--fix={fix}" for fix in FIXES))

    assert printed["problems"] and printed["photos"]["a.jpg"] != []
    assert contents(tmp_path) == before


def test_many_problems_of_one_kind_are_one_line(tmp_path):
    files = {f"{n}.xml": voc(("bud", (-5, 10, 90, 20 + n))) for n in range(30)} | {"gone.xml": voc(BUD)}
    write_files(tmp_path, files | {f"{n}.jpg": picture(shade=n) for n in range(30)})

    lines = CliRunner().invoke(cli, ["check", str(tmp_path)]).stderr.splitlines()

    assert [line.split(":")[0] for line in lines if ".xml" in line] == ["30 like this one", "gone.xml"]
    assert len(run_json("check", tmp_path)["problems"]) == 31
