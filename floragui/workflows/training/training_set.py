"""Gathers what a training may learn from: only photos that a person has labelled or reviewed."""

import time
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError, Problem
from floragui.core.progress import SILENT, Progress
from floragui.project.editing.review import provenances
from floragui.project.labels.classes import Renames
from floragui.project.labels.index import all_labels
from floragui.project.photos import PhotoIndex
from floragui.project.project import Project
from floragui.project.trial.layout import read_layout
from floragui.project.trial.origins import with_origins
from floragui.project.trial.splits import split_photos

# Of fewer photos, one or two held out would judge little, and be sorely missed.
_FEWEST_TO_HOLD_OUT = 10
_FEWEST_WITH_EVERY_CLASS = 3  # or a stray box of a new class would leave almost nothing to learn from


@dataclass(frozen=True)
class TrainingSet:
    train: dict[str, Boxes]
    val: dict[str, Boxes]  # these choose the weights and thresholds; there may be none
    test: dict[str, Boxes]  # these only measure the result
    boxes_per_class: dict[str, int]  # in `train`
    unused_classes: list[str]  # named in the project, but with no box to learn from
    fingerprints: dict[str, str]
    problems: list[Problem]
    read_at: float  # by `time.time`; classes renamed before then already have their new names here
    val_has_dots: bool = False  # then nobody has judged how its boxes fit


def training_set(project: Project, seen: Collection[str] = (), progress: Progress = SILENT) -> TrainingSet:
    """`seen` holds the fingerprints of photos that the starting model was trained on."""
    read_at = time.time()
    labels, problems = all_labels(project, progress)
    layout = read_layout(project)
    if layout.problems and not layout.rows:
        first = layout.problems[0]
        raise FloraError(f"The layout may say which photos to hold out. {first.file}: {first.message}")
    # Labels that are misplaced or could not be read are among the problems, and would teach wrongly.
    placed = [key for key, each in labels.items() if not (each.labelled_size or each.incomplete)]
    fingerprints = PhotoIndex(project).fingerprints(placed)
    problems += [Problem(key, "The photo cannot be opened.") for key in placed if key not in fingerprints]
    boxes = {key: labels[key].boxes for key in fingerprints}
    rows = with_origins(boxes, layout)
    split = split_photos(boxes, rows, set(PhotoIndex(project).among(boxes, seen)))

    train, val = split.train, split.val
    test = boxes.keys() - {*train, *val}
    # A class that nobody looked for would be taught, and judged, as absent.
    made, renames = provenances(project), Renames.read(project)
    used = {name for one in boxes.values() for name in one.counts()}
    partial = {
        key for key in made.keys() & boxes if made[key].unsought(used - boxes[key].counts().keys(), renames)
    }
    if len(boxes) - len(partial) >= _FEWEST_WITH_EVERY_CLASS and set(train) - partial:
        train, val, test = (
            [k for k in train if k not in partial],
            [k for k in val if k not in partial],
            test - partial,
        )
    is_asked_for = any(rows[key].split == "val" for key in val if key in rows)
    is_too_few = len(train) + len(val) < _FEWEST_TO_HOLD_OUT and not is_asked_for
    if is_too_few or not any(len(boxes[key]) for key in val):
        train, val = [key for key in boxes if key in train or (key in val and not is_asked_for)], []

    counts: Counter[str] = Counter()
    for key in train:
        counts.update(boxes[key].counts())
    if not counts:
        if any(map(len, boxes.values())):
            raise FloraError(
                "Every photo with boxes is set aside as val or test, so none is left to learn from. "
                "Set the split of at least one to train."
            )
        raise FloraError("There are too few labels to train on. Box everything on one photo first.")
    named = dict.fromkeys(
        [*project.class_names, *sorted({name for one in boxes.values() for name in one.counts()})]
    )
    return TrainingSet(
        {key: boxes[key] for key in train},
        {key: boxes[key] for key in val},
        {key: boxes[key] for key in sorted(test)},
        {name: counts[name] for name in named if counts[name]},
        [name for name in named if not counts[name]],
        fingerprints,
        problems + split.problems,
        read_at,
        any(key in made and made[key].as_dots for key in val),
    )
