"""Two people's work on one photo, kept from an import.

Both stay as they were, whichever is chosen. So a choice can be changed, and does not raise their agreement.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from floragui.core.boxes import Boxes, closest
from floragui.core.pose import Move
from floragui.core.text import natural_order
from floragui.project.editing.snapshot import Snapshot
from floragui.project.editing.snapshot_json import moved_snapshot, snapshot_from_json, snapshot_to_json
from floragui.project.photos import PhotoIndex
from floragui.project.project import Project

_KIND = "comparisons"
_OPEN = "open comparison"  # Every count asks for these, and need not read all the boxes.
_SIDES = ("ours", "theirs", "replaced")


@dataclass(frozen=True, eq=False)
class Comparison:
    sender: str  # who reviewed `theirs`, or else what it was imported from
    ours: Snapshot
    theirs: Snapshot
    is_open: bool  # Nobody has chosen yet.
    is_independent: bool  # Both are finished, and neither began as a copy of the other.
    replaced: Snapshot | None = None  # what `theirs` took the place of, if that was no longer `ours`

    @classmethod
    def from_json(cls, stored: Mapping[str, Any], move: Move | None) -> Self:
        sides = {
            side: moved_snapshot(snapshot_from_json(stored[side]), move) for side in _SIDES if stored[side]
        }
        return cls(**{**stored, **sides})

    def to_json(self, move: Move | None) -> dict[str, Any]:
        sides = {side: getattr(self, side) for side in _SIDES}
        return vars(self) | {
            side: work and snapshot_to_json(moved_snapshot(work, move)) for side, work in sides.items()
        }


def comparisons_of(project: Project, key: str) -> list[Comparison]:
    return _read(project, key, project.state.get(_KIND, key, []))


def all_comparisons(project: Project) -> dict[str, list[Comparison]]:
    stored = project.state.all(_KIND)
    return {key: _read(project, key, stored[key]) for key in project.photos if key in stored}


def awaiting_a_choice(project: Project) -> list[str]:
    return sorted((key for key in project.state.all(_OPEN) if key in project), key=natural_order)


def store_comparisons(project: Project, by_photo: Mapping[str, Sequence[Comparison]]) -> None:
    rows: dict[tuple[str, str], object] = {}
    for key, comparisons in by_photo.items():
        move = project.identities.since_first(key)
        rows[_KIND, key] = [comparison.to_json(move and move.back) for comparison in comparisons]
        rows[_OPEN, key] = any(comparison.is_open for comparison in comparisons) or None
    if rows:
        project.state.change(rows)
        PhotoIndex(project).remember(by_photo)


def same_places(a: Boxes, b: Boxes) -> bool:
    """In any order, and to within the pixel that a trip through another format may cost."""
    if len(a) != len(b) or a.counts() != b.counts():
        return False
    return all_among(a, b) and all_among(b, a)


def all_among(boxes: Boxes, others: Boxes) -> bool:
    rows, _ = closest(boxes, others, same_class_bonus=1)
    if (rows < 0).any():
        return False
    twins = others[rows]
    return twins.label == boxes.label and bool((np.abs(twins.xyxy - boxes.xyxy) <= 1).all())


def same_frame(a: Snapshot, b: Snapshot) -> bool:
    if a.frame is None or b.frame is None:
        return a.frame is b.frame
    return np.allclose(a.frame.corners, b.frame.corners, atol=0.5)


def same_work(a: Snapshot, b: Snapshot) -> bool:
    return a.labelled == b.labelled and same_frame(a, b) and same_places(a.boxes, b.boxes)


def _read(project: Project, key: str, stored: list[dict[str, Any]]) -> list[Comparison]:
    return [Comparison.from_json(each, project.identities.since_first(key)) for each in stored]
