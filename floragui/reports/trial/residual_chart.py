"""The residual plot, by which to judge whether the analysis suits the data."""

import numpy as np

from floragui.core.translation import translate
from floragui.reports.chart import GUIDE, Axis, Chart, Line, Points, number_axis, series_colour
from floragui.reports.trial.wording import scale_words
from floragui.workflows.results.count import Counts


def residual_chart(counts: Counts, label: str | None, date: str) -> Chart:
    """Of a date that has a comparison. A click on a point opens a photo of its plot."""
    design, test = counts.design, counts.comparison(label, date)
    assert test
    residuals, plots = test.fit.residuals[0], test.model.plots
    fitted = test.fit.values[0] - residuals
    visits = {visit.plot: number for number, visit in enumerate(design.visits) if visit.date == date}

    def tip(n: int) -> str:
        return f"{plots[n]}, {design.plan.plots[plots[n]].treatment}\n{residuals[n]:+.3g}"

    def photo(n: int) -> str:
        return counts.study.photos[
            int(np.argmax((design.photo_visit == visits[plots[n]]) & counts.used(label)))
        ]

    margin = (np.ptp(fitted) or 1) * 0.05
    ends = np.array([fitted.min() - margin, fitted.max() + margin])
    unit = ", ".join(filter(None, [counts.unit, scale_words()[test.scale]]))
    return Chart(
        ", ".join(filter(None, [translate("Results", "Residuals"), date])),
        Axis(translate("Results", "Fitted ({unit})").format(unit=unit), *ends),
        number_axis(translate("Results", "Residual"), residuals, -residuals),
        [
            Line(ends, np.zeros(2), GUIDE, dashed=True),
            Points(fitted, residuals, series_colour(0), 7, 0.8, tip, photo),
        ],
        caption=translate(
            "Results",
            "Each plot minus what the design predicts for it. They should form an even band about zero. "
            "Look at the photos of a plot that lies far out.",
        ),
    )
