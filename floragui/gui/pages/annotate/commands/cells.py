"""Working through one photo: cell by cell, or from the least sure suggestion to the surest."""

import numpy as np

from floragui.gui.canvas.content import NO_ROWS
from floragui.gui.canvas.view import Canvas
from floragui.gui.pages.annotate.commands.base import Commands
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.pages.annotate.stage import Stage
from floragui.project.editing import edits


class CellCommands(Commands):
    def __init__(self, desk: Desk, canvas: Canvas, stage: Stage) -> None:
        super().__init__(desk, canvas)
        self._stage = stage
        self._passed: set[int] = set()  # the quadrants of this round
        self._last_doubtful: tuple[float, ...] = ()
        self.next = self.command(self.tr("Review cell by cell: done, next"), self.go_on, "Q", "grid-2x2")
        self.previous = self.command(self.tr("Previous cell"), self._go_back, "Shift+Q")
        self.next_doubtful = self.command(
            self.tr("Next suggestion, least sure first"), self._next_doubtful, "N", needs=lambda: desk.pending
        )
        desk.photo_changed.connect(self._on_photo)

    def go_on(self) -> None:
        desk, cell = self.desk, self.desk.cell
        if cell and not self.canvas.ready:
            return
        cells = desk.cells
        if cell is None:
            self._passed, following = set(), cells
        else:
            place = cells.index(cell) + 1
            following = cells[place:] + cells[:place]
            self._finish_cell(ends_quadrant=following[0].quadrant != cell.quadrant)
            if following[0].quadrant == cell.quadrant:
                following = following[:1]
        done = desk.content.done_quadrants | self._passed
        if len(following) > 1:
            following = [other for other in following if other.quadrant not in done]
        desk.select(NO_ROWS)
        # A new round on a finished photo starts anew.
        desk.enter_cell(following[0] if following else None if cell else cells[0])
        if desk.cell:
            text = self.tr("Cell {number} of {cells}. Correct it, then press Q. Esc shows the whole photo.")
            self.say(text.format(number=cells.index(desk.cell) + 1, cells=len(cells)))
        else:
            self.say(self.tr("That was the last cell. Enter accepts the photo."))

    def _finish_cell(self, ends_quadrant: bool) -> None:
        """Only suggestions that are on show are kept. A quadrant stays open for as long as it has others."""
        desk, cell, step = self.desk, self.desk.cell, object()
        assert cell
        if ends_quadrant:
            self._passed.add(cell.quadrant)
        if not desk.editable:
            return
        in_cell = cell.contains(desk.area, desk.content.boxes.centres)
        seen = desk.content.visible & ~self._stage.unseen()
        desk.commit(edits.keep(desk.shown, np.flatnonzero(in_cell & seen)), step)
        if ends_quadrant and not (desk.content.suggested & (desk.quadrant_of == cell.quadrant)).any():
            desk.commit(edits.finish_quadrant(desk.shown.snapshot, cell.quadrant), step)

    def _go_back(self) -> None:
        cells = self.desk.cells
        self.desk.enter_cell(cells[(cells.index(self.desk.cell) if self.desk.cell else 0) - 1])

    def _on_photo(self) -> None:
        self._passed, self._last_doubtful = set(), ()

    def _next_doubtful(self) -> None:
        """It goes by the last one's score and place, which outlast its deletion."""
        desk, boxes = self.desk, self.desk.content.boxes
        wanted = desk.content.suggested & desk.content.visible
        if desk.cell:
            wanted &= desk.cell.contains(desk.area, boxes.centres)
        rows = np.flatnonzero(wanted)
        places = map(tuple, np.column_stack([boxes.score[rows], boxes.xyxy[rows]]).tolist())
        if in_turn := sorted(zip(places, rows.tolist(), strict=True)):
            later = (entry for entry in in_turn if entry[0] > self._last_doubtful)
            self._last_doubtful, row = next(later, in_turn[0])
            desk.select(np.array([row]))
            self._stage.bring_into_view(row)
