"""Repairs of one photo's label file. Each can be taken back exactly."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

import numpy as np

from floragui.core.boxes import Boxes, repeated_rows
from floragui.core.errors import FloraError
from floragui.formats.files import BadFile
from floragui.formats.labels.label_file import Change, LabelFile, ParsedLabels, Size
from floragui.formats.photos.decode import photo_orientation, photo_size
from floragui.project.labels.history import EarlierVersion
from floragui.project.labels.read import as_shown, is_untidy, labels_from, parse, read_labels, version_of
from floragui.project.labels.save import ChangedOutside, changing, class_list_including, replace_file
from floragui.project.project import Project

_SAME_SHAPE = 0.02
_SET_ASIDE_SUFFIX = ".unreadable"


class Fix(StrEnum):
    TIDY = "tidy"
    SCALE = "scale"
    TURN_RIGHT = "turn-right"
    TURN_LEFT = "turn-left"
    KEEP_BOXES = "keep-boxes"
    RESPELL = "respell"
    DROP_REPEATS = "drop-repeats"
    DROP_ENTRIES = "drop-entries"
    SET_ASIDE = "set-aside"


@dataclass(frozen=True)
class Rewritten:
    key: str
    before: EarlierVersion
    version_after: str

    def undo(self, project: Project) -> None:
        with changing(project, self.key, self.version_after) as (path, now):
            replace_file(project, self.key, path, now, self.before.data())


@dataclass(frozen=True)
class SetAside:
    key: str
    path: Path
    moved_to: Path

    def undo(self, project: Project) -> None:
        with project.saving:
            if self.path.exists():
                raise ChangedOutside(f"There is a new {self.path.name}, so the unreadable one stays aside.")
            self.moved_to.rename(self.path)


Applied = Rewritten | SetAside


def size_fixes(project: Project, key: str, labelled: Size, size: Size) -> tuple[Fix, ...]:
    """The ways in which a photo can have come to its size, the likeliest first."""

    def is_same_shape(width: int, height: int) -> bool:
        return abs(width * size[1] / (height * size[0]) - 1) <= _SAME_SHAPE

    if is_same_shape(*labelled) or not is_same_shape(*labelled[::-1]):
        return Fix.SCALE, Fix.KEEP_BOXES
    if photo_orientation(project.photo_path(key)) == 8:
        return Fix.TURN_LEFT, Fix.TURN_RIGHT, Fix.KEEP_BOXES
    return Fix.TURN_RIGHT, Fix.TURN_LEFT, Fix.KEEP_BOXES


def apply_fix(
    project: Project, key: str, fix: Fix, version: str | None, spellings: Mapping[str, str]
) -> Applied | None:
    """`version` is that of the labels for which the fix was offered. None if nothing had to change."""
    if fix is Fix.SET_ASIDE:
        return _set_aside(project, key)
    with changing(project, key, version) as (path, old):
        if old is None:
            raise FloraError("The photo has no label file of its own. Import its labels first.")
        size = photo_size(project.photo_path(key))
        file = parse(project, key, path, old, size)
        if labels_from(project, path, file.content, size).partly_understood:
            raise FloraError(
                "The file has entries that floragui does not understand, so it is left as it is."
            )
        if fix is Fix.RESPELL:
            wanted = {spellings[label] for label in file.content.label if label in spellings}
            file.context = file.context._replace(classes=class_list_including(project, path, sorted(wanted)))
        new = file.rewritten(_replacements(file, fix, size, spellings), [], file.content.verified)
        before = replace_file(project, key, path, old, new)
        return Rewritten(key, before, version_of(new)) if before else None


def _replacements(file: LabelFile, fix: Fix, size: Size, spellings: Mapping[str, str]) -> dict[int, object]:
    content = file.content
    places = np.array(content.places, int)
    shown, visible = as_shown(content.xyxy, size)
    changes: dict[int, Change] = {}
    match fix:
        case Fix.DROP_ENTRIES:
            # On a resized photo, boxes outside it are sound ones that only need scaling.
            outside = places[~visible].tolist() if content.size in (None, size) else []
            return dict.fromkeys([*content.faults, *outside])
        case Fix.DROP_REPEATS:
            repeats = repeated_rows(Boxes.of(shown, content.label)[visible])
            return dict.fromkeys(places[visible][repeats].tolist())
        case Fix.RESPELL:
            labels = zip(content.places, content.label, strict=True)
            changes = {place: Change(label=spellings[label]) for place, label in labels if label in spellings}
        case Fix.TIDY:
            changes = _moves(places, shown, is_untidy(content.xyxy, shown) & visible)
        case Fix.SCALE | Fix.TURN_RIGHT | Fix.TURN_LEFT:
            changes = _moves(places, *as_shown(_refitted(content, fix, size), size))
    if fix not in (Fix.TIDY, Fix.RESPELL):
        file.record_photo_size()
    return {place: file.changed(file.records[place], change) for place, change in changes.items()}


def _moves(places: np.ndarray, corners: np.ndarray, chosen: np.ndarray) -> dict[int, Change]:
    moves = zip(places[chosen].tolist(), corners[chosen].tolist(), strict=True)
    return {place: Change(corners=box) for place, box in moves}


def _refitted(content: ParsedLabels, fix: Fix, size: Size) -> np.ndarray:
    x, y = (content.xyxy.reshape(-1, 2) / (content.size or size)).T
    turned = {Fix.SCALE: (x, y), Fix.TURN_RIGHT: (1 - y, x), Fix.TURN_LEFT: (y, 1 - x)}[fix]
    return (np.column_stack(turned) * size).reshape(-1, 4)


def _set_aside(project: Project, key: str) -> SetAside | None:
    project.require_writable()
    with project.saving:
        try:
            read_labels(project, key)
        except BadFile as error:
            path = project.label_path(key)
            if path is None or error.path != path or not project.label_file(key):
                raise
            moved_to = path.with_name(path.name + _SET_ASIDE_SUFFIX)
            while moved_to.exists():
                moved_to = moved_to.with_name(moved_to.name + _SET_ASIDE_SUFFIX)
            path.rename(moved_to)
            return SetAside(key, path, moved_to)
    return None
