"""Offers to count the study with what was learnt while labelling."""

from PySide6.QtWidgets import QFrame, QWidget

from floragui.core.errors import FloraError
from floragui.gui.widgets.basics import IconPicture, button, row, show_error, stretched, text_label
from floragui.gui.widgets.icons import icon
from floragui.gui.workspace import Workspace
from floragui.workflows.learning.counting import is_worth_counting_with, keep_best_state


def count_with_learnt(parent: QWidget, workspace: Workspace) -> None:
    try:
        workspace.pre_annotate(str(keep_best_state(workspace.project)))
    except (FloraError, OSError) as error:
        show_error(parent, str(error))


class LearntOffer(QFrame):
    """Shows only while the offer holds."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self.setProperty("role", "notice")
        self.label = text_label(wrap=True)
        self.button = button(self.tr("Count the rest"), self._accept, primary=True)
        picture = IconPicture(icon("sparkles", "accent"), 18)
        self.setLayout(row(picture, stretched(self.label), self.button, margin=6))
        self.refresh()
        for signal in (workspace.learnt, workspace.predictions_changed):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        workspace = self._workspace
        run, journal = workspace.run, workspace.suggester.journal
        if run and workspace.editor.model_fits:
            text = self.tr("What was learnt from your labels now does better than “{model}”, which counts.")
            self.label.setText(text.format(model=run.info.model))
        else:
            self.label.setText(self.tr("What was learnt from your labels can count the other photos."))
        is_worth_it = is_worth_counting_with(workspace.editor, journal)
        self.setVisible(is_worth_it and not workspace.editor.locked_reason)

    def _accept(self) -> None:
        count_with_learnt(self, self._workspace)
