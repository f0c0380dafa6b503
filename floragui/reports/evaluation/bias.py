"""A model's count bias by date, plot and treatment. Biases of opposite sign cancel in the overall figure."""

from collections.abc import Iterator, Sequence

import numpy as np

from floragui.analysis.trial.groups import divide, group_averages
from floragui.analysis.trial.intervals import group_means
from floragui.core.text import natural_order
from floragui.core.translation import translate
from floragui.project.trial.layout import Row
from floragui.reports.table import Column, Table, stacked
from floragui.workflows.results.evaluate import Assessment, ScoredModel

_FACTORS = ("date", "plot", "treatment")
# The pairs show a trend over the season that goes wrong in one plot or treatment only.
_GROUPINGS = (("date",), ("plot",), ("treatment",), ("treatment", "date"), ("plot", "date"))
_Group = tuple[tuple[str, str], ...]  # such as (("plot", "3"), ("date", "2024-06-24"))


def bias_table(assessment: Assessment, model: ScoredModel, label: str | None = None) -> Table:
    """For one class, or for all together. It has no rows where the layout tells no photos apart."""
    groups, photos, member_of = _memberships(assessment.rows)
    person, detector = (counts[photos] for counts in model.counts(label))
    person_mean = group_averages(member_of, person, len(groups))
    detector_mean = group_averages(member_of, detector, len(groups))
    bias = group_means(member_of, (detector - person)[None], len(groups))
    titles = translate("Results", "Date"), translate("Results", "Plot"), translate("Results", "Treatment")
    columns = [
        Column("model", "", [model.name] * len(groups)),
        Column("label", "", [label] * len(groups)),
        Column("by", "", [":".join(dict(group)) for group in groups]),
        *(
            Column(factor, title, [dict(group).get(factor, "") for group in groups])
            for factor, title in zip(_FACTORS, titles, strict=True)
        ),
        Column("photos", translate("Results", "Photos"), bias.n, ",d"),
        Column("person", translate("Results", "Person"), person_mean, ".1f"),
        Column("detector", translate("Results", "Model"), detector_mean, ".1f"),
        Column("count_bias", translate("Results", "Bias"), bias.value, "+.1f"),
        Column("half_width", "±", bias.half_width, ".1f"),
        Column("relative_bias", translate("Results", "As a share"), divide(bias.value, person_mean), "+.0%"),
    ]
    caption = translate("Results", "Mean counts a photo, and the model's bias with its 95% interval.")
    return Table("bias", translate("Results", "Bias by group"), columns, caption=caption)


def all_bias_tables(assessment: Assessment) -> Table:
    """Every model, for all classes together and, where there are several, for each."""
    return stacked(
        [
            bias_table(assessment, model, label)
            for model in assessment.models
            for classes in [model.evaluation.classes]
            for label in (None, *(classes if len(classes) > 1 else ()))
        ]
    )


def bias_range_wording(table: Table) -> str:
    """The two dates, plots or treatments whose biases lie furthest apart. Empty if there are none."""
    rows = [row for row in table.as_records() if row["by"] in _FACTORS]
    biases = np.array([row["count_bias"] for row in rows], float)
    if np.isnan(biases).all() or np.nanmax(biases) - np.nanmin(biases) < 0.1:
        return ""
    kinds = {
        "date": "{}",
        "plot": translate("Results", "plot {}"),
        "treatment": translate("Results", "treatment {}"),
    }
    low, high = (
        f"{biases[n]:+.1f} ({kinds[by].format(rows[n][by])})"
        for n in (np.nanargmin(biases), np.nanargmax(biases))
        for by in [str(rows[n]["by"])]
    )
    return translate("Results", "Its bias runs from {low} to {high}.").format(low=low, high=high)


def _memberships(rows: Sequence[Row]) -> tuple[list[_Group], np.ndarray, np.ndarray]:
    """The groups, and a photo's number beside a group's for each time that one is in the other."""
    groups: list[_Group] = []
    photos, member_of = [], []
    for members in _groupings(rows):
        for group in sorted(members, key=lambda group: [natural_order(name) for _, name in group]):
            photos += members[group]
            member_of += [len(groups)] * len(members[group])
            groups.append(group)
    return groups, np.array(photos, int), np.array(member_of, int)


def _groupings(rows: Sequence[Row]) -> Iterator[dict[_Group, list[int]]]:
    varying = {factor for factor in _FACTORS if len({getattr(row, factor) for row in rows}) > 1}
    for factors in filter(varying.issuperset, _GROUPINGS):
        members: dict[_Group, list[int]] = {}
        for number, row in enumerate(rows):
            group = tuple((factor, getattr(row, factor)) for factor in factors)
            if all(name for _, name in group):
                members.setdefault(group, []).append(number)
        yield members
