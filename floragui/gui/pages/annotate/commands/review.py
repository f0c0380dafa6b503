"""Working through photos: stepping, quadrants, accepting and verifying."""

from functools import partial

import numpy as np

from floragui.gui.canvas.content import NO_ROWS
from floragui.gui.canvas.view import Canvas
from floragui.gui.pages.annotate.autosave import Autosave
from floragui.gui.pages.annotate.commands.base import Commands
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.pages.annotate.stage import Stage
from floragui.project.editing import edits
from floragui.project.labels.save import cannot_hold


class ReviewCommands(Commands):
    def __init__(self, desk: Desk, canvas: Canvas, stage: Stage, autosave: Autosave) -> None:
        super().__init__(desk, canvas)
        self._stage, self._autosave = stage, autosave
        self._asked_if_empty = False
        command, can_edit = self.command, self.can_edit
        self.next = command(
            self.tr("Next photo"), partial(self._step, 1), ["D", "PgDown"], "chevron-right", repeats=True
        )
        self.previous = command(
            self.tr("Previous photo"), partial(self._step, -1), ["A", "PgUp"], "chevron-left", repeats=True
        )
        self.accept = command(
            self.tr("Accept and go on"), self._accept, ["Return", "Enter"], "check", can_edit
        )
        self.verify = command(
            self.tr("Verified"), self._toggle_verified, "Space", needs=can_edit, checked=False
        )
        self.save = command(self.tr("Save"), self._save, "Ctrl+S", needs=can_edit)
        self.next_quadrant = command(
            self.tr("Review by quadrant: done, next"), self._finish_quadrant, "Q", "grid-2x2"
        )
        self.previous_quadrant = command(self.tr("Previous quadrant"), self._back_a_quadrant, "Shift+Q")
        self.next_doubtful = command(
            self.tr("Next suggestion, least sure first"),
            self._next_doubtful,
            "N",
            needs=lambda: desk.pending,
        )
        self.pre_annotate = command(
            self.tr("Pre-annotate this photo"), self._pre_annotate, "P", "sparkles", needs=can_edit
        )
        self.second_opinion = command(
            self.tr("Suggestions on labelled photos too"), self._toggle_second_opinion, "S", checked=False
        )
        self._opinion_just_here = False
        desk.changed.connect(lambda: self.verify.setChecked(desk.content.verified))
        desk.photo_changed.connect(self._on_photo)

    def _on_photo(self) -> None:
        self._asked_if_empty = False
        if self._opinion_just_here:
            self._opinion_just_here = self.desk.second_opinion = False
            self.second_opinion.setChecked(False)

    def _step(self, step: int) -> None:
        if self.desk.edited_this_visit:
            self.desk.commit(edits.finish_by_hand(self.desk.shown, self.desk.by_hand))
        if key := self.desk.neighbour(step):
            self.desk.open(key)

    def _save(self) -> None:
        self.desk.commit(edits.finish_by_hand(self.desk.shown, self.desk.by_hand))
        if self._autosave.save_now():
            unfinished = self.tr("Your work is saved. The photo counts once you accept it with Enter.")
            self.say(self.tr("Saved.") if self.desk.shown.snapshot.labelled else unfinished)

    def _may_accept(self, key_name: str) -> bool:
        """Only what has been seen can be accepted, and a blank photo is not a zero by accident."""
        desk = self.desk
        if not self.canvas.ready or self.canvas.busy:
            return False
        if (desk.content.suggested & ~desk.content.visible).any():
            desk.hidden_ids, desk.only_class, desk.all_hidden = set(), None, False
            desk.refresh()
            self.say(
                self.tr("Some suggestions were hidden. Look them over, then press {key} again.").format(
                    key=key_name
                )
            )
            return False
        if not (desk.shown.has_count or self._asked_if_empty):
            self._asked_if_empty = True
            self.say(
                self.tr("This photo has no boxes. Press {key} again to record a count of zero.").format(
                    key=key_name
                )
            )
            return False
        return True

    def _accept(self) -> None:
        desk = self.desk
        if not self._may_accept(self.tr("Enter")) or not desk.commit(edits.accept(desk.shown, desk.by_hand)):
            return
        done = self.tr("Accepted {photo}. Count: {count}.")
        done = done.format(photo=desk.key, count=int(desk.content.counted.sum()))
        if desk.key == desk.workspace.audit_photo:
            self.say(done)
            self._autosave.save_now()
        elif key := desk.neighbour(1):
            by_quadrant = desk.active_quadrant is not None
            self.say(done)
            desk.open(key)
            if by_quadrant:
                self._finish_quadrant()
        else:
            self.say(done + " " + self.tr("That was the last photo of the list."))
            desk.enter_quadrant(None)

    def _toggle_verified(self) -> None:
        desk = self.desk
        if desk.content.verified or self._may_accept(self.tr("Space")):
            holds = "verified" not in cannot_hold(self.editor.project, desk.key)
            if desk.commit(edits.toggle_verified(desk.shown, holds, desk.by_hand)) and not holds:
                self.say(self.tr("Marked as reviewed here. This label format has no place for “verified”."))
        self.verify.setChecked(desk.content.verified)
        self._autosave.save_now()

    def _finish_quadrant(self) -> None:
        desk, quadrant = self.desk, self.desk.active_quadrant
        if quadrant is not None and not self.canvas.ready:
            return
        if quadrant is not None and desk.editable:
            desk.commit(edits.finish_quadrant(desk.shown, quadrant, desk.quadrant_of))
        desk.select(NO_ROWS)
        desk.enter_quadrant(edits.next_quadrant(desk.shown.snapshot, quadrant))
        if desk.active_quadrant is None:
            self.say(self.tr("All four quadrants are done. Enter accepts the photo."))
        else:
            self.say(self.tr("Correct this quadrant, then press Q for the next. Esc shows the whole photo."))

    def _back_a_quadrant(self) -> None:
        self.desk.enter_quadrant(((self.desk.active_quadrant or 0) - 1) % 4)

    def _next_doubtful(self) -> None:
        desk, content = self.desk, self.desk.content
        candidates = content.suggested & content.visible
        if desk.active_quadrant is not None:
            candidates &= desk.quadrant_of == desk.active_quadrant
        rows = np.flatnonzero(candidates)
        rows = rows[content.boxes.score[rows].argsort(kind="stable")].tolist()
        if rows:
            at = next((place for place, row in enumerate(rows) if row in desk.selection), -1)
            desk.select(np.array([rows[(at + 1) % len(rows)]]))
            self._stage.bring_into_view(int(desk.selection[0]))

    def _pre_annotate(self) -> None:
        if self.desk.shown.snapshot.labelled and not self.desk.second_opinion:
            self.second_opinion.trigger()
            self._opinion_just_here = True
        self.desk.workspace.pre_annotate(photos=[self.desk.key])

    def _toggle_second_opinion(self) -> None:
        self._opinion_just_here = False
        self.desk.second_opinion = self.second_opinion.isChecked()
        self.desk.refresh()
