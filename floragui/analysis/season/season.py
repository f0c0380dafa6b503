"""Each plot's 50% date, peak and rate, and their means over series of plots, such as treatments."""

from dataclasses import replace
from enum import Enum, StrEnum, auto
from functools import cached_property, partial

import numpy as np

from floragui.analysis.season.curves import CENTRE, PEAK, Curves, Shape, fit_curves
from floragui.analysis.trial.groups import group_averages, group_sums
from floragui.analysis.trial.intervals import Estimates, group_means, t_975
from floragui.analysis.trial.pooling import variance_between

# Student's t for the misfit of a series' curve. It is only a floor under an interval with a t of its own.
MISFIT_T = 3
_MOST_UNEXPLAINED = 0.15
# As parts of the peak: where the first visit and the highest one must lie, and what counts as on the rise.
_FIRST_BELOW, _HIGHEST_ABOVE, _ON_THE_RISE = 0.4, 0.9, (0.06, 0.94)


class Measure(StrEnum):
    HALF_DATE = "half_date"  # of a density, when it reaches half its peak; of a share, when it reaches 50%
    PEAK = "peak"
    RATE = "rate"  # the steepest rise, a day
    PEAK_DATE = "peak_date"  # only of what falls again


class Obstacle(Enum):
    """Why the visits do not give a figure."""

    FEW_VISITS = auto()
    UNCHECKED = auto()
    NO_CURVE = auto()
    STILL_RISING = auto()
    BEGAN_LATE = auto()
    BETWEEN_VISITS = auto()
    NOT_REACHED = auto()
    OUT_OF_SIGHT = auto()  # of a forecast
    MAY_FALL_SHORT = auto()


class Season:
    """`sets` is (set of completed counts, plot, date), with NaN where a plot has no checked figure.

    `days` is (plot, date), and `plot_series` gives each plot's series, or -1.
    """

    def __init__(
        self, days: np.ndarray, sets: np.ndarray, plot_series: np.ndarray, is_share: bool, df: float = np.inf
    ) -> None:
        self.days, self.sets, self.plot_series, self.is_share, self.df = days, sets, plot_series, is_share, df
        self.series = int(plot_series.max()) + 1
        self._obstacles: dict[Measure, list[Obstacle | None]] = {}
        self._visited = ~np.isnan(sets[0])
        rough = self._mean_curves(Shape.LOGISTIC, sets[0])
        if _ends_lower(rough) and _fits_far_better(hump := self._mean_curves(Shape.HUMP, sets[0]), rough):
            rough = hump
        # One shape for the whole trial, so that its treatments' figures mean the same.
        self.shape = rough.shape
        fitting = rough.parameters[rough.unexplained < _MOST_UNEXPLAINED]
        usual = np.median(fitting if len(fitting) else rough.parameters, axis=0)
        self.plots = fit_curves(self.shape, days, sets[0], is_share, usual)
        # A plot that missed a visit must not pull that date's mean towards the other plots' level.
        self.filled = np.where(self._visited | (self.plots.df < 1)[:, None], sets[0], self.plots.fitted)
        self.means = rough if self._visited.all() else self._mean_curves(self.shape, self.filled)

    @property
    def measures(self) -> list[Measure]:
        return [one for one in Measure if one is not Measure.PEAK_DATE or self.shape is Shape.HUMP]

    @cached_property
    def has_curve(self) -> np.ndarray:
        """For each series."""
        return np.array([obstacle is None for obstacle in _obstacles_to_a_curve(self.means)])

    @cached_property
    def noise(self) -> np.ndarray:
        """(plot, date): each value's variance. A plot that fits its curve by luck gets the usual scatter."""
        own = self.plots.dispersions
        fitting = own[(self.plots.df > 0) & (self.plots.unexplained < 0.5)]
        return self.plots.variances * np.maximum(own, fitting.mean() if len(fitting) else 0)[:, None]

    def obstacles(self, measure: Measure) -> list[Obstacle | None]:
        """For each series."""
        if measure not in self._obstacles:
            self._obstacles[measure] = _obstacles(self.means, measure, self.is_share)
        return self._obstacles[measure]

    def plot_obstacles(self, measure: Measure) -> list[Obstacle | None]:
        """Its series' comes first, since one plot can seem by chance to have reached its peak."""
        of_series, own = [*self.obstacles(measure), None], _obstacles(self.plots, measure, self.is_share)
        return [of_series[series] or obstacle for series, obstacle in zip(self.plot_series, own, strict=True)]

    def of_plots(self, measure: Measure) -> Estimates:
        """A plot whose own visits fall short has no interval, but keeps its value if its series has one.

        To leave it out would keep the early plots and drop the late ones, and so move the mean.
        """
        quantity = partial(self._measured, measure)
        own = np.array([obstacle is None for obstacle in self.plot_obstacles(measure)])
        of_series = np.array([*(obstacle is None for obstacle in self.obstacles(measure)), False])
        fitted = (self.plots.df > 0) & (np.nan_to_num(self.sets[0]).max(axis=1) > 0)
        value = np.where(
            own | (of_series[self.plot_series] & fitted), quantity(self.plots.parameters), np.nan
        )
        # Refitting every set would take a hundred times as long, for a spread that is small and near linear.
        moved = np.einsum(
            "spv,pv->sp", np.nan_to_num(self.sets - self.sets[0]), self.plots.sensitivity(quantity)
        )
        within = np.where(own, self.plots.fit_variance(quantity, self.noise), np.nan)
        t = t_975(self.plots.df)
        half_width = np.sqrt(t**2 * within + t_975(self.df) ** 2 * variance_between(moved))
        n = self._visited.sum(axis=1)
        return Estimates(n, value + moved, half_width, t * np.sqrt(within), self.ceiling(measure))

    def of_series(self, measure: Measure) -> Estimates:
        """The mean of its plots, with the plot as the replicate."""
        means = group_means(self.plot_series, self.supported_sets(measure), self.series, self.df)
        half_width = np.maximum(means.half_width, self.least_half_width(measure))
        return replace(means, half_width=half_width, ceiling=self.ceiling(measure))

    def supported_sets(self, measure: Measure) -> np.ndarray:
        """(set, plot), blank for the plots of a series that has no such figure."""
        supported = np.array([*(obstacle is None for obstacle in self.obstacles(measure)), False])
        return np.where(supported[self.plot_series], self.of_plots(measure).sets, np.nan)

    def least_half_width(self, measure: Measure) -> np.ndarray:
        """What the plots share, such as a cold week or a curve of another shape, is not in their spread."""
        return MISFIT_T * np.sqrt(self.means.fit_variance(partial(self._measured, measure)))

    def ceiling(self, measure: Measure) -> float:
        return 1 if self.is_share and measure is Measure.PEAK else np.inf

    def _measured(self, measure: Measure, parameters: np.ndarray) -> np.ndarray:
        peak = np.exp(parameters[:, PEAK])
        if measure is Measure.HALF_DATE:
            return self.shape.day_at(parameters, 0.5 / peak if self.is_share else 0.5)
        if measure is Measure.PEAK:
            return np.minimum(peak, self.ceiling(measure))
        return self.shape.steepest(parameters) if measure is Measure.RATE else parameters[:, CENTRE]

    def _mean_curves(self, shape: Shape, values: np.ndarray) -> Curves:
        """Over the dates on which at least half of a series' plots were seen."""
        seen = group_sums(self.plot_series, self._visited.T, self.series).T
        plots = group_sums(self.plot_series, self._visited.any(axis=1), self.series)[:, None]
        means, days = (group_averages(self.plot_series, one.T, self.series).T for one in (values, self.days))
        return fit_curves(
            shape, days, np.where((seen > 0) & (2 * seen >= plots), means, np.nan), self.is_share
        )


