import numpy as np
import pytest
from pytest import approx
from scipy import stats

from floragui.analysis.anova.comparison import compare_treatments
from floragui.analysis.anova.distributions import critical_range
from floragui.analysis.trial.density import densities, shares, yield_kg
from floragui.analysis.trial.design import Design
from floragui.analysis.trial.pooling import Completed
from floragui.project.trial.layout import Row
from floragui.project.trial.plan import Plan

# Plant, source photo, area and count of each file.
FILES = [
    *(("1", "a", 0.025, count) for count in (20, 22, 18, 20)),
    *(("1", "b", 0.025, count) for count in (25, 20, 21, np.nan)),
    ("2", "c", 0.1, 60),
    *(("3", source, 0.1, count) for source, count in zip("def", (90, 100, 110), strict=True)),
]


def exactly(counts):
    return Completed.exactly(np.array(counts, float))


def design_of(rows):
    return Design([str(n) for n in range(len(rows))], {str(n): row for n, row in enumerate(rows)})


def one_plot(files):
    design = design_of([Row("P", plant, source_photo=source) for plant, source, _, _ in files])
    _, _, areas, counts = zip(*files, strict=True)
    found = densities(design, exactly(counts), np.array(areas)).plots
    return found.n[0], found.value[0], found.low[0], found.high[0]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([("", "a", 1, np.nan)], (0, np.nan, np.nan, np.nan)),
        (FILES, (3, 813.33, 313.20, 1313.46)),
        ([("", *rest) for _, *rest in FILES], (6, 880, 699.45, 1060.55)),
        ([("", "a", 1, 10), ("", "b", 1, 90)], (2, 50, 0, 558.25)),
        ([("", "a", 0.025, 10), ("", "a", 0.075, 60)], (1, 700, np.nan, np.nan)),
        ([("", "a", 1, 0), ("", "b", 1, 0), ("", "c", np.nan, 9)], (2, 0, 0, 3.689 / 2)),
    ],
)
def test_plot_density(files, expected):
    assert one_plot(files) == approx(expected, abs=0.005, nan_ok=True)


def test_dates_stay_apart_and_a_plant_name_counts_only_within_its_plot():
    rows = [
        Row(plot, "T1", "N", date=date, source_photo="x") for date in ("d1", "d2") for plot in ("P10", "P2")
    ]
    design = design_of(rows)
    found = densities(design, exactly([10, 20, 30, 50]), np.ones(4))
    assert [visit.plot for visit in design.visits] == ["P2", "P10", "P2", "P10"]
    assert found.plots.value.tolist() == [20, 10, 50, 30]
    assert (found.treatments.value.tolist(), found.treatments.n.tolist()) == ([15, 40], [2, 2])


def test_bloom_share_takes_its_error_from_the_plants():
    design = design_of([Row("P", str(plant)) for plant in range(6)])
    found = shares(design, exactly([2, 10, 1, 12, 5, 0]), exactly([18, 10, 14, 13, 15, 0])).plots
    assert (found.n[0], found.value[0], found.low[0], found.high[0]) == approx(
        (5, 0.3, 0.049, 0.551), abs=5e-4
    )


@pytest.mark.parametrize(
    ("part", "whole", "share"), [([0, 0], [0, 0], np.nan), ([3, 4], [3, 4], 1), ([1, 0], [4, 0], 0.25)]
)
def test_shares_without_an_interval(part, whole, share):
    found = shares(
        design_of([Row("P", "1"), Row("P", "2")]), exactly(part), exactly(np.subtract(whole, part))
    ).plots
    assert (found.value[0], found.low[0]) == approx((share, np.nan), nan_ok=True)


def test_yield():
    assert yield_kg(800, 6000, 56_000) == approx(42.86, abs=0.005)
    assert yield_kg(800, 6000, 2174) == approx(1104, abs=0.5)


DENSITY = np.array([[700.0, 780, 860, 760, 850, 910, 820, 880, 1000]])


def compared(values, treatments, blocks):
    plots = {str(n): pair for n, pair in enumerate(zip(treatments, blocks, strict=True))}
    return compare_treatments(Plan.in_blocks(plots), list(plots), values)


def test_treatments_in_blocks():
    found = compared(DENSITY, list("AAABBBCCC"), list("123123123"))
    assert (found.residual_df, found.f, found.least_differences[0, 1]) == approx((4, 46.29, 44.45), abs=0.005)
    assert found.p == approx(0.0017, abs=5e-5)
    assert (found.means, found.letters) == (approx([780, 840, 900]), ["c", "b", "a"])


def test_treatments_with_a_missing_plot():
    found = compared(DENSITY[:, :-1], list("AAABBBCC"), list("12312312"))
    assert (found.residual_df, found.f) == approx((3, 65.23), abs=0.005)
    assert found.p == approx(0.0034, abs=5e-5)


def test_without_blocks_it_agrees_with_scipy_and_the_letters_agree_with_the_intervals():
    assert compared(DENSITY, list("AAABBBCCC"), [""] * 9).p == approx(0.281, abs=5e-4)
    rng = np.random.default_rng(1)
    groups = [
        rng.normal(mean, 1, size) for mean, size in zip((0, 1, 2, 3, 4.5), (3, 5, 4, 6, 3), strict=True)
    ]
    names = [str(n) for n, group in enumerate(groups) for _ in group]
    found = compared(np.concatenate(groups)[None], names, [""] * len(names))
    expected = stats.tukey_hsd(*groups).confidence_interval()
    assert found.means[:, None] - found.means + found.least_differences == approx(
        expected.high * (1 - np.eye(5)), abs=1e-6
    )
    assert found.tukey_p(0, 2) == approx(stats.tukey_hsd(*groups).pvalue[0, 2], abs=1e-8)
    share_a_letter = [[bool(set(a) & set(b)) for b in found.letters] for a in found.letters]
    assert share_a_letter == ((expected.low < 0) & (expected.high > 0)).tolist()


@pytest.mark.parametrize(("treatments", "blocks"), [("ABCD", "1111"), ("AAAA", "1212"), ("AABB", "1122")])
def test_no_test_without_replication_or_where_treatments_are_the_blocks(treatments, blocks):
    assert compared(DENSITY[:, :4], list(treatments), list(blocks)) is None


@pytest.mark.parametrize(
    ("means", "freedom"), [(2, 1), (3, 2), (40, 1), (8, 14), (100, 3), (100, 300), (3, 5000)]
)
def test_the_studentized_range_agrees_with_scipy(means, freedom):
    assert stats.studentized_range.sf(critical_range(means, freedom), means, freedom) == approx(
        0.05, abs=1e-6
    )
