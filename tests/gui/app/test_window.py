import shutil
import subprocess
import sys

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QPalette
from PySide6.QtWidgets import QApplication, QMessageBox

from floragui.formats.photos.decode import encode_jpeg
from floragui.gui.app.manual import Manual
from floragui.gui.app.recent import recent_projects
from floragui.gui.app.shortcut_sheet import ShortcutSheet
from floragui.gui.pages.catalog import pages
from floragui.gui.widgets import theme
from floragui.user_folders import data_folder

CTRL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def folder(tmp_path):
    photos = tmp_path / "<b>茶 & tea"
    try:
        photos.mkdir()
    except OSError:  # Windows forbids the brackets
        (photos := tmp_path / "茶 & tea").mkdir()
    for name in ("a.jpg", "b.jpg"):
        (photos / name).write_bytes(encode_jpeg(np.full((60, 80, 3), 90, np.uint8)))
    return photos


def drop(window, path):
    dragged = QMimeData()
    dragged.setUrls([QUrl.fromLocalFile(str(path))])
    held = (Qt.DropAction.CopyAction, dragged, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(9, 9), *held))
    QApplication.sendEvent(window, QDropEvent(QPointF(9, 9), *held))


def test_a_dropped_photo_opens_its_folder_at_that_photo(open_window, folder, qtbot):
    window = open_window()
    drop(window, folder / "b.jpg")
    qtbot.waitUntil(lambda: window.view is not None)
    assert window.view.workspace.current_photo == "b.jpg"
    assert "b.jpg" in window.windowTitle()


def test_a_dropped_model_is_chosen(open_window, folder, qtbot):
    window = open_window(folder)
    (folder.parent / "best.pt").touch()
    drop(window, folder.parent / "best.pt")
    qtbot.waitUntil(lambda: window.view.detect_bar.models.currentText() == "best.pt")


def test_a_recent_project_opens_as_it_was_left(open_window, folder, tmp_path, qtbot):
    (labels := tmp_path / "labels").mkdir()
    window = open_window(folder, None, labels)
    window.view.workspace.show_photo("b.jpg")
    window.close()

    window = open_window()
    recent = window.welcome.recent
    qtbot.mouseClick(
        recent.viewport(), Qt.MouseButton.LeftButton, pos=recent.visualItemRect(recent.item(0)).center()
    )
    qtbot.waitUntil(lambda: window.view is not None)
    workspace = window.view.workspace
    assert (workspace.current_photo, workspace.project.labels_dir) == ("b.jpg", labels)
    assert workspace.editor.locked_reason is None


def test_a_label_folder_does_not_follow_into_the_next_project(open_window, folder, tmp_path):
    (labels := tmp_path / "labels").mkdir()
    window = open_window(folder, None, labels)
    window.open_project(shutil.copytree(folder, tmp_path / "other"))
    assert window.view.workspace.project.labels_dir is None


def test_a_folder_that_is_gone_is_named_and_the_open_project_stays(open_window, folder, tmp_path):
    window = open_window(folder)
    window.open_project(tmp_path / "unplugged")
    assert "unplugged" in window.findChild(QMessageBox).text()
    assert window.view.workspace.project.root == folder


@pytest.mark.parametrize("stored", ["{ cut off", "[]", '{"recent": [1, ["a"]], "geometry": 5, "theme": []}'])
def test_damaged_settings_do_not_stop_the_window(open_window, folder, stored):
    (data_folder() / "settings.json").write_text(stored)
    open_window(folder)
    assert [recent.folder for recent in recent_projects()] == [folder]


def test_every_page_opens_by_key_fits_a_small_laptop_and_has_no_clashing_shortcuts(
    open_window, folder, qtbot
):
    window = open_window(folder)
    for number, page in enumerate(pages(), start=1):
        qtbot.keyClick(window, str(number), CTRL)
        assert window.view.page_name == page.name
        needed = window.minimumSizeHint()
        assert needed.width() <= 1366, page.name
        assert needed.height() <= 690, page.name  # 768, less the title bar and the task bar
        keys = [
            key.toString()
            for menu in window.menus.menus.values()
            for a in menu.actions()
            for key in a.shortcuts()
        ]
        assert len(keys) == len(set(keys)), page.name


def test_the_shortcut_sheet_lists_the_keys_of_the_page_in_front(open_window, folder, qtbot):
    window = open_window(folder)
    window.view.show_page("gallery")
    qtbot.keyClick(window, Qt.Key.Key_F1)
    sheet = window.findChild(ShortcutSheet)
    qtbot.keyClicks(sheet.search, "reject")
    rows = sheet.tree.findItems("", Qt.MatchFlag.MatchContains | Qt.MatchFlag.MatchRecursive)
    assert [row.text(1) for row in rows if row.parent() and not row.isHidden()] == ["Reject"]


def test_the_theme_is_remembered(open_window):
    open_window().set_theme("dark")
    theme.apply_theme("light")
    window = open_window()
    assert window.palette().color(QPalette.ColorRole.Window).lightness() < 64
    window.set_theme("light")


def test_opening_a_project_loads_no_heavy_library(folder):
    script = """
import sys, pathlib
from PySide6.QtWidgets import QApplication
from floragui.gui.app.window import MainWindow
app, window = QApplication(), MainWindow()
window.open_project(pathlib.Path(sys.argv[1]))
heavy = {"torch", "openvino", "scipy", "pyqtgraph", "cv2", "openpyxl"}
print(window.view.page_name, *heavy & set(sys.modules))
window.close()
"""
    assert subprocess.check_output([sys.executable, "-c", script, folder], text=True).split() == ["annotate"]


def test_help_opens_the_manual_whose_links_lead_to_their_headings(open_window):
    window = open_window()
    window.menuBar().menus["help"].actions()[0].trigger()
    manual = window.findChild(Manual)
    manual.follow(QUrl("review.md#what-the-marks-mean"))
    assert manual.contents.currentItem().text() == "Correcting boxes"
    assert manual.text.cursorForPosition(QPoint(40, 8)).block().text() == "What the marks mean"
    manual.close()
