import numpy as np
import pytest
from pytest import approx

from benchmarks.estimate.fields import layout
from floragui.analysis.estimate.correction import Correction, Readings
from floragui.analysis.estimate.figures import Figures


def figures_of(person, model, reviewed, dates=2):
    design, strata = layout(dates, 3)
    everywhere = np.ones(len(model), bool)
    readings = Readings(np.where(reviewed, person, np.nan), model, 0 * model, reviewed, everywhere)
    return Figures(design, np.ones(len(model)), [Correction(readings, strata)])


@pytest.mark.parametrize("person_mean", [0, 0.1, 30, 5000])
@pytest.mark.parametrize("model_mean", [0, 0.1, 30, 5000])
def test_any_counts_give_finite_figures_and_leave_the_reviews_as_they_are(person_mean, model_mean):
    random = np.random.default_rng(0)
    person, model = (random.poisson(mean, 72).astype(float) for mean in (person_mean, model_mean))
    model[:5], reviewed = np.nan, np.arange(72) % 3 == 0
    found = figures_of(person, model, reviewed)
    assert np.all(found.completed.sets[:, reviewed] == person[reviewed])
    assert np.array_equal(np.isnan(found.completed.expected), np.isnan(model) & ~reviewed)
    assert np.nanmin(found.completed.expected) >= 0 and found.outlook().more >= 0
    treatments = found.density.treatments
    assert np.all((treatments.low.round(6) <= person_mean) & (person_mean <= treatments.high))


def test_reviews_that_fit_exactly_still_leave_some_doubt():
    model = np.tile([10.0, 20, 30], 24)
    found = figures_of(2 * model, model, np.arange(72) % 2 == 0)
    assert found.density.dates.value == approx([40, 40], rel=0.01)
    assert 0 < found.outlook().margin < 0.05
