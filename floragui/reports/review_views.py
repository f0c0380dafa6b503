"""The correction by the reviews, as a table and as a chart."""

import numpy as np

from floragui.core.translation import translate
from floragui.reports.chart import GUIDE, Axis, Chart, Line, Points, number_axis, series_colour
from floragui.reports.count_tables import basis_columns
from floragui.reports.table import Column, Table, style_for
from floragui.reports.titles import class_title, layout_titles
from floragui.workflows.results.audit import Audit
from floragui.workflows.results.count import Counts


def audit_table(counts: Counts, label: str | None, within: str = "date", date: str | None = None) -> Table:
    """`date` keeps to that one."""
    audit, titles = Audit.of(counts, label, within), layout_titles()
    means, sampled = audit.corrected, counts.reviews.sampled
    style, low, high = (
        style_for(audit.uncorrected),
        translate("Results", "95% from"),
        translate("Results", "to"),
    )
    columns = [
        Column("date", titles["date"], [day for day, _ in audit.names]),
        Column("group", titles.get(within, ""), [name for _, name in audit.names]),
        Column("label", "", [class_title(label)] * len(audit.names)),
        Column("unit", "", ["per_m2" if counts.per_m2 else "per_photo"] * len(audit.names)),
        Column("photos", translate("Results", "Photos"), means.n, ",d"),
        Column(
            "known", translate("Results", "Picked by hand"), audit.how_many(counts.by_person & ~sampled), ",d"
        ),
        Column("reviews", translate("Results", "In random order"), audit.how_many(sampled), ",d"),
        Column("uncorrected", translate("Results", "Uncorrected"), audit.uncorrected, style),
        Column("corrected", translate("Results", "Corrected"), means.value, style),
        Column("low", low, means.low, style),
        Column("high", high, means.high, style),
        *basis_columns(counts, label, audit.photo_group, len(audit.names)),
    ]
    if field := audit.field:
        figures = {"field_mean": field.value, "field_low": field.low, "field_high": field.high}
        columns.append(Column("field_n", "", field.n, ",d"))
        columns += [Column(name, "", values, style) for name, values in figures.items()]
    if date in counts.design.dates:
        rows = [row for row, (day, _) in enumerate(audit.names) if day == date]
        columns = [column.of_rows(rows) for column in columns]
    caption = translate(
        "Results",
        "Means of all photos, {unit}. This interval says only how near a full review would be. "
        "Publish those of the other tables, which also hold the variation between plants or plots.",
    )
    return Table(
        "audit", translate("Results", "Correction"), columns, caption=caption.format(unit=counts.unit)
    )


def corrected_classes(counts: Counts) -> list[str]:
    """Those for which the model counts some photo."""
    return [label for label in counts.classes if counts.figures(label).unreviewed.any()]


def reviewed_pairs(counts: Counts, label: str | None) -> np.ndarray:
    return counts.by_person & ~np.isnan(counts.model_count(label) + counts.per_photo(label))


def reviews_chart(counts: Counts, label: str | None) -> Chart:
    person, model, pairs = counts.per_photo(label), counts.model_count(label), reviewed_pairs(counts, label)
    reviews, keys = counts.reviews, counts.study.photos
    unused = reviews.set_aside | reviews.learnt

    def points(numbers: np.ndarray, colour: str) -> Points:
        def key(index: int) -> str:
            return keys[numbers[index]]

        return Points(model[numbers], person[numbers], colour, 8, 0.7, key, key)

    kinds = {
        translate("Results", "In random order"): (pairs & ~unused & reviews.sampled, series_colour(0)),
        translate("Results", "Picked by hand"): (pairs & ~unused & ~reviews.sampled, series_colour(1)),
        translate("Results", "No check of the model"): (pairs & unused, GUIDE),
    }
    x = number_axis(translate("Results", "The model's count"), person[pairs], model[pairs])
    ends = np.array([0, x.high])
    return Chart(
        translate("Results", "The reviewed photos"),
        x,
        Axis(translate("Results", "After review"), x.low, x.high),
        [
            Line(ends, ends, GUIDE, dashed=True),
            *(points(np.flatnonzero(c), colour) for c, colour in kinds.values()),
        ],
        {name: colour for name, (chosen, colour) in kinds.items() if chosen.any()},
        translate("Results", "Above the dashed line, the model counted too few."),
    )
