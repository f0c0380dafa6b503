"""Export and import."""

import shutil
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from pycocotools.coco import COCO

from floragui.core.boxes import Boxes, areas
from floragui.core.errors import Cancelled, FloraError
from floragui.core.progress import Progress
from floragui.formats.labels.label_file import class_name
from floragui.formats.photos.decode import photo_orientation, read_photo
from floragui.project.labels.history import earlier_versions
from floragui.project.labels.read import read_labels
from floragui.project.labels.save import save_labels
from floragui.project.project import Project
from floragui.workflows.exchange.export import cut_into_quadrants, export
from floragui.workflows.exchange.export_plan import ExportOptions, plan_export
from tests.label_files import (
    BLOOM,
    BUD,
    CLASSES,
    checked,
    coco,
    contents,
    pairs,
    picture,
    run_json,
    voc,
    write_files,
)

FORMATS = ["voc", "yolo", "coco", "createml"]
WIDE = (4001, 61)
WIDE_PHOTO = picture(WIDE)

names = st.text(min_size=1, max_size=6).map(class_name).filter(bool)


def spans(side):
    return st.lists(st.integers(0, side), min_size=2, max_size=2, unique=True).map(sorted)


labelled_boxes = st.lists(
    st.tuples(names, spans(WIDE[0]), spans(WIDE[1])).map(
        lambda b: (b[0], (b[1][0], b[2][0], b[1][1], b[2][1]))
    ),
    max_size=5,
)


def as_boxes(listed):
    return Boxes.of([corners for _, corners in listed], [label for label, _ in listed])


@pytest.mark.parametrize("out_format", FORMATS)
@settings(max_examples=15)
@given(in_format=st.sampled_from(["voc", "yolo", "createml"]), first=labelled_boxes, second=labelled_boxes)
def test_boxes_survive_saving_editing_exporting_and_importing(out_format, in_format, first, second):
    with tempfile.TemporaryDirectory() as folder, mock.patch("os.fsync"):
        home = write_files(Path(folder), {"p/茶 1.jpg": WIDE_PHOTO, "q/茶 1.jpg": WIDE_PHOTO})
        project, saved = Project.open(home / "p"), None
        project.choose_label_format(in_format)
        for wanted in (first, second + first[::2]):
            rows = [row if row < len(first) and saved else -1 for row in reversed(range(len(wanted)))]
            saved = save_labels(
                project, "茶 1.jpg", as_boxes(wanted), verified=False, based_on=saved, source_rows=rows
            )
            assert pairs(read_labels(Project.open(home / "p"), "茶 1.jpg").boxes) == wanted

        export(project, plan_export(project, ExportOptions(out_format)), home / "out")
        run_json("import", home / "q", home / "out")
        assert pairs(read_labels(Project.open(home / "q"), "茶 1.jpg").boxes) == wanted


@pytest.mark.parametrize("out_format", FORMATS)
def test_an_export_with_photos_is_a_project_with_the_same_boxes(tmp_path, out_format):
    files = {
        "p1/a.jpg": picture(orientation=6),
        "p1/a.xml": voc(BUD),
        "p2/a.jpg": ...,
        "p2/a.xml": voc(),
        "p2/a.png": picture(kind="PNG"),
        "p2/a.png.xml": voc(BLOOM),
        "classes.jpg": ...,
        "classes.xml": voc(BUD, BLOOM),
        "unlabelled.jpg": ...,
    }
    before = contents(write_files(tmp_path / "p", files))
    run_json("export", tmp_path / "p", "--format", out_format, "--out", tmp_path / "out", "--with-photos")

    photos, named = checked(tmp_path / "out")
    assert (sorted(photos.values()), named) == ([[], [BLOOM], [BUD], [BUD, BLOOM]], set())
    assert {photo_orientation(tmp_path / "out" / key) for key in photos} == {1}
    assert contents(tmp_path / "p") == before


def test_coco_s_own_library_reads_the_export(tmp_path):
    write_files(tmp_path / "p", {"a.jpg": ..., "a.xml": voc(), "b.jpg": ..., "b.xml": voc(BUD, BLOOM)})
    run_json("export", tmp_path / "p", "--format", "coco", "--out", tmp_path / "out")
    dataset = COCO(tmp_path / "out/annotations.json")

    assert [
        (
            dataset.imgs[box["image_id"]]["file_name"],
            dataset.cats[box["category_id"]]["name"],
            box["bbox"],
            box["area"],
        )
        for box in dataset.anns.values()
    ] == [("b.jpg", "bud", [10, 12, 20, 12], 240), ("b.jpg", "bloom", [40, 30, 32, 24], 768)]


