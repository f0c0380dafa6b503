import threading

import shiboken6
from PySide6.QtCore import QObject, Qt

from floragui.core.errors import FloraError
from floragui.gui.background.jobs import Job, ThreadJob
from floragui.gui.background.process import ProcessJob
from floragui.gui.widgets import progress_strip
from floragui.gui.widgets.progress_strip import ProgressStrip


def run(qtbot, job, meanwhile=lambda: None):
    """The signals that a job sends, in order."""
    heard = []
    for name in ("reported", "finished", "failed", "cancelled"):
        getattr(job, name).connect(lambda *values, name=name: heard.append((name, *values)))
    with qtbot.waitSignal(job.ended, timeout=30_000):
        job.start()
        meanwhile()
    return heard


def until_stopped(progress):
    while True:
        progress.step(1, 2)
        threading.Event().wait(0.005)


def test_a_thread_job_reports_on_the_windows_thread(qtbot):
    def work(progress):
        progress.event("note", message="half way")
        return {1: "keys need not be text"}

    job, threads = ThreadJob(work), []
    job.finished.connect(lambda _: threads.append(threading.current_thread()))
    assert run(qtbot, job) == [
        ("reported", {"event": "note", "message": "half way"}),
        ("finished", {1: "keys need not be text"}),
    ]
    assert threads == [threading.main_thread()]


def test_a_failure_arrives_as_its_message(qtbot):
    def work(progress):
        raise FloraError("No photos.")

    assert run(qtbot, ThreadJob(work)) == [("failed", "No photos.")]


def test_the_strips_button_cancels(qtbot):
    strip, job = ProgressStrip(), ThreadJob(until_stopped)
    qtbot.addWidget(strip)
    strip.follow(job, "Working")
    assert run(qtbot, job, lambda: qtbot.mouseClick(strip.cancel_button, Qt.MouseButton.LeftButton)) == [
        ("cancelled",)
    ]
    assert strip.isHidden()


def test_a_job_stops_silently_when_its_page_is_gone(qtbot):
    page = QObject()
    assert run(qtbot, ThreadJob(until_stopped, page), lambda: shiboken6.delete(page)) == []


def test_time_left_leaves_out_the_start_up(qtbot, monkeypatch):
    strip, job = ProgressStrip(), Job()
    qtbot.addWidget(strip)
    strip.follow(job, "Working")
    with monkeypatch.context() as patch:
        for now, done in ((0, 0), (500, 1), (520, 11)):
            patch.setattr(progress_strip.time, "monotonic", lambda now=now: now)
            job.progress.emit(done, 5400, "Detecting")
    assert strip.detail.text() == "11 of 5,400 · 3 h 0 min left"


def test_a_command_that_refuses_gives_its_own_message(qtbot, tmp_path):
    [(name, message)] = run(qtbot, ProcessJob(["detect", str(tmp_path / "absent")]))
    assert name == "failed"
    assert "does not exist" in message


def test_a_killed_process_is_reported_in_plain_words(qtbot, tmp_path):
    job = ProcessJob(["detect", str(tmp_path)])
    job.worker.process.started.connect(job.worker.process.kill)
    [(name, message)] = run(qtbot, job)
    assert name == "failed"
    assert "Your labels are safe" in message
