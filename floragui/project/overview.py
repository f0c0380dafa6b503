"""How every photo of a project stands, for lists and galleries. Reads only, so it may run on a thread."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Self, TypeVar

from floragui.core.errors import FloraError
from floragui.core.frame import OUTSIDE, quadrants
from floragui.formats.bad_file import BadFile
from floragui.formats.photos import photo_size
from floragui.project.document import stored_snapshot
from floragui.project.folder import Project
from floragui.project.frames import all_frames
from floragui.project.label_index import each_labelled
from floragui.project.model_classes import stored_names
from floragui.project.photo_index import WholePhotos
from floragui.project.predictions import Run
from floragui.project.review import Review, all_reviews
from floragui.project.suggestions import Predicted, Shown, show

_Value = TypeVar("_Value")


class Status(IntEnum):
    """In the order of the work."""

    PROBLEM = 0
    UNLABELLED = 1
    SUGGESTED = 2
    IN_PROGRESS = 3
    LABELLED = 4
    REVIEWED = 5


@dataclass(frozen=True, slots=True)
class Summary:
    status: Status
    counts: dict[str, int] | None = None  # inside the frame; None is unknown, which is not zero
    doubt: int = 0

    @classmethod
    def of(cls, shown: Shown) -> Self:
        snapshot, boxes = shown.snapshot, shown.boxes
        if snapshot.frame:
            boxes = boxes[quadrants(boxes.centres, (1, 1), snapshot.frame) != OUTSIDE]
        if snapshot.labelled:
            reviewed = snapshot.accepted or snapshot.verified
            return cls(Status.REVIEWED if reviewed else Status.LABELLED, boxes.counts())
        if not snapshot.in_progress and shown.predicted is None:
            return cls(Status.UNLABELLED)
        status = Status.IN_PROGRESS if snapshot.in_progress else Status.SUGGESTED
        return cls(status, boxes.counts(), shown.predicted.doubt if shown.predicted else 0)


def standing_boxes(
    project: Project,
    run: Run | None,
    thresholds: Mapping[str, float],
    on_progress: Callable[[int, int], None] | None = None,
) -> Iterator[tuple[str, Shown]]:
    """Each photo as the editor would show it, one at a time, since a season's predictions fill gigabytes.

    Photos whose label file cannot be read are left out.
    """
    photos = list(project.photos)
    reviews, frames = all_reviews(project), all_frames(project)
    names = stored_names(project, run) if run else {}
    no_review = Review()
    labelled = each_labelled(project, photos, WholePhotos(project).size, on_progress)
    streams = zip(
        photos,
        _aligned(photos, labelled),
        _aligned(photos, run.each(photos) if run else iter(())),
        strict=True,
    )
    for done, (key, labels, found) in enumerate(streams):
        if on_progress and labels is None and done % 50 == 0:
            on_progress(done, len(photos))
        if isinstance(labels, BadFile):
            continue
        snapshot = stored_snapshot(labels, reviews.get(key, no_review), frames.get(key))
        predicted = None
        if run and found is not None and not snapshot.labelled:
            predicted = Predicted.of(found, run, thresholds, names)
        try:
            shown = show(snapshot, predicted, partial(photo_size, project.photo_path(key)))
        except FloraError:
            continue
        yield key, shown


def _aligned(keys: list[str], some: Iterator[tuple[str, _Value]]) -> Iterator[_Value | None]:
    """A value or None for every key, from a stream that has only some of them, in the same order."""
    upcoming = next(some, None)
    for key in keys:
        if upcoming and upcoming[0] == key:
            yield upcoming[1]
            upcoming = next(some, None)
        else:
            yield None
