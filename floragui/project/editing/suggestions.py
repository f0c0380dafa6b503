"""Lays a model's predictions under a person's decisions, which always win."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from floragui.core.boxes import Boxes, closest
from floragui.core.frame import quadrants
from floragui.project.editing.snapshot import Snapshot, new_ids
from floragui.project.runs.predictions import Predictions

SAME_OBJECT_IOU = 0.5
_DOUBT_MARGIN = 0.15


@dataclass(frozen=True, eq=False)
class Predicted:
    """One photo's predictions at every score, under the project's class names."""

    boxes: Boxes
    ids: np.ndarray
    margin: np.ndarray  # score minus its class's threshold
    model_hash: str

    @classmethod
    def of(cls, boxes: Boxes, predictions: Predictions) -> Self:
        boxes = predictions.wanted(boxes)
        thresholds = np.array([predictions.thresholds[name] for name in boxes.names], np.float32)
        margin = boxes.score - thresholds[boxes.class_id]
        model_hash = predictions.run.info.model_hash
        return cls(boxes.renamed(predictions.class_map), new_ids(len(boxes)), margin, model_hash)

    @property
    def doubtful(self) -> np.ndarray:
        """The boxes that a small move of the threshold would add or remove."""
        return np.abs(self.margin) < _DOUBT_MARGIN

    @property
    def doubt(self) -> int:
        return int(self.doubtful.sum())


@dataclass(frozen=True, eq=False)
class Shown:
    """A photo as it stands: the person's boxes, followed by the suggestions still open."""

    snapshot: Snapshot
    boxes: Boxes
    ids: np.ndarray
    predicted: Predicted | None

    @property
    def suggested(self) -> np.ndarray:
        return np.arange(len(self.boxes)) >= len(self.snapshot.boxes)

    @property
    def has_count(self) -> bool:
        """An unlabelled photo has no count, which is not a count of zero."""
        return self.snapshot.labelled or self.snapshot.in_progress or self.predicted is not None

    def rows_at(self, boxes: Boxes) -> np.ndarray:
        """For each of `boxes`, the row that lies in the same place, or -1."""
        rows, overlap = closest(boxes, self.boxes, same_class_bonus=0.01)
        return np.where(overlap >= 0.9, rows, -1)


def show(
    snapshot: Snapshot,
    predicted: Predicted | None,
    photo_size: Callable[[], tuple[int, int]],
    second_opinion: bool = False,
) -> Shown:
    """A labelled photo gets no suggestions, unless `second_opinion` asks for them."""
    if predicted is None or (snapshot.labelled and not second_opinion):
        return Shown(snapshot, snapshot.boxes, snapshot.ids, predicted)
    rows = np.flatnonzero(predicted.margin >= 0)
    decided = Boxes.concat([snapshot.boxes, snapshot.dismissed])
    if len(decided):
        taken = _claimed(predicted.boxes[rows], decided) | np.isin(predicted.ids[rows], snapshot.ids)
        rows = rows[~taken]
    if snapshot.done_quadrants:
        where = quadrants(predicted.boxes.centres[rows], photo_size(), snapshot.frame)
        rows = rows[~np.isin(where, list(snapshot.done_quadrants))]
    boxes = Boxes.concat([snapshot.boxes, predicted.boxes[rows]])
    return Shown(snapshot, boxes, np.concatenate([snapshot.ids, predicted.ids[rows]]), predicted)


def best_hidden_at(shown: Shown, x: float, y: float) -> Boxes | None:
    """The best-scoring prediction centred near a point, among those that are not on screen already."""
    if shown.predicted is None:
        return None
    boxes = shown.predicted.boxes
    near = boxes[(np.abs(boxes.centres - (x, y)) <= 0.35 * boxes.sizes).all(axis=1)]
    near = near[closest(near, shown.boxes)[1] < SAME_OBJECT_IOU]
    # Of two with like scores, the one centred on the click is the bud, and the other a clump around it.
    centredness = 1 - 2 * (np.abs(near.centres - (x, y)) / np.maximum(near.sizes, 1)).max(axis=1)
    return near[[int((near.score * centredness**2).argmax())]] if len(near) else None


def _claimed(predicted: Boxes, decided: Boxes) -> np.ndarray:
    """Each decision speaks for only its closest prediction, so that a touching bud stays suggested."""
    claimed = np.zeros(len(predicted), bool)
    rows, overlap = closest(decided, predicted)
    claimed[rows[overlap >= SAME_OBJECT_IOU]] = True
    return claimed