def test_yolo_class_numbers_keep_their_meaning(tmp_path):
    write_files(
        tmp_path / "p", {"a.jpg": ..., "a.xml": voc(BUD, ("no", BLOOM[1])), "classes.txt": "zebra\nbud"}
    )
    run_json("export", tmp_path / "p", "--format", "yolo", "--out", tmp_path / "out")

    assert yaml.safe_load((tmp_path / "out/data.yaml").read_bytes())["names"] == ["zebra", "bud", "no"]
    assert (tmp_path / "out/labels/a.txt").read_text().splitlines()[
        0
    ] == "1 0.250000 0.300000 0.250000 0.200000"


@given(labelled_boxes)
def test_cutting_loses_no_box_and_adds_no_area(listed):
    for box in listed:
        pieces = [boxes.xyxy for _, boxes in cut_into_quadrants(as_boxes([box]), WIDE)]
        assert 0.249 <= areas(np.concatenate(pieces)).sum() / areas(np.array(box[1])) <= 1


def test_quadrants_keep_their_boxes_on_the_buds_and_their_photo_in_one_split(tmp_path):
    files = {f"{n}.jpg": picture(shade=n * 9, orientation=n % 8 + 1) for n in range(10)}
    files |= {f"copy{n}.jpg": files[f"{n}.jpg"] for n in range(10)}
    write_files(tmp_path / "p", files | {name.replace("jpg", "xml"): voc(BUD, BLOOM) for name in files})
    run_json("export", tmp_path / "p", "--format", "yolo", "--out", tmp_path / "out", "--quadrants")

    tiles, named = checked(tmp_path / "out")
    assert (len(tiles), named) == (80, set())
    sides = {(key.split("/")[1], key.removesuffix(".jpg")[-4]) for key in tiles}
    assert len(sides) == 10
    assert {side for side, _ in sides} == {"train", "val"}
    for key, boxes in tiles.items():
        assert boxes == {"1": [BUD], "4": [("bloom", (0, 0, 32, 24))]}.get(key[-5], [])
        assert (read_photo(tmp_path / "out" / key)[14:22, 12:28].min() > 200) == (key[-5] == "1")


def test_what_would_be_dropped_is_said_first(tmp_path):
    files = {
        "a.jpg": ...,
        "a.xml": voc((*BUD, "<difficult>1</difficult><age>3</age>"), attributes=' verified="yes"'),
        "b.jpg": ...,
        "b.txt": "0 0.11 0.1 0.5 0.2 0.3 0.6 0.9",
        "classes.txt": CLASSES,
        "c.jpg": ...,
    }
    write_files(tmp_path / "p", files)

    def notes(out_format):
        return " ".join(
            run_json("export", tmp_path / "p", "--format", out_format, "--out", tmp_path / "o", "--dry-run")[
                "notes"
            ]
        )

    assert all(
        word in notes("yolo")
        for word in ("difficult", "verified", "Polygons", "Confid", "extra", "unlabelled")
    )
    assert ("rounded" in notes("voc"), "difficult" in notes("voc")) == (True, False)
    assert not (tmp_path / "o").exists()


def test_a_failed_or_stopped_export_replaces_nothing_and_leaves_nothing(tmp_path):
    files = {
        f"p/{name}.{suffix}": ... if suffix == "jpg" else voc(BUD)
        for name in "ab"
        for suffix in ("jpg", "xml")
    }
    before = contents(write_files(tmp_path, files | {"out/b.xml": "mine"}))
    project = Project.open(tmp_path / "p")
    plan = plan_export(project, ExportOptions("voc", with_photos=True))

    class Stopped(Progress):
        cancelled = True

    for out, cause in ((tmp_path / "out", "exists already"), (tmp_path / "p", "part of the project")):
        with pytest.raises(FloraError, match=cause):
            export(project, plan, out)
    with pytest.raises(Cancelled):
        export(project, plan, tmp_path / "new/deep", Stopped())
    assert (contents(tmp_path), (tmp_path / "new").exists()) == (before, False)


