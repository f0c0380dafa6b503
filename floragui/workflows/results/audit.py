"""The correction itself, group by group: what the model counted, and how near a full review the result is."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from floragui.analysis.estimate.stopping import photo_means
from floragui.analysis.trial.groups import group_sums
from floragui.analysis.trial.intervals import Estimates
from floragui.analysis.trial.pooling import Completed
from floragui.workflows.results.count import Counts


@dataclass(frozen=True)
class Audit:
    """One entry for each date, or for each treatment or plot on each date."""

    names: list[tuple[str, str]]  # the date, and the treatment or plot
    photo_group: np.ndarray
    uncorrected: np.ndarray
    corrected: Estimates  # over all photos; NaN where unchecked
    field: Estimates | None  # the figure of the Counts tables, over plants or plots

    @classmethod
    def of(cls, counts: Counts, label: str | None, within: str = "date") -> Self:
        design, figures = counts.design, counts.figures(label)
        if not design.visits:
            names, group, field = [("", "")], np.zeros(len(counts.areas), int), None
        elif within == "plot":
            names = [(visit.date, visit.plot) for visit in design.visits]
            group, field = design.photo_visit, figures.density.plots
        elif within == "treatment" and design.treatments:
            names, group, field = design.treatment_dates, design.photo_treatment, figures.density.treatments
        else:
            names, group, field = (
                [(date, "") for date in design.dates],
                design.photo_date,
                figures.density.dates,
            )
        # What the figure would be had the sample not been reviewed.
        model = counts.model_count(label)
        by_model = (counts.reviews.sampled | figures.unreviewed) & ~np.isnan(model)
        before = np.where(figures.used, np.where(by_model, model, counts.per_photo(label)), np.nan)
        unchecked = figures.is_unchecked(group, len(names))
        return cls(
            names,
            np.where(figures.used, group, -1),
            photo_means(group, len(names), Completed.exactly(before), counts.areas).value,
            photo_means(group, len(names), figures.completed, counts.areas).without(unchecked),
            field and field.without(unchecked),
        )

    def how_many(self, photos: np.ndarray) -> np.ndarray:
        """Of the photos in this mask, in each group."""
        return group_sums(self.photo_group, photos, len(self.names)).astype(int)
