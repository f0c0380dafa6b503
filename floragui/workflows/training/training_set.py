"""Gathers what a training may learn from: only photos that a person has labelled or reviewed."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError, Problem
from floragui.core.progress import SILENT, Progress
from floragui.project.labels.index import all_labels
from floragui.project.photos import PhotoIndex
from floragui.project.project import Project
from floragui.project.trial.layout import read_layout
from floragui.project.trial.origins import with_origins
from floragui.project.trial.splits import split_photos

_FEWEST_BOXES = 10


@dataclass(frozen=True)
class TrainingSet:
    train: dict[str, Boxes]
    val: dict[str, Boxes]
    boxes_per_class: dict[str, int]  # in `train`
    unused_classes: list[str]  # named in the project, but with no box to learn from
    fingerprints: dict[str, str]
    problems: list[Problem]


def training_set(project: Project, seen: Collection[str] = (), progress: Progress = SILENT) -> TrainingSet:
    """`seen` holds the fingerprints of photos that the starting model was trained on."""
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
    known = set(seen)
    rows = with_origins(boxes, layout)
    split = split_photos(boxes, rows, {key for key in boxes if fingerprints[key] in known})

    counts: Counter[str] = Counter()
    for key in split.train:
        counts.update(boxes[key].counts())
    if counts.total() < _FEWEST_BOXES or not any(len(boxes[key]) for key in split.val):
        raise FloraError(
            f"There are too few labels to train on (labelled photos: {len(boxes)}, boxes: "
            f"{sum(map(len, boxes.values()))}). Training needs at least {_FEWEST_BOXES} boxes, and one more "
            "photo with boxes to judge the model by. About 30 corrected photos make a useful model."
        )
    named = dict.fromkeys(
        [*project.class_names, *sorted({name for one in boxes.values() for name in one.counts()})]
    )
    return TrainingSet(
        {key: boxes[key] for key in split.train},
        {key: boxes[key] for key in split.val},
        {name: counts[name] for name in named if counts[name]},
        [name for name in named if not counts[name]],
        fingerprints,
        problems + split.problems,
    )
