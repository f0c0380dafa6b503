import threading
from types import SimpleNamespace

import pytest
import shiboken6
from PySide6.QtCore import QObject, Qt

from floragui.core.errors import FloraError
from floragui.gui.background import crop_loader, photo_loader
from floragui.gui.background.jobs import LatestJob, PoolJob, ThreadJob, stop_all_jobs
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
    def work(progress):
        for done in (0, 1, 11):
            progress.event("progress", done=done, total=5400, stage="Detecting")

    strip, job = ProgressStrip(), ThreadJob(work)
    qtbot.addWidget(strip)
    strip.follow(job, "Working")
    monkeypatch.setattr(progress_strip, "time", SimpleNamespace(monotonic=iter([0, 500, 520]).__next__))
    run(qtbot, job)
    assert strip.detail.text() == "11 of 5,400 · 3 h 0 min left"


def test_only_the_latest_job_is_heard(qtbot):
    page, heard = QObject(), []
    latest = LatestJob(page)
    first = latest.start(lambda _: "old", heard.append, heard.append)
    latest.start(lambda _: "new", heard.append, heard.append)
    qtbot.waitUntil(lambda: not latest.running and not first.running)
    assert heard == ["new"]


def test_a_failure_that_nobody_listens_to_is_logged_with_its_traceback(qtbot, caplog):
    job = ThreadJob(lambda _: 1 / 0)
    job.abandon()
    assert run(qtbot, job) == []
    assert "Traceback" in caplog.text and "ZeroDivisionError" in caplog.text


def test_a_pool_drops_the_tasks_that_were_replaced_and_ends_with_all_jobs(qtbot):
    page, heard, started, go = QObject(), [], threading.Event(), threading.Event()
    threads = set(threading.enumerate())
    pool = PoolJob(1, page)
    pool.task_finished.connect(lambda key, _: heard.append(key))
    pool.replace_tasks({"started": lambda: (started.set(), go.wait()), "dropped": list})
    started.wait()
    pool.replace_tasks({"started": list, "new": list})
    go.set()
    qtbot.waitUntil(lambda: "new" in heard)
    assert heard == ["started", "new"]
    stop_all_jobs()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def broken_decoder(qtbot, monkeypatch):
    """Gives an owner for loaders whose decoder fails in a way that nobody foresaw."""
    for module in (photo_loader, crop_loader):
        monkeypatch.setattr(module, "read_photo", lambda *_: 1 / 0)
    yield QObject()
    stop_all_jobs()


def test_an_unexpected_failure_to_load_a_photo_is_sent_and_logged(qtbot, broken_decoder, tmp_path, caplog):
    loader = photo_loader.PhotoLoader(broken_decoder)
    with qtbot.waitSignal(loader.failed) as failure:
        loader.fetch([photo_loader.wanted(tmp_path / "a.jpg", 1)])
    assert "ZeroDivisionError" in str(failure.args[1])
    assert "Traceback" in caplog.text


def test_an_unexpected_failure_to_load_a_crop_is_shown_and_logged(qtbot, broken_decoder, tmp_path, caplog):
    loader = crop_loader.CropLoader(SimpleNamespace(photo_path=tmp_path.joinpath), broken_decoder)
    crop = crop_loader.Crop("a.jpg", (0, 0, 9, 9), "bud")
    with qtbot.waitSignal(loader.loaded):
        loader.want([crop])
    assert loader.thumbnail(crop).isNull()
    assert "ZeroDivisionError" in loader.failures["a.jpg"]
    assert "Traceback" in caplog.text


def test_a_command_that_refuses_gives_its_own_message(qtbot, tmp_path, caplog):
    [(name, message)] = run(qtbot, ProcessJob(["detect", str(tmp_path / "absent")]))
    assert name == "failed"
    assert "does not exist" in message
    assert "Usage:" in caplog.text  # all that it wrote to stderr, not only the last line


def test_a_killed_process_is_reported_in_plain_words(qtbot, tmp_path):
    job = ProcessJob(["detect", str(tmp_path)])
    job.worker.process.started.connect(job.worker.process.kill)
    [(name, message)] = run(qtbot, job)
    assert name == "failed"
    assert "Your labels are safe" in message
