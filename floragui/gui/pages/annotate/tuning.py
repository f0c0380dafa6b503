"""Fits the canvas to the project in the background: colours to its photos, suggestions to its labels."""

import logging
from functools import partial

from PySide6.QtCore import QObject, QTimer

from floragui.gui.background.jobs import LatestJob
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets import theme
from floragui.workflows.annotate.palette import choose_palette, store_palette, stored_palette
from floragui.workflows.annotate.suggestion_thresholds import suggestion_thresholds

_log = logging.getLogger(__name__)


class Tuning(QObject):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._desk, self._project = desk, desk.editor.project
        self._colours, self._thresholds = LatestJob(self), LatestJob(self)
        self._soon = QTimer(self, singleShot=True, interval=300)
        self._soon.timeout.connect(self._learn_thresholds)
        desk.labels_saved.connect(lambda is_new: is_new and self._soon.start())
        desk.workspace.predictions_changed.connect(self._soon.start)
        theme.use_palette(palette := stored_palette(self._project))
        if not palette:
            self._colours.start(lambda _: choose_palette(self._project), self._take_palette, _log.warning)
        self._learn_thresholds()

    @property
    def busy(self) -> bool:
        return self._soon.isActive() or self._thresholds.running or self._colours.running

    def _take_palette(self, palette: list[str]) -> None:
        if palette and not self._desk.editor.locked_reason:
            store_palette(self._project, palette)
        theme.use_palette(palette)
        self._desk.class_changed.emit()

    def _learn_thresholds(self) -> None:
        if predictions := self._desk.editor.predictions:
            learn = partial(suggestion_thresholds, self._project, predictions, set(self._desk.labelled))
            take = partial(self._desk.suggest_by_default_from, predictions)
            self._thresholds.start(lambda _: learn(), take, _log.warning)
