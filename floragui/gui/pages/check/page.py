"""The Check page: a project's problems and their fixes, its classes, and its duplicate photos."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QStackedWidget, QTabWidget, QWidget

from floragui.core.progress import Progress
from floragui.core.text import listed
from floragui.gui.background.jobs import LatestJob
from floragui.gui.pages.check.problems import ProblemsTab
from floragui.gui.widgets.basics import EmptyState, action, button, column, row, show_error, text_label
from floragui.gui.widgets.item_table import ItemTable
from floragui.gui.widgets.progress_strip import ProgressStrip
from floragui.gui.workspace import Workspace
from floragui.project.labels.fixes import Fix
from floragui.workflows.check import CheckResult, Duplicates, Finding, check
from floragui.workflows.repair import Repair, repair, undo_repair

if TYPE_CHECKING:
    from floragui.gui.pages.check.classes import ClassesTab

_PROBLEMS, _CLASSES, _DUPLICATES = range(3)


class CheckPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.result: CheckResult | None = None
        self.job = LatestJob(self)
        self._show_error = partial(show_error, self)
        self.classes: ClassesTab | None = None
        self._repairs: list[Repair] = []
        self._is_stale = True
        self._is_changing = False

        self.summary = text_label(role="muted")
        self.undo_action = action(self, self.tr("Undo fix"), self.undo, "Ctrl+Z", "undo-2")
        self.undo_button = button(self.tr("Undo fix"), self.undo, "undo-2")
        self._again = button(self.tr("Check again"), self.run_check, "refresh-cw")
        self._strip = ProgressStrip()
        self.problems = ProblemsTab(workspace.project)
        self.problems.photo_requested.connect(self._go_to)
        self.problems.fix_requested.connect(self._fix)
        self.duplicates = ItemTable(
            [self.tr("Photo"), self.tr("Split"), self.tr("Same as")], self._duplicate_cells, lambda _: True
        )
        self.duplicates.followed.connect(lambda entry: self._go_to(entry[0].photos[entry[1]], None))
        self._class_stack = _stack(
            EmptyState(
                "tag", self.tr("No boxes yet"), self.tr("Classes appear here once photos are labelled.")
            )
        )
        self._duplicate_stack = _stack(
            EmptyState(
                "circle-check", self.tr("No duplicates"), self.tr("No photo is in the project twice.")
            ),
            self.duplicates,
        )
        self._duplicate_stack.setContentsMargins(0, 10, 0, 0)
        self.tabs = QTabWidget()
        self.tabs.addTab(self.problems, self.tr("Problems"))
        self.tabs.addTab(self._class_stack, self.tr("Classes and box sizes"))
        self.tabs.addTab(self._duplicate_stack, self.tr("Duplicates"))
        self.tabs.currentChanged.connect(self._show_classes)
        title = text_label(self.tr("Project check"), "title")
        header = row(title, self.summary, None, self.undo_button, self._again, spacing=12)
        self.setLayout(column(header, self._strip, self.tabs, margin=16))
        self._enable_controls()
        workspace.photos_saved.connect(self._mark_stale)
        workspace.layout_changed.connect(self._mark_stale)

    def menu_actions(self) -> dict[str, list[QAction | None]]:
        return {"edit": [self.undo_action]}

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._is_stale and not self._is_changing:
            self.run_check()

    def run_check(self, thorough: bool = False) -> None:
        """A quick pass shows nearly everything at once. Decoding every photo then follows."""
        self._is_stale = False
        project = self._workspace.project
        title = self.tr("Looking inside the photos") if thorough else self.tr("Checking")
        job = self.job.start(
            lambda progress: check(project.listed_again(), thorough, progress),
            finished=partial(self._show_result, thorough),
            failed=self._show_error,
        )
        job.cancelled.connect(self._show_stopped)
        self._strip.follow(job, title)

    def undo(self) -> None:
        if self._repairs and not self._is_changing:
            self._change(partial(undo_repair, self._workspace.project, self._repairs.pop()), is_undo=True)

    def _mark_stale(self) -> None:
        self._is_stale = True

    def _show_result(self, thorough: bool, result: CheckResult) -> None:
        self.result = result
        self.summary.setText(
            self.tr("Readable photos: {photos} · labelled: {labelled} · boxes: {boxes}").format(
                photos=f"{len(result.photos):,}",
                labelled=f"{result.labelled:,}",
                boxes=f"{result.boxes:,}",
            )
        )
        self.problems.show_findings(result.findings, is_final=thorough)
        copies = [(group, index) for group in result.duplicates for index in range(len(group.photos))]
        self.duplicates.set_items(copies)
        self._duplicate_stack.setCurrentIndex(bool(copies))
        self.tabs.setTabText(
            _PROBLEMS, self.tr("Problems ({count})").format(count=f"{len(result.findings):,}")
        )
        self.tabs.setTabText(_DUPLICATES, self.tr("Duplicates ({count})").format(count=f"{len(copies):,}"))
        self._show_classes()
        self._enable_controls()
        if not thorough:
            self.run_check(thorough=True)

    def _show_stopped(self) -> None:
        self.summary.setText(self.tr("Stopped before the end, so there may be more problems."))

    def _show_classes(self) -> None:
        if self.result is None or self.tabs.currentIndex() != _CLASSES:
            return
        if self.classes is None:
            from floragui.gui.pages.check.classes import ClassesTab  # Charts are slow to import.

            self.classes = ClassesTab()
            self._class_stack.addWidget(self.classes)
        if self.result.classes:
            self.classes.show_classes(self.result.classes)
        self._class_stack.setCurrentIndex(bool(self.result.classes))

    def _duplicate_cells(self, entry: tuple[Duplicates, int]) -> list[str]:
        group, index = entry
        # A twin in another split matters most, so it is the one named.
        others = [other for other in range(len(group.photos)) if other != index]
        other = next((at for at in others if group.splits[at] != group.splits[index]), others[0])
        text = (
            self.tr("{photo} (identical file)")
            if group.identical
            else self.tr("{photo} (cut or altered from the same photo)")
        )
        if group.splits[other] not in ("", group.splits[index]):
            text += self.tr(", which is in {split}")
        same_as = text.format(photo=group.photos[other], split=group.splits[other])
        return [group.photos[index], group.splits[index] or "–", same_as]

    def _go_to(self, key: str, box: Sequence[float] | None) -> None:
        if key in self._workspace.project:
            self._workspace.show_photo(key, box)
        else:
            self._workspace.say(self.tr("That photo is new. Press F5 to read the folder again."))

    def _fix(self, findings: Sequence[Finding], fix: Fix) -> None:
        assert self.result is not None
        self._change(partial(repair, self._workspace.project, self.result, findings, fix), is_undo=False)

    def _change(self, work: Callable[[Progress], Repair], is_undo: bool) -> None:
        self._workspace.flush_requested.emit()
        self._is_changing = True
        self._enable_controls()
        job = self.job.start(work, partial(self._changed, is_undo), self._show_error)
        self._strip.follow(job, self.tr("Undoing") if is_undo else self.tr("Fixing"))
        job.ended.connect(self._after_change)

    def _changed(self, is_undo: bool, done: Repair) -> None:
        if done.applied and not is_undo:
            self._repairs.append(done)
        self._workspace.editor.refresh(done.photos, ours=True)
        if moved := done.with_moved_work:
            self._workspace.editor.reload(moved)
        if done.restored:
            self._workspace.reopen()
        said = self.tr("Files put back: {count}.") if is_undo else self.tr("Files fixed: {count}.")
        self._workspace.say(said.format(count=f"{len(done.applied) + done.restored:,}"))
        if done.problems:
            show_error(self, listed([f"{problem.file}: {problem.message}" for problem in done.problems]))

    def _after_change(self) -> None:
        self._is_changing = False
        self._is_stale = True
        if self.isVisible():
            self.run_check()

    def _enable_controls(self) -> None:
        self.problems.setEnabled(not self._is_changing)
        self._again.setEnabled(not self._is_changing)
        for control in (self.undo_action, self.undo_button):
            control.setEnabled(bool(self._repairs) and not self._is_changing)


def _stack(*widgets: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for widget in widgets:
        stack.addWidget(widget)
    return stack
