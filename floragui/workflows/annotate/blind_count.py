"""Measures the review: now and then the person counts part of an accepted photo with nothing drawn on it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from floragui.analysis.dots import match_dots
from floragui.analysis.estimate.review_check import blind_count_due
from floragui.core.boxes import Boxes
from floragui.core.frame import Frame, in_frame
from floragui.project.editing.editor import Editor
from floragui.project.editing.suggestions import Shown
from floragui.project.trial.blind_counts import BlindCount, read_blind_counts, store_blind_count
from floragui.workflows.annotate.cells import Cell


@dataclass(frozen=True)
class BlindTask:
    key: str
    area: Frame
    cell: Cell
    classes: tuple[str, ...]  # those that were suggested
    labels: Boxes
    suggested: int

    @classmethod
    def of(cls, key: str, accepted: Shown, area: Frame, cells: list[Cell]) -> Self | None:
        """In the cell that had the most suggestions. None if the photo had none."""
        predicted, snapshot = accepted.predicted, accepted.snapshot
        if predicted is None or snapshot.provenance.sought is None:
            return None
        offered = in_frame(predicted.boxes[predicted.distinct & (predicted.margin >= 0)], snapshot.frame)
        totals = [int(cell.contains(area, offered.centres).sum()) for cell in cells]
        classes = predicted.boxes.names
        labels = snapshot.boxes[snapshot.boxes.with_names(classes).class_id < len(classes)]
        return cls(key, area, cells[np.argmax(totals)], classes, labels, max(totals)) if any(totals) else None

    def outcome(self, marks: Boxes) -> BlindCount:
        """An object on the cell's edge belongs where its label's centre lies, wherever it was marked."""
        as_one_class = dict.fromkeys([*marks.names, *self.labels.names], "")
        mark, label = match_dots(marks.renamed(as_one_class), self.labels.renamed(as_one_class))
        boxed, marked = self._inside(self.labels), self._inside(marks)
        marked[mark] = boxed[label]
        return BlindCount(int(marked.sum()), int(boxed.sum()), self.suggested, int(boxed[label].sum()))

    def _inside(self, boxes: Boxes) -> np.ndarray:
        return self.cell.contains(self.area, boxes.centres) & self.area.contains(boxes.centres)


class BlindCounts:
    """Says when the next one is due. No label is ever changed by one."""

    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._accepted: set[str] = set()  # since the last was asked for

    def is_due_after(self, task: BlindTask) -> bool:
        self._accepted.add(task.key)
        if due := blind_count_due(read_blind_counts(self._editor.project), len(self._accepted)):
            self._accepted = set()
        return due

    def record(self, task: BlindTask, marks: Boxes) -> BlindCount:
        store_blind_count(self._editor.project, task.key, outcome := task.outcome(marks))
        self._editor.refresh([task.key], ours=True)
        return outcome
