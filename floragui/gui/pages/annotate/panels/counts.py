"""Live counts: by class, where the class in hand is chosen too, and by quadrant."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QCheckBox, QHeaderView, QMenu, QTreeWidget, QTreeWidgetItem, QWidget

from floragui.core.errors import Problem
from floragui.formats.labels.label_file import class_name
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets import theme
from floragui.gui.widgets.basics import action, column, confirm, icon_button, row, text_label, tooltip
from floragui.gui.widgets.controls import TextField, swatch, unfocused
from floragui.gui.widgets.icons import icon
from floragui.gui.widgets.prompts import ask_class, show_unrenamed, wait_for
from floragui.workflows.annotate.bulk_edits import delete_class, rename_class

_MOST_ROWS = 5


class ClassPanel(QWidget):
    picked = Signal(str)
    colour_requested = Signal(str)
    default_label_changed = Signal(str)

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk, self._editor = desk, desk.editor
        self._listed: list[tuple[str, str]] | None = None
        self.table = unfocused(QTreeWidget(columnCount=3))
        self.table.setRootIsDecorated(False)
        self.table.setHeaderHidden(True)
        header = self.table.header()
        header.setStretchLastSection(False)
        header.setMinimumSectionSize(16)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.table.itemClicked.connect(lambda item: self.picked.emit(item.text(1)))
        self.table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.table.customContextMenuRequested.connect(self._show_menu)
        self._empty = text_label(
            self.tr("None yet. Press W and draw a box to name the first."), "muted", wrap=True
        )
        self.by_hand = text_label(role="warning", wrap=True)
        self.use_default = unfocused(QCheckBox(self.tr("Default label")))
        self.use_default.setToolTip(
            tooltip(self.tr("Every new box gets this class, whichever is chosen above."))
        )
        self.default_label = TextField()
        self.use_default.toggled.connect(self._tell_default)
        self.default_label.textChanged.connect(self._tell_default)
        buttons = [
            icon_button("pencil", self.tr("Rename or merge the class in all photos…"), self.rename),
            icon_button("trash", self.tr("Delete the class from all photos…"), self.delete),
            icon_button("plus", self.tr("New class…"), self._add),
        ]
        for made in buttons:
            unfocused(made).setEnabled(not self._editor.locked_reason)
        heading = row(text_label(self.tr("Classes"), "heading"), None, *buttons, spacing=0)
        self.setLayout(
            column(
                heading,
                self.table,
                self._empty,
                self.by_hand,
                row(self.use_default, self.default_label),
                spacing=4,
            )
        )
        desk.changed.connect(self._refresh)
        desk.class_changed.connect(self._refresh)

    def rename(self, old: str | None = None) -> None:
        names = self._editor.class_names
        if (old := old or self._desk.current_class) is None:
            return
        question = self.tr("In all photos, rename “{name}” to:").format(name=old)
        new = ask_class(self, question, [name for name in names if name != old], old)
        if new is None or new == old:
            return
        question = self.tr("Merge “{old}” into “{new}” in all photos? Ctrl+Z undoes it.").format(
            old=old, new=new
        )
        if new in names and not confirm(self, question, self.tr("Merge")):
            return
        if result := wait_for(
            self, self.tr("Renaming the class"), partial(rename_class, self._editor, old, new)
        ):
            self._desk.choose_class(new)
            self._tell_changed(*result)

    def delete(self, name: str | None = None) -> None:
        if (name := name or self._desk.current_class) is None:
            return
        question = self.tr("Delete “{name}” and its boxes from all photos? Ctrl+Z undoes it.").format(
            name=name
        )
        work = partial(delete_class, self._editor, name)
        if confirm(self, question, self.tr("Delete")) and (
            result := wait_for(self, self.tr("Deleting the class"), work)
        ):
            self._tell_changed(*result)

    def _tell_changed(self, changed: int, problems: list[Problem]) -> None:
        self._desk.only_class = None
        self._desk.refresh()
        self._desk.workspace.say(self.tr("Photos changed: {count}.").format(count=changed))
        show_unrenamed(self, problems)

    def _add(self) -> None:
        if name := ask_class(self, self.tr("The name of the new class:"), []):
            self._desk.choose_class(self._editor.add_class(name))

    def _tell_default(self) -> None:
        if (
            self.use_default.isChecked()
            and not self.default_label.text()
            and not self.default_label.hasFocus()
        ):
            self.default_label.setText(self._desk.current_class or "")
        self.default_label_changed.emit(
            class_name(self.default_label.text()) if self.use_default.isChecked() else ""
        )

    def _show_menu(self, where: QPoint) -> None:
        if item := self.table.itemAt(where):
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addAction(
                self.tr("Rename or merge the class in all photos…"), partial(self.rename, item.text(1))
            )
            menu.addAction(self.tr("Delete the class from all photos…"), partial(self.delete, item.text(1)))
            menu.addAction(self.tr("Line colour…"), partial(self.colour_requested.emit, item.text(1)))
            is_boxed = item.text(1) in self._desk.by_hand
            answer = partial(self._desk.box_by_hand, [item.text(1)], not is_boxed)
            menu.addAction(
                action(menu, self.tr("I box this class where no model does"), answer, checked=is_boxed)
            )
            menu.popup(self.table.viewport().mapToGlobal(where))

    def _refresh(self) -> None:
        names, content = self._editor.class_names, self._desk.content
        listed = [(name, theme.class_colour(name).name()) for name in names]
        if listed != self._listed:
            self._listed = listed
            self._list(names)
        counts, current = content.boxes[content.counted].counts(), self._desk.current_class
        unsuggested, provenance = self._desk.unsuggested, self._desk.shown.snapshot.provenance
        unsought = [*unsuggested, *provenance.unsought(names, self._editor.classes.renames)]
        to_box = [name for name, is_boxed in unsuggested.items() if is_boxed]
        text = self.tr("The model does not find {classes}. Box these yourself.")
        self.by_hand.setText(text.format(classes=", ".join(to_box[:3] + ["…"] * (len(to_box) > 3))))
        self.by_hand.setVisible(bool(to_box))
        for index, name in enumerate(names):
            if item := self.table.topLevelItem(index):
                known = self._desk.shown.has_count and (name in counts or name not in unsought)
                item.setText(2, str(counts.get(name, 0)) if known else "–")
                if name == current:
                    self.table.setCurrentItem(item)

    def _list(self, names: list[str]) -> None:
        self.table.clear()
        height = self.fontMetrics().height() + 8
        for number, name in enumerate(names, start=1):
            item = QTreeWidgetItem(self.table, [str(number) if number <= 9 else "", name])
            item.setSizeHint(0, QSize(20, height))
            item.setTextAlignment(0, Qt.AlignmentFlag.AlignCenter)
            item.setToolTip(0, self.tr("The key that chooses this class"))
            item.setIcon(1, swatch(theme.class_colour(name).name()))
            item.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.table.setFixedHeight(min(len(names), _MOST_ROWS) * height + 2 * self.table.frameWidth() + 2)
        self.table.setVisible(bool(names))
        self._empty.setVisible(not names)


class QuadrantTiles(QWidget):
    """The four quadrants' counts, laid out as on the photo. A click zooms to one."""

    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self.setFixedHeight(4 * self.fontMetrics().height() + 20)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(
            tooltip(
                self.tr("Counts by quadrant. Click one to zoom to it, or press Q to review them in turn.")
            )
        )
        desk.changed.connect(self.update)
        desk.cell_changed.connect(self.update)

    def counts(self, quadrant: int) -> dict[str, int]:
        return self._desk.content.boxes.take(np.flatnonzero(self._desk.quadrant_of == quadrant)).counts()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        quadrant = int(at.x() >= self.width() / 2) + 2 * int(at.y() >= self.height() / 2)
        first = next(cell for cell in self._desk.cells if cell.quadrant == quadrant)
        self._desk.enter_cell(None if quadrant == self._desk.active_quadrant else first)

    def paintEvent(self, event: QPaintEvent) -> None:
        desk = self._desk
        on_photo = desk.content.boxes.counts()
        names = [name for name in desk.editor.class_names if name in on_photo]
        width, height = self.width() / 2, self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for quadrant in range(4):
                tile = QRectF(quadrant % 2 * width, quadrant // 2 * height, width, height).adjusted(
                    1.5, 1.5, -1.5, -1.5
                )
                done, active = quadrant in desk.content.done_quadrants, quadrant == desk.active_quadrant
                painter.setPen(QPen(theme.colour("accent" if active else "border"), 2 if active else 1))
                painter.setBrush(theme.colour("accent_soft" if done else "surface"))
                painter.drawRoundedRect(tile, 6, 6)
                if done:
                    icon("check", "accent").paint(
                        painter, QRectF(tile.right() - 19, tile.top() + 4, 14, 14).toRect()
                    )
                self._paint_counts(painter, tile, self.counts(quadrant), names)

    def _paint_counts(
        self, painter: QPainter, tile: QRectF, counts: dict[str, int], names: list[str]
    ) -> None:
        by_class = names[:3] if len(names) > 1 else []
        top = QRectF(tile.left(), tile.top(), tile.width(), tile.height() * (0.58 if by_class else 1))
        font = self.font()
        font.setBold(True)
        painter.setFont(font)
        painter.setPen(theme.colour("text"))
        painter.drawText(
            top,
            Qt.AlignmentFlag.AlignCenter,
            str(sum(counts.values())) if self._desk.shown.has_count else "–",
        )
        painter.setFont(self.font())
        for index, name in enumerate(by_class):
            share = (tile.width() - 8) / len(by_class)
            cell = QRectF(
                tile.left() + 4 + index * share, top.bottom() - 4, share, tile.height() - top.height() + 2
            )
            text = str(counts.get(name, 0))
            left = cell.center().x() - (self.fontMetrics().horizontalAdvance(text) + 10) / 2
            painter.fillRect(QRectF(left, cell.center().y() - 3.5, 7, 7), theme.class_colour(name))
            painter.setPen(theme.colour("muted"))
            painter.drawText(cell.adjusted(10, 0, 0, 0), Qt.AlignmentFlag.AlignCenter, text)
