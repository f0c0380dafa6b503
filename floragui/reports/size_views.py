"""The distribution of box lengths, as a table and as a chart."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from floragui.core.translation import translate
from floragui.reports.chart import (
    Blocks,
    Chart,
    Line,
    Mark,
    Whiskers,
    faded,
    named_axis,
    number_axis,
    series_colour,
)
from floragui.reports.table import Column, Table
from floragui.reports.titles import class_title, layout_titles
from floragui.workflows.results.count import Counts

_PERCENTILES = (5, 25, 50, 75, 95)


class SizeGroup(NamedTuple):
    date: str
    name: str  # a treatment, or with none a plot
    by_person: bool
    photos: int
    boxes: int
    mean: float
    percentiles: np.ndarray


def has_sizes(counts: Counts) -> bool:
    return bool(((counts.sizes.by_person | counts.sizes.by_model) & counts.in_scope).any())


def size_groups(counts: Counts, label: str | None, dates: Sequence[str] | None = None) -> Iterator[SizeGroup]:
    design, sizes = counts.design, counts.sizes
    names, photo_group = design.treatment_dates, design.photo_treatment
    if not design.treatments:
        names = [(visit.date, visit.plot) for visit in design.visits] or [("", "")]
        photo_group = design.photo_visit if design.visits else np.zeros(len(photo_group), int)
    for group, (date, name) in enumerate(names):
        for by_person, photos in (
            ((True, sizes.by_person), (False, sizes.by_model)) if date in (dates or [date]) else ()
        ):
            photos = photos & (photo_group == group)
            if len(lengths := sizes.lengths(photos, label)):
                figures = lengths.mean(), np.percentile(lengths, _PERCENTILES)
                yield SizeGroup(date, name, by_person, int(photos.sum()), len(lengths), *figures)


def meaning_of_lengths() -> str:
    return translate(
        "Results",
        "A length is the longer side of a box, in the plane of the frame. It is not the organ's length: "
        "one that lies aslant or points at the camera measures short, and one above the frame long. "
        "Compare lengths only between photos taken alike and boxed by the same means.",
    )


def sizes_table(counts: Counts, label: str | None, dates: Sequence[str] | None = None) -> Table:
    groups, titles = list(size_groups(counts, label, dates)), layout_titles()
    kind = "treatment" if counts.design.treatments else "plot"
    percentiles = np.reshape([group.percentiles for group in groups], (-1, len(_PERCENTILES))).T
    headings = ("5%", "25%", translate("Results", "Median, mm"), "75%", "95%")
    names = ("p5_mm", "p25_mm", "median_mm", "p75_mm", "p95_mm")
    columns = [
        Column("date", titles["date"], [group.date for group in groups]),
        Column(kind, titles[kind], [group.name for group in groups]),
        Column("label", "", [class_title(label)] * len(groups)),
        Column("source", "", ["labels" if group.by_person else "model" for group in groups]),
        Column("", translate("Results", "Boxes of"), [_source_wording(group.by_person) for group in groups]),
        Column("photos", translate("Results", "Photos"), [group.photos for group in groups], ",d"),
        Column("boxes", translate("Results", "Boxes"), [group.boxes for group in groups], ",d"),
        *(Column(*parts, ".1f") for parts in zip(names, headings, percentiles, strict=True)),
        Column("mean_mm", translate("Results", "Mean, mm"), [group.mean for group in groups], ".1f"),
    ]
    return Table("sizes", translate("Results", "Sizes"), columns, caption=meaning_of_lengths())


def sizes_chart(counts: Counts, label: str | None, date: str) -> Chart:
    groups = list(size_groups(counts, label, [date]))
    places = {name: place for place, name in enumerate(dict.fromkeys(group.name for group in groups))}
    sources = sorted({group.by_person for group in groups}, reverse=True)
    colours = {True: series_colour(5), False: faded(series_colour(1))}
    marks: list[Mark] = []
    for number, by_person in enumerate(sources):
        own = [group for group in groups if group.by_person == by_person]
        x = np.array([places[group.name] for group in own]) + 0.32 * (number - (len(sources) - 1) / 2)
        least, lower, median, upper, most = np.array([group.percentiles for group in own]).T
        marks += [
            Whiskers(x, least, most, colours[by_person]),
            Blocks(x, (lower + upper) / 2, 0.26, upper - lower, [colours[by_person]] * len(x)),
            *(
                Line(at + np.array([-0.13, 0.13]), np.full(2, y), "#333333")
                for at, y in zip(x, median, strict=True)
            ),
        ]
    title = translate("Results", "Sizes")
    caption = translate("Results", "Median, quartiles, and 5th to 95th percentile of {boxes} boxes.")
    return Chart(
        f"{title}, {date}" if date else title,
        named_axis(
            layout_titles()["treatment" if counts.design.treatments else "plot"] if any(places) else "",
            [*places] or [""],
        ),
        number_axis(
            translate("Results", "Box length of {label}, mm").format(label=class_title(label)),
            *(g.percentiles for g in groups),
        ),
        marks,
        {_source_wording(by_person): colours[by_person] for by_person in sources},
        f"{caption.format(boxes=format(sum(group.boxes for group in groups), ','))} {meaning_of_lengths()}",
    )


def _source_wording(by_person: bool) -> str:
    return (
        translate("Results", "reviewed photos") if by_person else translate("Results", "the model, unchecked")
    )
