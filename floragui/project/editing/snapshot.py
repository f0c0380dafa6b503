"""Everything a person can change about one photo, at one moment. Undo is a list of these."""

import itertools
from collections import Counter
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np

from floragui.core.boxes import Boxes, closest
from floragui.core.frame import Frame
from floragui.project.editing.provenance import Provenance

NEARLY_IDENTICAL_IOU = 0.9
_id_blocks = itertools.count()


def new_ids(count: int) -> np.ndarray:
    """Ids that no other box has, so a selection can follow its boxes through edits."""
    return (next(_id_blocks) << 24) + np.arange(count, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Snapshot:
    boxes: Boxes = field(default_factory=Boxes.of)  # the person's own
    ids: np.ndarray = field(default_factory=lambda: new_ids(0))
    dismissed: Boxes = field(default_factory=Boxes.of)
    done_quadrants: frozenset[int] = frozenset()
    models: frozenset[str] = frozenset()
    frame: Frame | None = None
    labelled: bool = False  # the boxes belong in a label file; until then they are a draft
    accepted: bool = False
    verified: bool = False
    provenance: Provenance = field(default_factory=Provenance)
    unfinished: bool = False  # marked so by the person: stepping on does not finish it

    @property
    def in_progress(self) -> bool:
        return not self.labelled and bool(len(self.boxes) or len(self.dismissed) or self.done_quadrants)


def signed(before: Snapshot, after: Snapshot, reviewer: str) -> Snapshot:
    """Under this name, if the step finishes the photo or changes its draft. A later touch-up does neither."""
    if after.labelled:
        is_their_work = not before.labelled or after.accepted > before.accepted
    else:
        is_their_work = after.in_progress and after.boxes is not before.boxes
    if not is_their_work or after.provenance.reviewer == reviewer:
        return after
    return replace(after, provenance=replace(after.provenance, reviewer=reviewer))


def same_boxes(a: Boxes, b: Boxes) -> bool:
    return a is b or _rows(a) == _rows(b)


def missing_from(boxes: Boxes, other: Boxes) -> np.ndarray:
    """Which of `boxes` have no equal in `other`. Each box of `other` stands for only one."""
    unused = Counter(_rows(other))
    missing = np.zeros(len(boxes), bool)
    for index, row in enumerate(_rows(boxes)):
        unused[row] -= 1
        missing[index] = unused[row] < 0
    return missing


def merge(
    base: Snapshot, mine: Snapshot, theirs: Snapshot, same_iou: float = NEARLY_IDENTICAL_IOU
) -> Snapshot:
    """`theirs`, with the changes that led from `base` to `mine`.

    A box that the two sides changed differently is kept in both forms. Boxes of one class that both sides
    added, overlapping by `same_iou` or more, are taken to be one.
    """
    kept = missing_from(theirs.boxes, base.boxes[missing_from(base.boxes, mine.boxes)])
    added = mine.boxes[missing_from(mine.boxes, base.boxes)]
    also_added = theirs.boxes[missing_from(theirs.boxes, base.boxes)].with_names(added.names)
    rows, overlap = closest(added, also_added, same_class_bonus=1)
    is_twin = overlap >= same_iou
    is_twin[is_twin] = also_added.class_id[rows[is_twin]] == added.class_id[is_twin]
    added = added[~is_twin]
    changed: dict[str, Any] = {
        item.name: getattr(mine, item.name)
        for item in fields(Snapshot)
        if item.name not in ("boxes", "ids") and getattr(mine, item.name) != getattr(base, item.name)
    }
    merged = replace(
        theirs,
        boxes=Boxes.concat([theirs.boxes[kept], added]),
        ids=np.concatenate([theirs.ids[kept], new_ids(len(added))]),
        **changed,
    )
    # Taking back an "accept" must not remove a file that someone else has since added to.
    if theirs.labelled and len(also_added):
        return replace(merged, labelled=True)
    return merged


def _rows(boxes: Boxes) -> list[tuple[str, tuple[int, ...], bool]]:
    # Whole pixels, because a trip through a file may change the decimals.
    corners = map(tuple, np.rint(boxes.xyxy).astype(int).tolist())
    return list(zip(boxes.label, corners, boxes.difficult.tolist(), strict=True))