def test_a_photo_whose_boxes_fell_off_when_it_was_resized_is_not_exported(tmp_path):
    resized = voc(BUD, ("bloom", (160, 120, 288, 216)), size=(320, 240))
    write_files(tmp_path / "p", {"a.jpg": ..., "a.xml": resized, "b.jpg": ..., "b.xml": voc(BUD)})
    printed = run_json("export", tmp_path / "p", "--format", "voc", "--out", tmp_path / "out")

    assert set(contents(tmp_path / "out")) == {"b.xml"}
    assert [problem["file"] for problem in printed["problems"]] == ["a.xml", "a.jpg"]


def test_an_export_inside_the_project_does_not_join_it(tmp_path):
    write_files(tmp_path, {"a.jpg": ..., "a.xml": voc(BUD)})
    run_json("export", tmp_path, "--format", "voc", "--out", tmp_path / "sent", "--with-photos")

    assert checked(tmp_path) == checked(tmp_path / "sent") == ({"a.jpg": [BUD]}, set())


def test_import_keeps_existing_labels_unless_told_and_then_keeps_their_history(tmp_path):
    source = coco({"a.jpg": [BLOOM], "b.jpg": [BLOOM]})
    root = (
        write_files(tmp_path, {"p/a.jpg": ..., "p/a.xml": voc(BUD), "p/b.jpg": ..., "c.json": source}) / "p"
    )

    assert run_json("import", root, tmp_path / "c.json")["imported"] == ["b.jpg"]
    assert checked(root)[0] == {"a.jpg": [BUD], "b.jpg": [BLOOM]}
    run_json("import", root, tmp_path / "c.json", "--replace")
    assert checked(root)[0]["a.jpg"] == [BLOOM]
    assert earlier_versions(Project.open(root), "a.jpg")[0].data().decode() == voc(BUD)


def test_boxes_from_a_resized_copy_are_imported_only_when_scaled(tmp_path):
    source = coco({"a.jpg": [("bloom", (160, 120, 288, 216))]}, size=(320, 240))
    root = write_files(tmp_path, {"p/a.jpg": ..., "c.json": source}) / "p"

    assert run_json("import", root, tmp_path / "c.json")["imported"] == []
    assert run_json("import", root, tmp_path / "c.json", "--scale")["problems"] == []
    assert checked(root) == ({"a.jpg": [BLOOM]}, set())


def test_no_name_in_a_file_leads_to_a_write_outside_the_chosen_folder(tmp_path):
    source = coco({"../outside.jpg": [BUD], str(tmp_path / "outside.jpg"): [BUD], "a.jpg": [BUD]})
    source["categories"][0]["name"] = "../../x"
    write_files(tmp_path, {"p/a.jpg": ..., "outside.jpg": ..., "c.json": source})
    assert len(run_json("import", tmp_path / "p", tmp_path / "c.json")["problems"]) == 2
    write_files(tmp_path, {"p/b.jpg": ..., "p/b.xml": voc(BUD, filename="../../b.jpg")})
    for out_format in FORMATS:
        run_json(
            "export",
            tmp_path / "p",
            "--format",
            out_format,
            "--out",
            tmp_path / "o" / out_format,
            "--quadrants",
        )

    assert {path.name for path in tmp_path.iterdir()} == {"p", "o", "outside.jpg", "c.json"}
    assert {path.name for path in (tmp_path / "o").iterdir()} == set(FORMATS)


def test_import_keeps_labels_that_the_project_reads_from_a_coco_file(tmp_path):
    files = {"p/a.jpg": ..., "p/b.jpg": ..., "p/own.json": coco({"a.jpg": [BUD]})}
    root = write_files(tmp_path, files | {"c.json": coco({"a.jpg": [BLOOM], "b.jpg": []})}) / "p"

    notes = run_json("import", root, tmp_path / "c.json", "--no-boxes", "zero")["notes"]
    assert "Photos listed with no boxes, which will count as zero: 1." in notes
    assert checked(root)[0] == {"a.jpg": [BUD], "b.jpg": []}
    assert run_json("import", root, root / "own.json")["imported"] == ["a.jpg"]


def labelme(*shapes):
    listed = [
        dict(zip(("label", "shape_type", "points", "group_id"), shape, strict=False)) for shape in shapes
    ]
    return {"version": "5.4.1", "flags": {}, "shapes": listed, "imageWidth": 80, "imageHeight": 60}