def _ends_lower(curves: Curves) -> bool:
    last = curves.visited.cumsum(axis=1).argmax(axis=1)
    return bool(
        np.any(curves.values[np.arange(len(last)), last] < 0.8 * np.fmax.reduce(curves.values, axis=1))
    )


def _fits_far_better(curves: Curves, other: Curves) -> bool:
    judged = curves.df > 0
    return bool(np.nansum(curves.unexplained[judged]) < np.nansum(other.unexplained[judged]) / 4)


def _obstacles_to_a_curve(curves: Curves) -> list[Obstacle | None]:
    first = np.take_along_axis(curves.fitted, curves.visited.argmax(axis=1)[:, None], axis=1)[:, 0]
    rises = first < 0.8 * np.where(curves.visited, curves.fitted, 0).max(axis=1)
    fits = rises & (curves.unexplained < _MOST_UNEXPLAINED)
    return [
        Obstacle.FEW_VISITS if df < 1 else None if fit else Obstacle.NO_CURVE
        for df, fit in zip(curves.df, fits, strict=True)
    ]


def _obstacles(curves: Curves, measure: Measure, is_share: bool) -> list[Obstacle | None]:
    peak, centre = np.exp(curves.parameters[:, PEAK]), curves.parameters[:, [CENTRE]]
    parts = curves.fitted / peak[:, None]
    past_the_top = (curves.days > centre) & (curves.shape is Shape.HUMP)
    parts = np.where(curves.visited, np.where(past_the_top, 1, parts), np.nan)
    first, highest = np.fmin.reduce(parts, axis=1), np.fmax.reduce(parts, axis=1)
    on_the_rise = np.sum((parts > _ON_THE_RISE[0]) & (parts < _ON_THE_RISE[1]), axis=1)
    if is_share and measure is Measure.HALF_DATE:
        first *= peak
        checks = {Obstacle.NOT_REACHED: highest * peak < 0.55}
    else:
        # A last visit that is low by chance looks like the peak, but leaves the peak poorly known.
        peak_is_vague = curves.fit_variance(lambda parameters: parameters[:, PEAK]) > 0.15**2
        checks = {Obstacle.STILL_RISING: (highest < _HIGHEST_ABOVE) | (peak_is_vague & (highest < 0.97))}
    if measure is not Measure.PEAK:
        checks |= {Obstacle.BEGAN_LATE: first > _FIRST_BELOW, Obstacle.BETWEEN_VISITS: on_the_rise < 2}
    return [
        general or next((obstacle for obstacle, failed in checks.items() if failed[series]), None)
        for series, general in enumerate(_obstacles_to_a_curve(curves))
    ]
