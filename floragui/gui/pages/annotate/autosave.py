"""Saves shortly after each edit, and watches for label files that other programs change."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from floragui.gui.canvas.view import Canvas
from floragui.gui.pages.annotate.desk import Desk

_AFTER_EDIT_MS = 250
_RETRY_MS = 4000
_WATCH_MS = 1500
_SLICE_SECONDS = 0.04  # a change to thousands of photos is saved between frames


class Autosave(QObject):
    state_changed = Signal()

    def __init__(self, desk: Desk, canvas: Canvas) -> None:
        super().__init__(desk)
        self._desk, self._canvas, self._editor = desk, canvas, desk.editor
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._save_some)
        self._watch = QTimer(self, interval=_WATCH_MS)
        self._watch.timeout.connect(self._look_outside)
        self._watch.start()
        self._editor.on_change.append(self._schedule)
        self._editor.on_saved.append(self._schedule)
        desk.workspace.flush_requested.connect(self.save_now)
        desk.photo_changed.connect(self._schedule)
        app = QGuiApplication.instance()
        assert isinstance(app, QGuiApplication)
        app.applicationStateChanged.connect(self._on_app_state)
        app.commitDataRequest.connect(self.save_now)  # the computer is shutting down

    def save_now(self) -> bool:
        saved = self._editor.save()
        self._timer.stop()
        if not saved:
            self._timer.start(_RETRY_MS)
        self.state_changed.emit()
        return saved

    def _schedule(self, keys: object = None) -> None:
        # Not put off by further edits: a steady worker would otherwise never be saved.
        if not self._timer.isActive() or self._timer.remainingTime() > _AFTER_EDIT_MS:
            self._timer.start(_AFTER_EDIT_MS)
        self.state_changed.emit()

    def _save_some(self) -> None:
        if self._canvas.busy:
            self._timer.start(_AFTER_EDIT_MS)
            return
        self._editor.save(_SLICE_SECONDS)
        unsaved = self._editor.unsaved
        self._timer.stop()
        if unsaved:
            self._timer.start(_RETRY_MS if all(key in self._editor.save_errors for key in unsaved) else 0)
        self.state_changed.emit()

    def _look_outside(self) -> None:
        if self._desk.key and not self._canvas.busy:
            self._editor.refresh([self._desk.key])

    def _on_app_state(self, state: Qt.ApplicationState) -> None:
        if state == Qt.ApplicationState.ApplicationActive:
            self._editor.refresh([*self._editor.touched, self._desk.key])
        else:
            self.save_now()
