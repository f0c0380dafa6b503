"""Draws photos at random for a person to review, and corrects the model's counts by the outcome."""

import datetime
import secrets
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile, zip_longest

import numpy as np

from floragui.analysis.audit import TRUSTED_SAMPLE, Corrected, Sample, corrected_mean, reviews_needed
from floragui.analysis.density import densities
from floragui.analysis.intervals import Estimates
from floragui.core.errors import FloraError
from floragui.core.text import natural_order
from floragui.core.translation import translate
from floragui.project.labels.classes import renamed_classes
from floragui.project.project import Project
from floragui.project.trial.sample import AuditSample, Group, Unit, read_sample, store_sample
from floragui.workflows.results.count import ALL_CLASSES, Counts, names_differ_wording
from floragui.workflows.results.study import Study


@dataclass(frozen=True)
class SampleOptions:
    within: str = "study"  # or each "date", or each "treatment" or "plot" on each date
    date: str | None = None  # only the photos of this date
    seed: int | None = None


def draw_sample(counts: Counts, options: SampleOptions) -> AuditSample:
    """Shuffle the photos that only the model has counted, and store that order over any earlier one."""
    study, model = counts.study, counts.predictions
    if options.date and options.date not in counts.design.dates:
        raise FloraError(f"The layout has no plot on {options.date}. Write the date as YYYY-MM-DD.")
    if counts.names_differ:
        raise FloraError(translate("Results", "Match the model's classes to yours before you draw a sample."))
    # Classes that the model does not know have no count to correct.
    classes = [label for label in model.classes if label in counts.classes] if model else []
    units: dict[tuple[str, str], dict[object, Unit]] = defaultdict(lambda: defaultdict(list))
    for number in np.flatnonzero(counts.entered):
        row = study.rows[number]
        if options.date in (None, row.date):
            date = "" if options.within == "study" and not options.date else row.date
            name = {"plot": row.plot, "treatment": row.treatment}.get(options.within, "")
            units[date, name][row.date, row.plot, row.plant, row.source_photo].append(study.photos[number])

    seed = secrets.randbelow(10**6) if options.seed is None else options.seed
    random, groups = np.random.default_rng(seed), []
    for date, name in sorted(units, key=lambda group: (group[0], natural_order(group[1]))):
        known = [unit for unit in units[date, name].values() if _reviewed(study, unit)]
        rest = [unit for unit in units[date, name].values() if not _reviewed(study, unit)]
        groups.append(Group(date, name, known, [rest[place] for place in random.permutation(len(rest))]))
    if model is None or not classes or not any(group.drawn for group in groups):
        text = translate(
            "Results", "No photo here is counted by a model alone, so there is nothing to audit."
        )
        raise FloraError(text)

    per_photo = np.column_stack([counts.per_photo(label) for label in classes])
    keys = [key for group in groups for unit in group.drawn for key in unit]
    draw = AuditSample(
        seed,
        datetime.date.today().isoformat(),
        "date" if options.date and options.within == "study" else options.within,
        model.run.info.model,
        counts.thresholds,
        classes,
        groups,
        {key: per_photo[study.numbers[key]].astype(int).tolist() for key in keys},
    )
    store_sample(study.project, draw)
    return draw


def current_sample(project: Project) -> AuditSample | None:
    """The stored draw, under the names that its classes have now."""
    draw, renamed = read_sample(project), renamed_classes(project)
    return draw and replace(draw, classes=[renamed.get(label, label) for label in draw.classes])


