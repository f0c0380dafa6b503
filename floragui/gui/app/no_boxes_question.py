"""Asks what it means that another program's COCO file lists photos without boxes."""

from functools import partial

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QWidget

from floragui.core.errors import FloraError
from floragui.core.text import listed
from floragui.gui.background.jobs import ThreadJob
from floragui.gui.widgets.basics import choose, show_error
from floragui.gui.workspace import Workspace
from floragui.project.discovery.collection import Collection


def meanings() -> dict[str, str]:
    return {
        "zero": QCoreApplication.translate("NoBoxes", "They count as zero"),
        "unlabelled": QCoreApplication.translate("NoBoxes", "They are not labelled yet"),
    }


def ask_if_needed(workspace: Workspace, parent: QWidget) -> None:
    """Once the project's COCO files have been read, which may take seconds."""
    if not workspace.project.read_only:
        job = ThreadJob(lambda _: workspace.project.awaiting_an_answer(), parent)
        job.finished.connect(partial(_ask, workspace, parent))
        job.failed.connect(partial(show_error, parent))
        job.start()


def _ask(workspace: Workspace, parent: QWidget, waiting: dict[str, Collection]) -> None:
    if not waiting:
        return
    question = QCoreApplication.translate(
        "NoBoxes",
        "Photos that {file} lists without boxes: {count} ({photos}).\n\n"
        "Did someone look at them and find nothing, or has nobody labelled them yet? "
        "Until you say, they have no count.",
    )
    files = listed(list(dict.fromkeys(collection.path.name for collection in waiting.values())))
    question = question.format(file=files, count=f"{len(waiting):,}", photos=listed(list(waiting)))
    answer = choose(parent, question, list(meanings().values()))
    if answer is not None:
        try:
            workspace.project.say_no_boxes_means(list(meanings())[answer], waiting.values())
        except FloraError as error:
            show_error(parent, str(error))
        else:
            workspace.reopen()
