"""Changing the boxes that are there: moving, deleting, relabelling, copying, and undo."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QCursor
from PySide6.QtWidgets import QMenu

from floragui.core.boxes import Boxes
from floragui.gui.canvas.gestures import shift_within
from floragui.gui.canvas.view import Canvas
from floragui.gui.pages.annotate.commands.base import Commands
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets.prompts import ask_class
from floragui.project.editing import edits
from floragui.project.labels.save import cannot_hold

_DUPLICATE_SHIFT_PX = 2


class BoxCommands(Commands):
    def __init__(self, desk: Desk, canvas: Canvas, draw: QAction) -> None:
        super().__init__(desk, canvas)
        self._draw = draw
        self._copied: Boxes | None = None
        self._copy_is_fresh = self._has_pasted = False
        command, selected, editor = self.command, self.has_selection, self.editor
        self.undo = command(
            self.tr("Undo"),
            partial(self._travel, editor.undo),
            "Ctrl+Z",
            "undo-2",
            lambda: editor.can_undo,
            repeats=True,
        )
        self.redo = command(
            self.tr("Redo"),
            partial(self._travel, editor.redo),
            ["Ctrl+Y", "Ctrl+Shift+Z"],
            "redo-2",
            lambda: editor.can_redo,
            repeats=True,
        )
        self.delete = command(self.tr("Delete"), self._delete, ["Del", "Backspace"], "trash", selected)
        self.delete_pointed = command(
            self.tr("Delete the box under the pointer"), self._delete_pointed, "X", needs=self.can_edit
        )
        self.duplicate = command(self.tr("Duplicate"), self._duplicate, "Ctrl+D", needs=selected)
        self.edit_label = command(self.tr("Change the class…"), self._ask_label, "Ctrl+E", "tag", selected)
        self.difficult = command(
            self.tr("Difficult"), self._toggle_difficult, "T", needs=selected, checked=False
        )
        self.keep = command(
            self.tr("Keep the selected suggestions"), self._keep, "K", needs=self._has_suggestion
        )
        self.select_all = command(self.tr("Select all"), self._select_all, "Ctrl+Alt+A")
        self.copy = command(self.tr("Copy"), self._copy, "Ctrl+C", needs=lambda: len(desk.selection))
        self.cut = command(self.tr("Cut"), self._cut, "Ctrl+X", needs=selected)
        self.paste_or_previous = command(
            self.tr("Paste, or copy the previous photo's boxes"),
            self._paste_or_previous,
            "Ctrl+V",
            needs=self.can_edit,
        )
        self.paste = command(
            self.tr("Paste again"),
            self._paste,
            "Ctrl+Shift+V",
            needs=lambda: self._copied and self.can_edit(),
        )
        self.number_keys = [command("", partial(self._pick_number, n), str(n + 1)) for n in range(9)]
        canvas.selected.connect(desk.select)
        canvas.reshaped.connect(self._reshape)
        canvas.nudged.connect(self._nudge)
        canvas.dropped.connect(self._offer_copy_or_move)
        canvas.menu_requested.connect(self._show_menu)
        desk.photo_changed.connect(self._on_photo)
        desk.changed.connect(self._show_difficult)
        desk.selection_changed.connect(self._show_difficult)
        editor.on_change.append(self._enable)

    def pick_class(self, name: str) -> None:
        """Take a class in hand, and give it to the selected boxes."""
        self.desk.choose_class(name)
        if self.has_selection():
            self.desk.commit(edits.relabel(self.desk.shown, self.desk.selection, name))

    @property
    def _selected(self) -> Boxes:
        return self.desk.shown.boxes[self.desk.selection]

    def _has_suggestion(self) -> bool:
        return self.has_selection() and bool(self.desk.content.suggested[self.desk.selection].any())

    def _travel(self, step: Callable[[], list[str]]) -> None:
        keys = step()
        if len(keys) > 1:
            self.say(self.tr("Photos changed: {count}.").format(count=len(keys)))
        elif keys:
            self.desk.open(keys[0])

    def _reshape(self, rows: np.ndarray, xyxy: np.ndarray, series: object = None) -> None:
        self.desk.commit(edits.reshape(self.desk.shown, rows, xyxy), series)

    def _nudge(self, dx: int, dy: int) -> None:
        desk, xyxy = self.desk, self._selected.xyxy
        shift = shift_within(xyxy, np.array([dx, dy]), np.array(desk.size))
        if shift.any():
            same_boxes = frozenset(desk.shown.ids[desk.selection].tolist())
            self._reshape(desk.selection, xyxy + np.tile(shift, 2), series=same_boxes)

    def _delete(self) -> None:
        self.desk.commit(edits.remove(self.desk.shown, self.desk.selection))

    def _delete_pointed(self) -> None:
        if (row := self.canvas.mouse.hovered()) is not None:
            self.desk.commit(edits.remove(self.desk.shown, np.array([row])))

    def _keep(self) -> None:
        self.desk.commit(edits.keep(self.desk.shown, self.desk.selection))

    def _select_all(self) -> None:
        self.desk.select(np.flatnonzero(self.desk.content.visible))

    def _ask_label(self) -> None:
        question = self.tr("The class of the selected boxes:")
        if name := ask_class(self.canvas, question, self.editor.class_names, self._selected.label[0]):
            self.pick_class(self.editor.add_class(name))

    def _pick_number(self, index: int) -> None:
        for name in self.editor.class_names[index : index + 1]:
            self.pick_class(name)

    def _toggle_difficult(self) -> None:
        desk = self.desk
        if "difficult" in cannot_hold(self.editor.project, desk.key):
            self.say(self.tr("This label format has no place for “difficult”. Pascal VOC has."))
        else:
            desk.commit(edits.mark_difficult(desk.shown, desk.selection, not self._selected.difficult.all()))
        self._show_difficult()

    def _show_difficult(self) -> None:
        self.difficult.setChecked(len(self._selected) > 0 and bool(self._selected.difficult.all()))

    def _duplicate(self) -> None:
        boxes, size = self._selected, np.array(self.desk.size)
        shift = shift_within(boxes.xyxy, np.full(2, _DUPLICATE_SHIFT_PX), size)
        shift = shift if shift.any() else shift_within(boxes.xyxy, np.full(2, -_DUPLICATE_SHIFT_PX), size)
        self._copy_to(self.desk.selection, boxes.xyxy + np.tile(shift, 2))

    def _copy_to(self, rows: np.ndarray, xyxy: np.ndarray) -> None:
        # A suggestion is kept first, or its copy would be taken for the person's version of it.
        desk, step = self.desk, object()
        copies = replace(desk.shown.boxes[rows], xyxy=xyxy)
        desk.commit(edits.keep(desk.shown, rows), step)
        if desk.commit(edits.add(desk.shown, copies), step):
            desk.select_last(len(copies))

    def _copy(self) -> None:
        self._copied, self._copy_is_fresh, self._has_pasted = self._selected, True, False
        self.say(self.tr("Boxes copied: {count}. Ctrl+V pastes them.").format(count=len(self._selected)))
        self._enable()

    def _cut(self) -> None:
        self._copy()
        self._delete()

    def _on_photo(self) -> None:
        # Once a copy has been used, Ctrl+V means again what it means in LabelImg.
        self._copy_is_fresh &= not self._has_pasted

    def _paste_or_previous(self) -> None:
        if self._copy_is_fresh:
            self._paste()
        elif previous := self.desk.neighbour(-1):
            self._add_missing(self.editor.document(previous).snapshot.boxes)

    def _paste(self) -> None:
        """In the same place; if the boxes are there already, at the pointer."""
        if (boxes := self._copied) is None:
            return
        self._has_pasted = True
        if self.canvas.mouse.position is not None and not len(self._not_there_yet(boxes)):
            middle = (boxes.xyxy[:, :2].min(axis=0) + boxes.xyxy[:, 2:].max(axis=0)) / 2
            wanted = (self.canvas.view.to_photo(self.canvas.mouse.position) - middle).round()
            shift = shift_within(boxes.xyxy, wanted, np.array(self.desk.size))
            boxes = replace(boxes, xyxy=boxes.xyxy + np.tile(shift, 2))
        self._add_missing(boxes)

    def _not_there_yet(self, boxes: Boxes) -> Boxes:
        return edits.not_there_yet(self.desk.shown, boxes, self.desk.size)

    def _add_missing(self, boxes: Boxes) -> None:
        new = self._not_there_yet(boxes)
        if len(new) and self.desk.commit(edits.add(self.desk.shown, new)):
            self.desk.select_last(len(new))
        self.say(self.tr("Boxes added: {count}.").format(count=len(new)))

    def _menu(self) -> QMenu:
        menu = QMenu(self.canvas)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        return menu

    def _offer_copy_or_move(self, rows: np.ndarray, xyxy: np.ndarray) -> None:
        menu = self._menu()
        menu.addAction(self.tr("Copy here"), partial(self._copy_to, rows, xyxy))
        menu.addAction(self.tr("Move here"), partial(self._reshape, rows, xyxy))
        self.desk.changed.connect(menu.close)  # the rows would no longer mean the same boxes
        menu.popup(QCursor.pos())

    def _show_menu(self, where: QPoint) -> None:
        menu = self._menu()
        menu.addActions([self._draw, self.edit_label, self.duplicate, self.difficult, self.keep])
        menu.addSeparator()
        menu.addActions([self.copy, self.paste, self.delete])
        menu.popup(where)
