"""Says that a model is for another crop, since its suggestions are then held back."""

from floragui.gui.detection.class_matching import ask_match
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.pages.annotate.panels.notices import Notice
from floragui.workflows.learning.first_minute import leave_out_misfit


class MisfitNotice(Notice):
    def __init__(self, desk: Desk) -> None:
        super().__init__(
            "info",
            "",
            (self.tr("Use it anyway…"), self._use),
            (self.tr("OK"), lambda: leave_out_misfit(desk.editor)),
        )
        self._desk = desk
        desk.changed.connect(self._refresh)

    def _use(self) -> None:
        if run := self._desk.editor.run:
            ask_match(self.window(), self._desk.workspace, run)

    def _refresh(self) -> None:
        editor = self._desk.editor
        run = editor.run if editor.is_misfit and not editor.locked_reason else None
        text = self.tr(
            "The model “{model}” does not fit these photos: it is sure of nothing in them. "
            "Box a few things yourself, and suggestions are learnt from those."
        )
        self.show_text(text.format(model=run.info.model) if run else None)