def test_other_tools_files_are_named_and_labelme_s_can_be_imported(tmp_path):
    drawn = labelme(
        ("bud", "rectangle", [[30, 24], [10, 12]]),
        ("bloom", "polygon", [[40, 30], [50, 30], [45, 40]], 1),
        ("bloom", "polygon", [[60, 54], [72, 54], [70, 44]], 1),
        ("bud", "circle", [[20, 40], [23, 44]]),
    )
    dotted = labelme(("bud", "point", [[5, 5]]), ("bud", "rectangle", [[10, 12], [30, 24]]))
    files = {"a.json": drawn, "b.json": dotted, "c.json": {"title": "a sidecar"}, "gone.json": drawn}
    files["cvat.xml"] = "<annotations>\n<version>1.1</version></annotations>"
    write_files(tmp_path, files | dict.fromkeys(("a.jpg", "b.jpg", "c.jpg"), ...))
    before, unread = contents(tmp_path), {"gone.json", "cvat.xml"}
    assert checked(tmp_path) == (dict.fromkeys(("a.jpg", "b.jpg", "c.jpg")), {"a.json", "b.json", *unread})

    problems = run_json("import", tmp_path, tmp_path)["problems"]
    assert {problem["file"] for problem in problems} == {"b.json", *unread}
    photos = {"a.jpg": [BUD, BLOOM, ("bud", (15, 35, 25, 45))], "b.jpg": [BUD], "c.jpg": None}
    assert checked(tmp_path) == (photos, unread)
    assert before.items() <= contents(tmp_path).items()


@pytest.mark.parametrize(("name", "content"), [("a.xml", voc(BUD)), ("a.json", labelme())])
def test_a_single_photo_s_file_is_imported_by_its_folder(tmp_path, name, content):
    write_files(tmp_path, {"p/a.jpg": ..., name: content})
    with pytest.raises(FloraError, match="give the folder"):
        run_json("import", tmp_path / "p", tmp_path / name)


def test_a_split_export_names_a_layout_that_it_could_not_follow(tmp_path):
    root = write_files(tmp_path / "p", {"a.jpg": ..., "a.xml": voc(BUD), "layout.csv": "name,part"})
    problems = run_json("export", root, "--format", "voc", "--split", "--out", tmp_path / "out")["problems"]
    assert [problem["file"] for problem in problems] == ["layout.csv"]


def test_a_killed_export_leaves_nothing_that_looks_whole(tmp_path):
    files = {f"{name}.{suffix}": each for name in "abc" for suffix, each in [("jpg", ...), ("xml", voc(BUD))]}
    root, out = write_files(tmp_path / "p", files), tmp_path / "out"
    seen_midway = set()

    class Watching(Progress):
        def show(self, done, total, stage=""):
            seen_midway.update(path.name for path in tmp_path.iterdir())
            shutil.copytree(tmp_path / "out.unfinished-export", tmp_path / "p/.left", dirs_exist_ok=True)

    project = Project.open(root)
    export(project, plan_export(project, ExportOptions("voc")), out, Watching())
    assert seen_midway == {"p", "out.unfinished-export"}

    shutil.rmtree(out)
    (root / ".left").rename(tmp_path / "out.unfinished-export")
    run_json("export", root, "--format", "voc", "--out", out)
    assert {path.name for path in tmp_path.iterdir()} == {"p", "out"}
    assert set(contents(out)) == {"a.xml", "b.xml", "c.xml"}
    assert str(tmp_path).encode() not in contents(out)["a.xml"]


@pytest.mark.parametrize(("meaning", "counts"), [("zero", {"bud": 0}), ("unlabelled", None)])
def test_a_photo_listed_without_boxes_waits_for_one_answer(tmp_path, meaning, counts):
    write_files(tmp_path, {"a.jpg": ..., "b.jpg": ..., "c.json": coco({"a.jpg": [BUD], "b.jpg": []})})
    unanswered = run_json("count", tmp_path)
    assert unanswered["photos"]["b.jpg"]["counts"] is None
    assert "--no-boxes" in unanswered["problems"][0]["message"]

    for answered in (run_json("count", tmp_path, "--no-boxes", meaning), run_json("count", tmp_path)):
        assert (answered["photos"]["b.jpg"]["counts"], answered["problems"]) == (counts, [])


def test_our_own_coco_export_keeps_its_zeros(tmp_path):
    root = write_files(tmp_path / "p", {"a.jpg": ..., "a.xml": voc(BUD), "b.jpg": ..., "b.xml": voc()})
    run_json("export", root, "--format", "coco", "--with-photos", "--out", tmp_path / "out")
    assert checked(tmp_path / "out") == ({"a.jpg": [BUD], "b.jpg": []}, set())
