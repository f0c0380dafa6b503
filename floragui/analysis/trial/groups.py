"""Sums and means of many groups at once, along the last axis. NaN is a blank, in and out."""

import numpy as np
from numpy.typing import ArrayLike


def divide(top: ArrayLike, bottom: ArrayLike) -> np.ndarray:
    return np.asarray(top, float) / np.where(np.asarray(bottom) > 0, bottom, np.nan)


def group_sums(group: np.ndarray, values: np.ndarray, groups: int) -> np.ndarray:
    """Blanks add nothing, and group -1 is left out."""
    leading = values.shape[:-1]
    rows = int(np.prod(leading))
    bins = (groups + 1) * np.arange(rows)[:, None] + group + 1
    sums = np.bincount(bins.ravel(), np.where(np.isnan(values), 0, values).ravel(), rows * (groups + 1))
    return sums.reshape(*leading, groups + 1)[..., 1:]


def group_averages(group: np.ndarray, values: np.ndarray, groups: int) -> np.ndarray:
    return divide(group_sums(group, values, groups), group_sums(group, ~np.isnan(values), groups))
