"""The checks on every test can fail: a run of tests that leak or warn, under the project's own settings."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
CARELESS_TESTS = """
import threading
import warnings

from PySide6.QtWidgets import QLabel

kept = []

def test_thread():
    threading.Thread(target=threading.Event().wait, name="stray", daemon=True).start()

def test_widget(qapp):
    kept.append(QLabel())

def test_warning():
    warnings.warn("outdated", DeprecationWarning)

def test_open_file():
    open(__file__)

def test_tidy(qtbot):
    kept.append(QLabel())
    qtbot.addWidget(kept[-1])
"""


def test_a_leak_or_a_warning_fails_its_test(tmp_path):
    (tmp_path / "test_careless.py").write_text(CARELESS_TESTS)
    options = ["-p", "tests.leaks", "-p", "no:cacheprovider", "-c", "pyproject.toml", "--rootdir", tmp_path]
    command = [sys.executable, "-m", "pytest", *options, tmp_path]
    report = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    failed = {
        line.split("::")[1].split()[0] for line in report.splitlines() if line.startswith(("FAILED", "ERROR"))
    }
    assert failed == {"test_thread", "test_widget", "test_warning", "test_open_file"}, report
    assert "left behind: thread stray" in report and "left behind: widget QLabel" in report
