"""One quiet line: the edits that each photo has taken, and what the loop is doing."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from floragui.gui.detection.learnt_offer import count_with_learnt
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.pages.annotate.learning.link import LearningLink
from floragui.gui.widgets import theme
from floragui.gui.widgets.basics import button, column, row, stretched, text_label, tooltip
from floragui.workflows.learning.counting import is_worth_counting_with
from floragui.workflows.learning.journal import Activity

_BARS, _BAR_PX = 12, 4
_RECENT_PHOTOS = 5


class EditBars(QWidget):
    """One bar a photo. Its whole height is the work by hand, and its filled part the edits that were made."""

    def __init__(self) -> None:
        super().__init__()
        self.effort: list[list[int]] = []
        self.setFixedSize(_BARS * _BAR_PX, self.fontMetrics().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            bars = [QRectF(place * _BAR_PX, 0, _BAR_PX - 1, self.height()) for place in range(_BARS)]
            for bar in bars:
                painter.fillRect(bar, theme.colour("raised"))
            for bar, (edits, boxes) in zip(bars, self.effort[-_BARS:], strict=False):
                height = max(self.height() * min(edits / max(boxes, 1), 1), 1)
                painter.fillRect(bar.adjusted(0, self.height() - height, 0, 0), theme.colour("accent"))


class LearningLine(QWidget):
    def __init__(self, desk: Desk, link: LearningLink, parent: QWidget) -> None:
        super().__init__(parent)
        self._desk, self._link = desk, link
        self.edits, self.status, self.bars = text_label(), text_label(role="muted"), EditBars()
        for label in (self.edits, self.status):
            label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.count = button(self.tr("Count the rest"), lambda: count_with_learnt(self, desk.workspace))
        self.count.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setLayout(column(self.edits, row(stretched(self.status), self.bars), self.count, spacing=3))
        for signal in (link.changed, desk.workspace.predictions_changed):
            signal.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        link, workspace = self._link, self._desk.workspace
        journal = link.suggester.journal
        effort = self.bars.effort = list(journal.effort.values())
        self.setVisible(link.is_on and bool(effort or link.failure or link.activity is not Activity.IDLE))
        if self.isHidden():
            return
        self.bars.update()
        self.edits.setText(self._trend(effort))
        self.status.setText(self._status())
        self.setToolTip(tooltip(link.failure or self._explanation(effort)))
        self.count.setVisible(journal.has_levelled_off and is_worth_counting_with(workspace.editor, journal))

    def _trend(self, effort: list[list[int]]) -> str:
        """Against the same photos by hand, since a photo with more boxes takes more edits anyway."""
        recent = effort[-_RECENT_PHOTOS:]
        edits, boxes = (
            round(sum(one[side] for one in recent) / len(recent)) if recent else "–" for side in (0, 1)
        )
        return self.tr("Edits a photo: {edits} (by hand: {boxes})").format(edits=edits, boxes=boxes)

    def _status(self) -> str:
        link, desk = self._link, self._desk
        if link.failure:
            return self.tr("Learning failed. It tries again.")
        if desk.editable and not desk.shown.snapshot.labelled and link.suggester.has_newer(desk.key):
            return self.tr("P shows newer suggestions")
        if link.activity is Activity.LEARNING:
            return self.tr("Learning from your labels…")
        if link.activity is Activity.ON_BATTERY:
            return self.tr("Learning rests on battery")
        if link.suggester.journal.has_levelled_off:
            return self.tr("Learning has levelled off")
        return self.tr("Learns with each Enter")

    def _explanation(self, effort: list[list[int]]) -> str:
        text = self.tr(
            "The boxes that you added, deleted or renamed, on average on the last five photos. "
            "So far {edits} edits for {boxes} boxes. The File menu switches learning off."
        )
        return text.format(edits=sum(edits for edits, _ in effort), boxes=sum(boxes for _, boxes in effort))
