"""The photo list. A photo's files are read only when its row comes into view."""

import time
from functools import partial

from PySide6.QtCore import QAbstractListModel, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QFontMetrics, QPainter
from PySide6.QtWidgets import (
    QProgressBar,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from floragui.core.text import shared_ends
from floragui.gui.background.jobs import LatestJob
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.pages.annotate.panels.photo_filter import PhotoFilter
from floragui.gui.widgets import theme
from floragui.gui.widgets.basics import column, text_label, tooltip
from floragui.gui.widgets.controls import NO_PARENT, AnyIndex, plain_list
from floragui.gui.widgets.icons import icon
from floragui.project.editing.overview import Status, Summary
from floragui.workflows.annotate.photo_order import Query, ordered_photos

_SLICE_SECONDS = 0.004
_NAMES_COMPARED = 100
_CUTS = (Qt.TextElideMode.ElideMiddle, Qt.TextElideMode.ElideRight, Qt.TextElideMode.ElideLeft)
_ICONS = {
    Status.PROBLEM: ("triangle-alert", "danger"),
    Status.UNLABELLED: ("circle", "disabled"),
    Status.SUGGESTED: ("circle-dashed", "text"),
    Status.IN_PROGRESS: ("circle-ellipsis", "warning"),
    Status.LABELLED: ("circle-dot", "accent"),
    Status.REVIEWED: ("circle-check", "accent"),
}


class PhotoModel(QAbstractListModel):
    def __init__(self, desk: Desk, status_names: dict[Status, str]) -> None:
        super().__init__(desk)
        self._desk, self._status_names = desk, status_names
        self.keys = desk.order
        self._summaries: dict[str, Summary] = {}
        self._stale: set[str] = set()
        self._asked: dict[str, None] = {}
        self._reader = QTimer(self, singleShot=True, interval=8)
        self._reader.timeout.connect(self._read_some)
        desk.order_changed.connect(self._take_order)

    def rowCount(self, parent: AnyIndex = NO_PARENT) -> int:
        return len(self.keys)

    def data(self, index: AnyIndex, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        key = self.keys[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return key
        if role == Qt.ItemDataRole.ToolTipRole and (summary := self.summary(key)):
            counts = [f"{name}: {count}" for name, count in (summary.counts or {}).items()]
            if counts and summary.status is Status.IN_PROGRESS:
                counts.append(self.tr("The model's count. Your corrections count once you accept the photo."))
            return tooltip("\n".join([key, self._status_names[summary.status], *counts]))
        return None

    def summary(self, key: str) -> Summary | None:
        """What is known now. If that is nothing or out of date, the row is read soon and painted again."""
        if key not in self._summaries or key in self._stale:
            self._asked[key] = None
            if not self._reader.isActive():
                self._reader.start()
        return self._summaries.get(key)

    def expire(self, keys: list[str] | None = None) -> None:
        self._stale.update(keys or self._summaries)
        if self.keys:
            self.dataChanged.emit(self.index(0), self.index(len(self.keys) - 1))

    def _take_order(self) -> None:
        self.beginResetModel()
        self.keys = self._desk.order
        self.endResetModel()

    def _read_some(self) -> None:
        started, known_classes = time.monotonic(), self._desk.editor.classes
        while self._asked and time.monotonic() - started < _SLICE_SECONDS:
            key, _ = self._asked.popitem()  # the latest first: the rest may have scrolled away
            if (place := self._desk.place_of.get(key)) is not None:
                self._summaries[key] = self._desk.editor.summary(key)
                self._stale.discard(key)
                self.dataChanged.emit(self.index(place), self.index(place))
        for _ in range(len(self._asked) - 100):
            del self._asked[next(iter(self._asked))]
        if self._asked:
            self._reader.start()
        if self._desk.editor.classes != known_classes:
            self._desk.class_changed.emit()


class _RowPainter(QStyledItemDelegate):
    def __init__(self, model: PhotoModel) -> None:
        super().__init__(model)
        self._model = model
        self._shared: tuple[int, int] | None = None
        self._cuts: dict[int, Qt.TextElideMode] = {}
        model.modelReset.connect(self._forget_names)

    def shortened(self, key: str, metrics: QFontMetrics, width: int) -> str:
        """What all names share goes first. The rest is cut where that leaves the most of them different."""
        keys = self._model.keys
        if self._shared is None:
            self._shared = shared_ends([key.rpartition(".")[0] for key in keys])
        start, end = self._shared

        def cut(key: str, mode: Qt.TextElideMode) -> str:
            name = key.rpartition(".")[0]
            head, telling, tail = name[:start], name[start : len(name) - end], "…" * bool(end)
            for shorter in (name, head + telling + tail):
                if metrics.horizontalAdvance(shorter) <= width:
                    return shorter
            if (room := width - metrics.horizontalAdvance(telling + tail)) > 0:
                return metrics.elidedText(head, Qt.TextElideMode.ElideLeft, room) + telling + tail
            return metrics.elidedText(telling, mode, width)

        if width not in self._cuts:
            sample = keys[:_NAMES_COMPARED]
            self._cuts[width] = max(_CUTS, key=lambda mode: len({cut(key, mode) for key in sample}))
        return cut(key, self._cuts[width])

    def _forget_names(self) -> None:
        self._shared = None
        self._cuts.clear()

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: AnyIndex) -> None:
        key, rect = self._model.keys[index.row()], option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, theme.colour("accent_soft"))
        count = ""
        if summary := self._model.summary(key):
            mark = QRect(rect.left() + 6, rect.center().y() - 7, 15, 15)
            painter.drawPixmap(mark, icon(*_ICONS[summary.status]).pixmap(QSize(15, 15)))
            count = "" if summary.counts is None else str(sum(summary.counts.values()))
            painter.setPen(theme.colour("text" if summary.status >= Status.LABELLED else "muted"))
            painter.drawText(
                rect.adjusted(0, 0, -6, 0), Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, count
            )
        room = rect.adjusted(27, 0, -12 - option.fontMetrics.horizontalAdvance(count.rjust(3, "0")), 0)
        painter.setPen(theme.colour("text"))
        name = self.shortened(key, option.fontMetrics, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, name)


class PhotoList(QWidget):
    def __init__(self, desk: Desk, progress_line: QWidget) -> None:
        super().__init__()
        self._desk = desk
        self.job = LatestJob(self)
        self.status_names = {
            Status.UNLABELLED: self.tr("Unlabelled"),
            Status.SUGGESTED: self.tr("Suggested"),
            Status.IN_PROGRESS: self.tr("In progress"),
            Status.LABELLED: self.tr("Labelled"),
            Status.REVIEWED: self.tr("Reviewed"),
            Status.PROBLEM: self.tr("Unreadable"),
        }
        self.filter = PhotoFilter(desk, self.status_names)
        self.model = PhotoModel(desk, self.status_names)
        self.view = plain_list(self.fontMetrics().height() + 9)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setModel(self.model)
        self.view.setItemDelegate(_RowPainter(self.model))
        self.view.pressed.connect(lambda index: desk.open(self.model.keys[index.row()]))
        self.footer = text_label(role="muted")
        self._bar = QProgressBar(textVisible=False)
        self.setLayout(
            column(self.filter, self.view, self._bar, self.footer, progress_line, spacing=6, margin=8)
        )
        self._typing = QTimer(self, singleShot=True, interval=150)
        self._typing.timeout.connect(self._run_query)
        self.filter.changed.connect(self._typing.start)
        desk.photo_changed.connect(self._follow)
        desk.order_changed.connect(self._follow)
        desk.order_changed.connect(self._show_progress)
        desk.editor.on_change.append(self.model.expire)
        desk.workspace.photos_saved.connect(self.model.expire)
        desk.labels_saved.connect(self._show_progress)
        for signal in (desk.workspace.predictions_changed, desk.workspace.threshold_changed):
            signal.connect(self.model.expire)
        self._show_progress()

    def _follow(self) -> None:
        if (place := self._desk.place_of.get(self._desk.key)) is None:
            self.view.clearSelection()
        else:
            # A page at a time, which keeps the coming photos in view and most steps from scrolling.
            row_in_view = self.view.viewport().rect().contains
            if not row_in_view(
                self.view.visualRect(self.model.index(min(place + 2, len(self.model.keys) - 1)))
            ):
                self.view.scrollTo(self.model.index(max(place - 3, 0)), QTableView.ScrollHint.PositionAtTop)
            self.view.setCurrentIndex(self.model.index(place))

    def _show_progress(self) -> None:
        photos, listed = self._desk.editor.project.photos, len(self._desk.order)
        done = len(self._desk.labelled)
        self._bar.setRange(0, max(len(photos), 1))
        self._bar.setValue(done)
        text = self.tr("{done} of {total} done").format(done=f"{done:,}", total=f"{len(photos):,}")
        if listed != len(photos):
            text += " · " + self.tr("{count} listed").format(count=f"{listed:,}")
        self.footer.setText(text if listed else self.tr("No photo fits the filter."))

    def _run_query(self) -> None:
        """Only on request: a list that re-sorted itself with each edit would move under the person's hand."""
        workspace, query = self._desk.workspace, self.filter.query()
        if query == Query():
            self.job.abandon()
            self._desk.set_order(workspace.project.photos)
            return
        workspace.flush_requested.emit()
        work = partial(ordered_photos, workspace.project, workspace.editor.predictions, query)
        self.job.start(work, self._take_order, workspace.say).progress.connect(self._show_reading)

    def _show_reading(self, done: float, total: float) -> None:
        self._bar.setRange(0, int(total))
        self._bar.setValue(int(done))
        self.footer.setText(self.tr("Reading the project…"))

    def _take_order(self, keys: list[str]) -> None:
        self._desk.set_order(keys)
        if keys and self._desk.key not in self._desk.place_of:
            self._desk.open(keys[0])
