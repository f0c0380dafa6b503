"""Anything with a network runs as a floragui command in a process of its own, which can be killed."""

import json
import logging
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QProcess, QTimer, Signal

import floragui
from floragui.gui.background.jobs import ENDINGS, Job

_log = logging.getLogger(__name__)
_STDERR_KEPT = 8000  # bytes


class Worker(QObject):
    """A floragui command in a process of its own, whose JSON lines arrive as `said`."""

    said = Signal(object)
    exited = Signal(str)  # what to tell the user, if the exit was not expected

    def __init__(self, arguments: Sequence[str], parent: QObject) -> None:
        super().__init__(parent)
        self._stderr = b""
        self.process = QProcess(self)
        self.process.setProgram(sys.executable)
        self.process.setArguments(["-m", "floragui", *arguments])
        # Python imports from the working folder, which must not be a folder of downloaded data.
        self.process.setWorkingDirectory(str(Path(floragui.__file__).parent.parent))
        self.process.readyReadStandardOutput.connect(self._read_events)
        self.process.readyReadStandardError.connect(self._read_errors)
        self.process.finished.connect(self._on_exit)
        self.process.errorOccurred.connect(self._on_error)

    @property
    def running(self) -> bool:
        return self.process.state() != QProcess.ProcessState.NotRunning

    def stop(self, grace_ms: int) -> None:
        """Ask it to stop and wait; kill it if it does not. Workers only write in whole steps."""
        self.process.closeWriteChannel()
        if self.running and not self.process.waitForFinished(grace_ms):
            self.process.kill()
            self.process.waitForFinished()

    def _read_events(self) -> None:
        while self.process.canReadLine():
            line = bytes(self.process.readLine().data())
            try:
                event = json.loads(line)
            except ValueError:  # native libraries print their own notices
                _log.info("A worker printed: %s", line.decode(errors="replace").strip())
                continue
            if isinstance(event, dict) and "event" in event:
                self.said.emit(event)

    def _read_errors(self) -> None:
        self._stderr = (self._stderr + bytes(self.process.readAllStandardError().data()))[-_STDERR_KEPT:]

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self.exited.emit(self.process.errorString())

    def _on_exit(self, exit_code: int) -> None:
        self._read_events()
        self._read_errors()
        stderr, self._stderr = self._stderr.decode(errors="replace").strip(), b""
        if exit_code and stderr:
            _log.warning("A worker exited with code %d, and wrote:\n%s", exit_code, stderr)
        last_line = stderr.rpartition("\n")[2]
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
        if event["event"] in ENDINGS:
            self._outcome = event
        else:
            self._handle(event)

    def _on_exit(self, message: str) -> None:
        self._grace.stop()
        if self._outcome:
            self._handle(self._outcome)
        else:
            super()._on_exit(message)
