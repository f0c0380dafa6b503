"""Everything that results are made from, read once: people's boxes, a model's boxes, frames and layout."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from floragui.analysis.design import Design
from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError, Problem
from floragui.core.frame import Frame, in_frame, quadrants
from floragui.core.progress import SILENT, Progress
from floragui.formats.photos.decode import photo_size
from floragui.project.fingerprints import Fingerprints
from floragui.project.labels.index import all_labels
from floragui.project.labels.read import Labels, read_labels
from floragui.project.project import Project
from floragui.project.runs.class_map import stored_names, wanted
from floragui.project.runs.store import Run
from floragui.project.trial.frames import all_frames
from floragui.project.trial.layout import Layout, Row, read_layout
from floragui.project.trial.settings import StudySettings, read_settings


@dataclass
class Study:
    project: Project
    settings: StudySettings
    layout: Layout
    frames: dict[str, Frame]
    label_problems: list[Problem]
    labelled: dict[str, Boxes] = field(default_factory=dict)
    misplaced: set[str] = field(default_factory=set)  # resized or turned after they were labelled
    unusable: set[str] = field(default_factory=set)  # have a label file that gives no count
    _tallies: dict[str, dict[str, int]] = field(default_factory=dict)
    _sizes: dict[str, tuple[int, int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.photos = list(self.project.photos)
        self.numbers = {key: number for number, key in enumerate(self.photos)}
        self.rows = [self.layout.rows.get(key) or Row(source_photo=key) for key in self.photos]
        self.design = Design(self.photos, self.layout.rows)
        self.fingerprints = Fingerprints(self.project)

    @property
    def problems(self) -> list[Problem]:
        return [*self.label_problems, *self.layout.problems]

    def reread(self, keys: Iterable[str]) -> None:
        """Take in edits to a few photos."""
        for key in keys:
            self.__dict__.pop("person_counts", None)
            self._tallies.pop(key, None)
            self.labelled.pop(key, None)
            self.misplaced.discard(key)
            self.unusable.discard(key)
            if key not in self.numbers or (path := self.project.label_path(key)) is None:
                continue
            file = self.project.name_of(path)
            self.label_problems = [problem for problem in self.label_problems if problem.file != file]
            try:
                if labels := read_labels(self.project, key):
                    self.take(key, labels)
                    self.label_problems += labels.problems
            except FloraError as error:
                self.label_problems.append(Problem(file, str(error)))
            if key not in self.labelled:
                self.unusable.add(key)

    def take(self, key: str, labels: Labels) -> None:
        if labels.labelled_size:
            self.misplaced.add(key)
        # Misplaced boxes can still be counted, unless some fell off, or a frame decides which count.
        if not (labels.incomplete or (labels.labelled_size and key in self.frames)):
            self.labelled[key] = labels.boxes

    def use_settings(self, settings: StudySettings) -> None:
        self.settings = settings
        self.__dict__.pop("areas", None)

    @cached_property
    def person_counts(self) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """Which photos are labelled, and for each class that people have used, its count per photo."""
        labelled, counts = np.zeros(len(self.photos), bool), {}
        for key, boxes in self.labelled.items():
            if key not in self._tallies:
                self._tallies[key] = self.in_frame(key, boxes).counts()
            labelled[self.numbers[key]] = True
            for label, count in self._tallies[key].items():
                if label not in counts:
                    counts[label] = np.zeros(len(self.photos))
                counts[label][self.numbers[key]] = count
        order = dict.fromkeys([*self.project.class_names, *sorted(counts)])
        return labelled, {label: counts[label] for label in order if label in counts}

    @cached_property
    def areas(self) -> np.ndarray:
        """The counted area of each file in m², or NaN."""
        settings, sources = self.settings, [row.source_photo for row in self.rows]
        _, source, files = np.unique(np.array(sources, str), return_inverse=True, return_counts=True)

        def area(key: str, row: Row, is_tile: bool) -> float | None:
            if key in self.layout.unknown_area:
                return None
            # A tile shows only a part of the frame, so the frame's size says nothing about it.
            whole_frame = key in self.frames or (settings.cropped_to_frame and not is_tile)
            return row.area_m2 or settings.area_m2 or (settings.frame_m2 if whole_frame else None)

        return np.array(list(map(area, self.photos, self.rows, (files[source] > 1).tolist())), float)

    def in_frame(self, key: str, boxes: Boxes) -> Boxes:
        return in_frame(boxes, self.frames.get(key))

    def quadrants(self, key: str, boxes: Boxes) -> np.ndarray:
        """Without a frame this reads the photo's size, and so can raise FloraError."""
        if key not in self.frames and key not in self._sizes:
            self._sizes[key] = photo_size(self.project.photo_path(key))
        return quadrants(boxes.centres, self._sizes.get(key, (0, 0)), self.frames.get(key))