class Audit:
    """Where a draw stands now, for one class or for all that the model counts."""

    def __init__(self, counts: Counts, draw: AuditSample, label: str | None = ALL_CLASSES) -> None:
        self.counts, self.draw, self.label = counts, draw, label
        study = self._study = counts.study
        chosen = [label in (ALL_CLASSES, name) for name in draw.classes]
        _, by_class = study.person_counts
        # Classes may have been matched since the draw, which keeps the names that they had then.
        model = counts.predictions
        now = [
            model.class_map.get(name, name) if model and name not in model.classes else name
            for name in draw.classes
        ]
        if by_class and by_class.keys().isdisjoint(now):
            raise FloraError(names_differ_wording())
        names = {name for name, wanted in zip(now, chosen, strict=True) if wanted}
        self._person = sum((by_class[name] for name in names & by_class.keys()), np.zeros(len(study.photos)))
        self._detector = np.full(len(study.photos), np.nan)
        present = [key for key in draw.counts if key in study.numbers]
        frozen = np.array([draw.counts[key] for key in present]).reshape(-1, len(chosen))
        self._detector[[study.numbers[key] for key in present]] = frozen[:, chosen].sum(axis=1)
        self._with_area = {study.photos[number] for number in np.flatnonzero(~np.isnan(counts.areas))}

        self.groups = [group for group in map(self._as_it_stands, draw.groups) if group.known or group.drawn]
        if not self.groups:
            raise FloraError(
                translate("Results", "None of the audit's photos can be counted now. Draw anew.")
            )
        # A review counts only once the shuffled order has reached it: photos picked by eye are not random.
        self.reviewed = [list(takewhile(lambda unit: _reviewed(study, unit), g.drawn)) for g in self.groups]
        self.samples = [
            Sample(
                self._values(group.known, self._person),
                self._values(group.drawn, self._detector),
                self._values(reviewed, self._person),
            )
            for group, reviewed in zip(self.groups, self.reviewed, strict=True)
        ]

    @property
    def reviews(self) -> int:
        return sum(map(len, self.reviewed))

    @cached_property
    def overall(self) -> Corrected:
        return corrected_mean(self.samples)

    def reviews_needed(self, percent: float) -> int | None:
        """A forecast of how many more bring the interval within this many per cent of the mean."""
        more = reviews_needed(self.samples, abs(self.overall.mean) * percent / 100)
        # A few reviews that happen to agree must not end the audit.
        least = min(TRUSTED_SAMPLE, sum(len(group.drawn) for group in self.groups)) - self.reviews
        return None if more is None else max(more, least)

    def waiting(self) -> Iterator[str]:
        """The photos to review, from the groups in turn. None of them may be skipped."""
        turns = zip_longest(*(group.drawn for group in self.groups), fillvalue=())
        return (key for units in turns for unit in units for key in unit if key not in self._study.labelled)

    def next_unlabelled(self) -> str | None:
        """Goes by the label files, so it moves on as photos are accepted."""
        return next((key for key in self.waiting() if not self._study.project.label_path(key)), None)

    def queue(self, length: int) -> list[str]:
        return list(islice(self.waiting(), length))

    def field_estimates(self) -> Estimates | None:
        """Each group's corrected mean over its replicates, with the audit's error added to theirs.

        None where a group spans dates, which no field mean may do.
        """
        design, areas = self.counts.design, self.counts.areas
        if not design.visits or (self.draw.within == "study" and len(design.dates) > 1):
            return None
        corrected = np.full(len(areas), np.nan)
        for group, reviewed, sample in zip(self.groups, self.reviewed, self.samples, strict=True):
            rest, exact = self._numbers(group.drawn), self._numbers([*group.known, *reviewed])
            corrected[rest] = self._detector[rest] + sample.correction * areas[rest]
            corrected[exact] = self._person[exact]
        levels = densities(design, corrected, areas)
        if self.draw.within == "plot":
            found, names = levels.plots, [(visit.date, visit.plot) for visit in design.visits]
        elif self.draw.within == "treatment":
            found, names = levels.treatments, design.treatment_dates
        else:
            found, names = (
                levels.dates,
                [(date if self.draw.within == "date" else "", "") for date in design.dates],
            )
        numbers = {name: number for number, name in enumerate(names)}
        places = [numbers.get((group.date, group.name), -1) for group in self.groups]
        audit_error = np.array([corrected_mean([sample]).half_width for sample in self.samples])
        value = np.append(found.value, np.nan)[places]
        half_width = np.hypot(np.append(found.half_width, np.nan)[places], audit_error)
        unaudited = np.isnan([sample.correction for sample in self.samples])
        return Estimates(np.append(found.n, 0)[places], np.where(unaudited, np.nan, value), half_width)

    @property
    def notes(self) -> list[str]:
        open_samples = [sample for sample in self.samples if not sample.complete]
        notes = []
        if any(len(sample.person) < 2 for sample in open_samples):
            notes.append(translate("Results", "There is no interval until each group has two reviews."))
        elif any(len(sample.person) < TRUSTED_SAMPLE for sample in open_samples):
            text = translate(
                "Results", "An interval that rests on fewer than {count} reviews may be too narrow."
            )
            notes.append(text.format(count=TRUSTED_SAMPLE))
        if any(sample.spread < 1e-12 for sample in open_samples):
            text = translate(
                "Results",
                "Every review changed the count by the same amount, so the interval has no width. "
                "Search each photo for missed buds, and review more.",
            )
            notes.append(text)
        early = (
            sum(_reviewed(self._study, unit) for group in self.groups for unit in group.drawn) - self.reviews
        )
        if early:
            text = translate(
                "Results", "Reviewed out of turn, and not used until the draw reaches them: {count} photos."
            )
            notes.append(text.format(count=early))
        return notes

    def _as_it_stands(self, group: Group) -> Group:
        """Without the photos that have since been deleted, or have lost their area or their labels."""

        def present(units: list[Unit]) -> list[Unit]:
            return [kept for unit in units if (kept := [key for key in unit if key in self._with_area])]

        known = [unit for unit in present(group.known) if _reviewed(self._study, unit)]
        return Group(group.date, group.name, known, present(group.drawn))

    def _numbers(self, units: list[Unit]) -> np.ndarray:
        return np.array([self._study.numbers[key] for unit in units for key in unit], int)

    def _values(self, units: list[Unit], per_photo: np.ndarray) -> np.ndarray:
        numbers, unit = (
            self._numbers(units),
            np.repeat(np.arange(len(units)), np.fromiter(map(len, units), int)),
        )
        return np.bincount(unit, per_photo[numbers]) / np.bincount(unit, self.counts.areas[numbers])


def current_audits(counts: Counts) -> list[Audit]:
    """One for each class, or none if no sample was drawn. Raises if nothing can be made of it any more."""
    draw = current_sample(counts.study.project)
    return [Audit(counts, draw, label) for label in draw.classes] if draw else []


def _reviewed(study: Study, unit: Unit) -> bool:
    return all(key in study.labelled for key in unit)
