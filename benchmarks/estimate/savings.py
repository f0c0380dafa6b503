"""Reviews needed for a given precision, against adding the mean difference to the model's count."""

from dataclasses import replace

import numpy as np

from benchmarks.estimate.fields import BLOCKS, TREATMENTS, Drawn, Field, Real
from benchmarks.estimate.trials import until_told_to_stop
from floragui.analysis.estimate.stopping import LEAST_SAMPLE, photo_means
from floragui.analysis.trial.intervals import t_975


def reviews_by_difference(field: Field, precision: float, random: np.random.Generator) -> int:
    """The audit of floragui's first release, stopped as soon as its interval is narrow enough."""
    differences = random.permutation(field.person - field.model)
    n = np.arange(1, len(differences) + 1)
    means = differences.cumsum() / n
    variances = ((differences**2).cumsum() - n * means**2) / np.maximum(n - 1, 1)
    half_widths = t_975(n - 1) * np.sqrt(variances * (1 - n / n[-1]) / n)
    return int(n[(n >= LEAST_SAMPLE) & (half_widths <= precision * (field.model.mean() + means))][0])


def reviews_for_precision(
    source: Drawn | Real, photos: int, precision: float, trials: int
) -> tuple[float, float, float]:
    """Mean reviews by difference and by the product, and how often the product stopped within its margin."""
    rows = []
    for trial in range(trials):
        random = np.random.default_rng(trial)
        field = replace(source, photos_a_plot=photos // (TREATMENTS * BLOCKS)).field(random)
        found = until_told_to_stop(precision=precision)(field, random)
        mean = photo_means(field.strata.photo_date, 1, found.completed, found.areas)
        held = abs(mean.value[0] - field.person.mean()) <= mean.half_width[0]
        rows.append((reviews_by_difference(field, precision, random), (~found.unreviewed).sum(), held))
    return tuple(np.mean(rows, axis=0))
