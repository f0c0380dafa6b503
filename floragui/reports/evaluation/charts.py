"""The charts of an evaluation. A click asks for a photo by its key, or for a cell as (row, column)."""

import numpy as np

from floragui.analysis.agreement import agreement
from floragui.analysis.trial.groups import divide
from floragui.core.translation import translate
from floragui.reports.chart import (
    GUIDE,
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
from floragui.reports.evaluation.tables import model_threshold_wording
from floragui.reports.table import as_text
from floragui.workflows.results.evaluate import Assessment, ScoredModel


def cell_wording(model: ScoredModel, row: int, column: int) -> str:
    classes = model.evaluation.classes
    if column == len(classes):
        return translate("Results", "{label}, missed by the model").format(label=classes[row])
    if row == len(classes):
        return translate("Results", "{label} found where none is labelled").format(label=classes[column])
    if row == column:
        return translate("Results", "{label}, found rightly").format(label=classes[row])
    return translate("Results", "{label} taken for {other}").format(label=classes[row], other=classes[column])


def confusion_chart(model: ScoredModel, as_shares: bool = False) -> Chart:
    matrix, names = model.scores.confusion, [*model.evaluation.classes, translate("Results", "background")]
    shares = divide(matrix, matrix.sum(axis=1, keepdims=True))
    # As shares of their own row, the false boxes of a one-class model would always be 100%.
    shares[-1] = divide(matrix[-1], matrix.sum(axis=0))
    rows, columns = (places.ravel()[:-1] for places in np.indices(matrix.shape))
    totals = matrix[rows, columns]
    shown = np.nan_to_num(shares[rows, columns]) if as_shares else np.sqrt(totals / totals.max(initial=1))
    cells = Blocks(
        columns.astype(float),
        len(names) - 1.0 - rows,
        0.97,
        np.full(len(rows), 0.96),
        [
            shade(value, wrong) if n else ""
            for value, wrong, n in zip(shown, rows != columns, totals, strict=True)
        ],
        [as_text(share, ".1%") for share in shares[rows, columns]]
        if as_shares
        else [f"{n:,}" for n in totals],
        lambda n: f"{cell_wording(model, rows[n], columns[n])}: {totals[n]:,}",
        lambda n: (int(rows[n]), int(columns[n])),
    )
    caption = translate("Results", "Boxes at IoU 0.5 and a threshold of {threshold}. Errors are orange.")
    caption = caption.format(threshold=model_threshold_wording(model))
    if as_shares:
        shares_of = translate("Results", "Shares of each row; in the background row, of the model's boxes.")
        caption = f"{caption} {shares_of}"
    return Chart(
        ", ".join([translate("Results", "Confusion matrix"), model.name]),
        named_axis(translate("Results", "The model says"), names),
        named_axis(translate("Results", "The label says"), names[::-1]),
        [cells],
        caption=caption,
    )


def curve_charts(assessment: Assessment, label: str | None = None) -> tuple[Chart, Chart]:
    """Precision against recall, and F1 against the threshold, of every model. No label is every class."""
    series = [
        (model, name, result)
        for model in assessment.models
        for name, result in model.evaluation.by_class.items()
        if label in (None, name) and result.to_find and name in model.thresholds
    ]
    diagonal = np.array([0.0, 1.0])
    precision_recall: list[Mark] = [Line(diagonal, diagonal, GUIDE, dashed=True)]
    f1: list[Mark] = []
    legend = {}
    for number, (model, name, result) in enumerate(series):
        colour, curve, now = series_colour(number), result.curve, model.scores.by_class[name]
        legend[f"{model.name}: {name}" if len(assessment.models) > 1 else name] = colour
        precision_recall += [
            Line(curve.recall, curve.precision, colour),
            Points(np.array([now.recall], float), np.array([now.precision], float), colour),
        ]
        f1 += [
            Line(curve.threshold, curve.f1, colour),
            Points(np.array([model.thresholds[name]]), np.array([now.f1], float), colour),
        ]
    return (
        Chart(
            translate("Results", "Precision and recall"),
            Axis(translate("Results", "Recall"), 0, 1.02),
            Axis(translate("Results", "Precision"), 0, 1.03),
            precision_recall,
            legend,
            translate(
                "Results",
                "The dot is the threshold in use. Where a curve meets the dashed line is its break-even "
                "point: "
                "there, false boxes and misses cancel out.",
            ),
        ),
        Chart(
            translate("Results", "F1 by threshold"),
            Axis(translate("Results", "Threshold"), 0, 1.02),
            Axis("F1", 0, 1.03),
            f1,
            legend,
            translate("Results", "The dot is the threshold in use."),
        ),
    )


class AgreementCharts:
    """One model's counts against a person's, for one class or for all together."""

    def __init__(self, assessment: Assessment, model: ScoredModel, label: str | None = None) -> None:
        self._photos, self._name = assessment.photos, model.name
        self._true, self._found = model.counts(label)
        self._agreement = agreement(self._found, self._true)
        # Counts are whole numbers, so in a large study most points would lie on top of each other.
        _, self._shown = np.unique(self._true * (self._found.max() + 1) + self._found, return_index=True)

    def scatter(self) -> Chart:
        axis = number_axis(translate("Results", "A person's count"), self._true, self._found)
        ends, found = np.array([0, axis.high]), self._agreement
        caption = translate(
            "Results",
            "Per photo: MAE {mae}, bias {bias}, RMSE {rmse}, R² against the 1:1 line {r2}, concordance "
            "{lin}.",
        ).format(
            mae=f"{found.mae:.2f}",
            bias=f"{found.bias:+.2f}",
            rmse=f"{found.rmse:.2f}",
            r2=as_text(found.r2, ".3f"),
            lin=as_text(found.concordance, ".3f"),
        )
        return Chart(
            ", ".join([translate("Results", "Counts compared"), self._name]),
            axis,
            Axis(translate("Results", "The model's count"), axis.low, axis.high),
            [Line(ends, ends, GUIDE, dashed=True), self._points(self._true, self._found)],
            caption=caption,
        )

    def differences(self) -> Chart:
        middle, error, found = (self._true + self._found) / 2, self._found - self._true, self._agreement
        x = number_axis(translate("Results", "Mean of the two counts"), middle)
        limits = found.limits or (np.nan, np.nan)
        across = np.array([0, x.high])
        caption = translate(
            "Results", "Bland-Altman plot: bias {bias}, and 95% limits of agreement {low} to {high}."
        )
        low, high = (as_text(limit, "+.1f") for limit in limits)
        return Chart(
            ", ".join([translate("Results", "Count errors"), self._name]),
            x,
            number_axis(translate("Results", "Model minus person"), error, np.array(limits)),
            [
                Line(across, np.full(2, found.bias), GUIDE),
                *(Line(across, np.full(2, limit), GUIDE, dashed=True) for limit in limits),
                self._points(middle, error),
            ],
            caption=caption.format(bias=f"{found.bias:+.2f}", low=low, high=high),
        )

    def _points(self, x: np.ndarray, y: np.ndarray) -> Points:
        def tip(index: int) -> str:
            photo = self._shown[index]
            text = translate("Results", "A person counted {person}, the model {model}.")
            return f"{self._photos[photo]}\n{text.format(person=self._true[photo], model=self._found[photo])}"

        size = 7 if len(self._shown) < 500 else 4
        x, y = x[self._shown].astype(float), y[self._shown].astype(float)
        return Points(x, y, series_colour(0), size, 0.7, tip, lambda index: self._photos[self._shown[index]])
