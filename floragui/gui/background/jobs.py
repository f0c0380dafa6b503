"""Long work off the window's thread: light jobs on a thread, anything with a network in a process."""

import json
import sys
import threading
import time
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, Qt, QTimer, Signal

import floragui
from floragui.core.errors import Cancelled, FloraError
from floragui.core.progress import Progress

_SECONDS_BETWEEN_STEPS = 0.05

# Keeps each job alive while it works, even if the page that started it is gone.
_unfinished: set["Job"] = set()


class Job(QObject):
    """Connect, then `start`. One of finished, failed and cancelled is sent, and then ended."""

    progress = Signal(float, float, str)
    reported = Signal(object)
    finished = Signal(object)
    failed = Signal(str)
    cancelled = Signal()
    ended = Signal()

    def __init__(self, owner: QObject | None = None) -> None:
        super().__init__()
        self.running = False
        self.stopping = False
        if owner is not None:
            owner.destroyed.connect(self.abandon)

    def start(self) -> None:
        self.running = True
        _unfinished.add(self)

    def cancel(self) -> None:
        self.stopping = True

    def abandon(self) -> None:
        """Cancel a job whose outcome is no longer wanted. Only ended is still sent."""
        self.cancel()
        self.blockSignals(True)

    def wait(self) -> None:
        """Block until the work has stopped."""

    def _handle(self, event: dict) -> None:
        if not self.running:
            return
        name = event["event"]
        if name == "progress":
            self.progress.emit(event["done"], event["total"], event["stage"])
        elif name in ("result", "error", "cancelled"):
            self._end(event)
        else:
            self.reported.emit(event)

    def _end(self, event: dict) -> None:
        self.running = False
        if event["event"] == "result":
            self.finished.emit(event.get("returned", event))
        elif event["event"] == "error":
            self.failed.emit(event["message"])
        else:
            self.cancelled.emit()
        self.blockSignals(False)
        self.ended.emit()
        _unfinished.discard(self)


def stop_all_jobs() -> None:
    """Before a project closes: nothing may go on writing to it, or signal to its pages."""
    jobs = list(_unfinished)
    for job in jobs:
        job.abandon()
    for job in jobs:
        job.wait()
        job._handle({"event": "cancelled"})


class _Mailbox(QObject):
    posted = Signal(object)


class _PostedProgress(Progress):
    def __init__(self, job: Job, post: Callable[[dict], None]) -> None:
        self._job = job
        self._post = post
        self._shown_at = 0.0

    def show(self, done: float, total: float, stage: str = "") -> None:
        if done >= total or time.monotonic() - self._shown_at >= _SECONDS_BETWEEN_STEPS:
            self._shown_at = time.monotonic()
            self.event("progress", done=done, total=total, stage=stage)

    def event(self, name: str, **details: object) -> None:
        self._post({"event": name, **details})

    @property
    def cancelled(self) -> bool:
        return self._job.stopping


class ThreadJob(Job):
    """Runs `work(progress)` on a thread. `finished` carries what it returns."""

    def __init__(self, work: Callable[[Progress], object], owner: QObject | None = None) -> None:
        super().__init__(owner)
        self._mailbox = _Mailbox(self)
        self._mailbox.posted.connect(self._handle, Qt.ConnectionType.QueuedConnection)
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)

    def start(self) -> None:
        super().start()
        self._thread.start()

    def wait(self) -> None:
        self._thread.join()

    def _run(self, work: Callable[[Progress], object]) -> None:
        progress = _PostedProgress(self, self._mailbox.posted.emit)
        try:
            progress.event("result", returned=work(progress))
        except Cancelled:
            progress.event("cancelled")
        except (FloraError, OSError) as error:
            progress.event("error", message=str(error))
        except Exception as error:
            traceback.print_exc()
            progress.event("error", message=f"{type(error).__name__}: {error}")


