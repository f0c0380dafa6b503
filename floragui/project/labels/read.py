"""Reads a photo's labels from any format, and says what is wrong with them."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path, PurePosixPath

import numpy as np

from floragui.core.boxes import Boxes, repeated_rows
from floragui.core.errors import Problem
from floragui.core.limits import MAX_LABEL_FILE_BYTES
from floragui.core.pose import Turn
from floragui.core.text import listed
from floragui.formats.files import BadFile, blaming, read_limited, version_of
from floragui.formats.labels.label_file import LabelContext, LabelFile, ParsedLabels, Size
from floragui.formats.labels.registry import format_of
from floragui.formats.photos.decode import photo_size
from floragui.project.discovery.class_lists import BadClassList
from floragui.project.labels.drawn_on import require_labels_came_along, require_own_picture, turn_since_drawn
from floragui.project.project import Project

NO_BOXES_UNCLEAR = (
    "It is listed without boxes, which may mean zero or that nobody labelled it, so it has no count. "
    "Say which when the window asks, or with --no-boxes zero or --no-boxes unlabelled."
)
_ROUNDING_PIXELS = 0.5
_TURNS = {Turn.RIGHT: "turned right", Turn.LEFT: "turned left", Turn.HALF: "turned upside down"}


class Flaw(StrEnum):
    """The kinds of problem that a readable label file can have."""

    ENTRIES = "entries"
    SIZE = "size"
    CORNERS = "corners"
    CLASS_LIST = "class list"


@dataclass(frozen=True, eq=False)
class Labels:
    """A photo's boxes as people see them: corners in order, and inside the photo."""

    boxes: Boxes
    verified: bool
    problems: tuple[Problem, ...]
    version: str  # A hash of the file's bytes.
    photo_size: Size = (0, 0)
    # The photo's size when it was labelled, if that was another: the boxes are then probably misplaced.
    labelled_size: Size | None = None
    turn: int = Turn.NONE  # how the photo is known to have been turned since then
    flaws: tuple[Flaw, ...] = ()  # the kind of each problem
    first_untidy: int | None = None  # a box that is written reversed, or reaching outside the photo
    extras: frozenset[str] = frozenset()
    # `boxes` must not be counted: some fell off a resized photo, or none of the file's entries was read.
    incomplete: bool = False
    partly_understood: bool = False  # No fix may rewrite the file.
    repeats: tuple[int, ...] = ()  # the boxes that lie exactly on an earlier one of their class


def read_labels(project: Project, key: str, size: Size | None = None) -> Labels | None:
    """None if the photo is unlabelled. Raises `BadFile` if the label file or the photo is unreadable."""
    project.identities.require_known(key)
    if own := project.label_file(key):
        labels = read_label_file(project, key, Path(own), size)
        if labels.labelled_size is None:
            require_own_picture(project, key, labels.version, Path(own))
        return labels
    if collection := project.collection_of(key):
        if collection.contents[key].may_be_unlabelled and not project.no_boxes_means(collection):
            raise BadFile(f"{key}: {NO_BOXES_UNCLEAR}", collection.path)
        size = size or photo_size(project.photo_path(key))
        content = collection.contents[key]
        version = version_of(content.xyxy.tobytes() + "\n".join(content.label).encode())
        turn = turn_since_drawn(project, key, version)
        return labels_from(project, collection.path, content, size, version, about=key, turn=turn)
    require_labels_came_along(project, key)
    return None


def read_label_file(project: Project, key: str, path: Path, size: Size | None = None) -> Labels:
    """A file in any editable format, read as the labels of this photo."""
    return labels_in(project, key, path, read_limited(path, MAX_LABEL_FILE_BYTES), size)


def labels_in(project: Project, key: str, path: Path, data: bytes, size: Size | None = None) -> Labels:
    """What `data` would mean if it were the file at `path`."""
    size = size or photo_size(project.photo_path(key))
    file = parse(project, key, path, data, size)
    is_unnamed = format_of(path).class_numbers is not None and file.context.classes is None
    version = version_of(data)
    turn = turn_since_drawn(project, key, version)
    return labels_from(project, path, file.content, size, version, lacks_class_list=is_unnamed, turn=turn)


def parse(project: Project, key: str, path: Path, data: bytes, size: Size) -> LabelFile:
    label_format = format_of(path)
    with blaming(path):
        lists, context = project.class_lists, LabelContext(PurePosixPath(key), size)
        if label_format.class_numbers:
            classes, key_points = lists.names_for(path.parent), lists.key_point_values_for(path.parent)
            context = context._replace(classes=classes, key_point_values=key_points)
        file = label_format.open(data, context)
        if context.classes == [] and file.content.faults:  # or the photo would count as zero
            raise BadClassList("Its class list is empty, probably from an interrupted save or copy.")
        return file


