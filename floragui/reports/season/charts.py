"""A density or a share over time, with the fitted curves, and the 50% dates side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from floragui.analysis.season.curves import Curves
from floragui.analysis.season.season import Measure
from floragui.analysis.season.trial import SeriesKind, TrialSeason, ordinal, series_kind
from floragui.analysis.trial.intervals import Estimates
from floragui.core.text import natural_order
from floragui.core.translation import translate
from floragui.reports.chart import (
    MOST_SERIES,
    Axis,
    Chart,
    Line,
    Mark,
    Points,
    Texts,
    Whiskers,
    date_axis,
    named_axis,
    number_axis,
    series_colour,
)
from floragui.reports.count_marks import CountMarks, means_wording
from floragui.reports.season.tables import letters_of
from floragui.reports.season.wording import curve_wording, measure_title
from floragui.reports.titles import class_title, layout_titles
from floragui.reports.trial.wording import comparison_wording
from floragui.workflows.results.count import Counts

_LEAST_DATES_FOR_A_CURVE = 4
# With more series than this, the plots' own points would bury the means.
_MOST_WITH_PLOTS = 4


@dataclass(frozen=True)
class _Series:
    name: str
    groups: np.ndarray  # its means, among those of its level
    days: np.ndarray
    visits: np.ndarray  # drawn as small points


def over_time(counts: Counts, label: str | None, is_share: bool = False) -> Chart:
    design, marks = counts.design, CountMarks(counts, label, is_share)
    kind = series_kind(design)
    if len(design.treatments or {visit.plot for visit in design.visits}) > MOST_SERIES:
        kind = SeriesKind.TRIAL
    visit_days = np.array([ordinal(visit.day) for visit in design.visits], float)
    series = _series(counts, kind, visit_days)
    means, photo_group, draw_means = {
        SeriesKind.TREATMENT: (marks.levels.treatments, design.photo_treatment, marks.treatment_means),
        SeriesKind.PLOT: (marks.levels.plots, design.photo_visit, marks.plot_means),
        SeriesKind.TRIAL: (marks.levels.dates, design.photo_date, marks.date_means),
    }[kind]
    unchecked = marks.figures.is_unchecked(photo_group, len(means.n))
    trial = counts.season(label, is_share) if len(design.dates) >= _LEAST_DATES_FOR_A_CURVE else None
    has_curve = trial.season.has_curve if trial and trial.kind is kind else np.zeros(len(series), bool)
    # Series stand a little apart, so that their intervals do not hide each other.
    gap = min(
        np.diff([ordinal(date) for date in design.dates]).min() * 0.5,
        np.ptp(visit_days) * 0.008 * len(series),
    )
    shifts = (np.arange(len(series)) - (len(series) - 1) / 2) * gap / len(series)
    drawn: list[Mark] = []
    for number, (one, shift) in enumerate(zip(series, shifts, strict=True)):
        colour = series_colour(number)
        drawn += marks.plot_points(one.visits, visit_days[one.visits] + shift, colour)
        stretches = [np.ones(len(one.days), bool)]
        if trial and has_curve[number]:
            drawn.append(curve := _curve(trial, trial.season.means, number, colour))
            stretches = [one.days <= curve.x[0], one.days >= curve.x[-1]]
        for joined in stretches:
            groups = one.groups[joined]
            drawn.append(Line(one.days[joined] + shift, means.value[groups], colour, any(unchecked[groups])))
        drawn += draw_means(one.groups, one.days + shift, colour)
    plots = marks.levels.plots.value[np.concatenate([one.visits for one in series])]
    caption = _caption(kind, means, len(plots) > 0)
    if trial and has_curve.any():
        text = translate("Results", "A smooth line is {curve} through the means.")
        caption += " " + text.format(curve=curve_wording(trial))
    return Chart(
        translate("Results", "Share over time") if is_share else translate("Results", "Over time"),
        date_axis(layout_titles()["date"], np.concatenate([one.days for one in series])),
        number_axis(marks.title, plots, means.value, means.high),
        drawn,
        {one.name: series_colour(number) for number, one in enumerate(series) if one.name},
        marks.captioned(caption, design.photo_visit >= 0),
        wide=len(design.dates) > 4,
    )


def half_dates(counts: Counts, label: str | None, is_share: bool) -> Chart | None:
    """None unless the treatments could be compared."""
    trial = counts.season(label, is_share)
    summary, plots = trial.of_series(Measure.HALF_DATE), trial.season.supported_sets(Measure.HALF_DATE)[0]
    if not summary.comparison:
        return None
    places = np.arange(len(trial.names), dtype=float)
    low, high = summary.value - summary.half_width, summary.value + summary.half_width
    marks: list[Mark] = [Texts(places, high, letters_of(trial.names, summary.comparison))]
    for place in range(len(places)):
        colour = series_colour(place if len(places) <= MOST_SERIES else 0)
        own = plots[trial.season.plot_series == place]
        marks += [
            Points(np.full(len(own), place + 0.15), own, colour, 6, 0.5),
            Whiskers(places[[place]], low[[place]], high[[place]], colour),
            Points(places[[place]], summary.value[[place]], colour, 10),
        ]
    first, last = np.nanmin([*low, *plots]), np.nanmax([*high, *plots])
    of_what = (
        translate("Results", "{label} reaches 50% of all boxes")
        if is_share
        else translate("Results", "{label} reaches half its peak")
    )
    caption = translate(
        "Results",
        "The day on which {event}: mean and 95% interval of each treatment. Small points: its plots. "
        "Treatments that share no letter differ (Tukey, 5%).",
    ).format(event=of_what.format(label=class_title(label)))
    return Chart(
        measure_title(Measure.HALF_DATE),
        named_axis(layout_titles()["treatment"], trial.names),
        Axis(
            translate("Results", "Days after {date}").format(date=trial.date(0)),
            first - 0.06 * (last - first),
            last + 0.14 * (last - first),
        ),
        marks,
        caption=f"{caption} {comparison_wording(summary.comparison)}",
    )


def _series(counts: Counts, kind: SeriesKind, visit_days: np.ndarray) -> Sequence[_Series]:
    design, none = counts.design, np.zeros(0, int)
    days = np.array([ordinal(date) for date in design.dates], float)
    if kind is SeriesKind.TRIAL:
        return [_Series("", np.arange(len(days)), days, np.arange(len(design.visits)))]
    series = []
    if kind is SeriesKind.PLOT:
        for plot in sorted({visit.plot for visit in design.visits}, key=natural_order):
            visits = np.flatnonzero([visit.plot == plot for visit in design.visits])
            series.append(_Series(plot, visits, visit_days[visits], none))
    for place, name in enumerate(design.treatments):
        groups = np.arange(place, len(design.treatment_dates), len(design.treatments))
        visits = np.flatnonzero(np.isin(design.visit_treatment, groups))
        series.append(
            _Series(name, groups, days, visits if len(design.treatments) <= _MOST_WITH_PLOTS else none)
        )
    return series


def _curve(trial: TrialSeason, curves: Curves, series: int, colour: str) -> Line:
    visits = curves.days[series, curves.visited[series]]
    days = np.linspace(visits[0], visits[-1], 80)
    values = curves.shape.at(curves.parameters[[series]], days)[0]
    return Line(days + trial.origin, 100 * np.minimum(values, 1) if trial.is_share else values, colour)


def _caption(kind: SeriesKind, means: Estimates, has_plots: bool) -> str:
    what = {
        SeriesKind.TREATMENT: translate("Results", "each treatment"),
        SeriesKind.PLOT: translate("Results", "each plot"),
        SeriesKind.TRIAL: translate("Results", "the whole trial"),
    }[kind]
    return means_wording(what, means.half_width, translate("Results", "Plots") if has_plots else "", means.n)
