"""How a long job reports to whoever started it."""

from floragui.core.errors import Cancelled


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


SILENT = Progress()
