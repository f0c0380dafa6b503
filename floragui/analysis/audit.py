"""Corrects a detector's mean by what a person found in a random sample: the difference estimator."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from floragui.analysis.intervals import t_975

TRUSTED_SAMPLE = 20


@dataclass(frozen=True)
class Sample:
    """One group's photos, as counts or as densities."""

    known: np.ndarray  # reviewed before the draw
    detector: np.ndarray  # all others, in the order drawn
    person: np.ndarray  # the first few of those

    @property
    def photos(self) -> int:
        return len(self.known) + len(self.detector)

    @property
    def differences(self) -> np.ndarray:
        return self.person - self.detector[: len(self.person)]

    @property
    def complete(self) -> bool:
        return len(self.person) == len(self.detector)

    @property
    def correction(self) -> float:
        """What to add to each photo that is not reviewed."""
        if len(self.person):
            return float(self.differences.mean())
        return 0.0 if self.complete else np.nan

    @property
    def spread(self) -> float:
        """The sample variance of the differences."""
        return float(self.differences.var(ddof=1)) if len(self.person) > 1 else np.nan


@dataclass(frozen=True)
class Corrected:
    """Means per photo. The interval says how near a full review would be, not how plants vary."""

    uncorrected: float
    mean: float
    half_width: float


def corrected_mean(groups: Sequence[Sample]) -> Corrected:
    """Over one group, or over several that were each drawn and are each corrected apart."""
    photos = sum(group.photos for group in groups)
    counted = sum(group.known.sum() + group.detector.sum() for group in groups)
    missed = sum(len(group.detector) * group.correction for group in groups)
    reviews = np.array([[len(group.person)] for group in groups])
    return Corrected(counted / photos, (counted + missed) / photos, float(_half_widths(groups, reviews)[0]))


def reviews_needed(groups: Sequence[Sample], half_width: float) -> int | None:
    """How many more reviews, taken from the groups in turn, should bring the interval down to this.

    None until every group has the two reviews that show how its errors vary.
    """
    if any(np.isnan(group.spread) and not group.complete for group in groups):
        return None
    done = np.array([[len(group.person)] for group in groups])
    drawn = np.array([[len(group.detector)] for group in groups])
    rounds = np.clip(np.arange(drawn.max() + 1), done, drawn)
    enough = np.argmax(_half_widths(groups, rounds) <= half_width)
    return int((rounds[:, enough] - done[:, 0]).sum())


def _half_widths(groups: Sequence[Sample], reviews: np.ndarray) -> np.ndarray:
    """For each column of `reviews`, which holds a number of reviews per group."""
    drawn = np.array([[len(group.detector)] for group in groups], float)
    spread = np.array([[group.spread] for group in groups])
    variances = np.where(reviews < drawn, drawn * (drawn - reviews) * spread / np.maximum(reviews, 1), 0)
    variance = variances.sum(axis=0)
    # Satterthwaite's degrees of freedom, which for one group are n - 1.
    weights = (variances**2 / np.maximum(reviews - 1, 1)).sum(axis=0)
    freedom = np.where(weights > 0, variance**2 / np.where(weights > 0, weights, 1), 1)
    return t_975(freedom.round(6)) * np.sqrt(variance) / sum(group.photos for group in groups)
