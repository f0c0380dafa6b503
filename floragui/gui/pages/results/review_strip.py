"""The line above the counts that says how well they are checked, with a button that goes on reviewing."""

import numpy as np
from PySide6.QtWidgets import QFrame

from floragui.gui.widgets.basics import button, column, row, stretched, text_label
from floragui.gui.workspace import Workspace
from floragui.workflows.results.count import Counts
from floragui.workflows.results.review_order import next_photos, take_date_first
from floragui.workflows.results.review_progress import (
    remedy_wording,
    review_progress,
    reviews_to_check,
    unchecked_wording,
)


class ReviewStrip(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._workspace = workspace
        self._counts: Counts | None = None
        self._unchecked_date: str | None = None
        self.text, self.doubt = text_label(wrap=True), text_label(role="warning", wrap=True)
        self.button = button("", self._review, "play", primary=True)
        self.setLayout(row(stretched(column(self.text, self.doubt, spacing=2)), self.button, margin=8))
        self.hide()

    def show_progress(self, counts: Counts, date: str | None) -> None:
        """`date` is the one on show, whose needs come first."""
        progress = review_progress(counts)
        self._counts, self._unchecked_date = counts, date if date and reviews_to_check(counts, date) else None
        if reviews_to_check(counts):
            text, label = (
                unchecked_wording(counts, self._unchecked_date, with_remedy=False),
                remedy_wording(counts, self._unchecked_date),
            )
        else:
            text, label = "" if progress.doubted else progress.sentence, self.tr("Review the next photo")
        for widget, wording in ((self.text, text), (self.doubt, counts.reviews.doubt)):
            widget.setText(wording)
            widget.setVisible(bool(wording))
        self.button.setText(label)
        can_review = counts.by_model.any() or counts.reviews.set_aside.any()
        self.button.setVisible(bool(can_review) and not self._workspace.project.read_only)
        self.setVisible(bool(text or counts.reviews.doubt))

    def _review(self) -> None:
        counts = self._counts
        assert counts
        if self._unchecked_date:
            take_date_first(counts, self._unchecked_date)
        set_aside = (counts.study.photos[number] for number in np.flatnonzero(counts.reviews.set_aside))
        if key := next(iter(next_photos(counts, 1)), None) or next(set_aside, None):
            self._workspace.review_in_order(key)
