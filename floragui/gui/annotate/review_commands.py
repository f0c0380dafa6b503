"""Working through photos: stepping, quadrants, accepting and verifying."""

from dataclasses import replace
from functools import partial

import numpy as np

from floragui.gui.annotate.autosave import Autosave
from floragui.gui.annotate.commands import Commands
from floragui.gui.annotate.session import Session
from floragui.gui.annotate.stage import Stage
from floragui.gui.canvas.content import NO_ROWS
from floragui.gui.canvas.view import Canvas
from floragui.project import edits
from floragui.project.saving import cannot_hold


class ReviewCommands(Commands):
    def __init__(self, session: Session, canvas: Canvas, stage: Stage, autosave: Autosave) -> None:
        super().__init__(session, canvas)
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
            needs=lambda: session.pending,
        )
        self.pre_annotate = command(
            self.tr("Pre-annotate this photo"), self._pre_annotate, "P", "sparkles", needs=can_edit
        )
        self.second_opinion = command(
            self.tr("Suggestions on labelled photos too"), self._toggle_second_opinion, "S", checked=False
        )
        self._opinion_just_here = False
        session.changed.connect(lambda: self.verify.setChecked(session.content.verified))
        session.photo_changed.connect(self._on_photo)

    def _on_photo(self) -> None:
        self._asked_if_empty = False
        if self._opinion_just_here:
            self._opinion_just_here = self.editor.suggest_on_labelled = False
            self.second_opinion.setChecked(False)

    def _is_complete_by_hand(self) -> bool:
        """Whether a photo without a label file has been boxed the LabelImg way, with nothing left open."""
        snapshot = self.session.shown.snapshot
        partly_reviewed = 0 < len(snapshot.done_quadrants) < 4
        return (
            not snapshot.labelled
            and len(snapshot.boxes) > 0
            and not (self.session.pending or partly_reviewed)
        )

    def _make_labelled(self) -> None:
        self.session.commit(replace(self.session.shown.snapshot, labelled=True, done_quadrants=frozenset()))

    def _step(self, step: int) -> None:
        if self.session.edited_this_visit and self._is_complete_by_hand():
            self._make_labelled()
        if key := self.session.neighbour(step):
            self.session.open(key)

    def _save(self) -> None:
        if self._is_complete_by_hand():
            self._make_labelled()
        if self._autosave.save_now():
            unfinished = self.tr("Your work is saved. The photo counts once you accept it with Enter.")
            self.say(self.tr("Saved.") if self.session.shown.snapshot.labelled else unfinished)

    def _may_accept(self, key_name: str) -> bool:
        """Only what has been seen can be accepted, and a blank photo is not a zero by accident."""
        session = self.session
        if not self.canvas.ready or self.canvas.busy:
            return False
        if (session.content.suggested & ~session.content.visible).any():
            session.hidden_ids, session.only_class, session.all_hidden = set(), None, False
            session.refresh()
            self.say(
                self.tr("Some suggestions were hidden. Look them over, then press {key} again.").format(
                    key=key_name
                )
            )
            return False
        if not (session.has_count or self._asked_if_empty):
            self._asked_if_empty = True
            self.say(
                self.tr("This photo has no boxes. Press {key} again to record a count of zero.").format(
                    key=key_name
                )
            )
            return False
        return True

    def _accept(self) -> None:
        session = self.session
        if not self._may_accept(self.tr("Enter")) or not session.commit(edits.accept(session.shown)):
            return
        done = self.tr("Accepted {photo}. Count: {count}.")
        done = done.format(photo=session.key, count=int(session.content.counted.sum()))
        if key := session.neighbour(1):
            by_quadrant = session.active_quadrant is not None
            self.say(done)
            session.open(key)
            if by_quadrant:
                self._finish_quadrant()
        else:
            self.say(done + " " + self.tr("That was the last photo of the list."))
            session.enter_quadrant(None)

    def _toggle_verified(self) -> None:
        session, snapshot = self.session, self.session.shown.snapshot
        if snapshot.verified:
            session.commit(replace(snapshot, verified=False, accepted=False))
        elif self._may_accept(self.tr("Space")):
            holds = "verified" not in cannot_hold(self.editor.project, session.key)
            if session.commit(replace(edits.accept(session.shown), verified=holds)) and not holds:
                self.say(self.tr("Marked as reviewed here. This label format has no place for “verified”."))
        self.verify.setChecked(session.content.verified)
        self._autosave.save_now()

    def _finish_quadrant(self) -> None:
        session, quadrant = self.session, self.session.active_quadrant
        if quadrant is not None and not self.canvas.ready:
            return
        if quadrant is not None and session.editable:
            session.commit(edits.finish_quadrant(session.shown, quadrant, session.quadrant_of))
        following = range(4) if quadrant is None else [*range(quadrant + 1, 4), *range(quadrant)]
        left = [other for other in following if other not in session.content.done_quadrants]
        session.select(NO_ROWS)
        session.enter_quadrant(left[0] if left else 0 if quadrant is None else None)
        if session.active_quadrant is None:
            self.say(self.tr("All four quadrants are done. Enter accepts the photo."))
        else:
            self.say(self.tr("Correct this quadrant, then press Q for the next. Esc shows the whole photo."))

    def _back_a_quadrant(self) -> None:
        self.session.enter_quadrant(((self.session.active_quadrant or 0) - 1) % 4)

    def _next_doubtful(self) -> None:
        session, content = self.session, self.session.content
        candidates = content.suggested & content.visible
        if session.active_quadrant is not None:
            candidates &= session.quadrant_of == session.active_quadrant
        rows = np.flatnonzero(candidates)
        rows = rows[content.boxes.score[rows].argsort(kind="stable")].tolist()
        if rows:
            at = next((place for place, row in enumerate(rows) if row in session.selection), -1)
            session.select(np.array([rows[(at + 1) % len(rows)]]))
            self._stage.bring_into_view(int(session.selection[0]))

    def _pre_annotate(self) -> None:
        if self.session.shown.snapshot.labelled and not self.editor.suggest_on_labelled:
            self.second_opinion.trigger()
            self._opinion_just_here = True
        self.session.workspace.pre_annotate(photos=[self.session.key])

    def _toggle_second_opinion(self) -> None:
        self._opinion_just_here = False
        self.editor.suggest_on_labelled = self.second_opinion.isChecked()
        self.session.refresh()
