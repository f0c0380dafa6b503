"""The list of problems, and below it the chosen one with what can be done about it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QCheckBox, QWidget

from floragui.core.errors import alike, with_count
from floragui.gui.widgets.basics import EmptyState, button, card, column, row, stretched, text_label, tooltip
from floragui.gui.widgets.item_table import ItemTable
from floragui.project.labels.fixes import Fix
from floragui.project.project import Project
from floragui.workflows.check import Finding


class ProblemsTab(QWidget):
    photo_requested = Signal(str, object)
    fix_requested = Signal(object, object)  # findings, fix

    def __init__(self, project: Project) -> None:
        super().__init__()
        self._project = project
        self._findings: Sequence[Finding] = ()
        self._stands_for: dict[int, int] = {}  # by the id of a row's finding, how many are like it
        self.show_all = QCheckBox(self.tr("List every file"))
        self.show_all.toggled.connect(self._fill_table)
        self.table = ItemTable(
            [self.tr("File"), self.tr("What is wrong")],
            self._cells,
            lambda finding: finding.photo is not None,
        )
        self.table.chosen.connect(self._show_finding)
        self.table.followed.connect(self._go_there)
        self.empty = EmptyState(
            "circle-check", self.tr("No problems found"), self.tr("Every photo and label file can be read.")
        )
        self._file = text_label(role="heading", wrap=True)
        self._message = text_label(wrap=True)
        self.go_button = button(self.tr("Show photo"), lambda: self._go_there(self.table.current), "image")
        self.for_all = QCheckBox()
        self.fix_buttons = {}
        for fix, (verb, explanation) in self._fix_wording().items():
            self.fix_buttons[fix] = button(verb, partial(self._ask_for, fix))
            self.fix_buttons[fix].setToolTip(tooltip(explanation))
        folder_button = button(self.tr("Open folder"), self._open_folder, "folder-search")
        self._buttons = row(self.for_all, None, self.go_button, folder_button)
        self._detail = card(column(self._file, self._message, self._buttons, spacing=8))
        for fix_button in self.fix_buttons.values():
            self._buttons.insertWidget(0, fix_button)
        layout = column(stretched(self.table), self.show_all, self.empty, self._detail)
        layout.setContentsMargins(0, 10, 0, 0)
        self.setLayout(layout)
        for part in (self.table, self.show_all, self.empty, self._detail):
            part.hide()

    def show_findings(self, findings: Sequence[Finding], is_final: bool) -> None:
        self._findings = findings
        self._fill_table()
        self.table.setVisible(bool(findings))
        self._detail.setVisible(bool(findings))
        self.empty.setVisible(is_final and not findings)

    def _fill_table(self) -> None:
        findings = self._findings
        groups = alike(finding.problem for finding in findings)
        self.show_all.setVisible(len(groups) < len(findings))
        if self.show_all.isChecked():
            groups = [[place] for place in range(len(findings))]
        self._stands_for = {id(findings[group[0]]): len(group) for group in groups}
        self.table.set_items([findings[group[0]] for group in groups])

    def _cells(self, finding: Finding) -> list[str]:
        notice = self.tr("Worth a look: {message}") if finding.is_notice else "{message}"
        message = with_count(finding.problem.message, self._stands_for.get(id(finding), 1))
        return [finding.problem.file, notice.format(message=message)]

    def _show_finding(self, finding: Finding | None) -> None:
        if finding is None:
            return
        self._file.setText(finding.problem.file)
        self._message.setText(finding.problem.message)
        self.go_button.setVisible(finding.photo is not None)
        for fix, fix_button in self.fix_buttons.items():
            fix_button.setVisible(fix in finding.fixes)
            fix_button.setEnabled(not self._project.read_only)
        for fix in reversed(finding.fixes):  # The likeliest first.
            self._buttons.removeWidget(self.fix_buttons[fix])
            self._buttons.insertWidget(0, self.fix_buttons[fix])
        files = len(self._alike(finding))
        self.for_all.setText(self.tr("For all {count} files with this problem").format(count=f"{files:,}"))
        self.for_all.setVisible(bool(finding.fixes) and files > 1)
        self.for_all.setChecked(False)

    def _alike(self, finding: Finding) -> list[Finding]:
        return [other for other in self._findings if other.fixes == finding.fixes]

    def _ask_for(self, fix: Fix) -> None:
        finding = self.table.current
        self.fix_requested.emit(self._alike(finding) if self.for_all.isChecked() else [finding], fix)

    def _go_there(self, finding: Finding) -> None:
        self.photo_requested.emit(finding.photo, finding.box)

    def _open_folder(self) -> None:
        folder = (self._project.root / self.table.current.problem.file).parent
        QDesktopServices.openUrl(QUrl.fromLocalFile(folder if folder.is_dir() else self._project.root))

    def _fix_wording(self) -> dict[Fix, tuple[str, str]]:
        return {
            Fix.TIDY: (
                self.tr("Tidy the corners"),
                self.tr("Write the boxes as they are shown. No count changes."),
            ),
            Fix.SCALE: (self.tr("Scale the boxes"), self.tr("For a photo that was resized after labelling.")),
            Fix.TURN_RIGHT: (
                self.tr("Turn the boxes right"),
                self.tr("For a photo that was turned clockwise."),
            ),
            Fix.TURN_LEFT: (
                self.tr("Turn the boxes left"),
                self.tr("For a photo that was turned anticlockwise."),
            ),
            Fix.TURN_HALF: (
                self.tr("Turn the boxes round"),
                self.tr("For a photo that was turned upside down."),
            ),
            Fix.MIRROR: (self.tr("Mirror the boxes"), self.tr("In the way that the photo was mirrored.")),
            Fix.KEEP_BOXES: (self.tr("The boxes are right"), self.tr("They stay where they are, and count.")),
            Fix.SAME_PHOTO: (
                self.tr("It is the same photo"),
                self.tr("It takes over that photo's frame and review."),
            ),
            Fix.OTHER_PHOTO: (self.tr("It is another photo"), self.tr("It starts with no frame or review.")),
            Fix.RESPELL: (
                self.tr("Use the commoner spelling"),
                self.tr("The two classes become one in this file."),
            ),
            Fix.DROP_REPEATS: (self.tr("Remove the repeats"), self.tr("One box of each kind stays.")),
            Fix.DROP_ENTRIES: (
                self.tr("Remove these entries"),
                self.tr("The boxes that are shown all stay."),
            ),
            Fix.RESTORE: (
                self.tr("Restore"),
                self.tr("Mends the stored state as far as it can be, and finishes what is half done."),
            ),
            Fix.SET_ASIDE: (
                self.tr("Set the file aside"),
                self.tr("Adds “.unreadable” to its name, so that the photo can be labelled afresh."),
            ),
        }
