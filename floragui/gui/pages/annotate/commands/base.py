"""What the groups of editor commands have in common."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from floragui.gui.canvas.view import Canvas
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.widgets.basics import action, tooltip
from floragui.settings import setting, store_setting


class Commands(QObject):
    def __init__(self, desk: Desk, canvas: Canvas) -> None:
        super().__init__(desk)
        self.desk, self.canvas, self.editor = desk, canvas, desk.editor
        self.say = desk.workspace.say
        self._needing: list[tuple[QAction, Callable[[], object]]] = []
        for signal in (desk.changed, desk.selection_changed):
            signal.connect(self._enable)

    def command(
        self,
        text: str,
        on_trigger: Callable[[], object],
        keys: str | Sequence[str] = "",
        icon_name: str = "",
        needs: Callable[[], object] | None = None,
        checked: bool | None = None,
        repeats: bool = False,
    ) -> QAction:
        made = action(self, text, on_trigger, keys, icon_name, checked)
        made.setAutoRepeat(repeats)
        key = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        made.setToolTip(tooltip(f"{text} ({key})" if key else text))
        if needs:
            self._needing.append((made, needs))
            made.setEnabled(False)
        return made

    def switch(
        self,
        text: str,
        name: str,
        default: bool,
        apply: Callable[[bool], object],
        keys: str = "",
        icon_name: str = "",
    ) -> QAction:
        """A switch that is remembered between runs."""
        made = self.command(
            text,
            lambda: store_setting(name, made.isChecked()),
            keys,
            icon_name,
            checked=setting(name, default),
        )
        made.toggled.connect(apply)
        apply(made.isChecked())
        return made

    def can_edit(self) -> bool:
        return self.desk.editable

    def has_selection(self) -> bool:
        return len(self.desk.selection) > 0 and self.desk.editable

    def _enable(self, *_: object) -> None:
        for made, needs in self._needing:
            made.setEnabled(bool(needs()))
