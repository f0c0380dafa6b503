"""Counts per photo, and what follows from them for plots, treatments and dates."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from floragui.analysis.density import Levels, densities, shares
from floragui.analysis.intervals import group_sums
from floragui.analysis.treatments import Comparison, compare_treatments
from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError, Problem
from floragui.core.frame import in_frame, quadrants
from floragui.core.progress import SILENT, Progress
from floragui.core.thresholds import Thresholds
from floragui.core.translation import translate
from floragui.formats.photos.decode import photo_size
from floragui.project.photos import PhotoIndex
from floragui.project.project import Project
from floragui.project.runs.predictions import Predictions
from floragui.workflows.models import check_class_map, stored_run
from floragui.workflows.results.oddities import oddities, photos_in_two_plots
from floragui.workflows.results.run_scores import RunScores
from floragui.workflows.results.study import Study, load_study

# Stands for the sum over all classes, wherever one class could be named.
ALL_CLASSES = None


@dataclass(frozen=True)
class CountOptions:
    model: str | None = None
    area_m2: float | None = None
    date_order: str | None = None
    class_map: Mapping[str, str] | None = None


@dataclass(frozen=True)
class Coverage:
    """For each group: its photos, those that its figure rests on, and those of them a person reviewed."""

    photos: np.ndarray
    counted: np.ndarray
    reviewed: np.ndarray

    def wording(self, group: int = 0) -> str:
        return translate(
            "Results", "{counted} of {photos} photos counted, {reviewed} of them by a person"
        ).format(
            counted=f"{self.counted[group]:,}",
            photos=f"{self.photos[group]:,}",
            reviewed=f"{self.reviewed[group]:,}",
        )


class Counts:
    """A photo has a person's counts, or else the model's, or else none. None is NaN, and never zero."""

    def __init__(self, study: Study, predictions: Predictions | None, scores: RunScores | None) -> None:
        self.study, self.design, self.predictions, self.scores = study, study.design, predictions, scores
        self.thresholds = predictions.thresholds if predictions else Thresholds()
        self.by_person, person = study.person_counts
        self.by_model = scores.predicted & ~self.by_person if scores else np.zeros_like(self.by_person)
        # A person's labels that cannot be read are missing. The model's count must not stand in for them.
        self.by_model[[study.numbers[key] for key in study.unusable]] = False
        model = scores.counts(predictions) if scores and predictions and self.by_model.any() else {}
        # A person who writes "bud" where the model says "shoot" has not found zero shoots.
        self.names_differ = bool(person and model and not person.keys() & model.keys())
        self.classes = list(dict.fromkeys([*person, *model])) or list(study.project.class_names)
        self.unknown_to_model = [label for label in person if label not in model and self.by_model.any()]
        self._per_photo: dict[str | None, np.ndarray] = {}
        for label in self.classes:
            by_person = person.get(label, np.nan if self.names_differ else 0)
            by_model = np.where(self.by_model, model.get(label, np.nan), np.nan)
            self._per_photo[label] = np.where(self.by_person, by_person, by_model)
        self.counted = self.by_person | self.by_model
        self._per_photo[ALL_CLASSES] = sum(self._per_photo.values(), np.where(self.counted, 0, np.nan))

        self.in_scope = self.design.photo_visit >= 0 if self.design.visits else np.ones_like(self.counted)
        self.per_m2 = bool(np.isfinite(study.areas[self.in_scope]).any())
        self.areas = study.areas if self.per_m2 else np.ones(len(study.photos))
        self._quadrants: dict[str, list[list[int]] | None] = {}
        self._densities: dict[str | None, Levels] = {}
        self._comparisons: dict[tuple[str | None, str], Comparison | None] = {}

    @property
    def classes_or_all(self) -> Sequence[str | None]:
        """Photos in which nothing was found name no class, and yet have counts."""
        return [*self.classes] or [ALL_CLASSES]

    @property
    def entered(self) -> np.ndarray:
        """The photos that the figures rest on: with a count, an area and a place in the layout."""
        return self.counted & self.in_scope & ~np.isnan(self.areas)

    @property
    def unit(self) -> str:
        if self.per_m2:
            return translate("Results", "per m²")
        return (
            translate("Results", "per tile") if self.design.has_tiles else translate("Results", "per photo")
        )

    def per_photo(self, label: str | None) -> np.ndarray:
        return self._per_photo[label]

    def density(self, label: str | None) -> Levels:
        """Per m² if the study has areas, else per photo."""
        if label not in self._densities:
            self._densities[label] = densities(self.design, self.per_photo(label), self.areas)
        return self._densities[label]

    def share(self, label: str) -> Levels:
        # A photo without an area is left out, as it is from the densities.
        totals = np.where(np.isnan(self.areas), np.nan, self.per_photo(ALL_CLASSES))
        return shares(self.design, self.per_photo(label), totals)

    def comparison(self, label: str | None, date: str) -> Comparison | None:
        if (label, date) not in self._comparisons:
            self._comparisons[label, date] = self._compare(label, date)
        return self._comparisons[label, date]

    def _compare(self, label: str | None, date: str) -> Comparison | None:
        density, rank = self.density(label).plots.value, self.design.visit_treatment
        on_date = self.design.visit_date == self.design.dates.index(date)
        numbers = np.flatnonzero(on_date & (rank >= 0) & ~np.isnan(density))
        numbers = numbers[np.argsort(rank[numbers], kind="stable")]
        visits = [self.design.visits[number] for number in numbers]
        if len({bool(visit.block) for visit in visits}) > 1:
            return None
        return compare_treatments(density[numbers], [v.treatment for v in visits], [v.block for v in visits])

    def used(self, label: str | None) -> np.ndarray:
        return ~np.isnan(self.per_photo(label) + self.areas)

    def coverage(self, label: str | None, photo_group: np.ndarray, groups: int) -> Coverage:
        used = self.used(label)
        kinds = (np.ones_like(used), used, used & self.by_person)
        return Coverage(*(group_sums(photo_group, kind, groups).astype(int) for kind in kinds))

    def each(self, keys: Sequence[str]) -> Iterator[tuple[str, Boxes]]:
        """The boxes behind the counts of those of these photos that have any count."""
        study, model = self.study, self.predictions
        for key in keys:
            if key in study.labelled:
                yield key, study.counted_boxes(key)
        if model:
            for key, boxes in model.run.each([key for key in keys if self.by_model[study.numbers[key]]]):
                yield key, in_frame(model.counted(boxes), study.frames.get(key))

    def count_quadrants(self, keys: Sequence[str], progress: Progress = SILENT) -> None:
        """Worked out only on request, since it opens each photo for its size."""
        by_photo: dict[str, list[list[int]] | None] = dict.fromkeys(keys)
        for done, (key, boxes) in enumerate(self.each(keys)):
            progress.step(done, len(keys), "Counting quadrants")
            with suppress(FloraError):  # An unreadable photo is among the problems, and has blank quadrants.
                size, frame = photo_size(self.study.project.photo_path(key)), self.study.frames.get(key)
                cells = 4 * boxes.with_names(self.classes).class_id + quadrants(boxes.centres, size, frame)
                by_photo[key] = np.bincount(cells, minlength=4 * len(self.classes)).reshape(-1, 4).tolist()
        self._quadrants |= by_photo

    def in_quadrant(self, key: str, label: str | None, quadrant: int) -> int | None:
        if key not in self._quadrants:
            self.count_quadrants([key])
        if (by_class := self._quadrants[key]) is None:
            return None
        chosen = by_class if label is ALL_CLASSES else [by_class[self.classes.index(label)]]
        return sum(counts[quadrant] for counts in chosen)

    @cached_property
    def problems(self) -> list[Problem]:
        lacking = np.flatnonzero(self.counted & self.in_scope & np.isnan(self.areas))
        keys = [self.study.photos[number] for number in lacking]
        message = "It has no area while other photos do, so it is left out. Mark its frame, or give its area."
        unexplained = (key for key in keys if key not in self.study.layout.unknown_area)
        return [*self.study.problems, *(Problem(key, message) for key in unexplained)]

    @property
    def notes(self) -> list[str]:
        """What a reader must know to take these figures rightly."""
        notes = []
        if not self.per_m2 and self.study.settings.frame_cm:
            text = translate(
                "Results",
                "These are counts {unit}, not densities: mark the frame on the photos, or confirm under "
                "“Area and yield” that they are cropped to it. Tiles need an area of their own.",
            )
            notes.append(text.format(unit=self.unit))
        elif not self.per_m2:
            notes.append(
                translate("Results", "No area is known, so these are counts {unit}, not densities.").format(
                    unit=self.unit
                )
            )
        if self.names_differ:
            notes.append(names_differ_wording())
        elif self.unknown_to_model:
            text = translate(
                "Results", "The model does not know {classes}: only reviewed photos count for that."
            )
            notes.append(text.format(classes=", ".join(self.unknown_to_model)))
        if self.design.has_tiles:
            text = translate("Results", "A bud on a seam may be boxed in two tiles, so counts may run high.")
            notes.append(text)
        return notes + oddities(self.study)


def names_differ_wording() -> str:
    return translate(
        "Results",
        "The model and your labels have no class name in common, so they are counted apart. "
        "If they mean the same thing, match the model's classes to yours.",
    )


def count(project: Project, options: CountOptions, progress: Progress = SILENT) -> Counts:
    if options.area_m2 is not None and not 1e-9 < options.area_m2 < np.inf:
        raise FloraError("The area must be a number of square metres above 0.")
    run = stored_run(project, options.model)
    if options.model and run is None:
        message = f"There are no stored predictions by {options.model}. floragui detect makes them."
        progress.event("note", message=message)
    check_class_map(options.class_map, [run] if run else [])
    study = load_study(project, options.date_order, progress)
    if options.area_m2:
        study = replace(study, settings=replace(study.settings, area_m2=options.area_m2))
    return count_study(study, Predictions.of(project, run, options.class_map) if run else None, progress)


def count_study(study: Study, predictions: Predictions | None, progress: Progress = SILENT) -> Counts:
    """Reads the run, and looks whether damage explains the photos that have no count."""
    scores = RunScores(study, predictions, progress) if predictions else None
    uncounted = [
        key
        for number, key in enumerate(study.photos)
        if key not in study.label_files and not (scores and scores.predicted[number])
    ]
    damaged = tuple(PhotoIndex(study.project).unreadable(uncounted))
    study = replace(study, photo_problems=damaged, in_two_plots=tuple(photos_in_two_plots(study)))
    return Counts(study, predictions, scores)
