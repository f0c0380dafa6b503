"""A project that moves while it is open, and a change to many photos that is cut short."""

import shutil
from contextlib import closing

import pytest

import floragui
from floragui.core.boxes import Boxes
from floragui.core.frame import Frame
from floragui.core.progress import Progress
from floragui.project.editing import edits
from floragui.project.editing.document import Document
from floragui.project.editing.editor import Editor
from floragui.project.labels.fixes import Fix
from floragui.project.project import Project
from floragui.project.trial.frames import set_frame
from floragui.workflows.annotate.bulk_edits import copy_frame, rename_class
from floragui.workflows.check import check
from floragui.workflows.exchange import import_labels as importing
from floragui.workflows.exchange.export_plan import ExportOptions, plan_export
from floragui.workflows.repair import repair
from tests.trials import make_trial, predict

SIX = Frame(((0, 0), (360, 0), (360, 100), (0, 100)))


class Killed(BaseException):
    pass


def draw(editor, key, x=500):
    editor.apply({key: edits.add(editor.shown(key), Boxes.of([(x, 500, x + 40, 540)], ["bud"]))})


def counts(root):
    result = floragui.count(root).as_json()
    return [photo["counts"] for photo in result["photos"].values()], result["problems"]


def boxes_on_reopening(root, key, labels=None):
    with closing(Project.open(root, labels)) as project:
        editor = Editor(project)
        assert editor.save()
        return len(editor.document(key).snapshot.boxes)


@pytest.fixture
def editor(tmp_path):
    project = make_trial(tmp_path / "trial", {"day/a.jpg": 18, "day/b.jpg": None})
    yield Editor(project)
    project.close()


@pytest.mark.parametrize("leaves_a_folder", [False, True], ids=["renamed", "unmounted"])
def test_edits_made_after_a_project_has_moved_are_unsaved_and_find_it(editor, tmp_path, leaves_a_folder):
    old = editor.project.root
    draw(editor, "day/a.jpg"), draw(editor, "day/b.jpg")
    assert editor.save()
    new = old.rename(tmp_path / "renamed")
    if leaves_a_folder:
        old.mkdir()
    editor.refresh(["day/a.jpg"])
    draw(editor, "day/a.jpg", 600), draw(editor, "day/b.jpg", 600)

    assert not editor.save() and all("moved or renamed" in error for error in editor.save_errors.values())
    assert not list(old.glob("*")) and old.exists() == leaves_a_folder
    editor.project.close()
    assert [boxes_on_reopening(new, key) for key in ("day/a.jpg", "day/b.jpg")] == [20, 2]
    assert counts(new) == ([{"bud": 20}, None], [])


def test_saving_goes_on_when_the_drive_is_back_and_a_copy_takes_nothing(editor, tmp_path):
    root = editor.project.root
    copy = shutil.copytree(root, tmp_path / "copy")
    draw(editor, "day/a.jpg")
    away = root.rename(tmp_path / "away")
    assert not editor.save()
    away.rename(root)
    assert boxes_on_reopening(copy, "day/a.jpg") == 18
    assert editor.save() and counts(root)[0][0] == {"bud": 19}


def test_a_renamed_sub_folder_is_not_taken_for_deleted_labels(editor):
    root = editor.project.root
    draw(editor, "day/a.jpg")
    assert editor.save()
    (root / "day").rename(root / "march")
    draw(editor, "day/a.jpg", 600)
    assert not editor.save() and not (root / "day").exists()
    editor.project.close()
    assert boxes_on_reopening(root, "march/a.jpg") == 20


def test_a_label_folder_that_has_gone_is_not_made_again(tmp_path):
    root, labels = make_trial(tmp_path / "photos", {"a.jpg": 18, "b.jpg": None}).root, tmp_path / "labels"
    labels.mkdir()
    (root / "a.xml").rename(labels / "a.xml")
    with closing(Project.open(root, labels)) as project:
        editor = Editor(project)
        draw(editor, "a.jpg"), draw(editor, "b.jpg")
        editor.apply({"b.jpg": edits.accept(editor.shown("b.jpg"))})
        moved = labels.rename(tmp_path / "moved")
        assert not editor.save() and len(editor.save_errors) == 2 and not labels.exists()
    assert boxes_on_reopening(root, "a.jpg", moved) == 19


