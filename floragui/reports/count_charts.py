"""The charts of counts. Each point knows the photo that a click on it opens."""

import datetime
from collections.abc import Callable
from functools import partial

import numpy as np

from floragui.core.text import natural_order
from floragui.core.translation import translate
from floragui.reports.chart import (
    Axis,
    Blocks,
    Chart,
    Line,
    Mark,
    Points,
    named_axis,
    number_axis,
    series_colour,
    shade,
)
from floragui.reports.count_marks import CountMarks, interval_wording
from floragui.reports.count_tables import (
    class_title,
    layout_titles,
    no_test_wording,
    replicate_word,
)
from floragui.reports.review_views import reviewed_pairs, reviews_chart
from floragui.reports.table import as_text, replicates_span, style_for
from floragui.workflows.results.count import ALL_CLASSES, Counts

_MOST_LINES = 8


class CountCharts:
    """The charts of one class. Those that compare plots or treatments show one date."""

    def __init__(self, counts: Counts, label: str | None, date: str) -> None:
        self._counts, self._design, self._label, self._date = counts, counts.design, label, date
        self._figures, self._levels = counts.figures(label), counts.density(label)
        self._unchecked_plots = self._figures.is_unchecked(self._design.photo_visit, len(self._design.visits))
        self._marks = CountMarks(counts, label)
        self._legend_fits = len(self._design.treatments) <= _MOST_LINES
        self._y_title = f"{class_title(label)} {counts.unit}"
        visits = np.array([n for n, visit in enumerate(self._design.visits) if visit.date == date], int)
        self._visits = visits[np.argsort(self._design.visit_treatment[visits], kind="stable")]

    def available(self) -> dict[str, Callable[[], Chart]]:
        design, charts = self._design, {}
        if design.visits:
            charts["plots"] = self.plots
        if design.treatments:
            charts["treatments"] = self.treatments
        if len(design.dates) > 1:
            charts["time"] = self.over_time
        if design.places:
            charts["map"] = self.field_map
        if design.visits and len(self._counts.classes) > 1:
            charts["shares"] = self.shares
        charts["photos"] = self.photos
        if reviewed_pairs(self._counts, self._label).any():
            charts["reviews"] = partial(reviews_chart, self._counts, self._label)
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
                *self._marks.means(
                    means, visits, x[visits], colour, self._marks.plot_tip, design.photo_visit
                ),
            ]
        shown = self._levels.replicates[~np.isnan(replicate_x)]
        caption = translate(
            "Results", "Mean and 95% interval of each plot. Small points: its {replicates} (n = {n})."
        )
        return Chart(
            self._dated(translate("Results", "By plot")),
            named_axis(layout_titles()["plot"], [design.visits[n].plot for n in self._visits]),
            number_axis(self._y_title, shown, means.high[self._visits]),
            marks,
            self._colours() if self._legend_fits else {},
            self._captioned(
                caption.format(
                    replicates=replicate_word(self._counts).lower(), n=replicates_span(means.n[self._visits])
                )
            ),
        )

    def treatments(self) -> Chart:
        design, means = self._design, self._levels.treatments
        marks: list[Mark] = []
        first = design.dates.index(self._date) * len(design.treatments)
        for place, colour in enumerate(self._colours().values()):
            visits = np.flatnonzero(design.visit_treatment == first + place)
            marks += [
                *self._marks.plot_points(visits, place + _beside(len(visits)) / 2, colour),
                *self._marks.treatment_means(np.array([first + place]), np.array([place]), colour),
            ]
        test = self._counts.comparison(self._label, self._date)
        letters = dict(zip(test.treatments, test.letters, strict=True)) if test else {}
        names = [f"{name} ({letters[name]})" if name in letters else name for name in design.treatments]
        caption = _treatment_caption(means.n[first : first + len(names)])
        if test:
            verdict = translate(
                "Results", "Treatments that share no letter differ (Tukey, 5%). F({a}, {b}) = {f}, p {p}."
            ).format(
                a=len(letters) - 1,
                b=test.residual_df,
                f=f"{test.f:.2f}",
                p="< 0.0001" if test.p < 0.0001 else f"= {test.p:.4f}",
            )
        else:
            unchecked = self._figures.unchecked_treatments[first : first + len(names)]
            verdict = "" if unchecked.any() else no_test_wording()
        highs = means.high[first : first + len(names)]
        return Chart(
            self._dated(translate("Results", "By treatment")),
            named_axis(layout_titles()["treatment"], names),
            number_axis(self._y_title, self._levels.plots.value[self._visits], highs),
            marks,
            caption=self._captioned(f"{caption} {verdict}".strip()),
        )

    def over_time(self) -> Chart:
        design, levels = self._design, self._levels
        days = np.array([datetime.date.fromisoformat(date).toordinal() for date in design.dates], float)
        plots = sorted({visit.plot for visit in design.visits}, key=natural_order)
        legend = self._colours() or {plot: series_colour(n) for n, plot in enumerate(plots)}
        # Series stand a little apart, so that their intervals do not hide each other.
        width = min(np.diff(days).min() * 0.4, np.ptp(days) * 0.05)
        shifts = (np.arange(len(legend)) - (len(legend) - 1) / 2) * width / len(legend)
        marks: list[Mark] = []
        if design.treatments and self._legend_fits:
            caption = _treatment_caption(levels.treatments.n)
            for place, colour in enumerate(legend.values()):
                groups = np.arange(place, len(design.treatment_dates), len(legend))
                visits = np.flatnonzero(np.isin(design.visit_treatment, groups))
                marks += [
                    *self._marks.plot_points(visits, days[design.visit_date[visits]] + shifts[place], colour),
                    Line(
                        days + shifts[place],
                        levels.treatments.value[groups],
                        colour,
                        any(self._figures.unchecked_treatments[groups]),
                    ),
                    *self._marks.treatment_means(groups, days + shifts[place], colour),
                ]
            highs = levels.treatments.high
        elif len(plots) <= _MOST_LINES:
            caption = translate("Results", "Mean and 95% interval of each plot.")
            for (plot, colour), shift in zip(legend.items(), shifts, strict=True):
                visits = np.flatnonzero([visit.plot == plot for visit in design.visits])
                x = days[design.visit_date[visits]] + shift
                marks += [
                    Line(x, levels.plots.value[visits], colour, any(self._unchecked_plots[visits])),
                    *self._marks.means(
                        levels.plots, visits, x, colour, self._marks.plot_tip, design.photo_visit
                    ),
                ]
            highs = levels.plots.high
        else:
            caption = translate(
                "Results", "Mean and 95% interval of the whole trial. Small points: its plots."
            )
            colour, legend, highs = series_colour(0), {}, levels.dates.high

            def tip(date: int) -> str:
                return f"{design.dates[date]}\n{interval_wording(levels.dates, date)}"

            marks += [
                *self._marks.plot_points(np.arange(len(design.visits)), days[design.visit_date], colour),
                Line(days, levels.dates.value, colour, any(self._unchecked_plots)),
                *self._marks.means(levels.dates, np.arange(len(days)), days, colour, tip, design.photo_date),
            ]
        margin, names = np.ptp(days) * 0.08, list(zip(days.tolist(), design.dates, strict=True))
        return Chart(
            translate("Results", "Over time"),
            Axis(layout_titles()["date"], days[0] - margin, days[-1] + margin, names),
            number_axis(self._y_title, levels.plots.value, highs),
            marks,
            legend,
            self._captioned(caption, design.photo_visit >= 0),
        )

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

    def _captioned(self, caption: str, photos: np.ndarray | None = None) -> str:
        """Adds how many photos are behind the chart: by default, those of its date."""
        photos = np.isin(self._design.photo_visit, self._visits) if photos is None else photos
        coverage = self._counts.coverage(self._label, photos.astype(int) - 1, 1)
        if self._figures.unchecked[photos].any():
            basis = translate(
                "Results", "What is hollow or grey is unchecked: the model's count, with no interval."
            )
        elif self._figures.unreviewed[photos].any():
            basis = translate("Results", "The model's counts are corrected by those reviews.")
        else:
            basis = ""
        return f"{caption} {coverage.wording()}. {basis}".strip()


def _beside(points: int) -> np.ndarray:
    """Offsets that scatter points next to their mean, the same way each time."""
    return 0.12 + 0.16 * (np.arange(points) * 0.618 % 1)


def _treatment_caption(n: np.ndarray) -> str:
    text = translate("Results", "Mean and 95% interval of each treatment. Small points: its plots (n = {n}).")
    return text.format(n=replicates_span(n))
