"""The tables of counts, each for one class. `for_each_class` stacks them for a file."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from floragui.analysis.estimate.figures import Basis
from floragui.analysis.trial.density import Levels, yield_kg
from floragui.analysis.trial.intervals import Estimates
from floragui.analysis.trial.treatments import Comparison
from floragui.core.text import listed
from floragui.core.translation import translate
from floragui.reports.table import P_VALUE, Column, Lazy, Table, stacked, style_for
from floragui.workflows.results.count import ALL_CLASSES, Counts

QUADRANTS = ("upper_left", "upper_right", "lower_left", "lower_right")


def layout_titles() -> dict[str, str]:
    return {
        "photo": translate("Results", "Photo"),
        "plot": translate("Results", "Plot"),
        "plant": translate("Results", "Plant"),
        "treatment": translate("Results", "Treatment"),
        "block": translate("Results", "Block"),
        "date": translate("Results", "Date"),
        "area_m2": translate("Results", "Area, m²"),
        "source_photo": translate("Results", "Cut from"),
        "split": translate("Results", "Split"),
        "row": translate("Results", "Field row"),
        "column": translate("Results", "Field column"),
    }


def basis_title() -> str:
    return translate("Results", "Basis")


def basis_words() -> dict[Basis, str]:
    return {
        Basis.REVIEWED: translate("Results", "reviewed"),
        Basis.CORRECTED: translate("Results", "corrected"),
        Basis.UNCHECKED: translate("Results", "unchecked"),
    }


def basis_columns(counts: Counts, label: str | None, photo_group: np.ndarray, groups: int) -> list[Column]:
    bases, words = counts.figures(label).basis(photo_group, groups), basis_words()
    return [
        Column("basis", "", [basis.value for basis in bases]),
        Column("", basis_title(), [words[basis] for basis in bases]),
    ]


def class_title(label: str | None) -> str:
    return translate("Results", "all classes") if label is ALL_CLASSES else label


def photo_in(counts: Counts, label: str | None, photo_group: np.ndarray, group: int) -> str | None:
    """A photo of the group: one that its figure rests on, if there is any."""
    members = np.flatnonzero(photo_group == group)
    return counts.study.photos[members[counts.used(label)[members].argmax()]] if len(members) else None


def photos_table(counts: Counts, label: str | None) -> Table:
    study, totals, titles = counts.study, counts.per_photo(label), layout_titles()
    sources = np.select([counts.by_person, counts.by_model], [1, 2])
    by = np.array(["", translate("Results", "person"), translate("Results", "model")], object)

    known = (~np.isnan(totals)).tolist()

    def quadrant(place: int, title: str) -> Column:
        def at(number: int) -> int | None:
            return counts.in_quadrant(study.photos[number], label, place) if known[number] else None

        return Column(QUADRANTS[place], title, Lazy(len(totals), at), ",d")

    columns = [
        Column("photo", titles["photo"], study.photos),
        *_fields(study.rows, "plot", "plant", "treatment", "block", "date"),
        _label(label, len(totals)),
        Column("source", "", np.array(["", "labels", "model"], object)[sources]),
        Column("", translate("Results", "Counted by"), by[sources]),
        Column("count", translate("Results", "Count"), totals, ",.0f"),
        Column("area_m2", titles["area_m2"] if counts.per_m2 else "", study.areas, ".4g"),
        Column("density", counts.unit if counts.per_m2 else "", totals / study.areas, ",.1f"),
        quadrant(0, translate("Results", "Upper left")),
        quadrant(1, translate("Results", "Upper right")),
        quadrant(2, translate("Results", "Lower left")),
        quadrant(3, translate("Results", "Lower right")),
        Column("reviewer", translate("People", "Reviewer"), study.reviewers),
    ]
    return Table("photos", translate("Results", "Photos"), columns, study.photos.__getitem__)


def replicates_table(counts: Counts, label: str | None) -> Table:
    design, values = counts.design, counts.density(label).replicates
    visits = [design.visits[number] for number in design.replicate_visit]
    columns = [
        *_fields(visits, "date", "plot", "treatment", "block"),
        Column("replicate", translate("Results", "Plant or photo"), design.replicate_names),
        _label(label, len(values)),
        Column("density" if counts.per_m2 else "per_photo", counts.unit, values, style_for(values)),
    ]
    return _grouped(counts, label, "plants", translate("Results", "Plants"), columns, design.photo_replicate)


def plots_table(counts: Counts, label: str | None) -> Table:
    design = counts.design
    columns = [
        *_fields(design.visits, "date", "plot", "treatment", "block"),
        _label(label, len(design.visits)),
        Column("replicate", "", ["plant" if is_plant else "photo" for is_plant in design.replicate_is_plant]),
        *_figures(counts, label, lambda levels: levels.plots, replicate_word(counts)),
    ]
    return _grouped(counts, label, "plots", translate("Results", "Plots"), columns, design.photo_visit)


def treatments_table(counts: Counts, label: str | None) -> Table:
    design, titles = counts.design, layout_titles()
    letters = {
        (date, treatment): group
        for date in design.dates
        if (comparison := counts.comparison(label, date))
        for treatment, group in zip(comparison.treatments, comparison.letters, strict=True)
    }
    columns = [
        Column("date", titles["date"], [date for date, _ in design.treatment_dates]),
        Column("treatment", titles["treatment"], [name for _, name in design.treatment_dates]),
        _label(label, len(design.treatment_dates)),
        Column(
            "letters", translate("Results", "Tukey"), [letters.get(k, "") for k in design.treatment_dates]
        ),
        *_figures(counts, label, lambda levels: levels.treatments, translate("Results", "Plots")),
        *_yields(counts, label, counts.density(label).treatments, design.photo_treatment),
    ]
    title = translate("Results", "Treatments")
    return _grouped(counts, label, "treatments", title, columns, design.photo_treatment)


def dates_table(counts: Counts, label: str | None) -> Table:
    design = counts.design
    columns = [
        Column("date", layout_titles()["date"], design.dates),
        _label(label, len(design.dates)),
        *_figures(counts, label, lambda levels: levels.dates, translate("Results", "Plots")),
        *_yields(counts, label, counts.density(label).dates, design.photo_date),
    ]
    return _grouped(counts, label, "dates", translate("Results", "Whole trial"), columns, design.photo_date)


class _Pair(NamedTuple):
    date: str
    minus: str
    treatment: str
    test: Comparison | None  # None where either of the two is unchecked
    places: tuple[int, int] = (0, 0)  # in the test


def _pairs(counts: Counts, label: str | None, date: str) -> Iterator[_Pair]:
    design, test = counts.design, counts.comparison(label, date)
    tested = {name: place for place, name in enumerate(test.treatments if test else ())}
    first = design.dates.index(date) * len(design.treatments)
    plots, unchecked = counts.density(label).treatments.n, counts.figures(label).unchecked_treatments
    counted = {name: unchecked[first + n] for n, name in enumerate(design.treatments) if plots[first + n]}
    for a, b in combinations(counted, 2):
        if counted[a] or counted[b]:
            yield _Pair(date, a, b, None)
        elif test:
            yield _Pair(date, a, b, test, (tested[a], tested[b]))


def differences_table(counts: Counts, label: str | None, dates: Sequence[str] | None = None) -> Table:
    pairs = [pair for date in dates or counts.design.dates for pair in _pairs(counts, label, date)]

    def of_each(figure: Callable[[Comparison, int, int], float]) -> Lazy:
        return Lazy(
            len(pairs), lambda row: figure(test, *pairs[row].places) if (test := pairs[row].test) else None
        )

    difference = np.array(list(of_each(lambda test, a, b: test.means[b] - test.means[a])), float)
    least = np.array(list(of_each(lambda test, a, b: test.least_differences[a, b])), float)
    style = style_for(np.abs(difference) + least)
    columns = [
        Column("date", layout_titles()["date"], [pair.date for pair in pairs]),
        _label(label, len(pairs)),
        Column("treatment", layout_titles()["treatment"], [pair.treatment for pair in pairs]),
        Column("minus", translate("Results", "Minus"), [pair.minus for pair in pairs]),
        Column("difference", translate("Results", "Difference"), difference, f"+{style}"),
        Column("low", translate("Results", "95% from"), difference - least, f"+{style}"),
        Column("high", translate("Results", "to"), difference + least, f"+{style}"),
        Column("p", "p (Tukey)", of_each(Comparison.tukey_p), P_VALUE),
        Column("anova_f", "F", of_each(lambda test, *_: test.f), ".2f"),
        Column("anova_df_treatment", "", of_each(lambda test, *_: len(test.treatments) - 1), "d"),
        Column("anova_df_residual", "", of_each(lambda test, *_: test.residual_df), "d"),
        Column("anova_p", "p (F)", of_each(lambda test, *_: test.p), P_VALUE),
        Column("", basis_title(), ["" if pair.test else basis_words()[Basis.UNCHECKED] for pair in pairs]),
    ]
    caption = translate(
        "Results",
        "Tukey's intervals, with the plot as the replicate. Two treatments differ if theirs leaves out zero. "
        "F is for all treatments of that date together.",
    )
    return Table("differences", translate("Results", "Differences"), columns, caption=caption)


def table_makers(counts: Counts) -> dict[str, Callable[[Counts, str | None], Table]]:
    """The tables that this study's layout allows."""
    makers: dict[str, Callable[[Counts, str | None], Table]] = {"photos": photos_table}
    if counts.design.visits:
        makers |= {"plants": replicates_table, "plots": plots_table, "dates": dates_table}
    if counts.design.treatments:
        makers |= {"treatments": treatments_table, "differences": differences_table}
    return makers


