from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication

from tests.label_files import BUD, checked, coco, write_files


def test_the_window_asks_once_what_a_photo_without_boxes_means(qtbot, open_window, tmp_path):
    write_files(tmp_path, {"a.jpg": ..., "b.jpg": ..., "c.json": coco({"a.jpg": [BUD], "b.jpg": []})})
    asked = []

    def answer():
        if question := QApplication.activeModalWidget():
            asked.append(question.text())
            zero = next(each for each in question.buttons() if "zero" in each.text())
            qtbot.mouseClick(zero, Qt.MouseButton.LeftButton)

    answering = QTimer(interval=20, timeout=answer)
    answering.start()
    window = open_window(tmp_path)
    first_view = window.view
    qtbot.waitUntil(lambda: window.view is not first_view)
    answering.stop()

    assert len(asked) == 1 and "b.jpg" in asked[0]
    assert window.view.workspace.editor.summary("b.jpg").counts == {}
    assert not window.view.workspace.project.awaiting_an_answer()
    assert checked(tmp_path) == ({"a.jpg": [BUD], "b.jpg": []}, set())