@pytest.fixture
def cut_short(tmp_path, monkeypatch):
    """Makes a change to four labelled photos and one predicted, and dies after saving two of them."""
    project = make_trial(tmp_path, {f"{n}.jpg": 20 for n in range(4)} | {"4.jpg": None})
    predict(project, {"4.jpg": 20})
    set_frame(project, "0.jpg", SIX)
    for path in tmp_path.glob("*.xml"):
        path.write_text(path.read_text().replace("</name>", "</name><note>mine</note>"))

    def run(change, before=lambda editor: None):
        editor, save, saves = Editor(project), Document.save, iter(range(2))
        before(editor)

        def dying(document):
            if next(saves, None) is None:
                raise Killed
            save(document)

        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(Document, "save", dying)
            change(editor)
        project.close()
        return project.root

    return run


def rename(editor):
    rename_class(editor, "bud", "shoot")


def restore(root):
    with closing(Project.open(root)) as project:
        result = check(project)
        assert result.problems and not repair(project, result, result.findings, Fix.RESTORE).problems


@pytest.mark.parametrize("finish", [restore, lambda root: boxes_on_reopening(root, "0.jpg")])
def test_half_a_rename_is_named_until_it_is_finished(cut_short, finish):
    root = cut_short(rename)
    found, problems = counts(root)
    assert found[2:] == [None, None, {"shoot": 20}] and "half done" in problems[0]["message"]
    with closing(Project.open(root)) as project, pytest.raises(floragui.FloraError, match="half done"):
        plan_export(project, ExportOptions("voc"))

    finish(root)
    assert counts(root) == ([{"shoot": 6}, *[{"shoot": 20}] * 4], [])
    assert (root / "3.xml").read_text().count("<note>mine</note>") == 20


def test_half_an_undo_is_finished_too(cut_short):
    root = cut_short(lambda editor: (editor.undo(), editor.save()), before=rename)
    assert None in counts(root)[0]
    restore(root)
    assert counts(root) == ([{"bud": 6}, *[{"bud": 20}] * 4], [])


def test_half_a_copied_frame_withholds_a_models_count_too(cut_short):
    root = cut_short(lambda editor: copy_frame(editor, "0.jpg", editor.project.photos, replacing=False))
    assert counts(root)[0][3:] == [None, None]
    restore(root)
    assert counts(root) == ([{"bud": 6}] * 5, [])


def test_without_its_journal_half_a_rename_waits_for_a_person(cut_short):
    root = cut_short(rename)
    next((root / ".floragui").glob("*.gz")).write_bytes(b"")
    boxes_on_reopening(root, "0.jpg")
    assert counts(root)[0][3] is None
    restore(root)
    assert counts(root)[0][3] == {"bud": 20, "shoot": 0}


def test_half_an_import_is_named_until_it_is_run_again(tmp_path, monkeypatch):
    photos = [f"{n}.jpg" for n in range(3)]
    source = make_trial(tmp_path / "theirs", dict.fromkeys(photos, 5)).root
    root = make_trial(tmp_path / "ours", dict.fromkeys(photos)).root
    monkeypatch.setattr(importing, "_PHOTOS_A_BATCH", 1)

    class Dying(Progress):
        def show(self, done, total, stage=""):
            if done:
                raise Killed

    def run(progress):
        with closing(Project.open(root)) as project:
            plan = importing.plan_import(project, importing.ImportOptions(source))
            importing.import_labels(project, plan, progress)

    with pytest.raises(Killed):
        run(Dying())
    found, problems = counts(root)
    assert (root / "0.xml").exists() and found == [None] * 3 and "cut short" in problems[0]["message"]
    run(Progress())
    assert counts(root) == ([{"bud": 5}] * 3, [])
