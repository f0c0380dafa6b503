"""What learning adds to the Annotate page."""

from PySide6.QtWidgets import QWidget

from floragui.gui.pages.annotate.commands.drawing import DrawCommands
from floragui.gui.pages.annotate.desk import Desk
from floragui.gui.pages.annotate.learning.first_minute import FirstMinuteBar
from floragui.gui.pages.annotate.learning.line import LearningLine
from floragui.gui.pages.annotate.learning.link import LearningLink
from floragui.gui.pages.annotate.learning.misfit import MisfitNotice
from floragui.gui.pages.annotate.stage import Stage
from floragui.gui.widgets.basics import column
from floragui.workflows.learning.suggester import learns_by_default


class LearningParts(QWidget):
    """The widget itself holds the bars that go over the canvas."""

    def __init__(self, desk: Desk, stage: Stage, drawing: DrawCommands, parent: QWidget) -> None:
        super().__init__(parent)
        self.link = LearningLink(desk, drawing.canvas)
        self.link.suggestions_came.connect(stage.allow_time_to_look)
        self.misfit = MisfitNotice(desk)
        self.first_minute = FirstMinuteBar(desk, self.link, drawing)
        self.line = LearningLine(desk, self.link, parent)
        self.switch = drawing.switch(
            self.tr("Learn while I label"), "learn", learns_by_default(), self.link.switch
        )
        self.setLayout(column(self.misfit, self.first_minute, spacing=0))
