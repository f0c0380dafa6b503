"""From counts per photo to density and class shares, each on its own kind of replicate."""

from dataclasses import dataclass

import numpy as np

from floragui.analysis.design import Design
from floragui.analysis.intervals import (
    Estimates,
    divide,
    group_averages,
    group_means,
    group_shares,
    group_sums,
)


@dataclass(frozen=True)
class Levels:
    """A plot's replicates are its plants or photos. Those of a treatment, or of a date, are its plots."""

    replicates: np.ndarray
    plots: Estimates  # as `Design.visits`
    treatments: Estimates  # as `Design.treatment_dates`
    dates: Estimates


def densities(design: Design, counts: np.ndarray, areas: np.ndarray) -> Levels:
    """A photo whose count or area is NaN adds neither."""
    source = np.where(np.isnan(counts + areas), -1, design.photo_source)
    sources = len(design.source_replicate)
    pooled = divide(group_sums(source, counts, sources), group_sums(source, areas, sources))
    replicates = group_averages(design.source_replicate, pooled, len(design.replicate_visit))
    plots = group_means(design.replicate_visit, replicates, len(design.visits))
    return Levels(
        replicates,
        plots,
        group_means(design.visit_treatment, plots.value, len(design.treatment_dates)),
        group_means(design.visit_date, plots.value, len(design.dates)),
    )


def shares(design: Design, counts: np.ndarray, totals: np.ndarray) -> Levels:
    """One class's share of all classes. A photo enters only if its total is known."""
    replicate = np.where(np.isnan(totals), -1, design.photo_replicate)
    replicates, visits = len(design.replicate_visit), len(design.visits)
    part, whole = (group_sums(replicate, values, replicates) for values in (counts, totals))
    plot_part, plot_whole = (group_sums(design.replicate_visit, values, visits) for values in (part, whole))
    return Levels(
        divide(part, whole),
        group_shares(design.replicate_visit, part, whole, visits),
        group_shares(design.visit_treatment, plot_part, plot_whole, len(design.treatment_dates)),
        group_shares(design.visit_date, plot_part, plot_whole, len(design.dates)),
    )


def yield_kg(density_per_m2: np.ndarray, surface_m2: float, buds_per_500g: float) -> np.ndarray:
    return density_per_m2 * surface_m2 * 0.5 / buds_per_500g