class LatestJob:
    """One thread job at a time. A new one abandons the one before, whose outcome is out of date."""

    def __init__(self, owner: QObject) -> None:
        self._owner = owner
        self._job: Job | None = None

    @property
    def running(self) -> bool:
        return self._job is not None and self._job.running

    def start(self, work: Callable[[Progress], object], finished: Callable, failed: Callable) -> Job:
        """Signals arrive through the event loop, so more can be connected to the job that is returned."""
        self.abandon()
        self._job = job = ThreadJob(work, self._owner)
        job.finished.connect(finished)
        job.failed.connect(failed)
        job.start()
        return job

    def abandon(self) -> None:
        if self._job is not None and self._job.running:
            self._job.abandon()
        self._job = None

    def cancel(self) -> None:
        if self._job is not None:
            self._job.cancel()


class Worker(QObject):
    """A floragui command in a process of its own, whose JSON lines arrive as `said`."""

    said = Signal(object)
    exited = Signal(str)  # what to tell the user, if the exit was not expected

    def __init__(self, arguments: Sequence[str], parent: QObject) -> None:
        super().__init__(parent)
        self._last_errors = b""
        self.process = QProcess(self)
        self.process.setProgram(sys.executable)
        self.process.setArguments(["-m", "floragui", *arguments])
        # Python imports from the working folder, which must not be a folder of downloaded data.
        self.process.setWorkingDirectory(str(Path(floragui.__file__).parent.parent))
        self.process.readyReadStandardOutput.connect(self._read_events)
        self.process.readyReadStandardError.connect(self._read_errors)
        self.process.finished.connect(self._on_exit)
        self.process.errorOccurred.connect(self._on_error)

    def stop(self, grace_ms: int) -> None:
        """Ask it to stop and wait; kill it if it does not. Workers only write in whole steps."""
        self.process.closeWriteChannel()
        if self.process.state() != QProcess.ProcessState.NotRunning and not self.process.waitForFinished(
            grace_ms
        ):
            self.process.kill()
            self.process.waitForFinished()

    def _read_events(self) -> None:
        while self.process.canReadLine():
            try:
                event = json.loads(bytes(self.process.readLine().data()))
            except ValueError:
                continue  # native libraries print their own notices
            if isinstance(event, dict) and "event" in event:
                self.said.emit(event)

    def _read_errors(self) -> None:
        self._last_errors = (self._last_errors + bytes(self.process.readAllStandardError().data()))[-2000:]

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.exited.emit(self.process.errorString())

    def _on_exit(self) -> None:
        self._read_events()
        self._read_errors()
        last_line = self._last_errors.decode(errors="replace").strip().rpartition("\n")[2]
        if last_line.startswith("Error: "):
            self.exited.emit(last_line.removeprefix("Error: "))
        else:
            message = self.tr(
                "The background work stopped unexpectedly, perhaps for lack of memory. Your labels are "
                "safe, and what it had finished is kept. Start it again to go on from there."
            )
            self.exited.emit(f"{message}\n\n{last_line}".strip())


class ProcessJob(Job):
    """Runs a floragui command, with absolute paths. `finished` carries its result event."""

    def __init__(self, arguments: Sequence[str], owner: QObject | None = None, grace_s: int = 120) -> None:
        super().__init__(owner)
        self._outcome: dict | None = None
        self.worker = Worker([*arguments, "--progress", "json"], self)
        self.worker.said.connect(self._on_said)
        self.worker.exited.connect(self._on_exit)
        self._grace = QTimer(self, singleShot=True, interval=grace_s * 1000)
        self._grace.timeout.connect(self.worker.process.kill)

    def start(self) -> None:
        super().start()
        self.worker.process.start()

    def cancel(self) -> None:
        if self.running and not self.stopping:
            self.worker.process.closeWriteChannel()
            self._grace.start()
        super().cancel()

    def wait(self) -> None:
        self.worker.stop(grace_ms=min(self._grace.interval(), 15_000))

    def _on_said(self, event: dict) -> None:
        # The outcome waits for the exit, so that the process has let go of its files by then.
        if event["event"] in ("result", "error", "cancelled"):
            self._outcome = event
        else:
            self._handle(event)

    def _on_exit(self, message: str) -> None:
        self._grace.stop()
        unexplained = {"event": "cancelled"} if self.stopping else {"event": "error", "message": message}
        self._handle(self._outcome or unexplained)
