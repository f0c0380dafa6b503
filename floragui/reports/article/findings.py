"""What the study found, in plain sentences. Each says only what its test or interval supports."""

from collections.abc import Iterator, Sequence

import numpy as np

from floragui.analysis.anova.comparison import Comparison
from floragui.analysis.anova.means import Means
from floragui.analysis.season.season import Measure
from floragui.analysis.season.trial import SeriesKind, TrialSeason, series_kind
from floragui.core.text import listed, natural_order
from floragui.core.translation import translate
from floragui.reports.count_marks import interval_wording
from floragui.reports.season.tables import LEAST_DATES, seasons_of
from floragui.reports.season.target import Target
from floragui.reports.season.wording import forecast_wording, obstacle_wording, series_names, value_wording
from floragui.reports.size_views import has_sizes
from floragui.reports.table import style_for
from floragui.reports.trial.wording import comparison_wording, no_test_wording, term_wording
from floragui.workflows.results.count import Counts

_SIGNIFICANT = 0.05
_MOST_NAMED = 4


def main_date(counts: Counts, label: str | None) -> str:
    """The checked date with the most of this class. It is not chosen by how the treatments differ."""
    design = counts.design
    if not design.dates:
        return ""
    unchecked = counts.figures(label).is_unchecked(design.photo_date, len(design.dates))
    means = np.nan_to_num(counts.density(label).dates.value, nan=-1)
    tested = [bool(design.treatments and counts.comparison(label, date)) for date in design.dates]
    return design.dates[np.lexsort(np.array([means, ~unchecked, tested]))[-1]]


def findings(counts: Counts, label: str | None, targets: Sequence[Target] = ()) -> list[str]:
    """One paragraph for each matter."""
    paragraphs = [_level(counts, label), _over_dates(counts, label)]
    if len(counts.design.dates) >= LEAST_DATES:
        for trial in seasons_of(counts, label):
            paragraphs.append(_season(trial, counts.unit))
    elif label is not None and len(counts.classes) > 1 and counts.design.visits:
        paragraphs.append(_share(counts, label))
    paragraphs += [_forecasts(counts, label, targets), _length(counts, label)]
    return list(filter(None, (" ".join(sentences) for sentences in paragraphs)))


def _level(counts: Counts, label: str | None) -> Iterator[str]:
    design, figures, date = counts.design, counts.figures(label), main_date(counts, label)
    if not design.visits:
        if figures.used.any():
            mean = (figures.completed.expected / counts.areas)[figures.used].mean()
            text = translate("Results", "The mean of the photos was {value} {unit}.")
            yield text.format(
                value=format(mean, style_for(mean)), unit=_unit(counts, figures.unchecked.any())
            )
        return
    if series_kind(design) is SeriesKind.PLOT and len(design.dates) > 1:
        yield from _plot_ranges(counts, label)
        return
    number, means = design.dates.index(date), counts.density(label).dates
    if not means.n[number]:
        return
    if len(design.dates) > 1:
        text = translate("Results", "On {date}, the mean of the {plots} plots was {value} {unit}.")
    else:
        text = translate("Results", "The mean of the {plots} plots was {value} {unit}.")
    # Plots that differ by design are no sample of one mean.
    value = (
        format(means.value[number], style_for(means.value))
        if design.treatments
        else interval_wording(means, number)
    )
    unit = _unit(counts, figures.unchecked[design.photo_date == number].any())
    yield text.format(date=date, plots=means.n[number], value=value, unit=unit)
    if design.treatments and (test := counts.comparison(label, date)):
        yield from _effects(counts, test)
    elif (
        design.treatments
        and not design.plan.refusal
        and not figures.unchecked[design.photo_date == number].any()
    ):
        yield no_test_wording()


def _unit(counts: Counts, is_unchecked: bool | np.bool_) -> str:
    return (
        translate("Results", "{unit}, by the model's unchecked count").format(unit=counts.unit)
        if is_unchecked
        else counts.unit
    )


