"""Takes the page's place while one cell is counted by eye. Its canvas knows no label and no suggestion."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QWidget

from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.gui.background.photo_loader import PhotoLoader, Wanted, wanted
from floragui.gui.canvas.content import NO_ROWS, CanvasContent
from floragui.gui.canvas.surface import Tool
from floragui.gui.canvas.view import Canvas
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets.basics import button, column, row, stretched, text_label
from floragui.workflows.annotate.blind_count import BlindCounts, BlindTask

_WINDOW_KEYS = {*(f"Ctrl+{number}" for number in range(1, 10)), "Ctrl+Q", "Ctrl+W", "F1"}


class BlindCountView(QWidget):
    def __init__(self, desk: Desk, main_canvas: Canvas, covered: QWidget) -> None:
        super().__init__()
        self._desk, self._main_canvas, self._covered = desk, main_canvas, covered
        self._counts = BlindCounts(desk.editor)
        self.task: BlindTask | None = None
        self._afterwards: Callable[[], object] = lambda: None
        self._loader = PhotoLoader(self)
        self._loader.loaded.connect(self._sharpen)
        self.canvas = canvas = Canvas()
        canvas.set_tool(Tool.REVIEW)
        canvas.preview.sizes_at = lambda point: (np.tile(point, 2)[None], 0)
        canvas.add_requested.connect(self._mark)
        canvas.drawn.connect(self._mark)
        canvas.remove_requested.connect(self._unmark)
        canvas.escaped.connect(self.skip)
        self.instruction = text_label(role="heading", wrap=True)
        why = self.tr(
            "Suggestions sway everyone, so now and then a part is counted without them. That checks the "
            "review, and changes no label."
        )
        self._marked = text_label(role="figure")
        self.done = button(self.tr("Done (Enter)"), self.finish, "check", primary=True)
        texts = column(self.instruction, text_label(why, "muted", wrap=True), spacing=2)
        top = row(
            stretched(texts), self._marked, button(self.tr("Skip (Esc)"), self.skip), self.done, spacing=12
        )
        self.setLayout(column(top, stretched(canvas), margin=8))
        self.hide()
        desk.photo_changed.connect(self._close)
        desk.editor.on_change.append(lambda keys: self._close())

    def ask_if_due(self, afterwards: Callable[[], object]) -> None:
        """To be called once the desk's photo is accepted."""
        desk, canvas, scene = self._desk, self.canvas, self._main_canvas.scene
        task = BlindTask.of(desk.key, desk.shown, desk.area, desk.cells)
        if task is None or not self._counts.is_due_after(task):
            afterwards()
            return
        self.task, self._afterwards = task, afterwards
        text = self.tr(
            "Count by eye: click every “{classes}” in the bright part. A second click takes it back."
        )
        self.instruction.setText(text.format(classes="”, “".join(task.classes)))
        canvas.scene.cell, canvas.scene.tone, canvas.scene.look = task.cell, scene.tone, scene.look
        canvas.view.set_photo_size(desk.size)
        canvas.set_picture(scene.picture)
        self._loader.fetch([self._photo()])
        self._sharpen(self._photo())
        self._show(Boxes.of())
        desk.workspace.say("")
        self._covered.hide()
        self.show()
        self._show_cell()
        canvas.setFocus()

    def finish(self) -> None:
        """With no mark it is skipped: a hand that keeps pressing Enter has not counted zero."""
        if not (self.task and len(self._marks)):
            return self.skip()
        try:
            outcome = self._counts.record(self.task, self._marks)
            text = self.tr("By eye: {marked}. In your review: {boxed}. The same in both: {matched}.")
            message = text.format(**outcome._asdict())
        except FloraError as error:
            message = str(error)
        self.skip()
        self._desk.workspace.say(message)

    def skip(self) -> None:
        self._close()
        self._afterwards()

    def event(self, event: QEvent) -> bool:
        # The page's commands would act on a photo that is out of sight.
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(QKeySequence(event.keyCombination()).toString() not in _WINDOW_KEYS)
            return event.isAccepted()
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not event.isAutoRepeat():
            self.finish()
        elif event.matches(QKeySequence.StandardKey.Undo):
            self._show(self._marks[:-1])

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_cell()

    @property
    def _marks(self) -> Boxes:
        return self.canvas.scene.content.boxes

    def _photo(self) -> Wanted:
        return wanted(self._desk.editor.project.photo_path(self._desk.key), 1)

    def _sharpen(self, photo: Wanted) -> None:
        if self.task and photo == self._photo() and (picture := self._loader.picture(photo)):
            self.canvas.set_picture(picture)

    def _show_cell(self) -> None:
        if self.task:
            self.canvas.view.show_area(self.task.cell.surroundings(self.task.area))
            self.canvas.view_moved()

    def _mark(self, xyxy: np.ndarray) -> None:
        if self.task:
            point = (xyxy[:2] + xyxy[2:]) / 2
            self._show(Boxes.concat([self._marks, Boxes.of([np.tile(point, 2)], self.task.classes[:1])]))

    def _unmark(self, rows: np.ndarray) -> None:
        self._show(self._marks[np.setdiff1d(np.arange(len(self._marks)), rows)])

    def _show(self, marks: Boxes) -> None:
        everywhere, frame = np.ones(len(marks), bool), self._desk.content.frame
        content = CanvasContent(marks, ~everywhere, everywhere, everywhere, frame, as_dots=True)
        self.canvas.set_content(content, NO_ROWS)
        self._marked.setText(str(len(marks)))

    def _close(self) -> None:
        if self.task:
            self.task = None
            self._covered.show()
            self.hide()
            self._main_canvas.setFocus()