def load_study(project: Project, date_order: str | None = None, progress: Progress = SILENT) -> Study:
    labels, problems = all_labels(project, progress)
    layout = read_layout(project, date_order)
    study = Study(project, read_settings(project), layout, all_frames(project), problems)
    for key, found in labels.items():
        study.take(key, found)
    lacking = {*project.labelled_at_opening(), *labels}.difference(study.labelled)
    study.unusable = {key for key in lacking if key in study.numbers and project.label_path(key)}
    return study


def check_class_map(class_map: Mapping[str, str] | None, runs: Sequence[Run]) -> None:
    """A misspelt name would otherwise change nothing, unnoticed."""
    known = dict.fromkeys(name for run in runs for name in run.info.classes)
    if runs and (unknown := [name for name in class_map or () if name not in known]):
        raise FloraError(f"The model has no class “{unknown[0]}” to map. Its classes: {', '.join(known)}.")


class RunScores:
    """One run. Only its scores stay in memory, since a season's boxes can take gigabytes."""

    def __init__(self, study: Study, run: Run, class_map: Mapping[str, str] | None = None) -> None:
        self.run, self._study = run, study
        self._scores: dict[str, tuple[np.ndarray, np.ndarray]] | None = None
        self._predicted = np.zeros(len(study.photos), bool)
        self.class_map = stored_names(study.project, run, class_map)
        self.classes = [label for label in dict.fromkeys(self.class_map.values()) if label]

    def each(self, keys: Sequence[str]) -> Iterator[tuple[str, Boxes]]:
        """The boxes inside each frame, under the model's own class names, as its thresholds are."""
        return ((key, self._study.in_frame(key, boxes)) for key, boxes in self.run.each(keys))

    def in_project_names(self, boxes: Boxes) -> Boxes:
        if all(self.class_map.get(name, name) == name for name in boxes.names):
            return boxes
        return wanted(boxes, self.class_map).renamed(self.class_map)

    def read_scores(self, progress: Progress = SILENT) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """For each class, the scores of all photos end to end, and how many of them each photo has."""
        if self._scores is None:
            study, names = self._study, self.run.info.classes
            parts = {name: [np.zeros(0, np.float32)] for name in names if self.class_map[name]}
            lengths = {name: np.zeros(len(study.photos), int) for name in parts}
            for batch in self.run.batches(study.photos):
                photos = [study.numbers[key] for key in batch.keys]
                progress.step(photos[0], len(study.photos), "Reading predictions")
                self._predicted[photos] = True
                inside = batch.in_frames(study.frames)
                for name, scores in parts.items():
                    chosen = inside & (batch.boxes.class_id == names.index(name))
                    scores.append(batch.boxes.score.compress(chosen))
                    lengths[name][photos] = batch.totals(chosen)
            self._scores = {name: (np.concatenate(parts[name]), lengths[name]) for name in parts}
        return self._scores

    @property
    def predicted(self) -> np.ndarray:
        self.read_scores()
        return self._predicted

    def counts(self, thresholds: Mapping[str, float]) -> dict[str, np.ndarray]:
        """For each class, by the project's name, the count inside each photo's frame."""
        counts = {label: np.zeros(len(self._study.photos)) for label in self.classes}
        for name, (scores, lengths) in self.read_scores().items():
            starts, kept = np.cumsum(lengths) - lengths, scores >= np.float32(thresholds[name])
            counts[self.class_map[name]][lengths > 0] += np.add.reduceat(
                kept, starts[lengths > 0], dtype=np.int32
            )
        return counts
