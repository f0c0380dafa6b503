"""The quick form of `python -m benchmarks.estimate`. With so few trials, each limit allows for chance."""

import numpy as np
import pytest
from scipy.stats import binom

from benchmarks.estimate.fields import DRAWN
from benchmarks.estimate.real import predictions
from benchmarks.estimate.reviewers import SUGGESTIONS, share_doubted
from benchmarks.estimate.savings import reviews_for_precision
from benchmarks.estimate.trials import REVIEWERS, coverage, errors_of_treatments, power_ratio, score

TRIALS = 100


def check_validity(source, how):
    total = score(source, REVIEWERS[how], TRIALS, seed=1)
    assert max(total["anova"], total["tukey"]) <= binom.ppf(0.99, total["tests"], 0.06)
    assert total["treatments", "shown"] >= 0.9 * total["treatments"]
    assert coverage(total, "treatments") >= 0.93


@pytest.mark.parametrize(
    ("field", "how"),
    [
        ("constant error", "three quarters by name"),
        ("error by treatment", "an eighth, in our order"),
        ("large error by treatment", "in our order until told to stop"),
        ("large error by treatment", "a third by name, then a sixth in our order"),
        ("error by date", "half, in our order"),
        ("error by plot", "a third by doubt"),
        ("low counts", "half, in our order"),
    ],
)
def test_no_effect_is_shown_where_there_is_none_and_intervals_hold_the_truth(field, how):
    check_validity(DRAWN[field], how)


@pytest.mark.parametrize(("how", "shown"), [("none", 0), ("a third by name: one treatment", 1 / 3)])
def test_treatments_without_reviews_get_no_interval_and_no_test(how, shown):
    total = score(DRAWN["constant error"], REVIEWERS[how], 5)
    assert (total["treatments", "shown"] / total["treatments"], total["anova"]) == (shown, 0)


def test_half_the_reviews_find_a_real_effect_nearly_as_often_as_all():
    assert power_ratio(DRAWN["error by treatment"], 0.35, TRIALS)[2] >= 0.8


@pytest.mark.parametrize("name", ["45 buds, 35% missed, 3% false", "25 buds, 35% missed, 35% false"])
def test_a_reviewer_who_fixes_half_is_told_and_a_careful_one_is_not(name):
    assert share_doubted(SUGGESTIONS[name], 0.5, 100) >= 0.9
    assert share_doubted(SUGGESTIONS[name], 1, 300) <= 0.05


def test_a_real_models_counts(real_data):
    source = predictions(real_data, str(real_data / "checkpoints" / "tea-yolov5n.pt"))
    check_validity(source, "a third by doubt, then a sixth in our order")
    assert np.mean(np.abs(errors_of_treatments(source, 0.25, 50)) <= 0.15) >= 0.95
    by_difference, now, _ = reviews_for_precision(source, 360, 0.05, 10)
    assert now <= by_difference / 2
