"""The points, whiskers and bars of count charts, each with its tip and the photo that a click opens."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from floragui.analysis.trial.density import Levels
from floragui.analysis.trial.intervals import Estimates
from floragui.core.translation import translate
from floragui.reports.chart import Blocks, Mark, Points, Whiskers, faded
from floragui.reports.count_tables import photo_in, replicate_word
from floragui.reports.table import as_text, replicates_span, style_for
from floragui.reports.titles import class_title
from floragui.workflows.results.count import ALL_CLASSES, Counts


def interval_wording(figures: Estimates, group: int) -> str:
    style = style_for(figures.value[group : group + 1])
    value, low, high = (
        as_text(figure[group], style) for figure in (figures.value, figures.low, figures.high)
    )
    if np.isnan(figures.half_width[group]):
        return value
    return translate("Results", "{value} (95%: {low} to {high})").format(value=value, low=low, high=high)


def means_wording(what: str, half_widths: np.ndarray, replicates: str, n: np.ndarray) -> str:
    """Begins a caption, and names an interval only if one is drawn. `replicates` are the small points."""
    if np.isfinite(half_widths).any():
        text = translate("Results", "Mean and 95% interval of {what}.").format(what=what)
    else:
        text = translate("Results", "Mean of {what}.").format(what=what)
    if replicates and n.max(initial=0) > 1:
        points = translate("Results", "Small points: its {replicates} (n = {n}).")
        text += " " + points.format(replicates=replicates.lower(), n=replicates_span(n))
    return text


def _in_percent(shares: Estimates) -> Estimates:
    return replace(shares, sets=shares.sets * 100, half_width=shares.half_width * 100, ceiling=100)


class CountMarks:
    """Of a class's density, or of its share in percent."""

    def __init__(self, counts: Counts, label: str | None, is_share: bool = False) -> None:
        self._counts, self._design = counts, counts.design
        if is_share and label is not ALL_CLASSES:
            share = counts.share(label)
            self.levels = Levels(
                100 * share.replicates, *map(_in_percent, (share.plots, share.treatments, share.dates))
            )
            self._label, self._unit = None, "%"
            self.title = translate("Results", "Share of {label}, %").format(label=label)
        else:
            self.levels, self._label, self._unit = counts.density(label), label, counts.unit
            self.title = f"{class_title(label)} {counts.unit}"
        self.figures = counts.figures(self._label)

    def photo(self, photo_group: np.ndarray, group: int) -> str | None:
        return photo_in(self._counts, self._label, photo_group, group)

    def captioned(self, caption: str, photos: np.ndarray) -> str:
        """Adds how many of these photos are behind the chart, and what their counts are worth."""
        coverage = self._counts.coverage(self._label, photos.astype(int) - 1, 1)
        if self.figures.unchecked[photos].any():
            basis = translate(
                "Results", "What is hollow or grey is unchecked: the model's count, with no interval."
            )
        elif self.figures.unreviewed[photos].any():
            basis = translate("Results", "The model's counts are corrected by those reviews.")
        else:
            basis = ""
        return f"{caption} {coverage.wording()}. {basis}".strip()

    def plot_tip(self, number: int) -> str:
        visit, plots = self._design.visits[number], self.levels.plots
        coverage = self._counts.coverage(self._label, self._design.photo_visit, len(self._design.visits))
        lines = [
            " · ".join(filter(None, (visit.plot, visit.treatment, visit.date))),
            f"{interval_wording(plots, number)} {self._unit}",
            f"n = {plots.n[number]} ({replicate_word(self._counts).lower()})",
            coverage.wording(number),
        ]
        return "\n".join(lines)

    def replicates(self, numbers: np.ndarray, x: np.ndarray, colour: str) -> Sequence[Mark]:
        design, values = self._design, self.levels.replicates

        def tip(number: int) -> str:
            value = as_text(values[number], style_for(values))
            return f"{design.replicate_names[number]}\n{value} {self._unit}"

        several = self.levels.plots.n[design.replicate_visit[numbers]] > 1
        return self._points(
            numbers[several], x[several], values, colour, tip, design.photo_replicate, small=True
        )

    def plot_points(self, visits: np.ndarray, x: np.ndarray, colour: str) -> Sequence[Mark]:
        values = self.levels.plots.value
        return self._points(visits, x, values, colour, self.plot_tip, self._design.photo_visit, small=True)

    def treatment_means(self, groups: np.ndarray, x: np.ndarray, colour: str) -> Sequence[Mark]:
        design, means = self._design, self.levels.treatments

        def tip(group: int) -> str:
            name = " · ".join(filter(None, design.treatment_dates[group][::-1]))
            plots = translate("Results", "Plots").lower()
            replicates = f"n = {means.n[group]} ({plots})"
            return f"{name}\n{interval_wording(means, group)} {self._unit}\n{replicates}"

        return self._means(means, groups, x, colour, tip, design.photo_treatment)

    def plot_means(self, visits: np.ndarray, x: np.ndarray, colour: str) -> Sequence[Mark]:
        return self._means(self.levels.plots, visits, x, colour, self.plot_tip, self._design.photo_visit)

    def date_means(self, dates: np.ndarray, x: np.ndarray, colour: str) -> Sequence[Mark]:
        def tip(date: int) -> str:
            return f"{self._design.dates[date]}\n{interval_wording(self.levels.dates, date)} {self._unit}"

        return self._means(self.levels.dates, dates, x, colour, tip, self._design.photo_date)

    def _means(
        self,
        means: Estimates,
        groups: np.ndarray,
        x: np.ndarray,
        colour: str,
        tip: Callable[[int], str],
        photo_group: np.ndarray,
    ) -> Sequence[Mark]:
        return [
            Whiskers(x, means.low[groups], means.high[groups], colour),
            *self._points(groups, x, means.value, colour, tip, photo_group),
        ]

    def _points(
        self,
        groups: np.ndarray,
        x: np.ndarray,
        values: np.ndarray,
        colour: str,
        tip: Callable[[int], str],
        photo_group: np.ndarray,
        small: bool = False,
    ) -> Sequence[Mark]:
        """Those that rest on unchecked counts are hollow."""
        unchecked = self.figures.is_unchecked(photo_group, len(values))[groups]
        mark = "\n" + translate("Results", "unchecked")

        def points(shown: np.ndarray, x: np.ndarray, hollow: bool) -> Points:
            return Points(
                x,
                values[shown],
                colour,
                5 if small else 9,
                0.5 if small else 1,
                lambda index: tip(shown[index]) + (mark if hollow else ""),
                lambda index: self.photo(photo_group, shown[index]),
                hollow,
            )

        kinds = [(unchecked == hollow, hollow) for hollow in (False, True)]
        return [points(groups[chosen], x[chosen], hollow) for chosen, hollow in kinds if chosen.any()]

    def share_bars(self, visits: np.ndarray, label: str, colour: str, below: np.ndarray) -> Blocks:
        percent = _in_percent(self._counts.share(label).plots)
        figures = self._counts.figures(ALL_CLASSES)
        unchecked = figures.is_unchecked(self._design.photo_visit, len(percent.n))[visits]
        height = np.nan_to_num(percent.value[visits])
        return Blocks(
            np.arange(len(visits), dtype=float),
            below + height / 2,
            0.75,
            height,
            [faded(colour) if doubtful else colour for doubtful in unchecked],
            [f"{value:.0f}%" for value in height],
            lambda n: (
                f"{self._design.visits[visits[n]].plot} · {label}, %\n{interval_wording(percent, visits[n])}"
            ),
            lambda n: self.photo(self._design.photo_visit, visits[n]),
        )
