"""A trial's season: its visits laid out by plot and date, and its treatments compared."""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from floragui.analysis.anova.comparison import Comparison, compare_treatments
from floragui.analysis.estimate.figures import Basis, Figures
from floragui.analysis.season.flushes import highest_flush, latest_flush
from floragui.analysis.season.forecast import Forecast, forecast
from floragui.analysis.season.season import Measure, Obstacle, Season
from floragui.analysis.trial.design import Design
from floragui.analysis.trial.groups import group_averages
from floragui.analysis.trial.intervals import Estimates
from floragui.core.text import natural_order

_LEAST_SHARED_VISITS = 0.6


class SeriesKind(StrEnum):
    TREATMENT = "treatment"
    TRIAL = "trial"
    PLOT = "plot"  # where plots have dates of their own, as fixed cameras do


@dataclass(frozen=True)
class Summary:
    """One measure of each series or plot. Dates are in days since the first visit."""

    n: np.ndarray
    value: np.ndarray
    half_width: np.ndarray
    obstacles: Sequence[Obstacle | None]
    comparison: Comparison | None = None


def ordinal(date: str) -> int:
    return datetime.date.fromisoformat(date).toordinal()


def series_kind(design: Design) -> SeriesKind:
    if design.treatments:
        return SeriesKind.TREATMENT
    plots = len({visit.plot for visit in design.visits})
    shared = plots > 1 and len(design.visits) >= _LEAST_SHARED_VISITS * plots * len(design.dates)
    return SeriesKind.TRIAL if shared else SeriesKind.PLOT


