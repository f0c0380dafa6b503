"""How near the corrected figures are to a full review's, and how many more reviews are worth making."""

from dataclasses import dataclass

import numpy as np

from floragui.analysis.estimate.correction import Correction
from floragui.analysis.trial.groups import divide, group_sums
from floragui.analysis.trial.intervals import Estimates, t_975
from floragui.analysis.trial.pooling import Completed, variance_between

PRECISION = 0.05
# A few reviews that happen to agree must not end the work.
LEAST_SAMPLE = 20
# Reviews are hardly worth making once a full review would take less than this off the intervals.
_WIDENING = 0.1


def photo_means(group: np.ndarray, groups: int, counts: Completed, areas: np.ndarray) -> Estimates:
    """Each group's count over its area. The interval says how near a full review is, not how plants vary."""
    group = np.where(np.isnan(counts.expected + areas), -1, group)
    means = divide(group_sums(group, counts.sets, groups), group_sums(group, areas, groups))
    half_width = t_975(counts.df) * np.sqrt(variance_between(means))
    return Estimates(np.bincount(group + 1, minlength=groups + 1)[1:], means, half_width, np.zeros(groups))


@dataclass(frozen=True)
class Outlook:
    margin: float  # of the least certain date, as a share of its mean; NaN while a group is unchecked
    more: int  # a forecast, but 0 only when the work may stop


def outlook(
    correction: Correction,
    counts: Completed,
    areas: np.ndarray,
    treatments: Estimates | None,
    precision: float,
    only_date: int | None,
) -> Outlook:
    """A date is settled when its mean is within `precision` of a full review's.

    If `treatments` are given, date by date, it is also settled when a full review would hardly narrow their
    intervals: the plots then differ more than the correction can err.
    """
    readings, strata = correction.readings, correction.strata
    wanted = np.ones(strata.dates, bool) if only_date is None else np.arange(strata.dates) == only_date
    left = strata.on_each_date(readings.unreviewed) * wanted
    sample = strata.on_each_date(readings.pairs & readings.sampled)
    needed = correction.support.reviews_needed(only_date)
    least = min(max(LEAST_SAMPLE - sample.sum(), needed), left.sum())
    if needed:
        return Outlook(np.nan, int(least))
    means = photo_means(strata.photo_date, strata.dates, counts, areas)
    margins = np.nan_to_num(divide(means.half_width, means.value))
    excess = (margins / precision) ** 2  # the correction's variance, over that which is allowed
    if treatments is not None and len(treatments.n):
        date = np.repeat(np.arange(strata.dates), len(treatments.n) // strata.dates)
        now, at_best = (
            group_sums(date, half_width**2, strata.dates)
            for half_width in (treatments.half_width, treatments.full_half_width)
        )
        excess = np.fmin(excess, (divide(now, at_best) - 1) / ((1 + _WIDENING) ** 2 - 1))
    # That variance falls as 1/n - 1/N, with n reviews of N photos.
    done = np.maximum(sample, 1)
    surplus = np.maximum(excess - 1, 0)
    more = np.ceil(done * left * surplus / (done * (1 + surplus) + left))
    return Outlook(float(margins[wanted].max()), int(max(more.sum(), least)))
