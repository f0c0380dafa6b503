import pytest
from PySide6.QtCore import Qt

from floragui.gui.app.exchange import ExportDialog, ImportDialog
from floragui.gui.pages.check.page import CheckPage
from floragui.project.labels.fixes import Fix
from tests.label_files import BLOOM, BUD, checked, coco, contents, pairs, picture, voc, write_files
from tests.project.identity.tidying import edit, frame_around, worked_folder

RESIZED = voc(("bloom", (80, 60, 144, 108)), size=(160, 120))


@pytest.fixture
def page_for(qtbot, workspace_for, tmp_path):
    def show(files):
        workspace = workspace_for(write_files(tmp_path, files))
        page = CheckPage(workspace)
        qtbot.addWidget(page)
        page.resize(1200, 600)
        page.show()
        settle(qtbot, page)
        return page, workspace

    return show


def settle(qtbot, owner):
    qtbot.waitUntil(lambda: not owner.job.running)


def cells(table):
    model = table.model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]


def test_a_click_on_a_problem_s_file_goes_to_its_box(qtbot, page_for):
    page, workspace = page_for({"a.jpg": ..., "a.xml": voc(BLOOM, ("bud", (30, 24, 10, 12))), "b.jpg": b""})
    table = page.problems.table
    assert [row[0] for row in cells(table)] == ["b.jpg", "a.xml"]

    with qtbot.waitSignal(workspace.photo_requested) as asked:
        spot = table.visualRect(table.model().index(1, 0)).center()
        qtbot.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert asked.args == ["a.jpg", list(BUD[1])]


def test_a_fix_for_all_reaches_the_open_photo_and_is_undone(qtbot, page_for, tmp_path):
    page, workspace = page_for({"a.jpg": ..., "a.xml": RESIZED, "b.jpg": ..., "b.xml": RESIZED})
    before, document = contents(tmp_path), workspace.editor.hold("a.jpg")
    page.problems.for_all.setChecked(True)
    page.problems.fix_buttons[Fix.SCALE].click()
    settle(qtbot, page)

    assert checked(tmp_path) == ({"a.jpg": [BLOOM], "b.jpg": [BLOOM]}, set())
    assert pairs(document.snapshot.boxes) == [BLOOM]
    assert page.problems.empty.isVisible()

    page.undo_button.click()
    settle(qtbot, page)
    assert (contents(tmp_path), len(cells(page.problems.table))) == (before, 2)
    assert not page.undo_button.isEnabled()


def test_checking_again_sees_what_was_mended_outside(qtbot, page_for, tmp_path):
    page, _ = page_for({"a.jpg": ..., "gone.xml": voc(BUD)})
    assert len(cells(page.problems.table)) == 1
    (tmp_path / "gone.xml").unlink()
    page.run_check()
    settle(qtbot, page)

    assert cells(page.problems.table) == []


def test_classes_and_duplicates_are_listed(page_for):
    files = {"train/a.jpg": ..., "train/a.xml": voc(BUD, ("bud", BLOOM[1]), ("&lt;b&gt;x", (0, 0, 8, 8)))}
    page, _ = page_for(files | {"val/b.jpg": ..., "val/c.jpg": picture(shade=9)})
    page.tabs.setCurrentIndex(1)

    assert cells(page.classes.table)[1] == ["<b>x", "1", "33.3%", "1", "8 px", "8 to 8 px", "train 1"]
    assert page.classes.balance.chart.marks[0].height.tolist() == [2, 1]
    assert cells(page.duplicates)[0] == [
        "train/a.jpg",
        "train",
        "val/b.jpg (identical file), which is in val",
    ]


def test_the_export_dialog_warns_first_and_then_writes(qtbot, workspace_for, tmp_path):
    write_files(tmp_path, {"tea/a.jpg": ..., "tea/a.xml": voc(BUD, attributes=' verified="yes"')})
    dialog = ExportDialog(workspace_for(tmp_path / "tea"))
    dialog.format.setCurrentText("YOLO")
    dialog.with_photos.setChecked(True)
    settle(qtbot, dialog)
    assert "verified" in dialog.details.toPlainText()
    assert not (tmp_path / "tea-yolo").exists()

    dialog.go_button.click()
    settle(qtbot, dialog)
    assert checked(tmp_path / "tea-yolo") == ({"images/a.jpg": [BUD]}, set())
    dialog.close()


def test_the_import_dialog_tells_the_window_which_photos_changed(qtbot, workspace_for, tmp_path):
    write_files(tmp_path, {"tea/a.jpg": ..., "sent.json": coco({"a.jpg": [BUD]})})
    workspace = workspace_for(tmp_path / "tea")
    workspace.editor.hold("a.jpg")
    dialog = ImportDialog(workspace)
    dialog.source.setText(str(tmp_path / "sent.json"))
    settle(qtbot, dialog)

    with qtbot.waitSignal(workspace.photos_saved) as told:
        dialog.go_button.click()
    assert (told.args, pairs(workspace.editor.shown("a.jpg").boxes)) == ([["a.jpg"]], [BUD])
    dialog.close()


def test_saying_that_it_is_the_same_photo_brings_its_frame_back(qtbot, page_for, tmp_path):
    worked_folder(tmp_path, predicted=["a.jpg"], frames={"a.jpg": 2})
    edit(tmp_path / "a.jpg", lambda image: image.rotate(5))
    page, workspace = page_for({})
    assert workspace.editor.document("a.jpg").problem

    page.problems.fix_buttons[Fix.SAME_PHOTO].click()
    settle(qtbot, page)
    document = workspace.editor.document("a.jpg")
    assert (document.problem, document.snapshot.frame) == (None, frame_around(2))
