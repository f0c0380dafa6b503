"""What every job has in common, and the jobs that run on threads."""

import logging
import threading
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from floragui.core.errors import Cancelled, FloraError
from floragui.core.progress import Progress, ThrottledProgress

_log = logging.getLogger(__name__)
ENDINGS = ("result", "error", "cancelled")  # the events that end a job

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
        elif name in ENDINGS:
            self._end(event)
        else:
            self.reported.emit(event)

    def _on_exit(self, message: str) -> None:
        """For a job whose process has ended without giving an outcome."""
        self._handle({"event": "cancelled"} if self.stopping else {"event": "error", "message": message})

    def _end(self, event: dict) -> None:
        self.running = False
        if event["event"] == "result":
            self.finished.emit(event.get("returned", event))
        elif event["event"] == "error":
            _log.warning("A job failed: %s", event["message"])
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


def _as_flora_error(error: Exception) -> FloraError:
    """What to tell the user. The traceback of an unexpected exception goes to the log."""
    if isinstance(error, FloraError):
        return error
    if isinstance(error, OSError):
        return FloraError(str(error))
    _log.error("Unexpected failure in the background", exc_info=error)
    return FloraError(f"{type(error).__name__}: {error}")


class _Mailbox(QObject):
    """Carries events to the window's thread, even while the signals of an abandoned job are blocked."""

    posted = Signal(object)

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.posted.connect(job._handle, Qt.ConnectionType.QueuedConnection)


class _PostedProgress(ThrottledProgress):
    def __init__(self, mailbox: _Mailbox) -> None:
        super().__init__()
        self._mailbox = mailbox

    def event(self, name: str, **details: object) -> None:
        self._mailbox.posted.emit({"event": name, **details})


class ThreadJob(Job):
    """Runs `work(progress)` on a thread. `finished` carries what it returns."""

    def __init__(self, work: Callable[[Progress], object], owner: QObject | None = None) -> None:
        super().__init__(owner)
        self._progress = _PostedProgress(_Mailbox(self))
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)

    def start(self) -> None:
        super().start()
        self._thread.start()

    def cancel(self) -> None:
        super().cancel()
        self._progress.stop.set()

    def wait(self) -> None:
        self._thread.join()

    def _run(self, work: Callable[[Progress], object]) -> None:
        try:
            self._progress.event("result", returned=work(self._progress))
        except Cancelled:
            self._progress.event("cancelled")
        except Exception as error:
            self._progress.event("error", message=str(_as_flora_error(error)))


class PoolJob(Job):
    """Runs small tasks on a few threads, until its owner or the project is closed."""

    task_finished = Signal(object, object)  # the task's key, and what it returned
    task_failed = Signal(object, object)  # the task's key, and a FloraError

    def __init__(self, threads: int, owner: QObject) -> None:
        super().__init__(owner)
        self._mailbox = _Mailbox(self)
        self._pool = ThreadPoolExecutor(threads)
        self._pending: dict[Hashable, Future[None]] = {}
        self.start()

    def replace_tasks(self, tasks: Mapping[Any, Callable[[], object]]) -> None:
        """Run these, in order. Earlier tasks that have not been started are dropped."""
        self._pending = {key: future for key, future in self._pending.items() if not future.cancel()}
        for key, task in tasks.items():
            if key not in self._pending and not self.stopping:
                self._pending[key] = self._pool.submit(self._run, key, task)

    def cancel(self) -> None:
        super().cancel()
        self._pool.shutdown(wait=False, cancel_futures=True)

    def wait(self) -> None:
        self._pool.shutdown()

    def _run(self, key: Hashable, task: Callable[[], object]) -> None:
        try:
            outcome = task()
        except Exception as error:
            outcome = _as_flora_error(error)
            _log.warning("A task failed: %s", outcome)
        self._mailbox.posted.emit({"event": "task", "key": key, "outcome": outcome})

    def _handle(self, event: dict) -> None:
        if event["event"] != "task":
            super()._handle(event)
        elif not self.stopping:
            del self._pending[event["key"]]
            signal = self.task_failed if isinstance(event["outcome"], FloraError) else self.task_finished
            signal.emit(event["key"], event["outcome"])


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
