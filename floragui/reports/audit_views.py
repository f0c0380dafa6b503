"""The audit in words, as a table and as charts."""

import numpy as np

from floragui.analysis.audit import corrected_mean
from floragui.analysis.intervals import Estimates
from floragui.core.translation import translate
from floragui.reports.chart import (
    GUIDE,
    Axis,
    Chart,
    Line,
    Points,
    Whiskers,
    named_axis,
    number_axis,
    series_colour,
)
from floragui.reports.count_marks import interval_wording
from floragui.reports.count_tables import class_title, layout_titles
from floragui.reports.evaluate_tables import threshold_wording
from floragui.reports.table import Column, Table, as_text, style_for
from floragui.workflows.results.audit import Audit


def draw_wording(audit: Audit) -> str:
    draw = audit.draw
    return translate(
        "Results",
        "Drawn on {date} with seed {seed}, from {photos} photos counted by {model} at a threshold of "
        "{threshold}.",
    ).format(
        date=draw.drawn_on,
        seed=draw.seed,
        photos=f"{sum(len(group.drawn) for group in audit.groups):,}",
        model=draw.model,
        threshold=threshold_wording(draw.thresholds),
    )


def overall_estimate(audit: Audit) -> Estimates:
    return Estimates(
        np.array([audit.reviews]), np.array([audit.overall.mean]), np.array([audit.overall.half_width])
    )


def outcome_wording(audit: Audit) -> str:
    uncorrected = np.array([audit.overall.uncorrected])
    return translate(
        "Results",
        "Mean of {photos} photos, {unit}: {uncorrected} uncorrected, and {corrected} after {reviews} "
        "reviews.",
    ).format(
        unit=f"{class_title(audit.label)} {audit.counts.unit}",
        uncorrected=as_text(uncorrected[0], style_for(uncorrected)),
        corrected=interval_wording(overall_estimate(audit), 0),
        reviews=audit.reviews,
        photos=f"{sum(sample.photos for sample in audit.samples):,}",
    )


def forecast_wording(audit: Audit, percent: float) -> str:
    more = audit.reviews_needed(percent)
    if more is None:
        return ""
    if more:
        text = translate(
            "Results", "About {more} more reviews should give a sound interval within ±{percent}%."
        )
    else:
        text = translate("Results", "The interval is within ±{percent}%.")
    return text.format(more=f"{more:,}", percent=f"{percent:g}")


def audit_table(audit: Audit) -> Table:
    groups, samples, titles = audit.groups, audit.samples, layout_titles()
    uncorrected, means = _by_group(audit)
    style, low, high = style_for(uncorrected), translate("Results", "95% from"), translate("Results", "to")
    columns = [
        Column("date", titles["date"], [group.date for group in groups]),
        Column("group", titles.get(audit.draw.within, ""), [group.name for group in groups]),
        Column("label", "", [class_title(audit.label)] * len(groups)),
        Column("unit", "", ["per_m2" if audit.counts.per_m2 else "per_photo"] * len(groups)),
        Column("photos", translate("Results", "Photos"), [sample.photos for sample in samples], ",d"),
        Column(
            "known", translate("Results", "Labelled before"), [len(group.known) for group in groups], ",d"
        ),
        Column("reviews", translate("Results", "Reviews"), means.n, ",d"),
        Column("uncorrected", translate("Results", "Uncorrected"), uncorrected, style),
        Column("corrected", translate("Results", "Corrected"), means.value, style),
        Column("low", low, means.low, style),
        Column("high", high, means.high, style),
    ]
    caption = translate("Results", "The interval of the corrected mean says how near it is to a full review.")
    if field := audit.field_estimates():
        columns += [
            Column("field_n", "n", field.n, ",d"),
            Column("field_mean", translate("Results", "Field mean"), field.value, style),
            Column("field_low", low, field.low, style),
            Column("field_high", high, field.high, style),
        ]
        addition = translate(
            "Results",
            "That of the field mean also holds the variation between its n plants or plots: publish that "
            "one.",
        )
        caption = f"{caption} {addition}"
    return Table("audit", translate("Results", "Corrected counts"), columns, caption=caption)


def correction_chart(audit: Audit) -> Chart:
    uncorrected, means = _by_group(audit)
    x, before, after = np.arange(len(audit.groups), dtype=float), series_colour(1), series_colour(0)
    dates = {group.date for group in audit.groups}
    names = [
        " ".join(filter(None, (group.name, group.date if len(dates) > 1 or not group.name else "")))
        or translate("Results", "All photos")
        for group in audit.groups
    ]
    return Chart(
        translate("Results", "Before and after correction"),
        named_axis("", names),
        number_axis(f"{class_title(audit.label)} {audit.counts.unit}", uncorrected, means.value, means.high),
        [
            Points(x - 0.1, uncorrected, before, tip=lambda n: f"{names[n]}\n{uncorrected[n]:,.1f}"),
            Whiskers(x + 0.1, means.low, means.high, after),
            Points(x + 0.1, means.value, after, tip=lambda n: f"{names[n]}\n{interval_wording(means, n)}"),
        ],
        {translate("Results", "Uncorrected"): before, translate("Results", "Corrected"): after},
        translate("Results", "The interval of the corrected mean says how near it is to a full review."),
    )


def reviews_chart(audit: Audit) -> Chart:
    keys = [unit[0] for units in audit.reviewed for unit in units]
    person = np.concatenate([sample.person for sample in audit.samples])
    detector = np.concatenate([sample.detector[: len(sample.person)] for sample in audit.samples])
    reach = np.array([audit.overall.uncorrected])
    x = number_axis(
        ", ".join([translate("Results", "The model"), audit.counts.unit]), person, detector, reach
    )
    ends = np.array([0, x.high])
    return Chart(
        translate("Results", "The reviewed photos"),
        x,
        Axis(", ".join([translate("Results", "After review"), audit.counts.unit]), x.low, x.high),
        [
            Line(ends, ends, GUIDE, dashed=True),
            Points(detector, person, series_colour(0), 8, 0.7, keys.__getitem__, keys.__getitem__),
        ],
        caption=translate("Results", "Above the dashed line, the model counted too few."),
    )


def _by_group(audit: Audit) -> tuple[np.ndarray, Estimates]:
    results = [corrected_mean([sample]) for sample in audit.samples]
    uncorrected, mean, half_width = np.array([(r.uncorrected, r.mean, r.half_width) for r in results]).T
    return uncorrected, Estimates(np.array([len(units) for units in audit.reviewed]), mean, half_width)
