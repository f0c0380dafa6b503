"""The tables of a season, each for one class."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from floragui.analysis.anova.comparison import Comparison
from floragui.analysis.season.season import Measure
from floragui.analysis.season.trial import SeriesKind, Summary, TrialSeason, series_kind
from floragui.core.translation import translate
from floragui.reports.count_tables import basis_columns
from floragui.reports.season.target import Target
from floragui.reports.season.wording import (
    DATES,
    forecast_wording,
    measure_title,
    obstacle_wording,
    quantity_title,
    series_names,
    value_wording,
)
from floragui.reports.table import P_VALUE, Column, Table
from floragui.reports.titles import basis_title, basis_words, class_title, layout_titles
from floragui.workflows.results.count import ALL_CLASSES, Counts

# With fewer, nobody expects a curve, and a table of refusals would be in the way.
LEAST_DATES = 3


def season_makers(
    counts: Counts, targets: Sequence[Target] = ()
) -> dict[str, Callable[[Counts, str | None], Table]]:
    design, makers = counts.design, dict[str, Callable[[Counts, str | None], Table]]()
    if len(design.dates) >= LEAST_DATES:
        makers["season"] = season_table
        if series_kind(design) is not SeriesKind.PLOT:
            makers["season_plots"] = partial(season_table, of_plots=True)
        if design.treatments:
            makers["season_tests"] = season_tests_table
    if targets and any(design.dates):
        makers["forecast"] = partial(forecast_table, targets=targets)
    if design.treatments and len(counts.classes) > 1:
        makers["shares"] = shares_table
    return makers


def share_rises(counts: Counts, label: str) -> bool:
    shares = counts.share(label).dates.value
    shares = shares[~np.isnan(shares)]
    return len(shares) > 1 and shares[1:].max() - shares[0] > shares[0] - shares[1:].min()


def seasons_of(counts: Counts, label: str | None, if_falling: bool = False) -> list[TrialSeason]:
    """The density's, and the share's where there is one. A share that falls only mirrors one that rises."""
    has_share = (
        label is not ALL_CLASSES and len(counts.classes) > 1 and (if_falling or share_rises(counts, label))
    )
    return [counts.season(label, is_share) for is_share in (False, True)[: 1 + has_share]]


def letters_of(names: Sequence[str], comparison: Comparison | None) -> list[str]:
    letters = dict(zip(comparison.treatments, comparison.letters, strict=True)) if comparison else {}
    return [letters.get(name, "") for name in names]


def season_table(counts: Counts, label: str | None, of_plots: bool = False) -> Table:
    trials = seasons_of(counts, label)
    parts = [_season_columns(counts, label, trial, of_plots) for trial in trials]
    columns = [
        replace(same[0], values=[cell for c in same for cell in c.cells]) for same in zip(*parts, strict=True)
    ]
    caption = translate(
        "Results",
        "From a curve through each plot's visits, ± the 95% interval. A density's 50% date is when it "
        "reaches half its peak, and a share's when it reaches 50%. Densities are {unit}.",
    ).format(unit=counts.unit)
    if not of_plots and any(
        trial.of_series(one).comparison for trial in trials for one in trial.season.measures
    ):
        caption += " " + translate("Results", "Treatments that share no letter differ (Tukey, 5%).")
    if any(trial.has_flushes for trial in trials):
        caption += " " + translate("Results", "Of several flushes, the highest is taken.")
    if any(trial.leaves_out_visits for trial in trials):
        caption += " " + translate("Results", "Unchecked visits are left out.")
    if of_plots:
        return Table("season_plots", translate("Results", "Season by plot"), columns, caption=caption)
    return Table("season", translate("Results", "Season"), columns, caption=caption)


def _season_columns(counts: Counts, label: str | None, trial: TrialSeason, of_plots: bool) -> list[Column]:
    by_plot = of_plots or trial.kind is SeriesKind.PLOT
    summaries = {one: (trial.of_plots if of_plots else trial.of_series)(one) for one in trial.season.measures}
    rows, titles, bases = len(trial.plots if by_plot else trial.names), layout_titles(), trial.bases(by_plot)
    spans = trial.span(by_plot)
    columns = [
        *_heads(counts, label, trial, rows),
        Column("plot", titles["plot"], trial.plots if by_plot else [""] * rows),
        Column("treatment", titles["treatment"], trial.plot_treatments if by_plot else trial.names),
        Column(
            "n",
            translate("Results", "Visits") if by_plot else translate("Results", "Plots"),
            summaries[Measure.PEAK].n,
            "d",
        ),
        Column("day_zero", "", [trial.date(0)] * rows),
        Column("first_visit", "", [first for first, _ in spans]),
        Column("last_visit", "", [last for _, last in spans]),
        Column("", translate("Results", "Flush"), [" – ".join(span) * trial.has_flushes for span in spans]),
    ]
    blank = Summary(np.zeros(rows, int), np.full(rows, np.nan), np.full(rows, np.nan), [None] * rows)
    for measure in Measure:
        columns += _measure_columns(trial, measure, summaries.get(measure, blank))
    notes = [
        "; ".join(map(obstacle_wording, dict.fromkeys(filter(None, obstacles))))
        for obstacles in zip(*(summary.obstacles for summary in summaries.values()), strict=True)
    ]
    return [
        *columns,
        Column("basis", "", [basis.value for basis in bases]),
        Column("", basis_title(), [basis_words()[basis] for basis in bases]),
        Column("note", translate("Results", "Why not"), notes),
    ]


def _measure_columns(trial: TrialSeason, measure: Measure, summary: Summary) -> list[Column]:
    rows = range(len(summary.value))
    letters = letters_of(trial.names, summary.comparison) if summary.comparison else [""] * len(rows)
    figures = summary.value + np.array([[0], [-1], [1]]) * summary.half_width
    figures[0] = summary.value
    if measure not in DATES:
        figures = figures.clip(0, trial.season.ceiling(measure))
    texts = [
        ""
        if np.isnan(summary.value[row])
        else f"{value_wording(trial, measure, summary, row)} {letters[row]}".strip()
        for row in rows
    ]
    columns = [Column("", measure_title(measure), texts)]
    for ending, values in zip(("", "_low", "_high"), figures, strict=True):
        if measure in DATES:
            columns.append(Column(f"{measure}{ending}", "", [trial.date(day) for day in values]))
        columns.append(Column(f"{measure.replace('date', 'day')}{ending}", "", values, ".2f"))
    return [*columns, Column(f"{measure}_letters", "", letters)]


def season_tests_table(counts: Counts, label: str | None) -> Table:
    tests = [
        (trial, measure, term)
        for trial in seasons_of(counts, label)
        for measure in trial.season.measures
        if (comparison := trial.of_series(measure).comparison)
        for term in comparison.terms
    ]
    columns = [
        Column("label", "", [class_title(label)] * len(tests)),
        Column("of", "", ["share" if trial.is_share else "density" for trial, _, _ in tests]),
        Column("", translate("Results", "Curve"), [quantity_title(trial.is_share) for trial, _, _ in tests]),
        Column("measure", "", [measure.value for _, measure, _ in tests]),
        Column("", translate("Results", "Measure"), [measure_title(measure) for _, measure, _ in tests]),
        Column("term", translate("Results", "Term"), [term.name for *_, term in tests]),
        Column("df", "df", [term.df for *_, term in tests], ".3g"),
        Column("df_error", translate("Results", "Error df"), [term.df_error for *_, term in tests], ".3g"),
        Column("f", "F", [term.f for *_, term in tests], ".2f"),
        Column("p", "p", [term.p for *_, term in tests], P_VALUE),
    ]
    caption = translate("Results", "Analysis of variance of the plots' values, under the trial's design.")
    return Table("season_tests", translate("Results", "Season's tests"), columns, caption=caption)


def forecast_table(counts: Counts, label: str | None, targets: Sequence[Target]) -> Table:
    rows = [
        (trial, target, series, told)
        for trial in seasons_of(counts, label, if_falling=True)
        for target in targets
        if target.is_for(label, trial.is_share)
        for series, told in enumerate(trial.forecasts(target.value))
    ]
    kind, trial = series_kind(counts.design), counts.season(label)
    names = [trial.names[series] for _, _, series, _ in rows]
    columns = [
        Column("label", "", [class_title(label)] * len(rows)),
        Column("of", "", ["share" if target.is_share else "density" for _, target, _, _ in rows]),
        Column("plot", "", names if kind is SeriesKind.PLOT else [""] * len(rows)),
        Column("treatment", "", names if kind is SeriesKind.TREATMENT else [""] * len(rows)),
        Column(
            "",
            layout_titles().get(kind, layout_titles()["plot"]),
            [series_names(trial)[n] for _, _, n, _ in rows],
        ),
        Column("target", "", [target.value for _, target, _, _ in rows], "g"),
        Column(
            "", translate("Results", "Reaches"), [target.wording(counts.unit) for _, target, _, _ in rows]
        ),
        Column("", layout_titles()["date"], [forecast_wording(trial, told) for *_, told in rows]),
        Column("day", "", [trial.date(told.day) for *_, told in rows]),
        Column("low", "", [trial.date(told.low) for *_, told in rows]),
        Column("high", "", [trial.date(told.high) for *_, told in rows]),
        Column("note", "", [obstacle_wording(told.obstacle) if told.obstacle else "" for *_, told in rows]),
    ]
    caption = translate(
        "Results",
        "When the mean of these plots reaches it, if the season goes on along its curve. "
        "Of several flushes, the latest is taken. Until a share levels off, every bud is taken to open.",
    )
    return Table("forecast", translate("Results", "Forecast"), columns, caption=caption)


def shares_table(counts: Counts, label: str | None) -> Table:
    design, titles = counts.design, layout_titles()
    if label is ALL_CLASSES:
        return Table("shares", "", [])
    shares, tests = (
        counts.share(label).treatments,
        {date: counts.share_comparison(label, date) for date in design.dates},
    )
    overall = [test.overall if (test := tests[date]) else None for date, _ in design.treatment_dates]
    columns = [
        Column("date", titles["date"], [date for date, _ in design.treatment_dates]),
        Column("treatment", titles["treatment"], [name for _, name in design.treatment_dates]),
        Column("label", "", [label] * len(overall)),
        Column("share", translate("Results", "Share"), shares.value, ".1%"),
        Column("low", translate("Results", "95% from"), shares.low, ".1%"),
        Column("high", translate("Results", "to"), shares.high, ".1%"),
        Column(
            "letters",
            translate("Results", "Tukey"),
            [one for test in tests.values() for one in letters_of(design.treatments, test)],
        ),
        Column("df", "", [term and term.df for term in overall], ".3g"),
        Column("df_error", "", [term and term.df_error for term in overall], ".3g"),
        Column("f", "F", [term and term.f for term in overall], ".2f"),
        Column("p", "p", [term and term.p for term in overall], P_VALUE),
        *basis_columns(counts, ALL_CLASSES, design.photo_treatment, len(overall)),
    ]
    caption = translate(
        "Results",
        "The class's share of all boxes. F and the letters compare the treatments of one date, on the "
        "arcsine of the square root of each plot's share.",
    )
    return Table("shares", translate("Results", "Shares"), columns, caption=caption)


def _heads(counts: Counts, label: str | None, trial: TrialSeason, rows: int) -> list[Column]:
    has_both = len(seasons_of(counts, label)) > 1
    return [
        Column("label", "", [class_title(label)] * rows),
        Column("of", "", ["share" if trial.is_share else "density"] * rows),
        Column(
            "", translate("Results", "Curve"), [quantity_title(trial.is_share) if has_both else ""] * rows
        ),
    ]
