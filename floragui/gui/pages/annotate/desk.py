"""Where the person is: which photo, which boxes are selected, which class is in hand."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QObject, Signal

from floragui.core.boxes import Boxes, is_among
from floragui.core.errors import FloraError
from floragui.core.frame import OUTSIDE, Frame, quadrants
from floragui.core.thresholds import Thresholds
from floragui.gui.canvas.content import NO_ROWS, CanvasContent
from floragui.gui.workspace import Workspace
from floragui.project.editing import edits
from floragui.project.editing.by_hand import ByHand
from floragui.project.editing.document import Document
from floragui.project.editing.offer import faint_boxes, offered, would_crowd
from floragui.project.editing.snapshot import Snapshot
from floragui.project.editing.suggestions import Shown, show
from floragui.project.runs.predictions import Predictions
from floragui.workflows.annotate.cells import Cell, plan_cells


class Desk(QObject):
    photo_changed = Signal()
    changed = Signal()  # the photo's boxes, or which of them are hidden
    selection_changed = Signal()
    class_changed = Signal()
    order_changed = Signal()
    queue_changed = Signal()
    labels_saved = Signal(bool)  # true if a photo has gained or lost its label file
    cell_changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.editor = workspace.editor
        self.key = ""
        self.size = (4, 3)
        self.photo_problem: str | None = None
        self.shown = self._nothing()
        self.content = CanvasContent()
        self.quadrant_of = NO_ROWS
        self.selection = NO_ROWS
        self.cell: Cell | None = None
        self.screen_px = np.array([800, 600])
        self._cells: list[Cell] = []
        self._marks, self._is_crowded, self.offers_faint = "auto", False, False
        self.edited_this_visit = False
        self.hidden_ids: set[int] = set()
        self.only_class: str | None = None
        self.all_hidden = False
        self.second_opinion = False  # suggestions on labelled photos too
        self.suggesting: Predictions | None = None  # whose suggestions this photo shows
        self._viewed: tuple[str, Thresholds] | None = None  # with the id of their run
        self._defaults: dict[str, Thresholds] = {}  # by the id of their run
        self._defaults_here = self._defaults
        self._chosen_class: str | None = None
        self._by_hand = ByHand(workspace.project)
        self.labelled = workspace.project.labelled_at_opening()
        self._queue: list[str] | None = None
        self.set_order(workspace.project.photos)
        workspace.photos_saved.connect(self._on_saved)
        self.editor.on_change.append(self._on_change)
        workspace.suggestions_changed.connect(self.refresh)

    @property
    def document(self) -> Document:
        return self.editor.document(self.key)

    @property
    def editable(self) -> bool:
        return bool(self.key) and not (
            self.editor.locked_reason or self.photo_problem or self.document.problem
        )

    @property
    def default_thresholds(self) -> Thresholds | None:
        """Those that leave the fewest edits, as far as was known when the photo was opened."""
        if not self.suggesting:
            return None
        return self._defaults_here.get(self.suggesting.run.id, self.suggesting.thresholds)

    @property
    def viewed_thresholds(self) -> Thresholds | None:
        """Those at which the canvas suggests."""
        run = self.suggesting and self.suggesting.run
        return (
            self._viewed[1] if run and self._viewed and self._viewed[0] == run.id else self.default_thresholds
        )

    def suggest_from(self, thresholds: Thresholds) -> None:
        if predictions := self.suggesting:
            self._viewed = None if thresholds == self.default_thresholds else (predictions.run.id, thresholds)
            self.refresh()

    def suggest_by_default_from(self, predictions: Predictions, thresholds: Thresholds) -> None:
        """From the next photo on, so that nothing appears or vanishes under the person's eyes."""
        self._defaults = {} if thresholds == predictions.thresholds else {predictions.run.id: thresholds}

    @property
    def pending(self) -> int:
        return int(self.content.suggested.sum())

    @property
    def current_class(self) -> str | None:
        names = self.editor.class_names
        if self._chosen_class in names:
            return self._chosen_class
        on_photo = {name: count for name, count in self.shown.boxes.counts().items() if name in names}
        return max(on_photo, key=on_photo.__getitem__) if on_photo else next(iter(names), None)

    def choose_class(self, name: str) -> None:
        self._chosen_class = name
        self.class_changed.emit()

    @property
    def unsuggested(self) -> dict[str, bool | None]:
        """The classes that this photo's suggestions leave out, and whether the person boxes each."""
        predicted, classes = self.shown.predicted, self.editor.classes
        if predicted is None or self.shown.snapshot.labelled:
            return {}
        answers = self._by_hand.answers(classes.renames)
        return {name: answers.get(name) for name in classes.names if name not in predicted.boxes.names}

    @property
    def by_hand(self) -> list[str]:
        return [name for name, yes in self._by_hand.answers(self.editor.classes.renames).items() if yes]

    def box_by_hand(self, classes: Sequence[str], is_boxed: bool) -> None:
        try:
            self._by_hand.answer(classes, is_boxed, self.editor.classes.renames)
        except FloraError as error:
            self.workspace.say(str(error))
        self.refresh()

    def set_order(self, keys: Sequence[str]) -> None:
        """The photos as the list shows them, which is the order that next and previous follow."""
        self.order = list(keys)
        self.place_of = dict(zip(self.order, range(len(self.order)), strict=True))
        self.order_changed.emit()

    def neighbour(self, step: int) -> str | None:
        place = self.place_of[self.key] + step if self.key in self.place_of else step - 1
        return self.order[place] if 0 <= place < len(self.order) else None

    def upcoming(self, count: int) -> list[str]:
        """The photos that Enter will open next."""
        if self._queue:
            return self.still_to_review(self._queue)[:count]
        return [key for key in map(self.neighbour, range(1, count + 1)) if key]

    def still_to_review(self, keys: list[str]) -> list[str]:
        """Those that are listed, and have not been accepted since."""
        accepted = {key for key in self.editor.unsaved if self.editor.document(key).snapshot.labelled}
        listed = (key for key in keys if key != self.key and key in self.place_of)
        return [key for key in listed if key not in self.labelled and key not in accepted]

    def set_queue(self, keys: list[str] | None) -> None:
        """The order of review, or None where Enter follows the list."""
        self._queue = keys
        self.queue_changed.emit()

    @property
    def all_labelled(self) -> bool:
        return len(self.labelled) >= len(self.workspace.project.photos)

    def open(self, key: str) -> None:
        if key == self.key:
            return
        self.editor.refresh([key])
        self.key = self.workspace.current_photo = key
        self.selection, self.hidden_ids, self.edited_this_visit = NO_ROWS, set(), False
        try:
            self.size, self.photo_problem = self.document.size, None
        except FloraError as error:
            self.photo_problem = str(error)
        self.cell, self._is_crowded, self._defaults_here = None, False, self._defaults
        self.photo_changed.emit()
        self.refresh()

    def refresh(self) -> None:
        if not self.key:
            return
        before, self.suggesting = self.shown, self.editor.suggested_on(self.key)
        if self.photo_problem:
            self.shown = self._nothing()
        else:
            self.shown = self.editor.shown(
                self.key, self.viewed_thresholds, self.second_opinion, self.suggesting
            )
        self.shown = shown = self._as_offered(self.shown, before)
        snapshot = shown.snapshot
        self.quadrant_of = quadrants(shown.boxes.centres, self.size, snapshot.frame)
        visible = ~np.isin(shown.ids, list(self.hidden_ids)) & (not self.all_hidden)
        if self.only_class is not None:
            visible &= shown.boxes.with_names([self.only_class]).class_id == 0
        selected = np.isin(shown.ids, before.ids[self.selection])
        if len(self.selection) and (
            shown.predicted is not before.predicted or not is_among(before.ids, shown.ids).any()
        ):
            # Predictions or labels that were read anew have new ids.
            rows = shown.rows_at(before.boxes[self.selection])
            selected[rows[rows >= 0]] = True
        self.selection = np.flatnonzero(selected & visible)
        counted = self.quadrant_of != OUTSIDE
        self.content = CanvasContent(
            shown.boxes,
            shown.suggested,
            visible,
            counted,
            snapshot.frame,
            snapshot.done_quadrants,
            snapshot.verified,
            shown.as_dots,
            faint_boxes(shown) if self._shows_faint else Boxes.of(),
        )
        self.changed.emit()

    def _as_offered(self, shown: Shown, before: Shown) -> Shown:
        shown = offered(shown)
        # The view must not change under the hand: it turns to dots as a photo opens or suggestions arrive.
        if not self._is_crowded and (shown.predicted is not before.predicted or not self.edited_this_visit):
            self._is_crowded = would_crowd(shown.boxes)
        return replace(shown, as_dots={"auto": self._is_crowded, "dots": True, "boxes": False}[self._marks])

    @property
    def _shows_faint(self) -> bool:
        is_suggesting = self.second_opinion or not self.shown.snapshot.labelled
        return self.offers_faint and is_suggesting and not self.all_hidden and self.only_class is None

    def choose_marks(self, marks: str) -> None:
        """One of "dots", "boxes" and "auto"."""
        self._marks = marks
        self.refresh()

    def offer_faint(self, wanted: bool) -> None:
        if wanted != self.offers_faint:
            self.offers_faint = wanted
            self.refresh()

    def select(self, rows: np.ndarray) -> None:
        self.selection = rows.astype(int)
        self.selection_changed.emit()

    def select_last(self, count: int) -> None:
        """Select the boxes that were just added."""
        own = len(self.shown.snapshot.boxes)
        self.select(np.arange(own - count, own))

    @property
    def area(self) -> Frame:
        return self.content.frame or Frame.whole(self.size)

    @property
    def cells(self) -> list[Cell]:
        """They stay as they are for as long as the person is in one."""
        if self.cell is None:
            self._cells = plan_cells(self.area, self.content.boxes.sizes, self.screen_px)
        return self._cells

    @property
    def active_quadrant(self) -> int | None:
        return self.cell.quadrant if self.cell else None

    def enter_cell(self, cell: Cell | None) -> None:
        self.cell = cell
        self.cell_changed.emit()

    @property
    def stepping_finishes(self) -> bool:
        return self.edited_this_visit and edits.finishes_by_hand(self.shown)

    def commit(self, snapshot: Snapshot, series: object = None) -> bool:
        """Make one undo step on this photo, or say why not."""
        try:
            if self.photo_problem:
                raise FloraError(self.photo_problem)
            self.edited_this_visit |= self.editable and snapshot is not self.shown.snapshot
            self.editor.apply({self.key: snapshot}, series=series)
        except FloraError as error:
            self.workspace.say(str(error))
            return False
        return True

    def _on_change(self, keys: list[str]) -> None:
        if self.key in keys or not keys:
            self.refresh()

    def _on_saved(self, keys: list[str]) -> None:
        project, before = self.workspace.project, self.labelled.intersection(keys)
        now = {key for key in keys if key in project and project.label_path(key)}
        self.labelled -= before
        self.labelled |= now
        if before or now:
            self.labels_saved.emit(before != now)

    def _nothing(self) -> Shown:
        return show(Snapshot(), None, lambda: self.size)