def _plot_ranges(counts: Counts, label: str | None) -> Iterator[str]:
    design, values = counts.design, counts.density(label).plots.value
    unchecked, style = counts.figures(label).is_unchecked(design.photo_visit, len(values)), style_for(values)
    text = translate(
        "Results",
        "Plot {plot} had from {least} to {most} {unit}, over its visits from {first} to {last} (n = {n}), "
        "and the most on {date}.",
    )
    for plot in sorted({visit.plot for visit in design.visits}, key=natural_order)[: 2 * _MOST_NAMED]:
        visits = np.flatnonzero(np.array([visit.plot == plot for visit in design.visits]) & ~np.isnan(values))
        if len(visits):
            days = [design.visits[number].day for number in visits]
            least, most = format(values[visits].min(), style), format(values[visits].max(), style)
            span = {
                "first": days[0],
                "last": days[-1],
                "date": days[values[visits].argmax()],
                "n": len(visits),
            }
            yield text.format(
                plot=plot, least=least, most=most, unit=_unit(counts, unchecked[visits].any()), **span
            )


def _effects(counts: Counts, test: Comparison) -> Iterator[str]:
    plan = counts.design.plan
    for term in filter(lambda term: term.df, test.terms):
        is_clear, means = term.p < _SIGNIFICANT, test.factors.get(term.name)
        if len(plan.factors) == 1:
            clear = translate("Results", "The treatments differed ({test}).")
            unclear = translate("Results", "The treatments did not clearly differ ({test}).")
        elif term.name in plan.factors:
            clear = translate("Results", "There was an effect of {term} ({test}).")
            unclear = translate("Results", "There was no clear effect of {term} ({test}).")
        else:
            clear = translate(
                "Results", "The factors of {term} interacted ({test}), so read the treatments' own means."
            )
            unclear = translate("Results", "There was no clear interaction {term} ({test}).")
        yield (clear if is_clear else unclear).format(
            term=term.name.replace(":", " × "), test=term_wording(term)
        )
        if means and is_clear:
            yield _extremes(counts, means)


def _extremes(counts: Counts, means: Means) -> str:
    least, most, style = int(means.values.argmin()), int(means.values.argmax()), style_for(means.values)
    low, high = means.difference_limits(least, most)
    figures = {"highest": means.values[most], "lowest": means.values[least], "low": low, "high": high}
    return translate(
        "Results",
        "The mean was highest with {most} ({highest} {unit}) and lowest with {least} ({lowest}): "
        "a difference of {difference} (95%: {low} to {high}).",
    ).format(
        most=means.names[most],
        least=means.names[least],
        unit=counts.unit,
        difference=format(np.ptp(means.values), style),
        **{name: format(value, style) for name, value in figures.items()},
    )


def _over_dates(counts: Counts, label: str | None) -> Iterator[str]:
    if not (
        len(counts.design.dates) > 1
        and counts.design.treatments
        and (found := counts.figures(label).repeated)
    ):
        return
    tests = "; ".join(
        f"{term.name.replace(':', ' × ')}: {term_wording(term)}" for term in found.terms if term.df
    )
    changing = any(term.p < _SIGNIFICANT and term.name.endswith(":date") for term in found.terms)
    if changing:
        text = translate(
            "Results", "Over {dates} dates, the differences between treatments changed in time ({tests})."
        )
    else:
        text = translate(
            "Results",
            "Over {dates} dates, the differences between treatments did not clearly change ({tests}).",
        )
    yield text.format(dates=len(found.dates), tests=tests)


