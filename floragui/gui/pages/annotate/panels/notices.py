"""Bars over the canvas for what must not be missed. Each stays for as long as it is true."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QLabel, QWidget

from floragui.gui.pages.annotate.autosave import Autosave
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets.basics import button, column, row, stretched, text_label
from floragui.gui.widgets.icons import icon
from floragui.project.editing import edits
from floragui.project.editing.document import Document
from floragui.project.runs.store import unreadable_runs


class Notice(QFrame):
    def __init__(self, icon_name: str, role: str, *commands: tuple[str, Callable[[], object]]) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        picture = QLabel()
        picture.setPixmap(icon(icon_name, role or "text").pixmap(18))
        self.label = text_label(role=role, wrap=True)
        self.buttons = [button(text, on_click) for text, on_click in commands]
        self.setLayout(row(picture, stretched(self.label), *self.buttons, margin=6))
        self.hide()

    def show_text(self, text: str | None) -> None:
        self.label.setText(text or "")
        self.setVisible(bool(text))


class Notices(QWidget):
    def __init__(self, desk: Desk, autosave: Autosave) -> None:
        super().__init__()
        self._desk, self._editor = desk, desk.editor
        workspace = desk.workspace
        self.locked = Notice("lock", "", (self.tr("Try again"), workspace.reopen))
        self.save_failed = Notice("triangle-alert", "danger", (self.tr("Try again"), autosave.save_now))
        self.file_problem = Notice(
            "triangle-alert", "warning", (self.tr("Check the project"), lambda: workspace.show_page("check"))
        )
        self.outside = Notice(
            "info", "", (self.tr("Put the removed boxes back"), self._put_back), (self.tr("OK"), self._seen)
        )
        self.lost_predictions = Notice(
            "triangle-alert", "warning", (self.tr("Pre-annotate"), workspace.pre_annotate)
        )
        self.recovered = Notice("history", "", (self.tr("OK"), lambda: self.recovered.hide()))
        self.no_suggestions = Notice(
            "info",
            "",
            (self.tr("Go to the suggestions"), self._open_unlabelled),
            (self.tr("Look for mistakes"), lambda: workspace.show_page("mistakes")),
        )
        self.by_hand = Notice(
            "info",
            "",
            (self.tr("Yes"), lambda: desk.box_by_hand(self._unanswered()[:1], True)),
            (self.tr("No"), lambda: desk.box_by_hand(self._unanswered()[:1], False)),
            (self.tr("No to all"), lambda: desk.box_by_hand(self._unanswered(), False)),
        )
        bars = (
            self.locked,
            self.save_failed,
            self.file_problem,
            self.outside,
            self.recovered,
            self.lost_predictions,
        )
        self.setLayout(column(*bars, self.no_suggestions, self.by_hand, spacing=0))
        self.locked.show_text(self._editor.locked_reason)
        if self._editor.recovered:
            text = self.tr("Edits that could not be saved last time have been brought back: {photos}.")
            self.recovered.show_text(text.format(photos=_some(self._editor.recovered)))
        desk.changed.connect(self._refresh)
        desk.changed.connect(self._ask_by_hand)
        autosave.state_changed.connect(self._refresh)
        desk.photo_changed.connect(self.no_suggestions.hide)
        workspace.predictions_changed.connect(self._show_lost_predictions)
        self._show_lost_predictions()
        workspace.pre_annotated.connect(self._on_pre_annotated)

    def _unanswered(self) -> list[str]:
        return [name for name, answer in self._desk.unsuggested.items() if answer is None]

    def _ask_by_hand(self) -> None:
        classes = self._unanswered() if self._desk.editable else []
        text = self.tr("The model does not find “{name}”. Are you boxing it too? If not, it gets no count.")
        self.by_hand.show_text(text.format(name=classes[0]) if classes else None)
        self.by_hand.buttons[2].setVisible(len(classes) > 1)

    def _show_lost_predictions(self) -> None:
        run = self._editor.run
        text = self.tr("Stored predictions were damaged or deleted. Pre-annotate to get their counts back.")
        is_lost = run.problem if run else unreadable_runs(self._editor.project)
        self.lost_predictions.show_text(text if is_lost else None)

    def _on_pre_annotated(self) -> None:
        """On a labelled photo it would look as if nothing had happened."""
        if self._desk.shown.snapshot.labelled and not self._desk.second_opinion:
            self.no_suggestions.show_text(self.tr("Done. This photo has labels, so it gets no suggestions."))
            self.no_suggestions.buttons[0].setVisible(self._first_unlabelled() is not None)

    def _first_unlabelled(self) -> str | None:
        return next((key for key in self._desk.order if key not in self._desk.labelled), None)

    def _open_unlabelled(self) -> None:
        if key := self._first_unlabelled():
            self._desk.open(key)

    def _refresh(self) -> None:
        if not self._desk.key:
            return
        errors, document = self._editor.save_errors, self._desk.document
        failed = self.tr("Not saved: {photos}. {reason} Your edits are kept here, and saving is tried again.")
        reason = next(iter(errors.values()), "")
        self.save_failed.show_text(
            failed.format(photos=_some(list(errors)), reason=reason) if errors else None
        )
        if document.problem and not self._desk.photo_problem:
            text = self.tr(
                "{reason} The file is left as it is, and this photo cannot be edited until it is mended."
            )
            self.file_problem.show_text(text.format(reason=document.problem))
        else:
            problems = document.labels.problems if document.labels else ()
            self.file_problem.show_text(" ".join(problem.message for problem in problems))
        changed = self._changed_outside()
        if changed is None or changed.outside_change is None:
            self.outside.hide()
            return
        added, removed = changed.outside_change.added, changed.outside_change.removed
        text = self.tr(
            "Another program changed the labels of {photo}. Boxes added: {added}, removed: {removed}. "
            "Your own edits are kept."
        )
        self.outside.show_text(text.format(photo=changed.key, added=len(added), removed=len(removed)))
        self.outside.buttons[0].setVisible(len(removed) > 0 and not self._editor.locked_reason)

    def _changed_outside(self) -> Document | None:
        documents = map(self._editor.document, [self._desk.key, *self._editor.changed_outside])
        return next((document for document in documents if document.outside_change), None)

    def _put_back(self) -> None:
        if (document := self._changed_outside()) and document.outside_change:
            self._desk.open(document.key)
            self._desk.commit(edits.add(self._desk.shown, document.outside_change.removed))
            self._seen()

    def _seen(self) -> None:
        if document := self._changed_outside():
            document.outside_change = None
        self._refresh()


def _some(keys: list[str]) -> str:
    return ", ".join(keys[:2]) + (f" (+{len(keys) - 2})" if len(keys) > 2 else "")
