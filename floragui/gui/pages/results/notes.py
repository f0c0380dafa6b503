"""The cautions above a page's figures, with a button that lists the problems in its files."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLabel, QPlainTextEdit, QPushButton, QWidget

from floragui.core.errors import Problem, problem_lines
from floragui.gui.widgets.basics import button, column, row, stretched, text_label
from floragui.gui.widgets.icons import icon

_LISTED = 5000


class Notes(QWidget):
    def __init__(self, *remedies: QPushButton) -> None:
        super().__init__()
        self.notes: Sequence[str] = ()
        self._problems: Sequence[Problem] = ()
        mark = QLabel()
        mark.setPixmap(icon("triangle-alert", "warning").pixmap(16))
        self._text = text_label(role="warning", wrap=True)
        self.problems_button = button("", self._list_problems)
        self.setLayout(row(mark, stretched(self._text), *remedies, self.problems_button))
        self.hide()

    def show_notes(self, notes: Sequence[str], problems: Sequence[Problem] = ()) -> None:
        self.notes, self._problems = notes, problems
        first = [f"{problem.file}: {problem.message}" for problem in problems[: 0 if notes else 1]]
        self._text.setText("  ".join([*notes, *first]))
        self.problems_button.setText(self.tr("Problems: {count}").format(count=f"{len(problems):,}"))
        self.problems_button.setVisible(bool(problems))
        self.setVisible(bool(notes or problems))

    def _list_problems(self) -> None:
        dialog = QDialog(self)
        dialog.setWindowTitle(self.problems_button.text())
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        text = QPlainTextEdit(readOnly=True)
        text.setPlainText("\n".join(problem_lines(self._problems)[:_LISTED]))
        dialog.setLayout(column(text, row(None, button(self.tr("Close"), dialog.accept)), margin=16))
        dialog.resize(860, 420)
        dialog.open()
