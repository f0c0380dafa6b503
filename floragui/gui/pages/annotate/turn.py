"""Where Enter leads, and how far the review has come. Both follow from the counts, read in the background."""

import logging

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from floragui.core.errors import FloraError, logged
from floragui.core.progress import Progress
from floragui.gui.background.jobs import LatestJob
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.results_store import ResultsStore
from floragui.gui.widgets.prompts import wait_for
from floragui.settings import setting, store_setting
from floragui.workflows.results.count import Counts, count_study
from floragui.workflows.results.review_order import next_photos
from floragui.workflows.results.review_progress import ReviewProgress, review_progress

_QUEUED = 30
_SOON_MS, _AT_REST_MS = 150, 1500  # a run in progress, or a hand at work, signals again and again


class Turn(QObject):
    changed = Signal()

    def __init__(self, desk: Desk, page: QWidget) -> None:
        super().__init__(desk)
        self._desk, self._page, self._editor = desk, page, desk.editor
        self._store, self._job = ResultsStore.of(desk.workspace), LatestJob(self)
        self.progress = ReviewProgress()
        self.is_random: bool = setting("random_order", True)
        self._queue: list[str] | None = None  # None until it is read, and once it is out of date
        self._set_aside: list[str] = []
        self._seen_again: set[str] = set()
        self._soon = QTimer(self, singleShot=True)
        self._soon.timeout.connect(self._read)
        workspace = desk.workspace
        desk.labels_saved.connect(lambda is_new: self._soon.start(_SOON_MS if is_new else _AT_REST_MS))
        self._editor.on_change.append(self._on_edit)
        for signal in (workspace.predictions_changed, workspace.threshold_changed, workspace.layout_changed):
            signal.connect(lambda: self._soon.start(_AT_REST_MS))

    @property
    def busy(self) -> bool:
        return self._soon.isActive() or self._job.running

    def choose(self, is_random: bool) -> None:
        store_setting("random_order", is_random)
        self._use(is_random)

    def follow_list(self, is_filtered: bool) -> None:
        """Whoever sorts or filters the list means to work through it."""
        self._use(not is_filtered and setting("random_order", True))

    def outdate(self) -> None:
        """Another page may have changed the order."""
        self._queue = None
        self._soon.start(_SOON_MS)

    def following(self, was_labelled: bool) -> str | None:
        """The photo to open once the desk's is accepted."""
        desk = self._desk
        if not self.is_random or (was_labelled and not self._editor.run and desk.all_labelled):
            return desk.neighbour(1)
        if self._queue is None or (self._queue and not self._waiting()):
            self._read_now()
        if self._queue is None:  # The counts cannot be read, which is no reason to stop the work.
            return desk.neighbour(1)
        if waiting := self._waiting():
            return waiting[0]
        if not was_labelled:
            return None
        self._seen_again.add(desk.key)
        return next((key for key in self._set_aside if key not in self._seen_again), desk.neighbour(1))

    def _use(self, is_random: bool) -> None:
        self.is_random = is_random
        self._tell()

    def _waiting(self) -> list[str]:
        return self._desk.still_to_review(self._queue or [])

    def _on_edit(self, keys: list[str]) -> None:
        if self._queue is None and not self.busy:
            self._soon.start(_SOON_MS)

    def _read(self) -> None:
        """Without a model there is no progress to show, and the order can wait for the first edit."""
        needs_order = self._queue is None and self._editor.can_undo and not self._desk.all_labelled
        if not self._page.isVisible():
            return
        if not (self._editor.run or needs_order):
            self.progress = ReviewProgress()
            self.changed.emit()
            return
        counts, count, changes = self._store.counts(), self._store.counter(), self._store.changes

        def work(progress: Progress) -> tuple[Counts, ReviewProgress]:
            return (fresh := counts or count(progress)), review_progress(fresh)

        def take(outcome: tuple[Counts, ReviewProgress]) -> None:
            counts, self.progress = outcome
            if changes == self._store.changes:
                self._store.keep(counts.study, counts.scores)
            self._take_order(counts)

        self._job.start(work, take, logging.getLogger(__name__).warning)

    def _read_now(self) -> None:
        self._editor.save()
        read_study, predictions = self._store.study_reader(), self._editor.predictions

        def count(progress: Progress) -> Counts | None:
            with logged("The order of review cannot be read", FloraError):
                return self._store.counts() or count_study(read_study(progress), predictions, progress)
            return None

        if counts := wait_for(self._page, self.tr("Reading the project…"), count):
            self._store.keep(counts.study, counts.scores)
            self._take_order(counts)

    def _take_order(self, counts: Counts) -> None:
        filtered = len(self._desk.order) < len(counts.study.photos)
        with logged("The order of review cannot be stored", FloraError):
            self._queue = next_photos(counts, len(counts.study.photos) if filtered else _QUEUED)
        self._set_aside = [counts.study.photos[n] for n in np.flatnonzero(counts.reviews.set_aside)]
        self._tell()

    def _tell(self) -> None:
        self._desk.set_queue(self._queue if self.is_random else None)
        self.changed.emit()
