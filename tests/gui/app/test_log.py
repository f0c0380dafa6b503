import subprocess
import sys

from PySide6.QtGui import QGuiApplication

from floragui.user_folders import log_folder

TROUBLED_WINDOW = """
from PySide6.QtCore import QTimer, qWarning
from PySide6.QtWidgets import QApplication
from floragui.__main__ import main

def in_place_of_the_event_loop(app):
    qWarning("a complaint of Qt's")
    QTimer.singleShot(0, lambda: 1 / 0)
    app.processEvents()

QApplication.exec = in_place_of_the_event_loop
main()
"""


def test_help_copies_what_went_wrong_in_an_earlier_window(open_window):
    subprocess.run([sys.executable, "-c", TROUBLED_WINDOW], capture_output=True, check=True)
    window = open_window()
    commands = {command.text(): command for command in window.menus.menus["help"].actions()}
    commands["Copy details for a report"].trigger()
    copied = QGuiApplication.clipboard().text()
    assert "Qt: a complaint of Qt's" in copied and "ZeroDivisionError" in copied
    assert str(log_folder().name) in copied and "Copied" in window.statusBar().currentMessage()
