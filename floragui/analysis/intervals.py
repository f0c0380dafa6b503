"""Means and shares of many groups at once, with 95% intervals. NaN is a blank, in and out."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Estimates:
    """One entry per group, from `n` replicates each."""

    n: np.ndarray
    value: np.ndarray
    half_width: np.ndarray
    ceiling: float = np.inf

    @property
    def low(self) -> np.ndarray:
        return np.maximum(self.value - self.half_width, 0)

    @property
    def high(self) -> np.ndarray:
        return np.minimum(self.value + self.half_width, self.ceiling)


def t_975(degrees_of_freedom: ArrayLike) -> np.ndarray:
    """Student's t for a two-sided 95% interval. NaN without a degree of freedom."""
    from scipy.special import stdtrit  # a third of the import time of scipy.stats

    distinct, places = np.unique(np.asarray(degrees_of_freedom, float), return_inverse=True)
    return stdtrit(np.where(distinct > 0, distinct, np.nan), 0.975)[places]


def divide(top: ArrayLike, bottom: ArrayLike) -> np.ndarray:
    """NaN where `bottom` is not above zero."""
    return np.asarray(top, float) / np.where(np.asarray(bottom) > 0, bottom, np.nan)


def group_sums(group: np.ndarray, values: np.ndarray, groups: int) -> np.ndarray:
    """Blanks add nothing, and group -1 is left out."""
    return np.bincount(group + 1, np.where(np.isnan(values), 0, values), groups + 1)[1:]


def group_averages(group: np.ndarray, values: np.ndarray, groups: int) -> np.ndarray:
    return divide(group_sums(group, values, groups), group_sums(group, ~np.isnan(values), groups))


def group_means(group: np.ndarray, values: np.ndarray, groups: int) -> Estimates:
    n = group_sums(group, ~np.isnan(values), groups).astype(int)
    mean = group_averages(group, values, groups)
    squares = group_sums(group, (values - np.append(mean, np.nan)[group]) ** 2, groups)
    return Estimates(n, mean, t_975(n - 1) * np.sqrt(divide(squares, n * (n - 1))))


def group_shares(group: np.ndarray, part: np.ndarray, whole: np.ndarray, groups: int) -> Estimates:
    """The ratio estimator. Its error comes from the replicates, since one plant's flowers open together."""
    n = group_sums(group, whole > 0, groups).astype(int)
    total = group_sums(group, whole, groups)
    share = divide(group_sums(group, part, groups), total)
    squares = group_sums(group, (part - np.append(share, np.nan)[group] * whole) ** 2, groups)
    error = divide(np.sqrt(divide(squares * n, n - 1)), total)
    return Estimates(n, share, np.where((share > 0) & (share < 1), t_975(n - 1) * error, np.nan), ceiling=1)
