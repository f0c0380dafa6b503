"""The strip under the canvas, and the headline count beside it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QLabel, QSizePolicy, QToolButton, QWidget

from floragui.gui.canvas.view import Canvas
from floragui.gui.pages.annotate.autosave import Autosave
from floragui.gui.pages.annotate.commands.review import ReviewCommands
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets.basics import button, column, row, stretched, text_label, tooltip
from floragui.gui.widgets.controls import unfocused
from floragui.project.editing.overview import Status, status_of


def _tool_button(command: QAction) -> QToolButton:
    made = unfocused(QToolButton())
    made.setDefaultAction(command)
    return made


def _steady_label(widest: str) -> QLabel:
    """Its size is fixed, so that new text does not lay out the whole page again."""
    label = text_label(role="muted")
    label.setFixedSize(label.fontMetrics().horizontalAdvance(widest) + 4, label.fontMetrics().height() + 4)
    return label


class PhotoBar(QWidget):
    def __init__(self, desk: Desk, canvas: Canvas, review: ReviewCommands, autosave: Autosave) -> None:
        super().__init__()
        self._desk, self._canvas = desk, canvas
        self.place = _steady_label("{0:,} / {0:,}".format(10 ** len(str(len(desk.order))) - 1))
        self.place.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.readout = _steady_label("X 00000  Y 00000    0000 × 0000")
        self._save_texts = [self.tr("Saved"), self.tr("Saving…"), self.tr("Not saved")]
        self.saved = _steady_label(max(self._save_texts, key=len) + "  ")
        self.saved.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.accept = button(self.tr("Accept (Enter)"), review.accept.trigger, "check", primary=True)
        self.accept.setToolTip(
            tooltip(self.tr("Make the boxes as they stand this photo's labels, and go to the next."))
        )
        review.accept.enabledChanged.connect(self.accept.setEnabled)
        self.accept.setEnabled(False)
        self.random_order = unfocused(QCheckBox(review.random_order.text()))
        self.random_order.setChecked(review.random_order.isChecked())
        self.random_order.clicked.connect(review.random_order.trigger)
        review.random_order.toggled.connect(self.random_order.setChecked)
        why = self.tr(
            "Enter opens the next photo of a fair sample, so that a few reviews correct all the counts. "
            "Switched off, it follows the list, as D and A always do."
        )
        self.random_order.setToolTip(tooltip(why))
        stepping = row(_tool_button(review.previous), self.place, _tool_button(review.next), spacing=0)
        self.setLayout(row(stepping, self.readout, None, self.saved, self.random_order, self.accept))
        for signal in (desk.photo_changed, desk.order_changed):
            signal.connect(self._show_place)
        for signal in (canvas.pointer_moved, desk.selection_changed, desk.changed):
            signal.connect(self._show_pointer)
        autosave.state_changed.connect(self._show_saved)

    def _show_place(self) -> None:
        place = self._desk.place_of.get(self._desk.key)
        self.place.setText(f"{'–' if place is None else format(place + 1, ',')} / {len(self._desk.order):,}")

    def _show_pointer(self) -> None:
        canvas, parts = self._canvas, []
        if canvas.mouse.position is not None:
            parts.append("X {:.0f}  Y {:.0f}".format(*canvas.view.to_photo(canvas.mouse.position)))
        box = canvas.mouse.gesture.xyxy if canvas.mouse.gesture else None
        if box is None and len(self._desk.selection) == 1:
            box = self._desk.content.boxes.xyxy[self._desk.selection[0]]
        if box is not None:
            parts.append("{:.0f} × {:.0f}".format(*(box[2:] - box[:2])))
        self.readout.setText("    ".join(parts))

    def _show_saved(self) -> None:
        editor = self._desk.editor
        state = 2 if editor.save_errors else 1 if editor.unsaved else 0
        self.saved.setText(self._save_texts[state] if editor.can_undo or editor.can_redo or state else "")


class Headline(QWidget):
    """The photo's count, and whose it is."""

    def __init__(self, desk: Desk, status_names: dict[Status, str]) -> None:
        super().__init__()
        self._desk, self._status_names = desk, status_names
        self.figure = text_label(role="figure")
        self.status = text_label(role="heading")
        self.detail = text_label(role="muted")
        for label in (self.status, self.detail):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.outlook = text_label(role="muted", wrap=True)
        self.outlook.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)
        self.outlook.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._counted: tuple[tuple[object, ...], dict[str, int] | None] = (), None
        figure = row(self.figure, stretched(column(self.status, self.detail, spacing=0)), spacing=10)
        self.setLayout(column(figure, self.outlook, spacing=2))
        desk.changed.connect(self._refresh)

    def _refresh(self) -> None:
        desk, content = self._desk, self._desk.content
        broken = desk.photo_problem or desk.document.has_no_count
        status = Status.PROBLEM if broken else status_of(desk.shown)
        self.figure.setText(str(content.counted.sum()) if desk.shown.has_count and not broken else "–")
        self.status.setText(self.tr("Verified") if content.verified else self._status_names[status])
        amounts = {
            self.tr("{count} to check"): (content.suggested & content.counted).sum(),
            self.tr("{count} outside"): (~content.counted).sum(),
            self.tr("{count} hidden"): (~content.visible).sum(),
        }
        hints = {
            Status.UNLABELLED: self.tr("P suggests boxes, W draws one"),
            Status.IN_PROGRESS: self.tr("Nothing left to check"),
            Status.SUGGESTED: self.tr("The model found nothing"),
            Status.PROBLEM: self.tr("Not counted"),
        }
        parts = [text.format(count=count) for text, count in amounts.items() if count]
        parts += [self.tr("press E")] if desk.pending and not desk.offers_faint and len(parts) == 1 else []
        reviewer = desk.shown.snapshot.provenance.reviewer
        whose = self.tr("By {name}").format(name=reviewer) if reviewer else self.tr("A person's count")
        self.detail.setText(" · ".join(parts) or hints.get(status, whose))
        self.outlook.setText(self._outlook() if status in (Status.SUGGESTED, Status.IN_PROGRESS) else "")

    def _outlook(self) -> str:
        """What an unfinished photo counts as, and what finishes it."""
        desk = self._desk
        if desk.stepping_finishes:
            return self.tr("D, A or Enter finishes this photo. Not done yet? U marks it as unfinished.")
        inputs = desk.key, desk.editor.predictions, desk.content.frame
        if self._counted[0] != inputs:
            self._counted = inputs, desk.editor.summary(desk.key).counts
        if self._counted[1] is None:
            return self.tr("This photo has no count until you press Enter.")
        text = self.tr("Until you press Enter, the list and Counts have the model's count, {count}.")
        return text.format(count=sum(self._counted[1].values()))
