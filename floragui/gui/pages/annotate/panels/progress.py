"""How precise the results are by now, and whether the review may stop."""

from PySide6.QtWidgets import QWidget

from floragui.gui.pages.annotate.turn import Turn
from floragui.gui.widgets.basics import button, column, text_label
from floragui.gui.workspace import Workspace


class ProgressLine(QWidget):
    def __init__(self, workspace: Workspace, turn: Turn) -> None:
        super().__init__()
        self._turn = turn
        self.text, self.doubt = text_label(wrap=True), text_label(role="warning", wrap=True)
        self.see_counts = button(
            self.tr("See the counts"), lambda: workspace.show_page("counts"), "chart-column", primary=True
        )
        self.setLayout(column(self.text, self.doubt, self.see_counts, spacing=6))
        turn.changed.connect(self._show)
        self.hide()

    def _show(self) -> None:
        progress = self._turn.progress
        for label, is_shown in ((self.text, not progress.doubted), (self.doubt, progress.doubted)):
            label.setText(progress.sentence if is_shown else "")
            label.setVisible(is_shown)
        self.see_counts.setVisible(progress.may_stop)
        self.setVisible(bool(progress.sentence))
