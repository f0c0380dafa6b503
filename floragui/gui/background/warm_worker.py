"""Keeps a model loaded between requests, so that pre-annotating one photo does not wait for start-up."""

import json

from PySide6.QtCore import QObject, QTimer

from floragui.gui.background.jobs import Job
from floragui.gui.background.process import Worker

# After this long unused, the worker gives its memory back.
IDLE_MS = 10 * 60 * 1000


class WarmWorker(QObject):
    """A floragui command that takes one JSON request a line."""

    def __init__(self, arguments: list[str], parent: QObject) -> None:
        super().__init__(parent)
        self.worker = Worker(arguments, self)
        self._idle = QTimer(self, singleShot=True, interval=IDLE_MS)
        self._idle.timeout.connect(self.stop)

    def send(self, request: dict) -> None:
        self._idle.stop()
        if not self.worker.running:
            self.worker.process.start()
        self.worker.process.write(json.dumps(request).encode() + b"\n")

    def rest(self) -> None:
        self._idle.start()

    def stop(self) -> None:
        self.worker.stop(grace_ms=0)


class WarmJob(Job):
    def __init__(self, warm: WarmWorker, request: dict) -> None:
        super().__init__(warm)
        self._warm = warm
        self._request = request

    def start(self) -> None:
        super().start()
        self._warm.worker.said.connect(self._handle)
        self._warm.worker.exited.connect(self._on_exit)
        self._warm.send(self._request)

    def cancel(self) -> None:
        super().cancel()
        if self.running:
            self._warm.worker.process.kill()

    def wait(self) -> None:
        self._warm.stop()

    def _end(self, event: dict) -> None:
        self._warm.worker.said.disconnect(self._handle)
        self._warm.worker.exited.disconnect(self._on_exit)
        self._warm.rest()
        super()._end(event)
