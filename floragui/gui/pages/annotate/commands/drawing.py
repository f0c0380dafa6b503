"""The tools, and the making of new boxes."""

from functools import partial

import numpy as np
from PySide6.QtGui import QAction, QActionGroup

from floragui.core.boxes import Boxes
from floragui.gui.canvas.content import NO_ROWS
from floragui.gui.canvas.surface import Tool
from floragui.gui.canvas.view import Canvas
from floragui.gui.pages.annotate.commands.base import Commands
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets.prompts import ask_class
from floragui.project.editing import edits
from floragui.project.editing.offer import best_hidden_at, sizes_at

_FIRST_BOX_SHARE = 1 / 36  # of the photo's longer side, until some box shows what is typical


class DrawCommands(Commands):
    def __init__(self, desk: Desk, canvas: Canvas) -> None:
        super().__init__(desk, canvas)
        self.default_label = ""
        self._typical_size: dict[str, np.ndarray] = {}
        group = QActionGroup(self)
        self.tools: dict[Tool, QAction] = {}
        for tool, text, key, icon_name in (
            (Tool.SELECT, self.tr("Select and move boxes"), "Ctrl+J", "mouse-pointer-2"),
            (Tool.DRAW, self.tr("Draw a box"), "W", "square-dashed"),
            (
                Tool.REVIEW,
                self.tr("Review: one click removes a mark, or adds one"),
                "E",
                "mouse-pointer-click",
            ),
            (Tool.FRAME, self.tr("Place or adjust the frame"), "F", "frame"),
        ):
            needs = None if tool is Tool.SELECT else self.can_edit
            self.tools[tool] = self.command(
                text, partial(self._pick, tool), key, icon_name, needs, checked=False
            )
            group.addAction(self.tools[tool])
        self.use_tool(Tool.SELECT)
        self.keep_drawing = self.switch(
            self.tr("Advanced mode: W stays on"), "keep_drawing", False, self._set_sticky, "Ctrl+Shift+A"
        )
        self.squares = self.switch(
            self.tr("Always draw squares"),
            "squares",
            False,
            partial(setattr, canvas, "always_square"),
            "Ctrl+Shift+R",
        )
        self.single_class = self.switch(
            self.tr("Single-class mode: new boxes take the current class"),
            "single_class",
            True,
            self._set_single,
        )
        canvas.drawn.connect(self._draw)
        self.larger, self.smaller = (
            self.command(text, partial(canvas.step_size, steps), key, repeats=True)
            for text, steps, key in (
                (self.tr("A larger box at the pointer"), 1, "Z"),
                (self.tr("A smaller box at the pointer"), -1, "Shift+Z"),
            )
        )
        canvas.preview.sizes_at = self._sizes_at
        canvas.add_requested.connect(self._add_previewed)
        canvas.faint_taken.connect(self._take_faint)
        canvas.remove_requested.connect(lambda rows: desk.commit(edits.remove(desk.shown, rows)))
        canvas.escaped.connect(self._escape)
        desk.changed.connect(self._note_sizes)

    def use_tool(self, tool: Tool) -> None:
        self.tools[tool].setChecked(True)
        self.canvas.set_tool(tool)
        self.desk.offer_faint(tool is Tool.REVIEW)

    def _pick(self, tool: Tool) -> None:
        # W twice still means draw, as it does in LabelImg.
        tool = Tool.SELECT if tool is self.canvas.tool and tool is not Tool.DRAW else tool
        self.use_tool(tool)
        self.canvas.setFocus()
        if tool is not Tool.SELECT:
            self.desk.select(NO_ROWS)
        if tool is Tool.REVIEW:
            self.say(
                self.tr("Click what is false or missed. Drag from mark to mark, or from + to +, for several.")
            )
        elif tool is Tool.FRAME and self.desk.content.frame:
            self.say(self.tr("Drag a corner of the frame, or click four new ones. Esc ends."))
        elif tool is Tool.FRAME:
            self.say(self.tr("Click the four inner corners of the frame. Esc ends."))

    def _set_sticky(self, on: bool) -> None:
        self._sticky = on

    def _set_single(self, on: bool) -> None:
        self._asks = not on

    def _escape(self) -> None:
        if self.canvas.tool is not Tool.SELECT:
            self.use_tool(Tool.SELECT)
        elif len(self.desk.selection):
            self.desk.select(NO_ROWS)
        elif self.desk.cell:
            self.desk.enter_cell(None)

    def _class_for_new_box(self) -> str | None:
        name = self.desk.current_class
        if self.default_label:
            return self.default_label
        if name is None or self._asks:
            name = ask_class(self.canvas, self.tr("What is in this box?"), self.editor.class_names, name)
        if name is not None:
            self.desk.choose_class(self.editor.add_class(name))
        return name

    def _draw(self, xyxy: np.ndarray) -> None:
        if self.canvas.tool is Tool.DRAW and not self._sticky:
            self.use_tool(Tool.SELECT)
        if name := self._class_for_new_box():
            self._reveal([name])
            self.desk.commit(edits.add(self.desk.shown, Boxes.of([xyxy], [name])))

    def _sizes_at(self, point: np.ndarray) -> tuple[np.ndarray, int]:
        desk, name = self.desk, self.default_label or self.desk.current_class or ""
        typical = self._typical_size.get(name, np.full(2, max(desk.size) * _FIRST_BOX_SHARE))
        return sizes_at(best_hidden_at(desk.shown, point), point, typical, desk.size)

    def _add_previewed(self, xyxy: np.ndarray) -> None:
        if self.can_edit() and (name := self._class_for_new_box()):
            predicted = self.desk.shown.predicted
            from_model = predicted is not None and bool((predicted.boxes.xyxy == xyxy).all(axis=1).any())
            self._reveal([name])
            self.desk.commit(edits.add_by_click(self.desk.shown, Boxes.of([xyxy], [name]), from_model))

    def _take_faint(self, rows: np.ndarray) -> None:
        boxes = self.desk.content.faint[rows]
        self._reveal(boxes.label)
        self.desk.commit(edits.add_by_click(self.desk.shown, boxes, from_model=True))

    def _reveal(self, classes: list[str]) -> None:
        """A box that vanished as it was made would be made again, and counted twice."""
        self.desk.all_hidden = False
        if set(classes) != {self.desk.only_class}:
            self.desk.only_class = None

    def _note_sizes(self) -> None:
        boxes = self.desk.shown.boxes
        for name in boxes.counts():
            self._typical_size[name] = np.median(
                boxes.sizes[boxes.class_id == boxes.names.index(name)], axis=0
            )
