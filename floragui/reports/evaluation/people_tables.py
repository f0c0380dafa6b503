"""The tables of a study that several people worked on."""

from collections import Counter
from collections.abc import Mapping, Sequence

from floragui.core.translation import translate
from floragui.reports.table import Column, Table
from floragui.workflows.exchange.agreement import PairAgreement


def agreement_table(pairs: Sequence[PairAgreement]) -> Table:
    scores = [pair.scores for pair in pairs]
    counts = [each.agreement for each in scores]
    columns = [
        Column("first", translate("People", "First"), [pair.first for pair in pairs]),
        Column("second", translate("People", "Second"), [pair.second for pair in pairs]),
        Column("label", translate("Results", "Class"), [pair.label or "" for pair in pairs]),
        Column("photos", translate("People", "Photos"), [pair.photos for pair in pairs], ",d"),
        Column("both", translate("People", "Boxed by both"), [each.right for each in scores], ",d"),
        Column("first_only", translate("People", "First only"), [each.missed for each in scores], ",d"),
        Column("second_only", translate("People", "Second only"), [each.false for each in scores], ",d"),
        Column("precision", "", [each.precision for each in scores], ".3f"),
        Column("recall", "", [each.recall for each in scores], ".3f"),
        Column("f1", "F1", [each.f1 for each in scores], ".3f"),
        Column("count_mae", translate("Results", "Count MAE"), [each.mae for each in counts], ".2f"),
        Column("count_bias", translate("Results", "Bias"), [each.bias for each in counts], "+.2f"),
        Column(
            "concordance", translate("Results", "Concordance"), [each.concordance for each in counts], ".3f"
        ),
    ]
    caption = translate(
        "People", "Boxes agree at IoU 0.5. Bias is the second person's count minus the first's, per photo."
    )
    if same_model := sum(pair.same_model for pair in pairs if pair.label is None):
        flattering = translate(
            "People", "Photos on which both began from one model's suggestions, which flatters them: {count}."
        )
        caption += " " + flattering.format(count=f"{same_model:,}")
    return Table("agreement", translate("People", "Agreement"), columns, caption=caption)


def reviewers_table(by_photo: Mapping[str, str]) -> Table:
    photos = dict(Counter(by_photo.values()).most_common())
    columns = [
        Column("reviewer", translate("People", "Reviewer"), list(photos)),
        Column("photos", translate("People", "Photos"), list(photos.values()), ",d"),
    ]
    return Table("reviewers", translate("People", "Reviewers"), columns)
