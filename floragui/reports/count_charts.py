"""The charts of counts. Each point knows the photo that a click on it opens."""

from collections.abc import Callable
from functools import partial

import numpy as np

from floragui.core.text import natural_order
from floragui.core.translation import translate
from floragui.reports.chart import (
    MOST_SERIES,
    Axis,
    Blocks,
    Chart,
    Mark,
    Points,
    Texts,
    named_axis,
    number_axis,
    series_colour,
    shade,
)
from floragui.reports.count_marks import CountMarks, means_wording
from floragui.reports.count_tables import replicate_word
from floragui.reports.review_views import reviewed_pairs, reviews_chart
from floragui.reports.season.charts import over_time
from floragui.reports.season.tables import letters_of
from floragui.reports.size_views import has_sizes, sizes_chart
from floragui.reports.table import as_text, style_for
from floragui.reports.titles import class_title, layout_titles
from floragui.reports.trial.residual_chart import residual_chart
from floragui.reports.trial.wording import comparison_wording, no_test_wording
from floragui.workflows.results.count import ALL_CLASSES, Counts


class CountCharts:
    """The charts of one class. Those that compare plots or treatments show one date."""

    def __init__(self, counts: Counts, label: str | None, date: str) -> None:
        self._counts, self._design, self._label, self._date = counts, counts.design, label, date
        self._figures, self._levels = counts.figures(label), counts.density(label)
        self._unchecked_plots = self._figures.is_unchecked(self._design.photo_visit, len(self._design.visits))
        self._marks = CountMarks(counts, label)
        self._legend_fits = len(self._design.treatments) <= MOST_SERIES
        self._y_title = f"{class_title(label)} {counts.unit}"
        visits = np.array([n for n, visit in enumerate(self._design.visits) if visit.date == date], int)
        self._visits = visits[np.argsort(self._design.visit_treatment[visits], kind="stable")]

    def available(self) -> dict[str, Callable[[], Chart]]:
        counts, design, label = self._counts, self._design, self._label
        charts: dict[str, Callable[[], Chart]] = {}
        if design.visits:
            charts["plots"] = self.plots
        if design.treatments:
            charts["treatments"] = self.treatments
        if len(design.dates) > 1:
            charts["time"] = partial(over_time, counts, label)
            if label is not ALL_CLASSES and len(counts.classes) > 1:
                charts["share_time"] = partial(over_time, counts, label, is_share=True)
        if design.places:
            charts["map"] = self.field_map
        if design.visits and len(self._counts.classes) > 1:
            charts["shares"] = self.shares
        if has_sizes(counts):
            charts["sizes"] = partial(sizes_chart, counts, label, self._date)
        charts["photos"] = self.photos
        if reviewed_pairs(self._counts, self._label).any():
            charts["reviews"] = partial(reviews_chart, self._counts, self._label)
        if design.treatments and counts.comparison(label, self._date):
            charts["residuals"] = partial(residual_chart, counts, label, self._date)
        return charts

    def plots(self) -> Chart:
        design, means = self._design, self._levels.plots
        marks: list[Mark] = []
        x = np.full(len(design.visits), np.nan)
        x[self._visits] = np.arange(len(self._visits))
        replicate_x = x[design.replicate_visit] + _beside(len(design.replicate_visit))
        colours = self._colours(with_blank=True)
        visit_colour = np.array([colours[design.visits[n].treatment] for n in self._visits])
        for colour in dict.fromkeys(colours.values()):
            visits = self._visits[visit_colour == colour]
            members = np.flatnonzero(np.isin(design.replicate_visit, visits))
            marks += [
                *self._marks.replicates(members, replicate_x[members], colour),
                *self._marks.plot_means(visits, x[visits], colour),
            ]
        shown = self._levels.replicates[~np.isnan(replicate_x)]
        caption = means_wording(
            translate("Results", "each plot"),
            means.half_width[self._visits],
            replicate_word(self._counts),
            means.n[self._visits],
        )
        return Chart(
            self._dated(translate("Results", "By plot")),
            named_axis(layout_titles()["plot"], [design.visits[n].plot for n in self._visits]),
            number_axis(self._y_title, shown, means.high[self._visits]),
            marks,
            self._colours() if self._legend_fits else {},
            self._captioned(caption),
        )

    def treatments(self) -> Chart:
        design, means = self._design, self._levels.treatments
        groups = design.dates.index(self._date) * len(design.treatments) + np.arange(len(design.treatments))
        axis, x, colours, legend = self._treatment_places()
        gap = np.diff(np.sort(x)).min(initial=1)
        marks: list[Mark] = []
        for colour in dict.fromkeys(colours):
            own = np.flatnonzero(np.array(colours) == colour)
            visits = np.flatnonzero(np.isin(design.visit_treatment, groups[own]))
            beside = x[design.visit_treatment[visits] - groups[0]] + gap * _beside(len(visits))
            marks += [
                *self._marks.plot_points(visits, beside, colour),
                *self._marks.treatment_means(groups[own], x[own], colour),
            ]
        caption = means_wording(
            translate("Results", "each treatment"),
            means.half_width[groups],
            translate("Results", "Plots"),
            means.n[groups],
        )
        if test := self._counts.comparison(self._label, self._date):
            tops = means.high[groups]
            for place, group in enumerate(groups):
                tops[place] = np.fmax.reduce(
                    [tops[place], *self._levels.plots.value[design.visit_treatment == group]]
                )
            marks.append(Texts(x, tops, letters_of(design.treatments, test)))
            verdict = translate("Results", "Treatments that share no letter differ (Tukey, 5%).")
            caption += f" {verdict} {comparison_wording(test)}."
        elif not self._figures.unchecked_treatments[groups].any():
            caption += f" {design.plan.refusal or no_test_wording()}"
        return Chart(
            self._dated(translate("Results", "By treatment")),
            axis,
            number_axis(
                self._y_title, self._levels.plots.value[self._visits], means.high[groups], headroom=0.16
            ),
            marks,
            legend,
            self._captioned(caption),
            wide=len(groups) > 6,
        )

    def _treatment_places(self) -> tuple[Axis, np.ndarray, list[str], dict[str, str]]:
        """The axis, each treatment's place and colour, and a legend. Of crossed factors, one is the axis."""
        plan, names = self._design.plan, self._design.treatments
        if len(plan.factors) > 1:
            along = max(plan.factors, key=lambda factor: (bool(plan.doses(factor)), len(plan.levels[factor])))
            levels = {
                plot.treatment: dict(zip(plan.factors, plot.levels, strict=True))
                for plot in plan.plots.values()
            }
            ticks = [plan.levels[along].index(levels[name].pop(along)) for name in names]
            keys = [
                ", ".join(
                    f"{plan.heading(factor)} {level}" if level[:1].isdigit() else level
                    for factor, level in levels[name].items()
                )
                for name in names
            ]
            series = list(dict.fromkeys(keys))
            if len(series) <= MOST_SERIES:
                legend = {key: series_colour(number) for number, key in enumerate(series)}
                shifts = (np.array([series.index(key) for key in keys]) - (len(series) - 1) / 2) / (
                    len(series) + 1
                )
                return (
                    named_axis(plan.heading(along), plan.levels[along]),
                    ticks + shifts,
                    [legend[key] for key in keys],
                    legend,
                )
        axis = named_axis(layout_titles()["treatment"], names)
        return axis, np.arange(len(names), dtype=float), list(self._colours().values()), {}

    def field_map(self) -> Chart:
        design = self._design
        visits = [n for n in self._visits.tolist() if design.visits[n].plot in design.places]
        rows, columns = (
            sorted(set(names), key=natural_order) for names in zip(*design.places.values(), strict=True)
        )
        places = [design.places[design.visits[n].plot] for n in visits]
        values = self._levels.plots.value[visits]
        checked = np.where(self._unchecked_plots[visits], np.nan, values)
        known = checked[~np.isnan(checked)]
        low, high = (known.min(), known.max()) if len(known) else (0, 0)
        style = style_for(values)
        cells = Blocks(
            np.array([columns.index(column) for _, column in places], float),
            np.array([len(rows) - 1 - rows.index(row) for row, _ in places], float),
            0.96,
            np.full(len(visits), 0.94),
            ["#c8c8c8" if np.isnan(value) else shade((value - low) / (high - low or 1)) for value in checked],
            [f"{design.visits[n].plot}\n{as_text(v, style)}" for n, v in zip(visits, values, strict=True)],
            lambda index: self._marks.plot_tip(visits[index]),
            lambda index: self._marks.photo(design.photo_visit, visits[index]),
        )
        caption = translate("Results", "Each plot in its place, from pale ({low}) to dark ({high} {unit}).")
        caption = caption if len(known) else ""
        return Chart(
            self._dated(translate("Results", "Field map")),
            named_axis(layout_titles()["column"], columns),
            named_axis(layout_titles()["row"], rows[::-1]),
            [cells],
            caption=self._captioned(
                caption.format(low=as_text(low, style), high=as_text(high, style), unit=self._y_title)
            ),
        )

    def shares(self) -> Chart:
        classes, visits = self._counts.classes, self._visits
        legend = {label: series_colour(n) for n, label in enumerate(classes)}
        below, marks = np.zeros(len(visits)), []
        for label, colour in legend.items():
            marks.append(self._marks.share_bars(visits, label, colour, below))
            below = below + marks[-1].height
        caption = translate(
            "Results", "Each class's share of the boxes in a plot. The table gives the intervals."
        )
        return Chart(
            self._dated(translate("Results", "Class shares")),
            named_axis(layout_titles()["plot"], [self._design.visits[n].plot for n in visits]),
            Axis(translate("Results", "Share, %"), 0, 102),
            marks,
            legend,
            CountCharts(self._counts, ALL_CLASSES, self._date)._captioned(caption),
        )

    def photos(self) -> Chart:
        counts, keys = self._counts, self._counts.study.photos
        values = counts.per_photo(self._label) / counts.areas
        style = style_for(values)

        def points(numbers: np.ndarray, colour: str) -> Points:
            return Points(
                numbers + 1.0,
                values[numbers],
                colour,
                7 if len(keys) < 1000 else 4,
                0.8,
                lambda index: (
                    f"{keys[numbers[index]]}\n{as_text(values[numbers[index]], style)} {counts.unit}"
                ),
                lambda index: keys[numbers[index]],
            )

        kinds = {
            translate("Results", "Counted by the model"): (np.flatnonzero(counts.by_model), series_colour(1)),
            translate("Results", "Counted by a person"): (np.flatnonzero(counts.by_person), series_colour(0)),
        }
        return Chart(
            translate("Results", "By photo"),
            number_axis(translate("Results", "Photo, in the order of the list"), np.array([len(keys), 10])),
            number_axis(self._y_title, values),
            [points(*kind) for kind in kinds.values()],
            {name: colour for name, (numbers, colour) in kinds.items() if len(numbers)},
            counts.coverage(self._label, np.zeros(len(keys), int), 1).wording() + ".",
        )

    def _colours(self, with_blank: bool = False) -> dict[str, str]:
        names = [*self._design.treatments, ""] if with_blank else self._design.treatments
        return {name: series_colour(number if self._legend_fits else 0) for number, name in enumerate(names)}

    def _dated(self, title: str) -> str:
        return f"{title}, {self._date}" if self._date else title

    def _captioned(self, caption: str) -> str:
        return self._marks.captioned(caption, np.isin(self._design.photo_visit, self._visits))


def _beside(points: int) -> np.ndarray:
    """Offsets that scatter points next to their mean, the same way each time."""
    return 0.12 + 0.16 * (np.arange(points) * 0.618 % 1)
