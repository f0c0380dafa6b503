"""A whole snapshot as JSON, for the places that keep one apart from its photo's files."""

from dataclasses import replace
from typing import Any

from floragui.core.frame import Frame
from floragui.core.pose import Move
from floragui.project.editing.document import stored_snapshot
from floragui.project.editing.review import Review
from floragui.project.editing.snapshot import Snapshot
from floragui.project.trial.frames import moved_frame


def snapshot_to_json(snapshot: Snapshot) -> dict[str, Any]:
    return {
        **Review.of(snapshot, snapshot.boxes).to_json(),
        "frame": snapshot.frame and snapshot.frame.corners,
        "flags": _flags(snapshot),
    }


def snapshot_from_json(stored: dict[str, Any]) -> Snapshot:
    frame = Frame(stored["frame"]) if stored["frame"] else None
    return replace(stored_snapshot(None, Review.from_json(stored), frame), **stored["flags"])


def moved_snapshot(snapshot: Snapshot, move: Move | None) -> Snapshot:
    """As it lies on the photo resized or turned."""
    if move is None:
        return snapshot
    review, frame = Review.of(snapshot, snapshot.boxes).moved(move), snapshot.frame
    return replace(stored_snapshot(None, review, frame and moved_frame(frame, move)), **_flags(snapshot))


def _flags(snapshot: Snapshot) -> dict[str, Any]:
    return {"labelled": snapshot.labelled, "accepted": snapshot.accepted, "verified": snapshot.verified}