def _season(trial: TrialSeason, unit: str) -> Iterator[str]:
    names = series_names(trial)
    leads = {
        Measure.HALF_DATE: translate("Results", "Its share of all boxes reached 50% on {values}")
        if trial.is_share
        else translate("Results", "It reached half its peak on {values}"),
        Measure.PEAK: translate("Results", "The share levelled off at {values}")
        if trial.is_share
        else translate("Results", "The peak, {unit}, was {values}"),
    }
    if trial.has_flushes:
        yield translate("Results", "There were several flushes, of which the highest is taken.")
    for measure, lead in leads.items():
        summary = trial.of_series(measure)
        given = np.flatnonzero(~np.isnan(summary.value))
        given = given[np.argsort(summary.value[given])]
        values = [f"{value_wording(trial, measure, summary, n)} ({names[n]})" for n in given.tolist()]
        if len(values) > _MOST_NAMED:
            values = [translate("Results", "{first} to {last}").format(first=values[0], last=values[-1])]
        if values:
            yield lead.format(values=", ".join(values), unit=unit) + "."
        if test := summary.comparison:
            if any(term.p < _SIGNIFICANT for term in test.terms):
                yield translate("Results", "The treatments differed in that ({test}).").format(
                    test=comparison_wording(test)
                )
            else:
                yield translate("Results", "The treatments did not clearly differ in that ({test}).").format(
                    test=comparison_wording(test)
                )
        if measure is Measure.HALF_DATE:
            for obstacle in dict.fromkeys(filter(None, summary.obstacles)):
                lacking = [
                    name for name, own in zip(names, summary.obstacles, strict=True) if own is obstacle
                ]
                text = translate("Results", "No 50% date is given for {names}: {cause}.")
                yield text.format(names=listed(lacking).replace(";", ","), cause=obstacle_wording(obstacle))


def _share(counts: Counts, label: str) -> Iterator[str]:
    design, date = counts.design, main_date(counts, label)
    number, shares = design.dates.index(date), counts.share(label).dates
    if np.isfinite(shares.half_width[number]):
        text = translate("Results", "It made up {value:.1%} of all boxes (95%: {low:.1%} to {high:.1%}).")
        yield text.format(value=shares.value[number], low=shares.low[number], high=shares.high[number])
        if design.treatments and (test := counts.share_comparison(label, date)):
            yield translate("Results", "Test of the treatments' shares: {test}.").format(
                test=comparison_wording(test)
            )


def _forecasts(counts: Counts, label: str | None, targets: Sequence[Target]) -> Iterator[str]:
    for trial in seasons_of(counts, label, if_falling=True) if targets and any(counts.design.dates) else ():
        for target in (target for target in targets if target.is_for(label, trial.is_share)):
            told = zip(series_names(trial), trial.forecasts(target.value), strict=True)
            dates = [f"{name}, {forecast_wording(trial, one)}" for name, one in told]
            text = translate("Results", "When {target} is reached, by the curves: {dates}.")
            yield text.format(target=target.wording(counts.unit), dates=listed(dates, 2 * _MOST_NAMED))


def _length(counts: Counts, label: str | None) -> Iterator[str]:
    if has_sizes(counts) and len(
        lengths := counts.sizes.lengths(counts.sizes.by_person & counts.in_scope, label)
    ):
        text = translate(
            "Results",
            "On the reviewed photos, the median box was {median:.1f} mm long, and the middle half "
            "{lower:.1f} to {upper:.1f} mm (n = {boxes:,}).",
        )
        lower, median, upper = np.percentile(lengths, (25, 50, 75))
        yield text.format(median=median, lower=lower, upper=upper, boxes=len(lengths))


def model_finding(counts: Counts) -> str:
    """How far the model's counts lay from the reviews. Empty unless that corrected some figure."""
    figures = counts.model_figures
    if figures is None or not (figures.unreviewed & ~figures.unchecked).any():
        return ""
    readings = figures.least_reviewed.readings
    person, model = readings.person[readings.pairs].sum(), readings.model[readings.pairs].sum()
    text = translate(
        "Results",
        "On {photos:,} reviewed photos the model counted {model:,.0f} where the reviewer counted "
        "{person:,.0f}. Its counts of the other photos are corrected by those reviews, and every interval "
        "and test allows for that.",
    )
    return text.format(photos=readings.pairs.sum(), model=model, person=person)
