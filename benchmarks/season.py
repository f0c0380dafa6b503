"""How often the season's intervals hold a simulated truth: python -m benchmarks.season [TRIALS]"""

import sys
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from floragui.analysis.anova.comparison import compare_treatments
from floragui.analysis.season.forecast import forecast
from floragui.analysis.season.season import Measure, Season
from floragui.project.trial.plan import Plan

HALF_DAY = 15
FIVE, EIGHT = (3, 9, 15, 21, 28), tuple(range(2, 31, 4))
_PLANTS = 3


@dataclass(frozen=True)
class Field:
    """Plots differ by a day in their 50% date, by 12% in their peak and by 10% in their pace."""

    visits: tuple[int, ...] = EIGHT
    shape: str = "logistic"
    peak: float = 60  # a plant
    width: float = 3
    plots: int = 4
    scatter: float = 0.05  # of each visit to a plot, beside Poisson's
    weather: float = 0  # of each date, shared by the plots
    target: float = 0.7  # of the forecast, as a part of the peak

    def course(self, days: np.ndarray, half_days: np.ndarray, widths: np.ndarray) -> np.ndarray:
        since = (days - half_days) / widths
        if self.shape == "gompertz":
            return 0.5 ** np.exp(-0.75 * since)
        if self.shape == "hump":
            from_top = since / 1.6 - np.sqrt(2 * np.log(2))
            return np.exp(-((from_top / np.where(from_top < 0, 1, 1.4)) ** 2) / 2)
        return expit(since)


FIELDS = {
    "Five visits": Field(FIVE),
    "Eight visits": Field(),
    "Six buds a plant": Field(peak=6),
    "400 buds a plant, 12% scatter": Field(peak=400, scatter=0.12),
    "Gompertz's curve, eight plots": Field(shape="gompertz", plots=8),
    "Rising and falling": Field(shape="hump"),
    "6% weather on each date, eight plots": Field(weather=0.06, plots=8),
    "A share, five visits": Field(FIVE, "share"),
    "Visits end at 88% of the peak": Field((2, 6, 10, 14, 18, 21), target=0.92),
    "Visits end at 66% of the peak": Field((2, 6, 10, 14, 17), peak=400, target=0.72),
    "A share, visits end at 42%": Field((3, 7, 11, 14), "share", target=0.6),
    "A rise between two visits": Field((0, 9, 18, 27, 36), width=1.2),
}


def _season(field: Field, trials: int, seed: int) -> tuple[Season, np.ndarray, np.ndarray, np.ndarray]:
    """Each trial is one series. Also gives each plot's true 50% date, width and peak."""
    rng, is_share = np.random.default_rng(seed), field.shape == "share"
    series = np.repeat(np.arange(trials), field.plots)
    days = np.tile(np.array(field.visits, float), (len(series), 1))
    half_days, widths, peaks = rng.normal(
        [HALF_DAY, field.width, 1], [1, field.width / 10, 0.12], (len(series), 3)
    ).T[..., None]
    if is_share:
        flowers, peaks = round(field.peak) * _PLANTS, np.ones_like(peaks)
        chances = expit((days - half_days) / widths + rng.normal(0, 0.2, days.shape))
        values = rng.binomial(flowers, chances) / flowers
    else:
        peaks = peaks * field.peak
        noise = (
            rng.normal(1, field.scatter, days.shape)
            * rng.normal(1, field.weather, (trials, days.shape[1]))[series]
        )
        values = rng.poisson(peaks * field.course(days, half_days, widths) * noise * _PLANTS) / _PLANTS
    return Season(days, values[None], series, is_share), half_days, widths, peaks


def false_effects(field: Field, trials: int, seed: int = 1) -> np.ndarray:
    """(trial, measure): whether three treatments that are alike were found to differ. NaN with no test."""
    season, *_ = _season(field, 3 * trials, seed)
    plots = {f"{name}{block}": (name, str(block)) for name in "ABC" for block in range(field.plots)}
    plan, found = Plan.in_blocks(plots), np.full((trials, len(season.measures)), np.nan)
    for column, measure in enumerate(season.measures):
        for trial, values in enumerate(season.supported_sets(measure).reshape(trials, 1, -1)):
            if test := compare_treatments(plan, list(plots), values):
                found[trial, column] = test.p < 0.05
    return found


def simulate(field: Field, trials: int, forecasts: int = 300, seed: int = 0) -> dict[str, np.ndarray]:
    """For each kind of interval: 1 where it held the truth, 0 where not, and NaN where it was refused."""
    season, half_days, widths, peaks = _season(field, trials, seed)
    series, is_share = season.plot_series, season.is_share
    means, plots = season.of_series(Measure.HALF_DATE), season.of_plots(Measure.HALF_DATE)

    target, grid, held = field.target * (1 if is_share else field.peak), np.linspace(0, 60, 1201), []
    for trial in range(min(trials, forecasts)):
        own, told = series == trial, forecast(season, trial, target)
        reached = (peaks[own] * field.course(grid, half_days[own], widths[own])).mean(axis=0) >= target
        day = grid[reached.argmax()] if reached.any() else np.inf
        held.append(np.nan if told.obstacle else told.low <= day <= told.high)
    return {
        "treatment": np.heaviside(means.half_width - np.abs(means.value - HALF_DAY), 1),
        "plot": np.heaviside(plots.half_width - np.abs(plots.value - half_days[:, 0]), 1),
        "forecast": np.array(held, float),
    }


def _cell(held: np.ndarray) -> str:
    given = held[~np.isnan(held)]
    if len(given) < 0.1 * len(held):
        return f"given in {len(given) / len(held):.1%}"
    return f"{given.mean():.1%}" + (
        f" of {len(given) / len(held):.0%}" if len(given) < 0.99 * len(held) else ""
    )


if __name__ == "__main__":
    trials = int(sys.argv[1]) if sys.argv[1:] else 2000
    print("| Season | A treatment's 50% date | A plot's | Forecast |\n|---|---|---|---|")
    for name, field in FIELDS.items():
        print(f"| {name} | {' | '.join(map(_cell, simulate(field, trials).values()))} |", flush=True)
    for name in ("Five visits", "Six buds a plant", "Rising and falling", "A share, five visits"):
        rates = np.nanmean(false_effects(FIELDS[name], trials), axis=0)
        print(f"False effects by measure, {name.lower()}:", ", ".join(f"{rate:.1%}" for rate in rates))
