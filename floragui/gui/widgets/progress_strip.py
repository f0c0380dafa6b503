"""One line that follows a job: what it does, how far it is, the time left, and Cancel."""

import time

from PySide6.QtWidgets import QProgressBar, QWidget

from floragui.gui.background.jobs import Job
from floragui.gui.widgets.basics import button, row, stretched, text_label

_BAR_STEPS = 1000
_SECONDS_BEFORE_FORECAST = 1.5


class ProgressStrip(QWidget):
    """Hidden unless a job is running."""

    def __init__(self) -> None:
        super().__init__()
        self._job: Job | None = None
        self._first_step: tuple[str, float, float] | None = None  # stage, time, done
        self.title = text_label()
        self.detail = text_label(role="muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setMinimumWidth(80)
        self.cancel_button = button(self.tr("Cancel"), self._cancel)
        self.setLayout(row(self.title, stretched(self.bar), self.detail, self.cancel_button, spacing=10))
        self.hide()

    def follow(self, job: Job, title: str) -> None:
        if self._job is not None:
            self._let_go()
        self._job = job
        self._first_step = None
        self.title.setText(title)
        self.detail.clear()
        self.bar.setRange(0, 0)
        self.cancel_button.setEnabled(True)
        job.progress.connect(self._show_progress)
        job.ended.connect(self._let_go)
        self.show()

    def _let_go(self) -> None:
        if self._job is not None:
            self._job.progress.disconnect(self._show_progress)
            self._job.ended.disconnect(self._let_go)
        self._job = None
        self.hide()

    def _cancel(self) -> None:
        self.cancel_button.setEnabled(False)
        self.detail.setText(self.tr("Stopping…"))
        if self._job is not None:
            self._job.cancel()

    def _show_progress(self, done: float, total: float, stage: str) -> None:
        if total <= 0 or not self.cancel_button.isEnabled():
            return
        self.bar.setRange(0, _BAR_STEPS)
        self.bar.setValue(round(_BAR_STEPS * done / total))
        now = time.monotonic()
        # The pace is taken from the first step that did something, which leaves out start-up time.
        if self._first_step is None or self._first_step[0] != stage or self._first_step[2] == 0:
            self._first_step = (stage, now, done)
        _, started_at, done_then = self._first_step
        parts = [self.tr("{done} of {total}").format(done=f"{done:,.0f}", total=f"{total:,.0f}")]
        if done > done_then and now - started_at >= _SECONDS_BEFORE_FORECAST:
            parts.append(self._time_left((total - done) * (now - started_at) / (done - done_then)))
        self.detail.setText(" · ".join(parts))

    def _time_left(self, seconds: float) -> str:
        if seconds < 60:
            return self.tr("{seconds} s left").format(seconds=max(round(seconds), 1))
        hours, minutes = divmod(round(seconds / 60), 60)
        if hours:
            return self.tr("{hours} h {minutes} min left").format(hours=hours, minutes=minutes)
        return self.tr("{minutes} min left").format(minutes=minutes)
