"""The part of the Layout dialog that shows each column's role, and says the design back in a sentence."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QGridLayout, QSizePolicy, QWidget

from floragui.gui.widgets.basics import column, row, text_label
from floragui.project.trial.plan import Plan
from floragui.project.trial.roles import Role
from floragui.reports.titles import layout_titles
from floragui.reports.trial.wording import design_sentence
from floragui.workflows.layout.draft import LayoutDraft

_IN_A_ROW = 6
_WIDEST_PX = 170


class DesignPanel(QWidget):
    changed = Signal()

    def __init__(self, draft: LayoutDraft) -> None:
        super().__init__()
        self._draft = draft
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.pickers: dict[str, QComboBox] = {}
        self._cells: list[QWidget] = []
        self._grid = QGridLayout()
        self._grid.setSpacing(6)
        self.control = QComboBox()
        self.control.activated.connect(self._on_control)
        self._control_cell = _titled(self.tr("Control treatment"), self.control)
        self.sentence = text_label(role="heading", wrap=True)
        self.question = text_label(role="warning", wrap=True)
        self.setLayout(
            column(row(self._grid, None, self._control_cell), self.sentence, self.question, spacing=6)
        )

    def show_plan(self, plan: Plan) -> None:
        if list(self.pickers) != list(plan.roles):
            self._offer(list(plan.roles))
        for name, picker in self.pickers.items():
            picker.setCurrentIndex(picker.findData(role.value) if (role := plan.roles[name]) else -1)
        controls = [name for factor in plan.factors if (name := plan.control_of(factor))]
        self.control.clear()
        self.control.addItem(self.tr("None named"), "")
        for level in dict.fromkeys(level for levels in plan.levels.values() for level in levels):
            self.control.addItem(level, level)
        self.control.setCurrentIndex(self.control.findData(controls[0] if controls else ""))
        self._control_cell.setVisible(bool(plan.plots))
        self.sentence.setText("" if plan.refusal else design_sentence(plan))
        hint = self.tr(
            "Was one factor applied to larger plots that were then split? Mark it “On whole plots”."
        )
        may_be_split = len(plan.factors) > 1 and not plan.whole_plot_factors
        self.question.setText(plan.refusal or (hint if may_be_split else ""))
        for label in (self.sentence, self.question):
            label.setVisible(bool(label.text()))
        self.setVisible(bool(plan.roles or plan.refusal))

    def _offer(self, names: Sequence[str]) -> None:
        for cell in self._cells:
            cell.hide()
            cell.deleteLater()
        roles = {
            Role.FACTOR: self.tr("Treatment"),
            Role.WHOLE_PLOT_FACTOR: self.tr("On whole plots"),
            Role.BLOCK: self.tr("Blocks"),
            Role.WHOLE_PLOT: self.tr("Whole plot's name"),
            Role.UNUSED: self.tr("Not in the design"),
        }
        self.pickers, self._cells = {}, []
        for place, name in enumerate(names):
            picker = self.pickers[name] = QComboBox(placeholderText=self.tr("Say which…"))
            for role, text in roles.items():
                picker.addItem(text, role.value)
            picker.activated.connect(lambda _, name=name: self._on_role(name))
            self._cells.append(_titled(layout_titles().get(name, name), picker))
            self._grid.addWidget(self._cells[-1], *divmod(place, _IN_A_ROW))

    def _on_role(self, name: str) -> None:
        self._draft.give_role(name, Role(self.pickers[name].currentData()))
        self.changed.emit()

    def _on_control(self) -> None:
        self._draft.choose_control(self.control.currentData())
        self.changed.emit()


def _titled(title: str, picker: QComboBox) -> QWidget:
    picker.setAccessibleName(title)
    cell = QWidget()
    cell.setLayout(column(text_label(title, "muted"), picker, None, spacing=2))
    cell.setMaximumWidth(_WIDEST_PX)
    return cell
