"""How a long job reports to whoever started it."""

import threading
import time

from floragui.core.errors import Cancelled

_SECONDS_BETWEEN_STEPS = 0.1


class Progress:
    """Reports nothing and is never cancelled. The command line and the window subclass it."""

    def step(self, done: float, total: float, stage: str = "") -> None:
        """Report how far the job is. Raises `Cancelled` once the user has asked to stop."""
        self.show(done, total, stage)
        if self.cancelled:
            raise Cancelled

    def show(self, done: float, total: float, stage: str = "") -> None:
        """Report how far the job is, without looking for a request to stop."""

    def event(self, name: str, **details: object) -> None:
        """Report something that happened. `details` must be JSON values; `message` is for people."""

    @property
    def cancelled(self) -> bool:
        return False


class ThrottledProgress(Progress):
    """Jobs may report every photo, which is more often than is worth showing. Set `stop` to cancel."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self._shown_at = 0.0

    @property
    def cancelled(self) -> bool:
        return self.stop.is_set()

    def show(self, done: float, total: float, stage: str = "") -> None:
        if done >= total or time.monotonic() - self._shown_at >= _SECONDS_BETWEEN_STEPS:
            self._shown_at = time.monotonic()
            self._draw(done, total, stage)

    def _draw(self, done: float, total: float, stage: str) -> None:
        self.event("progress", done=done, total=total, stage=stage)


SILENT = Progress()
