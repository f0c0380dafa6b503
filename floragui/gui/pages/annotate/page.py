"""The Annotate page: puts the canvas, its panels and its commands together."""

from collections.abc import Sequence
from functools import partial
from typing import cast

from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QAction, QCursor, QShowEvent
from PySide6.QtWidgets import QMenu, QSplitter, QToolBar, QToolButton, QWidget

from floragui.gui.canvas.surface import Tool
from floragui.gui.canvas.view import Canvas
from floragui.gui.pages.annotate.autosave import Autosave
from floragui.gui.pages.annotate.blind_count import BlindCountView
from floragui.gui.pages.annotate.commands.boxes import BoxCommands
from floragui.gui.pages.annotate.commands.cells import CellCommands
from floragui.gui.pages.annotate.commands.drawing import DrawCommands
from floragui.gui.pages.annotate.commands.files import FileCommands
from floragui.gui.pages.annotate.commands.frames import FrameCommands
from floragui.gui.pages.annotate.commands.review import ReviewCommands
from floragui.gui.pages.annotate.commands.view import ViewCommands
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.pages.annotate.learning.parts import LearningParts
from floragui.gui.pages.annotate.panels.bars import Headline, PhotoBar
from floragui.gui.pages.annotate.panels.box_list import BoxList
from floragui.gui.pages.annotate.panels.counts import ClassPanel, QuadrantTiles
from floragui.gui.pages.annotate.panels.notices import Notices
from floragui.gui.pages.annotate.panels.photo_list import PhotoList
from floragui.gui.pages.annotate.panels.progress import ProgressLine
from floragui.gui.pages.annotate.panels.threshold import ThresholdPanel
from floragui.gui.pages.annotate.stage import Stage
from floragui.gui.pages.annotate.tuning import Tuning
from floragui.gui.pages.annotate.turn import Turn
from floragui.gui.widgets.basics import EmptyState, action, column, confirm, stretched
from floragui.gui.workspace import Workspace
from floragui.settings import setting, store_setting
from floragui.workflows.annotate.photo_order import Query

_THRESHOLD_STEP = 2


class AnnotatePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.desk = desk = Desk(workspace, self)
        self.canvas = canvas = Canvas()
        self.tuning = Tuning(desk)
        self.stage = Stage(desk, canvas)
        self.autosave = Autosave(desk, canvas)
        self.drawing = DrawCommands(desk, canvas)
        self.boxes = BoxCommands(desk, canvas, self.drawing.tools[Tool.DRAW])
        self.cells = CellCommands(desk, canvas, self.stage)
        self._splitter = QSplitter(handleWidth=3)
        self.turn = Turn(desk, self)
        self.blind_count = BlindCountView(desk, canvas, self._splitter)
        self.review = ReviewCommands(
            desk, canvas, self.stage, self.autosave, self.cells, self.turn, self.blind_count
        )
        self.frames = FrameCommands(desk, canvas)
        self.viewing = ViewCommands(desk, canvas)
        self.files = FileCommands(desk, canvas)
        self.progress = ProgressLine(workspace, self.turn)
        self.photo_list = PhotoList(desk, self.progress)
        self.headline = Headline(desk, self.photo_list.status_names)
        self.quadrants = QuadrantTiles(desk)
        self.classes = ClassPanel(desk)
        self.threshold = ThresholdPanel(desk, self)
        self.box_list = BoxList(desk, self.boxes.edit_label, self.boxes.difficult)
        self.notices = Notices(desk, self.autosave)
        self.bar = PhotoBar(desk, canvas, self.review, self.autosave)
        self.learning = LearningParts(desk, self.stage, self.drawing, self)
        self._predictions_are_stale = False
        self._lay_out()
        self._connect()
        if photos := workspace.project.photos:
            desk.open(workspace.current_photo or photos[0])

    def show_photo(self, key: str, xyxy: Sequence[float] | None = None) -> None:
        if key in self.workspace.project:
            self.desk.open(key)
            if xyxy is not None:
                self.stage.point_out(xyxy)
        self.canvas.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self.turn.outdate()

    def can_close(self) -> bool:
        if self.autosave.save_now():
            return True
        editor = self.workspace.editor
        if editor.without_recovery_copy:
            question = self.tr(
                "Some edits could not be saved anywhere, and closing loses them. Close anyway?"
            )
        else:
            question = self.tr(
                "Some edits could not be saved in the project. A copy is kept on this computer, and "
                "comes back when you open the project again. Close anyway?"
            )
        return confirm(self, question, self.tr("Close"))

    def menu_actions(self) -> dict[str, list[QAction | None]]:
        if not self.desk.key:
            return {}
        drawing, boxes, review, viewing, files = (
            self.drawing,
            self.boxes,
            self.review,
            self.viewing,
            self.files,
        )
        tools = [drawing.tools[tool] for tool in (Tool.SELECT, Tool.DRAW, Tool.REVIEW)]
        options = self._submenu(
            self.tr("New boxes"),
            drawing.single_class,
            drawing.keep_drawing,
            drawing.squares,
            drawing.larger,
            drawing.smaller,
        )
        rename = boxes.command(
            self.tr("Rename or merge the current class…"), self.classes.rename, needs=boxes.can_edit
        )
        rename.setEnabled(boxes.can_edit())
        lower, higher = (
            viewing.command(text, partial(self.threshold.step, step), key, repeats=True)
            for text, step, key in (
                (self.tr("More suggestions (lower threshold)"), -_THRESHOLD_STEP, "["),
                (self.tr("Fewer suggestions (higher threshold)"), _THRESHOLD_STEP, "]"),
            )
        )
        zoom = [viewing.zoom_in, viewing.zoom_out, viewing.actual_size, viewing.fit_window, viewing.fit_width]
        return {
            "file": [
                *(review.pre_annotate, self.learning.switch, None),
                *(review.save, files.save_as, files.load, files.versions),
                *(files.format_menu.menuAction(), None, files.discard),
            ],
            "edit": [
                *(boxes.undo, boxes.redo, None, *tools, options, self._frame_menu.menuAction(), None),
                *(
                    boxes.cut,
                    boxes.copy,
                    boxes.paste_or_previous,
                    boxes.paste,
                    boxes.duplicate,
                    boxes.select_all,
                    None,
                ),
                *(
                    boxes.edit_label,
                    boxes.difficult,
                    boxes.keep,
                    boxes.delete,
                    boxes.delete_pointed,
                    review.clear_suggestions,
                    None,
                    rename,
                ),
            ],
            "view": [
                *(*zoom, viewing.wheel_zooms, None, viewing.hide_all, viewing.show_all, viewing.captions),
                *(viewing.dots, viewing.marks.menuAction(), viewing.line_width.menuAction()),
                *(viewing.grid, viewing.crosshair, viewing.line_colour, self._box_list_switch, None),
                *(viewing.brighter, viewing.darker, None, lower, higher, review.second_opinion),
            ],
            "go": [
                *(
                    review.next,
                    review.previous,
                    review.accept,
                    review.random_order,
                    review.verify,
                    review.unfinished,
                    None,
                ),
                *(self.cells.next, self.cells.previous, self.cells.next_doubtful),
            ],
        }

    def gestures(self) -> list[tuple[str, str]]:
        return [
            (self.tr("Click"), self.tr("Select the smallest box there; again for the next one")),
            (self.tr("Double click"), self.tr("Add a box on what was missed")),
            (self.tr("Review tool: click"), self.tr("Remove the mark there, or add the box that is shown")),
            (self.tr("Review tool: drag from a mark"), self.tr("Remove every mark on the way")),
            (self.tr("Review tool: drag from a +"), self.tr("Add every + on the way")),
            (self.tr("Review tool: wheel"), self.tr("A larger or smaller box")),
            (self.tr("Drag a box, corner or side"), self.tr("Move or resize it; Ctrl makes a square")),
            (self.tr("Drag the photo, or middle button"), self.tr("Pan")),
            (self.tr("Shift+drag, Shift+click"), self.tr("Select several boxes")),
            (self.tr("Right button drag"), self.tr("Copy or move a box")),
            (self.tr("Wheel, Ctrl+wheel"), self.tr("Scroll, zoom at the pointer")),
            (self.tr("Arrows, Shift+arrows"), self.tr("Move the selection by 1 or 10 pixels")),
            ("1 – 9", self.tr("Choose a class, and give it to the selection")),
            (self.tr("Hold H"), self.tr("See the photo without its boxes")),
            ("Esc", self.tr("Abandon the drag, the tool, the selection or the cell")),
        ]

    def _submenu(self, title: str, *commands: QAction) -> QAction:
        menu = QMenu(title, self)
        menu.addActions(commands)
        return menu.menuAction()

    def _lay_out(self) -> None:
        middle, side = QWidget(), QWidget()
        layout = column(
            self._tool_bar(), self.notices, self.learning, stretched(self.canvas), self.bar, spacing=4
        )
        layout.setContentsMargins(0, 4, 0, 6)
        middle.setLayout(layout)
        panels = self.headline, self.quadrants, self.learning.line, self.threshold, self.classes
        side.setLayout(column(*panels, stretched(self.box_list, 100), None, spacing=8, margin=8))
        for part in (self.photo_list, middle, side):
            self._splitter.addWidget(part)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setCollapsible(1, False)
        widths = setting("annotate_widths", [250, 800, 250])
        self._splitter.setSizes(widths if all(isinstance(width, int) for width in widths) else [])
        self._box_list_switch = self.viewing.switch(
            self.tr("Box list"), "box_list", True, self.box_list.setVisible, "Ctrl+Shift+L"
        )
        whole = column(self._splitter, self.blind_count)
        self.setLayout(whole)
        self.setFocusProxy(self.canvas)
        if not self.workspace.project.photos:
            self._splitter.hide()
            hint = self.tr("Put photos in it and press F5, or open another folder with Ctrl+U.")
            whole.addWidget(EmptyState("image-off", self.tr("This folder has no photos"), hint))

    def _tool_bar(self) -> QToolBar:
        tools, viewing, frames = self.drawing.tools, self.viewing, self.frames
        self._frame_menu = QMenu(self.tr("Frame"), self)
        self._frame_menu.addActions(
            [tools[Tool.FRAME], frames.find, frames.from_previous, frames.to_others, frames.remove]
        )
        self._zoom = action(self, "100%", viewing.actual_size.trigger)
        self._zoom.setToolTip(viewing.actual_size.toolTip())
        # Actions rather than buttons, so that what a narrow window has no room for goes into a menu.
        bar = QToolBar(iconSize=QSize(18, 18))
        for group in (
            [*tools.values(), self._opener(bar, self._frame_menu, "chevron-down")],
            [self.review.pre_annotate],
            [self.boxes.undo, self.boxes.redo],
            [viewing.zoom_out, self._zoom, viewing.zoom_in, viewing.fit_window],
            [viewing.dots, self._opener(bar, viewing.tone_menu, "sun")],
        ):
            if bar.actions():
                bar.addSeparator()
            bar.addActions(group)
        names = [self.tr("Select"), self.tr("Draw"), self.tr("Review"), self.tr("Frame"), self.tr("Suggest")]
        for command, name in zip([*tools.values(), self.review.pre_annotate], names, strict=True):
            command.setIconText(name)
            cast(QToolButton, bar.widgetForAction(command)).setToolButtonStyle(
                Qt.ToolButtonStyle.ToolButtonTextBesideIcon
            )
        bar.widgetForAction(self._zoom).setFixedWidth(self.fontMetrics().horizontalAdvance("0000%") + 14)
        return bar

    def _opener(self, bar: QToolBar, menu: QMenu, icon_name: str) -> QAction:
        def open_menu() -> None:
            menu.popup(QPoint(QCursor.pos().x() - 16, bar.mapToGlobal(bar.rect().bottomLeft()).y()))

        return action(self, menu.title(), open_menu, icon_name=icon_name)

    def _connect(self) -> None:
        workspace, desk, canvas = self.workspace, self.desk, self.canvas
        self.addActions(self.boxes.number_keys)
        self.classes.picked.connect(self.boxes.pick_class)
        self.classes.colour_requested.connect(self.viewing.pick_colour)
        self.classes.default_label_changed.connect(partial(setattr, self.drawing, "default_label"))
        self.box_list.row_chosen.connect(self.stage.bring_into_view)
        self.drawing.tools[Tool.FRAME].triggered.connect(self.frames.offer)
        self.frames.moved.connect(self.review.offer_unchecked)
        filters = self.photo_list.filter
        filters.changed.connect(lambda: self.turn.follow_list(filters.query() != Query()))
        workspace.review_in_order_requested.connect(self._review_in_order)
        for field in (self.classes.default_label, self.photo_list.filter.search):
            field.left.connect(canvas.setFocus)
        self.photo_list.view.pressed.connect(lambda: canvas.setFocus())
        self._splitter.splitterMoved.connect(lambda: store_setting("annotate_widths", self._splitter.sizes()))
        canvas.view_changed.connect(lambda: self._zoom.setText(f"{canvas.view.scale:.0%}"))
        canvas.released.connect(self._catch_up)
        desk.photo_changed.connect(self._show_title)
        desk.order_changed.connect(self._show_title)
        workspace.predictions_changed.connect(self._on_predictions)
        workspace.threshold_changed.connect(self._on_predictions)

    def _review_in_order(self) -> None:
        self.photo_list.filter.clear()
        self.turn.choose(is_random=True)

    def _on_predictions(self) -> None:
        """A run in the background must not pull a box out of the person's hand."""
        self._predictions_are_stale = True
        if not self.canvas.busy:
            self._catch_up()

    def _catch_up(self) -> None:
        if self._predictions_are_stale:
            self._predictions_are_stale = False
            self.desk.refresh()

    def _show_title(self) -> None:
        desk = self.desk
        place = desk.place_of.get(desk.key)
        self.setWindowTitle(desk.key if place is None else f"{desk.key} [{place + 1} / {len(desk.order)}]")