def for_each_class(counts: Counts, maker: Callable[[Counts, str | None], Table]) -> Table:
    return stacked([maker(counts, label) for label in counts.classes_or_all])


def replicate_word(counts: Counts) -> str:
    is_plant = counts.design.replicate_is_plant
    if is_plant.all():
        return translate("Results", "Plants")
    return translate("Results", "Plants or photos") if is_plant.any() else translate("Results", "Photos")


def no_test_wording() -> str:
    return translate(
        "Results",
        "No test is possible. It needs two treatments, each in several plots that vary and "
        "that share blocks; more photos of one plot do not help.",
    )


def untested_notes(counts: Counts) -> list[str]:
    """Says why the table of differences lacks a class or a date."""
    untested = [
        " ".join(filter(None, [class_title(label), date]))
        for label in counts.classes_or_all
        for date in counts.design.dates
        if counts.design.treatments and not any(_pairs(counts, label, date))
    ]
    return [f"{listed(untested)}: {no_test_wording()}"] if untested else []


def yield_wording(counts: Counts) -> str:
    settings = counts.study.settings
    if not (counts.per_m2 and settings.surface_m2 and settings.buds_per_500g):
        return ""
    return translate(
        "Results",
        "Yield is the crop visible on that date on {surface} m², at {buds} per 500 g ({weighed}). "
        "Its interval takes those figures as exact.",
    ).format(
        surface=f"{settings.surface_m2:,.10g}",
        buds=f"{settings.buds_per_500g:,.10g}",
        weighed=settings.weighed,
    )


