"""A run as the project uses it, alike in suggestions, counts and scores."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.thresholds import Thresholds
from floragui.project.labels.classes import Renames
from floragui.project.project import Project
from floragui.project.runs.run import Run

_KIND, _MATCHED_AT = "class_map", "matched at"


@dataclass(frozen=True, eq=False)
class Predictions:
    """A box counts if it reaches the threshold of the model's own class, even where classes are merged."""

    run: Run
    thresholds: Thresholds
    class_map: dict[str, str]  # the project's name for each of the model's classes; "" leaves it out

    @classmethod
    def of(
        cls,
        project: Project,
        run: Run,
        matches: Mapping[str, str] | None = None,
        renames: Renames | None = None,
    ) -> Self:
        """Each class as it was matched, and then as that was renamed. `matches` are in today's names."""
        renames = renames or Renames.read(project)
        class_map = renames.for_model(run.info.classes, run.model_made_at)
        matched_at = project.state.get(_MATCHED_AT, run.info.model_hash, {})
        for name, own in read_matches(project, run).items():
            class_map[name] = renames.since(matched_at.get(name, 0)).get(own, own)
        class_map |= matches or {}
        return cls(run, run.thresholds, {name: class_map[name] for name in run.info.classes})

    @property
    def classes(self) -> list[str]:
        """Under the project's names."""
        return [name for name in dict.fromkeys(self.class_map.values()) if name]

    def model_classes(self, label: str | None = None) -> list[str]:
        """The model's classes that count as `label`, or as any class."""
        return [name for name, own in self.class_map.items() if own and label in (None, own)]

    @property
    def lowest_thresholds(self) -> dict[str, float]:
        """For each of the project's classes, the score below which no box counts."""
        return {own: min(map(self.thresholds.__getitem__, self.model_classes(own))) for own in self.classes}

    def at(self, thresholds: Mapping[str, float]) -> Self:
        return replace(self, thresholds=Thresholds(self.thresholds | dict(thresholds)))

    def wanted(self, boxes: Boxes) -> Boxes:
        """A run's boxes without the classes that are left out."""
        kept = tuple(self.model_classes())
        if len(kept) == len(self.class_map):
            return boxes
        boxes = boxes.with_names(kept)
        return replace(boxes[np.flatnonzero(boxes.class_id < len(kept))], names=kept)

    def in_project_names(self, boxes: Boxes) -> Boxes:
        if all(name == own for name, own in self.class_map.items()):
            return boxes
        return self.wanted(boxes).renamed(self.class_map)

    def counted(self, boxes: Boxes) -> Boxes:
        return self.in_project_names(boxes[np.flatnonzero(boxes.reaches(self.thresholds))])


def read_matches(project: Project, run: Run) -> dict[str, str]:
    """What the user has said that the model's classes are."""
    return project.state.get(_KIND, run.info.model_hash, {})


def store_matches(project: Project, run: Run, matches: Mapping[str, str], at: float | None = None) -> None:
    """`matches` are in the names of that moment of `Renames`; by default in today's."""
    model, at = run.info.model_hash, Renames.read(project).now if at is None else at
    project.state.change(
        {
            (_KIND, model): read_matches(project, run) | dict(matches),
            (_MATCHED_AT, model): project.state.get(_MATCHED_AT, model, {}) | dict.fromkeys(matches, at),
        }
    )
