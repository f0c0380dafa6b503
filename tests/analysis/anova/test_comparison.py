from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from benchmarks.designs import DESIGNS, plan_of
from floragui.analysis.anova.comparison import compare_treatments
from floragui.analysis.anova.contrasts import against_control, trend
from floragui.analysis.anova.repeated import compare_over_dates
from floragui.analysis.anova.scales import Scale


def noise(plan, *shape):
    return np.random.default_rng(0).normal(500, 30, (*shape, len(plan.plots))).round()


def compared(plan, values, **options):
    return compare_treatments(plan, list(plan.plots), np.atleast_2d(values), **options)


@pytest.mark.parametrize("design", ["Latin square", "incomplete blocks", "split plot, 5 plots missing"])
def test_it_agrees_with_a_formula_fitted_the_usual_way(design):
    import pandas
    from statsmodels.formula.api import ols
    from statsmodels.stats.anova import anova_lm

    given = DESIGNS[design]
    names = [*given.blockings, *given.factors]
    rows = [(*plot.blocks, *plot.levels) for plot in given.plots.values()]
    plan = plan_of(" ".join(names), rows)  # with no whole plots, and so an unbalanced factorial
    data = pandas.DataFrame(rows, columns=names).assign(y=noise(plan))
    expected = anova_lm(ols(f"y ~ {'+'.join(plan.blockings)} + {'*'.join(plan.factors)}", data).fit(), typ=2)
    for term in compared(plan, data.y).terms:
        assert (term.df, term.f, term.p) == approx(tuple(expected.loc[term.name, ["df", "F", "PR(>F)"]]))


def test_oats_with_missing_plots_come_near_a_mixed_model(real_data):
    """Expected from nlme's lme, with blocks fixed and whole plots random."""
    rows = [line.split(",")[1:] for line in (real_data / "trials/oats.csv").read_text().split()[1:]]
    rows = [row for number, row in enumerate(rows, 1) if number not in (3, 18, 40, 41, 66)]
    found = compared(plan_of("block V N", [row[:3] for row in rows], "V"), [float(row[3]) for row in rows])
    assert [term.df_error for term in found.terms] == [10, 40, 40]
    assert [term.f for term in found.terms] == approx([1.642, 31.09, 0.2497], rel=0.03)
    assert found.factors["V"].values == approx([105.6, 109.8, 96.8], abs=0.05)


def test_control_and_trend_agree_with_scipy():
    plan = DESIGNS["completely randomised"]
    values = noise(plan) + np.tile([0, 20, 50, 60], 4)
    means = compared(plan, values).cells
    groups = values.reshape(4, 4).T
    expected = stats.dunnett(*groups[1:], control=groups[0], random_state=0)
    assert [one.p for one in against_control(means, "0 kg")] == approx(expected.pvalue, abs=1e-3)
    line = stats.linregress(np.tile([0, 40, 80, 160], 4), values)
    assert trend(means, plan.doses("treatment")).slope == approx(line.slope)


def test_with_two_dates_the_interaction_is_the_test_of_the_change():
    plan = DESIGNS["split plot"]
    values = noise(plan, 1, 3)
    values[0, 1, 5:] = np.nan  # a visit that was broken off
    found = compare_over_dates(plan, list(plan.plots), values)
    assert (found.dates, found.plots) == ([0, 2], 48)
    terms = {term.name: term for term in found.terms}
    for term in compared(plan, values[0, 2] - values[0, 0]).terms:
        assert terms[f"{term.name}:date"][1:4] == approx(term[1:4])


def test_changes_that_all_follow_one_pattern_count_as_one():
    plan = DESIGNS["complete blocks"]
    start, growth = noise(plan, 2)
    values = start + np.outer([0, 1, 3, 7], growth)
    interaction = compare_over_dates(plan, list(plan.plots), values[None]).terms[-1]
    assert interaction[1:4] == approx(compared(plan, growth).terms[0][1:4])


@pytest.mark.parametrize(
    ("means", "spread", "scale"),
    [
        ((100, 300, 900), lambda mean: 20, Scale.PLAIN),
        ((2, 3, 4), lambda mean: 1, Scale.SQUARE_ROOT),
        ((20, 100, 900), np.sqrt, Scale.SQUARE_ROOT),
        ((20, 100, 900), lambda mean: mean / 4, Scale.LOG),
    ],
)
def test_the_scale_follows_the_counts_whatever_the_area(means, spread, scale):
    plan = plan_of("treatment", product("AAAAAAAABBBBBBBBCCCCCCCC"))
    counts = np.concatenate([mean + spread(mean) * np.linspace(-1.5, 1.5, 8) for mean in means])
    found, per_m2 = compared(plan, counts, one=1), compared(plan, counts * 9, one=9)
    assert (found.scale, found.means) == (scale, approx(means))
    assert (per_m2.f, per_m2.high) == (approx(found.f), approx(found.high * 9))


def test_a_treatment_of_zeros_does_not_make_the_others_more_precise():
    counts = [3, 9, 4, 8, 1, 5, 2, 1, 0, 0, 0, 0]
    with_zeros = compared(plan_of("treatment", product("AAAABBBBCCCC")), counts, one=1).cells
    without = compared(plan_of("treatment", product("AAAABBBB")), counts[:8], one=1).cells
    assert (with_zeros.t(0, 1), with_zeros.pair_dfs[0, 1]) == approx((without.t(0, 1), 6))


def test_a_factorial_with_a_lone_control_compares_its_treatments_but_not_its_levels():
    rows = [(block, *cell) for block in "123" for cell in [("none", "0"), *product("ab", "12")]]
    plan = plan_of("block SOURCE RATE", rows)
    found = compared(plan, noise(plan))
    assert (len(found.letters), found.df, found.factors) == (5, 4, {})
    assert found.controls == [(found.cells, "none × 0")]


def test_doubt_about_the_counts_weakens_every_test_of_a_split_plot():
    plan = DESIGNS["split plot, 5 plots missing"]
    exact = noise(plan)
    sets = np.vstack([exact, exact + np.random.default_rng(1).normal(0, 30, (100, len(exact)))])
    plain, pooled = compared(plan, exact), compared(plan, sets, df=30)
    assert all(a.f > 1.3 * b.f for a, b in zip(plain.terms, pooled.terms, strict=True))
    assert (pooled.high - pooled.low > plain.high - plain.low).all()
