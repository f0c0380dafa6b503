import numpy as np
import pytest
from pytest import approx
from scipy.optimize import curve_fit
from scipy.special import expit

from benchmarks.season import FIELDS, false_effects, simulate
from floragui.analysis.season.curves import Shape, fit_curves
from floragui.analysis.season.flushes import flushes
from floragui.analysis.season.forecast import forecast
from floragui.analysis.season.season import Measure, Obstacle, Season

DAYS = np.arange(0.0, 29, 4)


def season_of(values, days=DAYS, is_share=False):
    values = np.array(values, float).reshape(-1, *np.shape(np.atleast_2d(values))[-2:])
    return Season(np.tile(days, (values.shape[1], 1)), values, np.zeros(values.shape[1], int), is_share)


def test_the_fit_is_scipys_with_the_same_weights():
    values = 80 * expit((DAYS - 13) / 3) + [1, -1, 2, -3, 2, 3, -2, 1]
    curves = fit_curves(Shape.LOGISTIC, DAYS[None], values[None], is_share=False)

    def logistic(days, peak, centre, width):
        return np.exp(peak) * expit((days - centre) / np.exp(width))

    best, covariance = curve_fit(logistic, DAYS, values, [4, 13, 1], np.sqrt(curves.variances[0]))
    assert curves.parameters[0] == approx(best, abs=2e-3)
    assert curves.fit_variance(lambda parameters: parameters)[0] == approx(np.diag(covariance), rel=0.01)


def test_exact_values_give_their_date_peak_and_rate_back():
    season = season_of([peak * expit((DAYS - day) / 2.5) for peak, day in ((80, 11), (100, 13), (120, 15))])
    measured = [season.of_series(measure).value[0] for measure in season.measures]
    assert measured == approx([13, 100, 10], rel=1e-3)
    assert season.of_series(Measure.HALF_DATE).half_width[0] == approx(4.3027 * 2 / 3**0.5, rel=1e-2)


def test_buds_that_come_and_go_get_a_date_of_the_peak():
    season = season_of(50 * np.exp(-(((DAYS - 15) / np.where(DAYS < 15, 5, 7)) ** 2) / 2))
    measured = [season.of_plots(measure).value[0] for measure in season.measures]
    assert measured == approx([15 - 5 * 1.17741, 50, 10 * np.exp(-0.5), 15], rel=1e-3)


def test_a_shares_date_is_when_half_are_in_bloom_and_not_half_of_its_peak():
    season = season_of(0.8 * expit((DAYS - 12) / 3), is_share=True)
    assert season.of_plots(Measure.HALF_DATE).value[0] == approx(12 + 3 * np.log(0.5 / 0.3), abs=0.01)
    assert season_of(0.4 * expit((DAYS - 12) / 3), is_share=True).obstacles(Measure.HALF_DATE) == [
        Obstacle.NOT_REACHED
    ]


@pytest.mark.parametrize(
    ("values", "obstacle"),
    [
        ([1, np.nan, np.nan, 30, np.nan, np.nan, np.nan, 60], Obstacle.FEW_VISITS),
        ([np.nan] * 8, Obstacle.FEW_VISITS),
        ([0] * 8, Obstacle.NO_CURVE),
        ([40] * 8, Obstacle.NO_CURVE),
        ([40, 42, 39, 41, 38, 43, 40, 41], Obstacle.NO_CURVE),
        (60 * expit((12 - DAYS) / 3), Obstacle.NO_CURVE),
        (2 * 1.5 ** np.arange(8), Obstacle.STILL_RISING),
        (60 * expit((DAYS + 1) / 3), Obstacle.BEGAN_LATE),
        ([0, 0, 0, 0, 60, 61, 59, 60], Obstacle.BETWEEN_VISITS),
    ],
)
def test_visits_that_do_not_support_a_date_give_none(values, obstacle):
    season = season_of([values, values])
    assert season.obstacles(Measure.HALF_DATE) == [obstacle]
    assert np.isnan(
        [*season.of_series(Measure.HALF_DATE).value, *season.of_plots(Measure.HALF_DATE).value]
    ).all()


def test_the_corrections_doubt_widens_the_interval_and_the_forecast():
    rng = np.random.default_rng(0)
    plots = 60 * expit((DAYS - rng.normal(13, 0.3, (4, 1))) / 3) * rng.normal(1, 0.01, (4, 8))
    factors = np.concatenate([np.ones((1, 1, 8)), rng.normal(1, 0.12, (100, 1, 8))])
    sure, corrected = season_of(plots), season_of(plots * factors)
    dates = [season.of_series(Measure.HALF_DATE) for season in (sure, corrected)]
    assert dates[1].value == approx(dates[0].value) and dates[1].half_width > 2 * dates[0].half_width
    narrow, wide = (forecast(season, 0, 30) for season in (sure, corrected))
    assert wide.high - wide.low > 2 * (narrow.high - narrow.low)


def test_a_forecast_reaches_a_little_ahead_and_no_further():
    days, rng = np.arange(0.0, 13, 3), np.random.default_rng(0)
    season = season_of(expit((days - 13) / 3) * rng.normal(1, 0.02, (4, 5)), days, is_share=True)
    told = forecast(season, 0, 0.7)
    assert told.obstacle is None and told.low < told.day < told.high
    assert told.day == approx(13 + 3 * np.log(7 / 3), abs=0.2)
    assert forecast(season, 0, 0.99).obstacle is Obstacle.OUT_OF_SIGHT
    assert forecast(season, 0, 0.001).obstacle is Obstacle.BEGAN_LATE


def test_plucking_starts_a_new_flush_and_a_dip_does_not():
    assert flushes(np.array([1, 30, 60, 20, 3, np.nan, 12, 36, 30])) == [slice(0, 5), slice(4, 9)]
    assert flushes(np.array([3, 1, 30, 60, 42, 61, 20])) == [slice(0, 7)]


@pytest.mark.parametrize(
    "name", ["Five visits", "Six buds a plant", "Rising and falling", "A share, five visits"]
)
def test_intervals_for_the_date_hold_it(name):
    held = simulate(FIELDS[name], trials=1000, forecasts=0)
    assert np.isnan(held["treatment"]).mean() < 0.05
    assert np.nanmean(held["treatment"]) >= 0.93 and np.nanmean(held["plot"]) >= 0.93


def test_treatments_that_are_alike_are_seldom_found_to_differ():
    # Three standard errors above 5%, for so few trials. The benchmark runs enough to tell 5% from 6%.
    assert np.nanmean(false_effects(FIELDS["Five visits"], trials=300)) < 0.088