class TrialSeason:
    """Of one density or share, whose `visits` are as `Design.visits`. Unchecked ones are left out.

    Of several flushes, the measures are of the highest, and forecasts of the latest.
    """

    def __init__(self, figures: Figures, visits: Estimates, is_share: bool) -> None:
        design = self._design = figures.design
        self.is_share, self.kind, self.origin = is_share, series_kind(design), ordinal(design.dates[0])
        treatment_of = {visit.plot: visit.treatment for visit in design.visits}
        self.plots = sorted(treatment_of, key=natural_order)
        self.plot_treatments = [treatment_of[plot] for plot in self.plots]
        self.names = {SeriesKind.TREATMENT: design.treatments, SeriesKind.PLOT: self.plots}.get(
            self.kind, [""]
        )
        numbers = {name: number for number, name in enumerate(self.names)}
        keys = self.plots if self.kind is SeriesKind.PLOT else self.plot_treatments
        plot_series = np.array([numbers.get(key, -1) for key in keys])

        numbers = {plot: number for number, plot in enumerate(self.plots)}
        plot, date = np.array([numbers[visit.plot] for visit in design.visits]), design.visit_date
        days = np.tile(np.array([ordinal(first) for first in design.dates], float), (len(self.plots), 1))
        days[plot, date] = [ordinal(visit.day) for visit in design.visits]
        unchecked = figures.is_unchecked(design.photo_visit, len(design.visits))
        sets = np.full((len(visits.sets), *days.shape), np.nan)
        sets[:, plot, date] = np.where(unchecked, np.nan, visits.sets)
        self._days, self._sets, self._plot_series = days - self.origin, sets, plot_series
        self._figures, self._summaries = figures, dict[Measure, Summary]()
        self.season = self._fitted(highest_flush)
        self.has_flushes = not np.array_equal(self.season.sets[0], sets[0], equal_nan=True)
        self.leaves_out_visits = bool(unchecked.any())
        self._photo_plot = np.append(plot, -1)[design.photo_visit]
        self._photo_series = np.append(plot_series, -1)[self._photo_plot]

    def of_plots(self, measure: Measure) -> Summary:
        plots = self.season.of_plots(measure)
        obstacles = self._blamed(self.season.plot_obstacles(measure), self._photo_plot)
        return Summary(plots.n, plots.value, plots.half_width, obstacles)

    def of_series(self, measure: Measure) -> Summary:
        if measure not in self._summaries:
            self._summaries[measure] = self._summarise(measure)
        return self._summaries[measure]

    def forecasts(self, target: float) -> list[Forecast]:
        season = self._fitted(latest_flush) if self.has_flushes else self.season
        found = [forecast(season, series, target) for series in range(len(self.names))]
        obstacles = self._blamed([one.obstacle for one in found], self._photo_series)
        return [one._replace(obstacle=obstacle) for one, obstacle in zip(found, obstacles, strict=True)]

    def bases(self, of_plots: bool = False) -> list[Basis]:
        """Of the visits that the curves rest on."""
        photo_group, curves = self._photo_series, self.season.means
        if of_plots:
            photo_group, curves = self._photo_plot, self.season.plots
        design, figures = self._design, self._figures
        left_out = np.append(figures.is_unchecked(design.photo_visit, len(design.visits)), False)[
            design.photo_visit
        ]
        has_enough = np.append(curves.df > 0, False)[photo_group]
        return figures.basis(np.where(left_out & has_enough, -1, photo_group), len(curves.df))

    def date(self, day: float) -> str:
        """Empty for NaN."""
        return datetime.date.fromordinal(self.origin + round(day)).isoformat() if abs(day) < 1e4 else ""

    def span(self, of_plots: bool) -> list[tuple[str, str]]:
        """The first and the last visit that each curve rests on."""
        curves = self.season.plots if of_plots else self.season.means
        days = np.where(curves.visited, curves.days, np.nan)
        return [(self.date(np.fmin.reduce(own)), self.date(np.fmax.reduce(own))) for own in days]

    def _fitted(self, choose: Callable[[np.ndarray], slice]) -> Season:
        """Plots that are compared are cut at the same dates, by their common mean."""
        values, sets = self._sets[0], np.full_like(self._sets, np.nan)
        if self.kind is SeriesKind.PLOT:
            for plot, own in enumerate(values):
                sets[:, plot, choose(own)] = self._sets[:, plot, choose(own)]
        else:
            flush = choose(group_averages(np.zeros(len(values), int), values.T, 1)[:, 0])
            sets[..., flush] = self._sets[..., flush]
        return Season(self._days, sets, self._plot_series, self.is_share, self._figures.completed.df)

    def _summarise(self, measure: Measure) -> Summary:
        season = self.season
        if self.kind is SeriesKind.PLOT:
            return self.of_plots(measure)
        means, obstacles = (
            season.of_series(measure),
            self._blamed(season.obstacles(measure), self._photo_series),
        )
        value, half_width = means.value.copy(), means.half_width.copy()
        found = compare_treatments(self._design.plan, self.plots, season.supported_sets(measure), season.df)
        if found:
            series = [self.names.index(name) for name in found.treatments]
            value[series] = found.means
            half_width[series] = np.maximum(
                found.high - found.means, season.least_half_width(measure)[series]
            )
        return Summary(means.n, value, half_width, obstacles, found)

    def _blamed(self, obstacles: Sequence[Obstacle | None], photo_group: np.ndarray) -> list[Obstacle | None]:
        unchecked = self._figures.is_unchecked(photo_group, len(obstacles))
        return [
            Obstacle.UNCHECKED if obstacle is Obstacle.FEW_VISITS and doubtful else obstacle
            for obstacle, doubtful in zip(obstacles, unchecked, strict=True)
        ]


def compare_shares(figures: Figures, shares: Estimates, date: str) -> Comparison | None:
    """Of the checked treatments, on the angles of the plots' shares, whose scatter is even."""
    design = figures.design
    checked = np.append(~figures.unchecked_treatments, False)[design.visit_treatment]
    visits = np.flatnonzero(checked & (design.visit_date == design.dates.index(date)))
    angles = np.arcsin(np.sqrt(np.clip(shares.sets[:, visits], 0, 1)))
    return compare_treatments(
        design.plan, [design.visits[n].plot for n in visits], angles, figures.completed.df
    )
