"""Keeps the canvas showing the desk's photo, and fetches its neighbours ahead of time."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QObject, QTimer

from floragui.core.boxes import Boxes, is_among
from floragui.core.errors import FloraError
from floragui.formats.files import BadFile
from floragui.gui.background.photo_loader import PhotoLoader, Wanted, reduction, wanted
from floragui.gui.canvas.content import CanvasContent
from floragui.gui.canvas.view import Canvas
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets import theme
from floragui.project.photos import PhotoIndex

_NO_PLACES = np.zeros(0, np.complex64)
_CLOSE_UP = 7  # how many of its own widths fit across the screen when a box is pointed out


class Stage(QObject):
    def __init__(self, desk: Desk, canvas: Canvas) -> None:
        super().__init__(desk)
        self._desk, self._canvas = desk, canvas
        self._wanted: Wanted | None = None
        self._zoomed_by_us = False
        self._seen = _NO_PLACES  # of the suggestions that have been on screen
        self._all_seen: CanvasContent | None = None
        self._just_came = QTimer(self, singleShot=True, interval=1000)
        self._just_came.timeout.connect(self._note_seen)
        self.loader = PhotoLoader(self)
        self.loader.loaded.connect(self._on_loaded)
        self.loader.failed.connect(self._on_failed)
        self._slow = QTimer(self, singleShot=True, interval=250)
        self._slow.timeout.connect(lambda: canvas.set_picture(None, self.tr("Loading…")))
        desk.photo_changed.connect(self._on_photo)
        desk.cell_changed.connect(self._on_cell)
        desk.order_changed.connect(self._fetch)
        desk.queue_changed.connect(self._fetch)
        for signal in (desk.changed, desk.selection_changed, desk.class_changed):
            signal.connect(self._on_content)
        canvas.view_changed.connect(self._on_view)
        canvas.painted.connect(self._note_seen)

    def unseen(self) -> np.ndarray:
        """Which of the desk's boxes are suggestions that have never been on screen."""
        self._note_seen()
        return self._unseen(self._desk.content)

    def allow_time_to_look(self) -> None:
        """For suggestions that come by themselves, perhaps just as the person reaches for Enter."""
        self._just_came.start()

    def show_everything(self) -> None:
        desk = self._desk
        desk.hidden_ids, desk.only_class, desk.all_hidden = set(), None, False
        desk.refresh()
        desk.enter_cell(None)

    def _unseen(self, content: CanvasContent) -> np.ndarray:
        return content.suggested & ~is_among(_places(content.boxes), self._seen)

    def _note_seen(self) -> None:
        content, canvas = self._desk.content, self._canvas
        if content is self._all_seen or not canvas.ready or canvas.scene.boxes_hidden:
            return
        if self._just_came.isActive():
            return
        rows = np.flatnonzero(self._unseen(content))
        now = np.intersect1d(rows, content.centred_in(canvas.view.visible)) if len(rows) else rows
        self._seen = np.concatenate([self._seen, _places(content.boxes)[now]])
        self._all_seen = content if len(now) == len(rows) else None

    def point_out(self, xyxy: Sequence[float]) -> None:
        """Zoom in on a place, and select the box that lies there."""
        box = np.asarray(xyxy, np.float32)
        reach = max((box[2:] - box[:2]).max() * _CLOSE_UP, 400) / 2
        centre = (box[:2] + box[2:]) / 2
        if reach < max(self._desk.size) / 2:
            self._show_area(np.concatenate([centre - reach, centre + reach]))
        shown = self._desk.shown
        rows = shown.rows_at(Boxes.of([box], [""]))
        self._desk.select(rows[rows >= 0])

    def bring_into_view(self, row: int) -> None:
        view, box = self._canvas.view, self._desk.shown.boxes.xyxy[row]
        if (box[:2] < view.visible[:2]).any() or (box[2:] > view.visible[2:]).any():
            view.centre_on(box)
            self._canvas.view_moved()

    def _show_area(self, xyxy: np.ndarray) -> None:
        self._zoomed_by_us = True
        self._canvas.view.show_area(xyxy)
        self._canvas.view_moved()

    def _on_photo(self) -> None:
        desk, canvas = self._desk, self._canvas
        canvas.scene.cell, self._seen = None, _NO_PLACES
        canvas.view.set_photo_size(desk.size)
        # The person's own zoom carries over to the next photo; a close-up of a cell or box does not.
        if self._zoomed_by_us:
            self._zoomed_by_us = False
            canvas.view.fit_to("window")
        self._wanted = None
        self._slow.stop()
        canvas.set_picture(None, desk.photo_problem or "")
        if not desk.photo_problem:
            self._slow.start()
        canvas.view_changed.emit()

    def _on_view(self) -> None:
        desk = self._desk
        desk.screen_px = self._canvas.view.size
        if (
            desk.key
            and not desk.photo_problem
            and (not self._wanted or self._wanted.reduce != self._reduction())
        ):
            self._wanted = self._wish(desk.key)
            self._take_picture()
            self._fetch()

    def _reduction(self, zoom: float = 1) -> int:
        return reduction(self._canvas.view.scale * self._canvas.devicePixelRatioF() * zoom)

    def _wish(self, key: str, zoom: float = 1) -> Wanted:
        return wanted(self._desk.workspace.project.photo_path(key), self._reduction(zoom))

    def _fetch(self) -> None:
        if self._wanted is None:
            return
        wishes = [self._wanted]
        if self.loader.has(self._wanted):  # until then, the photo on screen has the processor to itself
            ahead, behind, further = map(self._desk.neighbour, (1, -1, 2))
            keys = dict.fromkeys([*self._desk.upcoming(1), ahead, behind, further])
            wishes += [self._wish(key) for key in keys if key]
            wishes.append(self._wish(self._desk.key, zoom=2))
        self.loader.fetch(wishes)

    def _take_picture(self) -> None:
        picture = self._wanted and self.loader.picture(self._wanted)
        if picture and picture is not self._canvas.scene.picture:
            self._slow.stop()
            self._canvas.set_picture(picture)

    def _on_loaded(self, photo: Wanted) -> None:
        if self._wanted and photo.path == self._wanted.path:
            self._take_picture()
        if photo == self._wanted:
            QTimer.singleShot(0, self, self._fetch)

    def _on_failed(self, photo: Wanted, error: FloraError) -> None:
        if photo == self._wanted and not self._canvas.ready:
            self._slow.stop()
            self._desk.photo_problem = str(error)
            if isinstance(error, BadFile):  # so that it is not counted from its labels either
                PhotoIndex(self._desk.workspace.project).note_failure(self._desk.key, error)
            self._canvas.set_picture(None, str(error))
            self._desk.refresh()

    def _on_content(self) -> None:
        desk, canvas = self._desk, self._canvas
        canvas.editable = desk.editable
        if desk.current_class is not None:
            canvas.drawing_colour = theme.class_colour(desk.current_class)
        canvas.set_content(desk.content, desk.selection)

    def _on_cell(self) -> None:
        desk, canvas = self._desk, self._canvas
        canvas.scene.cell = desk.cell
        if desk.cell:
            self._show_area(desk.cell.surroundings(desk.area))
        else:
            self._zoomed_by_us = False
            canvas.view.fit_to("window")
            canvas.view_moved()


def _places(boxes: Boxes) -> np.ndarray:
    """A number for each centre. Unlike an id, it outlasts the reading anew of a run."""
    return boxes.centres @ np.array([1, 1j], np.complex64)
