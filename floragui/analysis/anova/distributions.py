"""The distributions behind Tukey's test of all pairs, and Dunnett's test against a control.

scipy.stats has both, and the tests hold these to it. But it takes a tenth of a second for each value of the
first, which would stall the charts while the threshold moves, and offers the second only without blocks.
"""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

# The integrands are smooth and die out at both ends, where an even grid is as good as any rule.
_Z, _Z_STEP = np.linspace(-7, 7, 57, retstep=True)
_Z_WEIGHTS = np.exp(-(_Z**2) / 2) * _Z_STEP / np.sqrt(2 * np.pi)


def range_tail(q: float, means: int, degrees_of_freedom: int) -> float:
    """The chance that the range of so many equal means, over its estimated standard error, exceeds q."""
    from scipy.special import ndtr

    errors, weights = _estimated_errors(degrees_of_freedom)
    within = (ndtr(_Z + q * errors[:, None]) - ndtr(_Z)) ** (means - 1)
    return float(np.clip(1 - means * within @ _Z_WEIGHTS @ weights, 0, 1))


def dunnett_tail(t: float, loadings: tuple[float, ...], degrees_of_freedom: int) -> float:
    """The chance that any of several |t| exceeds this. Each pair's correlation is its loadings' product."""
    from scipy.special import ndtr

    errors, weights = _estimated_errors(degrees_of_freedom)
    distinct, repeats = np.unique(loadings, return_counts=True)
    shared, own, limit = _Z[:, None] * distinct, np.sqrt(1 - distinct**2), t * errors[:, None, None]
    within = (ndtr((shared + limit) / own) - ndtr((shared - limit) / own)) ** repeats
    return float(np.clip(1 - within.prod(axis=2) @ _Z_WEIGHTS @ weights, 0, 1))


@cache
def critical_range(means: int, degrees_of_freedom: int) -> float:
    return _upper_five_percent(lambda q: range_tail(q, means, degrees_of_freedom))


@lru_cache
def critical_dunnett(loadings: tuple[float, ...], degrees_of_freedom: int) -> float:
    return _upper_five_percent(lambda t: dunnett_tail(t, loadings, degrees_of_freedom))


def _upper_five_percent(tail: Callable[[float], float]) -> float:
    """The value that is exceeded 5 times in 100."""
    from scipy.optimize import brentq

    return brentq(lambda value: tail(value) - 0.05, 1, 128, xtol=1e-9)


@cache
def _estimated_errors(degrees_of_freedom: int) -> tuple[np.ndarray, np.ndarray]:
    """The estimates that a standard error of 1 can have, and the chance of each."""
    from scipy.special import chdtri

    high, low = chdtri(degrees_of_freedom, [1e-12, 1 - 1e-12]) / degrees_of_freedom
    variance = np.geomspace(low, high, 32 + 400 // degrees_of_freedom)
    weights = np.exp(degrees_of_freedom / 2 * (np.log(variance) - variance + 1))
    return np.sqrt(variance), weights / weights.sum()