def as_shown(written: np.ndarray, size: Size) -> tuple[np.ndarray, np.ndarray]:
    """Corners put in order and clipped to the photo, and which boxes have any area left."""
    low, high = np.minimum(written[:, :2], written[:, 2:]), np.maximum(written[:, :2], written[:, 2:])
    shown = np.minimum(np.maximum(np.concatenate([low, high], axis=1), 0), size * 2).astype(np.float32)
    return shown, (shown[:, 2] > shown[:, 0]) & (shown[:, 3] > shown[:, 1])


def is_untidy(written: np.ndarray, shown: np.ndarray) -> np.ndarray:
    return (np.abs(written - shown) >= _ROUNDING_PIXELS).any(axis=1)


def labels_from(
    project: Project,
    path: Path,
    content: ParsedLabels,
    size: Size,
    version: str | None = None,
    about: str = "",
    lacks_class_list: bool = False,
    turn: Turn = Turn.NONE,
) -> Labels:
    """`about` names the photo in messages, for a file that labels many."""
    written = content.xyxy
    shown, visible = as_shown(written, size)
    boxes = Boxes.of(shown, content.label, difficult=content.difficult)
    faults = list(content.faults.values())
    if not visible.all():
        boxes = boxes[visible].without_unused_names()
        faults += [
            f"entry {content.places[row] + 1} has no area or lies wholly outside the photo"
            for row in np.flatnonzero(~visible)
        ]
    untidy = is_untidy(written, shown) & visible
    labelled_size = _labelled_size(content, size)
    # A file that records the shape that the photo has now was mended by the turn, not spoilt.
    if not content.label or (turn.swaps_sides and content.size == size != size[::-1]):
        turn = Turn.NONE
    messages = {}
    if turn is not Turn.NONE:
        labelled_size = content.size or (size[::-1] if turn.swaps_sides else size)
        messages[Flaw.SIZE] = (
            f"The photo has been {_TURNS.get(turn, 'mirrored')} since these boxes were drawn, "
            "so they are in the wrong places."
        )
        faults = list(content.faults.values())
    elif labelled_size:
        change = "turned" if labelled_size == size[::-1] else "resized or cropped"
        messages[Flaw.SIZE] = (
            f"The boxes were drawn on a {labelled_size[0]} × {labelled_size[1]} picture, but the photo is "
            f"{size[0]} × {size[1]}. If it was {change} since, they are in the wrong places."
        ) + (f" Boxes wholly outside it: {(~visible).sum()}." if not visible.all() else "")
        faults = list(content.faults.values())
    elif untidy.any():
        reversed_ = (written[:, :2] > written[:, 2:]).any(axis=1)
        counts = {
            "Boxes with reversed corners, which are read in order": (untidy & reversed_).sum(),
            "Boxes reaching outside the photo, which are cut at its edge": (untidy & ~reversed_).sum(),
        }
        messages[Flaw.CORNERS] = " ".join(f"{kind}: {count}." for kind, count in counts.items() if count)
    is_unread = bool(faults) and not len(boxes)
    if is_unread:
        messages[Flaw.ENTRIES] = f"No entry gives a box, so the photo has no count: {listed(faults)}."
    elif faults:
        messages[Flaw.ENTRIES] = f"Kept in the file, but not shown or counted: {listed(faults)}."
    if content.label and lacks_class_list:
        messages[Flaw.CLASS_LIST] = "There is no classes.txt or data.yaml, so classes are shown as numbers."
    prefix = f"{about}: " if about else ""
    return Labels(
        boxes,
        content.verified,
        tuple(Problem(project.name_of(path), prefix + text) for text in messages.values()),
        version or version_of(written.tobytes() + "\n".join(content.label).encode()),
        size,
        labelled_size,
        turn,
        tuple(messages),
        int(untidy[visible].argmax()) if untidy.any() else None,
        frozenset(content.extras),
        incomplete=is_unread or (labelled_size is not None and not visible.all()),
        partly_understood=is_unread or content.partly_understood,
        repeats=tuple(repeated_rows(boxes).tolist()),
    )


def _labelled_size(content: ParsedLabels, size: Size) -> Size | None:
    if content.size is None or content.size == size or not content.label:
        return None
    # Some tools record a turned photo's stored size although they showed it upright.
    reach = content.xyxy.reshape(-1, 2).max(axis=0) - _ROUNDING_PIXELS
    if content.size == size[::-1] and (reach <= size).all() and (reach > content.size).any():
        return None
    return content.size