def _fields(records: Sequence[object], *names: str) -> list[Column]:
    return [
        Column(name, layout_titles()[name], [getattr(record, name) for record in records]) for name in names
    ]


def _label(label: str | None, rows: int) -> Column:
    return Column("label", "", [class_title(label)] * rows)


def _figures(
    counts: Counts, label: str | None, level: Callable[[Levels], Estimates], replicates: str
) -> list[Column]:
    means = level(counts.density(label))
    style, blank = style_for(means.value), np.full(len(means.n), np.nan)
    titles = (counts.unit, translate("Results", "95% from"), translate("Results", "to"))
    figures = (means.value, means.low, means.high)
    names = ("density", "low", "high")
    columns = [Column("n", f"n ({replicates.lower()})", means.n, ",d")]
    if not counts.per_m2:
        columns += [Column(name, "", blank, style) for name in names]
        names = ("per_photo", "per_photo_low", "per_photo_high")
    columns += [Column(*parts, style) for parts in zip(names, titles, figures, strict=True)]
    if label is not ALL_CLASSES and len(counts.classes) > 1:
        share = level(counts.share(label))
        columns += [
            Column("share", translate("Results", "Share"), share.value, ".1%"),
            Column("share_low", titles[1], share.low, ".1%"),
            Column("share_high", titles[2], share.high, ".1%"),
        ]
    return columns


def _yields(counts: Counts, label: str | None, means: Estimates, photo_group: np.ndarray) -> list[Column]:
    settings = counts.study.settings
    if not (counts.per_m2 and settings.surface_m2 and settings.buds_per_500g):
        return []
    means = means.without(counts.figures(label).is_unchecked(photo_group, len(means.n)))
    figures = np.array([means.value, means.low, means.high])
    value, low, high = yield_kg(figures, settings.surface_m2, settings.buds_per_500g)
    return [
        Column("yield_kg", translate("Results", "Yield, kg"), value, style_for(value)),
        Column("yield_low", translate("Results", "95% from"), low, style_for(value)),
        Column("yield_high", translate("Results", "to"), high, style_for(value)),
        Column("surface_m2", "", [settings.surface_m2] * len(value)),
        Column("buds_per_500g", "", [settings.buds_per_500g] * len(value)),
        Column("weighed", "", [settings.weighed] * len(value)),
    ]


def _grouped(
    counts: Counts, label: str | None, name: str, title: str, columns: list[Column], photo_group: np.ndarray
) -> Table:
    coverage = counts.coverage(label, photo_group, len(columns[0].values))

    def counted(row: int) -> str:
        text = translate("Results", "{counted} of {photos}")
        return text.format(counted=coverage.counted[row], photos=coverage.photos[row])

    columns += [
        Column("photos", "", coverage.photos, ",d"),
        Column("photos_counted", "", coverage.counted, ",d"),
        Column("", translate("Results", "Photos counted"), Lazy(len(coverage.photos), counted), "s"),
        Column("photos_reviewed", translate("Results", "By a person"), coverage.reviewed, ",d"),
        *basis_columns(counts, label, photo_group, len(coverage.photos)),
    ]
    caption = yield_wording(counts) if any(column.name == "yield_kg" for column in columns) else ""
    return Table(name, title, columns, lambda row: photo_in(counts, label, photo_group, row), caption)
