"""The quick form of `benchmarks/designs.py`. It catches a wrong error term, not a rate of 6% against 5%."""

import numpy as np
import pytest

from benchmarks.designs import COUNTS, DESIGNS, false_effects, null_counts


@pytest.mark.parametrize("design", DESIGNS)
def test_null_trials_seldom_show_an_effect(design):
    plan = DESIGNS[design]
    counts = np.vstack(
        [null_counts(plan, *kind, trials=70, seed=n) for n, kind in enumerate(COUNTS.values())]
    )
    rates = false_effects(plan, counts, repeated_every=10)
    on_one_date = [rate for test, rate in rates.items() if not test.startswith("repeated")]
    assert max(on_one_date) < 0.11 and 0.015 < np.mean(on_one_date) < 0.08
    assert np.mean([rate for test, rate in rates.items() if test.startswith("repeated")]) < 0.15
