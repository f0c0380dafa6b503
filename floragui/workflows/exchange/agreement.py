"""How well two people agree, by the measures with which a model is evaluated."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from floragui.analysis.metrics import Scores, evaluate_boxes
from floragui.core.boxes import Boxes, closest
from floragui.core.frame import in_frame
from floragui.project.editing.comparisons import Comparison
from floragui.project.editing.snapshot import Snapshot
from floragui.project.labels.classes import Renames
from floragui.workflows.exchange.choose import side_names

_SAME_OBJECT_IOU = 0.5


@dataclass(frozen=True)
class PairAgreement:
    """The first person stands in for the truth, so a bias above 0 means that the second counts more."""

    first: str
    second: str
    label: str | None  # None is all classes together
    photos: int
    scores: Scores
    same_model: int  # photos on which both began from one model's suggestions


def agreements(comparisons: Iterable[Comparison]) -> list[PairAgreement]:
    """For each two people: over all classes, and then by class if there are several."""
    by_pair = defaultdict(list)
    for comparison in comparisons:
        if comparison.is_independent:
            by_pair[side_names(comparison.ours, comparison.sender)].append(comparison)
    results = []
    for names, group in by_pair.items():
        ours = [_comparable(each.ours, each.theirs) for each in group]
        theirs = [_comparable(each.theirs, each.ours) for each in group]
        classes = sorted({label for boxes in ours + theirs for label in boxes.counts()})
        same_model = sum(bool(each.ours.models & each.theirs.models) for each in group)
        for label in [None, *(classes if len(classes) > 1 else ())]:
            wanted = classes if label is None else [label]
            sides = ([_of_classes(boxes, wanted) for boxes in side] for side in (ours, theirs))
            scores = evaluate_boxes(next(sides), next(sides), wanted).at(0.0)
            results.append(PairAgreement(*names, label, len(group), scores, same_model))
    return results


def unmatched(boxes: Boxes, others: Boxes) -> np.ndarray:
    """Which boxes the other person does not have, or has as another class."""
    rows, overlap = closest(boxes, others, same_class_bonus=0.5)
    is_shared = overlap >= _SAME_OBJECT_IOU
    is_shared[is_shared] = (
        boxes.with_names(others.names).class_id[is_shared] == others.class_id[rows[is_shared]]
    )
    # One box cannot stand for two.
    firsts = np.flatnonzero(is_shared)[np.unique(rows[is_shared], return_index=True)[1]]
    return ~np.isin(np.arange(len(boxes)), firsts)


def _comparable(work: Snapshot, other: Snapshot) -> Boxes:
    """Nobody need box what lies outside a frame, or a class that they were not looking for."""
    boxes = in_frame(work.boxes, work.frame or other.frame)
    unsought = other.provenance.unsought(boxes.names, Renames())
    boxes = _of_classes(boxes, [name for name in boxes.names if name not in unsought])
    return replace(boxes, difficult=np.zeros(len(boxes), bool))


def _of_classes(boxes: Boxes, classes: list[str]) -> Boxes:
    return boxes[
        np.isin(boxes.class_id, [n for n, name in enumerate(boxes.names) if name in classes])
    ].without_unused_names()
