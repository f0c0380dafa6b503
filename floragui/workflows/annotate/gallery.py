"""Every box of a project as it now stands: people's labels and the suggestions still open."""

from enum import Enum, auto

import numpy as np

from floragui.analysis.matching import falling_order
from floragui.core.boxes import areas
from floragui.core.progress import SILENT, Progress
from floragui.project.editing.overview import shown_photos, suggested_batches, worked_on
from floragui.project.project import Project
from floragui.project.runs.predictions import Predictions
from floragui.workflows.annotate.box_table import BoxTable


class Order(Enum):
    LEAST_SURE = auto()
    MOST_SURE = auto()
    SMALLEST = auto()
    LARGEST = auto()
    BY_PHOTO = auto()


def gather_boxes(project: Project, predictions: Predictions | None, progress: Progress = SILENT) -> BoxTable:
    """A row's tag says whether it is a suggestion."""
    touched, untouched = worked_on(project)
    suggested = suggested_batches(project, predictions, untouched, progress)
    table = BoxTable.of(
        project.photos, (batch.where(predicted.margin >= 0) for batch, predicted in suggested), tag=True
    )
    worked = shown_photos(project, predictions, progress, touched)
    return table.replacing({key: (shown.boxes, shown.suggested) for key, shown in worked})


def gallery_rows(
    table: BoxTable, label: str | None, suggested: bool | None, highest_score: float, order: Order
) -> np.ndarray:
    """The rows to show, in order. None stands for any."""
    boxes = table.boxes
    wanted = boxes.score <= np.float32(highest_score)
    if label is not None:
        wanted &= boxes.class_id == (boxes.names.index(label) if label in boxes.names else -1)
    if suggested is not None:
        wanted &= table.tag == suggested
    rows = np.flatnonzero(wanted)
    if order == Order.BY_PHOTO:
        return rows
    values = (boxes.score if order in (Order.LEAST_SURE, Order.MOST_SURE) else areas(boxes.xyxy))[rows]
    if order in (Order.MOST_SURE, Order.LARGEST):
        return rows[falling_order(values)]
    # Reversed twice, so that equals stay in the order of their photos.
    return rows[::-1][falling_order(values[::-1])][::-1]
