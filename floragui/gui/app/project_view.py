"""An open project: the page rail, the header with the pre-annotate controls, and the pages."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QFrame, QStackedWidget, QToolButton, QWidget

from floragui.gui.detection.bar import DetectBar
from floragui.gui.pages.catalog import pages
from floragui.gui.widgets.basics import action, column, row, stretched, text_label, tooltip
from floragui.gui.workspace import Workspace

_RAIL_BUTTON_PX = 62


class ProjectView(QWidget):
    page_changed = Signal()
    title_changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        workspace.setParent(self)
        self.page_name = ""
        self.page_actions: dict[str, QAction] = {}
        self._catalog = {page.name: page for page in pages()}
        self._made: dict[str, QWidget] = {}
        self._menu_actions: dict[str, dict[str, list[QAction | None]]] = {}
        self._stack = QStackedWidget()
        self.detect_bar = DetectBar(workspace)
        self.setLayout(column(self._header(), row(self._rail(), self._stack, spacing=0), spacing=0))
        workspace.page_requested.connect(self.show_page)
        workspace.photo_requested.connect(self._show_photo)

    def _header(self) -> QFrame:
        project = self.workspace.project
        name = text_label(role="title")
        name.setText(self.fontMetrics().elidedText(project.root.name, Qt.TextElideMode.ElideMiddle, 170))
        name.setToolTip(tooltip(str(project.root)))
        layout = row(name, stretched(self.detect_bar), spacing=14)
        layout.setContentsMargins(12, 4, 10, 7)
        header = QFrame()
        header.setProperty("role", "header")
        header.setLayout(layout)
        return header

    def _rail(self) -> QFrame:
        group = QActionGroup(self)
        buttons = []
        for number, page in enumerate(self._catalog.values(), start=1):
            go = partial(self.show_page, page.name)
            command = action(group, page.title, go, f"Ctrl+{number}", page.icon, checked=False)
            command.setToolTip(tooltip(f"{page.purpose} (Ctrl+{number})"))
            self.page_actions[page.name] = command
            button = QToolButton()
            button.setDefaultAction(command)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            button.setIconSize(QSize(22, 22))
            button.setFixedWidth(_RAIL_BUTTON_PX)
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            buttons.append(button)
        rail = QFrame()
        rail.setProperty("role", "rail")
        rail.setLayout(column(*buttons, None, spacing=3, margin=5))
        return rail

    def page(self, name: str) -> QWidget:
        if name not in self._made:
            made = self._made[name] = self._catalog[name].make(self.workspace)
            self._menu_actions[name] = made.menu_actions() if hasattr(made, "menu_actions") else {}
            self._stack.addWidget(made)
            made.windowTitleChanged.connect(self.title_changed)
        return self._made[name]

    def show_page(self, name: str) -> None:
        self.workspace.flush_requested.emit()
        self._stack.setCurrentWidget(self.page(name))
        self.page(name).setFocus()
        self.page_name = name
        self.page_actions[name].setChecked(True)
        self.page_changed.emit()
        self.title_changed.emit()

    def title(self) -> str:
        page = self._stack.currentWidget()
        return " – ".join(
            filter(None, [page.windowTitle() if page else "", self.workspace.project.root.name])
        )

    def menu_actions(self, menu: str) -> list[QAction | None]:
        """What the page in front adds to one of the window's menus."""
        return self._menu_actions.get(self.page_name, {}).get(menu, [])

    def gestures(self) -> list[tuple[str, str]]:
        page = self.page(self.page_name)
        return page.gestures() if hasattr(page, "gestures") else []

    def can_close(self) -> bool:
        self.workspace.flush_requested.emit()
        return all(page.can_close() for page in self._made.values() if hasattr(page, "can_close"))

    def _show_photo(self, key: str, xyxy: Sequence[float] | None) -> None:
        if self.page_name != "annotate":
            self.show_page("annotate")
        self.page("annotate").show_photo(key, xyxy)  # type: ignore[attr-defined]
