"""Carries the doubt about corrected counts into any analysis, by Rubin's rules.

Run the analysis on every set of counts in `Completed`. Its estimate is the answer on the first set. Its
variance is the mean of the analysis's own variances, plus the variance of its answers between the sets.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from floragui.analysis.trial.groups import divide


@dataclass(frozen=True)
class Completed:
    """Every photo's count: a person's where there is one. Blanks are the same in all sets."""

    sets: np.ndarray  # (set, photo): the counts to expect of a person, and then other plausible ones
    df: float = np.inf  # degrees of freedom of the spread between the sets

    @classmethod
    def exactly(cls, counts: np.ndarray) -> Self:
        return cls(counts[None])

    @classmethod
    def total(cls, classes: Sequence[Self]) -> Self:
        return cls(sum((one.sets for one in classes[1:]), classes[0].sets), min(one.df for one in classes))

    @property
    def expected(self) -> np.ndarray:
        return self.sets[0]


def variance_between(answers: np.ndarray) -> np.ndarray:
    """`answers` has one row for each set."""
    return np.sum((answers - answers[0]) ** 2, axis=0) / max(len(answers) - 2, 1)


def covariance_between(answers: np.ndarray) -> np.ndarray:
    deviations = answers - answers[0]
    return deviations.T @ deviations / max(len(answers) - 2, 1)


def pooled_df(within: ArrayLike, within_df: ArrayLike, between: ArrayLike, between_df: float) -> np.ndarray:
    """Satterthwaite's degrees of freedom for the sum of two variances."""
    share = np.nan_to_num(divide(between, np.add(within, between)))
    combined = divide(1, divide((1 - share) ** 2, within_df) + share**2 / between_df)
    return np.where(share > 0, combined, within_df)
