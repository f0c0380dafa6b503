"""When the mean of a series of plots reaches a chosen value."""

from typing import NamedTuple

import numpy as np

from floragui.analysis.season.curves import Shape, fit_curves
from floragui.analysis.season.season import MISFIT_T, Measure, Obstacle, Season
from floragui.analysis.trial.groups import group_averages
from floragui.analysis.trial.intervals import t_975
from floragui.analysis.trial.pooling import variance_between

# No curve is trusted further past the last visit than this part of the time that the visits span.
_HORIZON = 0.5
_POINTS = 600


class Forecast(NamedTuple):
    obstacle: Obstacle | None
    day: float = np.nan
    low: float = np.nan  # may be known where the day is not
    high: float = np.nan


def forecast(season: Season, series: int, target: float) -> Forecast:
    """The interval holds the days on which the curve's 95% band holds the target."""
    means = season.means
    if means.df[series] < 1 or not np.any(season.plots.df[season.plot_series == series] > 0):
        return Forecast(Obstacle.FEW_VISITS)
    if not season.has_curve[series]:
        return Forecast(Obstacle.NO_CURVE)
    visits = means.days[series, means.visited[series]]
    days = np.linspace(visits[0], visits[-1] + _HORIZON * np.ptp(visits), _POINTS)
    curve, half_width = _band(season, series, days)
    low, day, high = (
        days[np.argmax(line >= target)] if np.any(line >= target) else np.nan
        for line in (curve + half_width, curve, curve - half_width)
    )
    if low == days[0]:
        return Forecast(Obstacle.BEGAN_LATE)
    if np.isnan(low):
        return Forecast(Obstacle.OUT_OF_SIGHT)
    return Forecast(Obstacle.MAY_FALL_SHORT, low=low) if np.isnan(high) else Forecast(None, day, low, high)


def _band(season: Season, series: int, days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For these very plots, so how plots differ from each other is no part of it."""
    plots, of_all = np.flatnonzero((season.plot_series == series) & (season.plots.df > 0)), season.means
    # Until a share levels off, the visits cannot show where it will. Every bud is then taken to open.
    rising = season.obstacles(Measure.PEAK)[series] is Obstacle.STILL_RISING
    peak = 1 if season.is_share and rising and season.shape is Shape.LOGISTIC else None
    means = fit_curves(
        season.shape, of_all.days[[series]], of_all.values[[series]], season.is_share, peak=peak
    )

    def curve(parameters: np.ndarray) -> np.ndarray:
        return means.shape.at(parameters, days)

    noise = season.noise[plots].sum(axis=0, keepdims=True) / len(plots) ** 2
    of_noise = t_975(season.plots.df[plots].sum()) * np.sqrt(means.fit_variance(curve, noise)[0])
    half_width = np.maximum(of_noise, MISFIT_T * np.sqrt(means.fit_variance(curve)[0]))
    sets = group_averages(np.zeros(len(plots), int), season.sets[:, plots].mT, 1)[..., 0]
    between = variance_between(np.nan_to_num(sets) @ means.sensitivity(curve)[0].T)
    return curve(means.parameters)[0], np.hypot(half_width, t_975(season.df) * np.sqrt(between))
