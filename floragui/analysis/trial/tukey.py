"""The studentized range distribution, behind Tukey's test.

scipy.stats has it too, and the tests hold this one to it. But that takes a second to load and a tenth of
one per value, which would stall the charts while the threshold moves.
"""

from functools import cache

import numpy as np

_Z, _Z_STEP = np.linspace(-7, 7, 57, retstep=True)


def range_tail(q: float, means: int, degrees_of_freedom: int) -> float:
    """The chance that the range of so many equal means, over its estimated standard error, exceeds q."""
    from scipy.special import chdtri, ndtr

    # Both integrands are smooth and die out at both ends, where an even grid is as good as any rule.
    high, low = chdtri(degrees_of_freedom, [1e-12, 1 - 1e-12]) / degrees_of_freedom
    variance = np.geomspace(low, high, 32 + 400 // degrees_of_freedom)
    weight = np.exp(degrees_of_freedom / 2 * (np.log(variance) - variance + 1))
    within = (ndtr(_Z + q * np.sqrt(variance)[:, None]) - ndtr(_Z)) ** (means - 1)
    narrower = means * within @ np.exp(-(_Z**2) / 2) * _Z_STEP / np.sqrt(2 * np.pi)
    return float(np.clip(1 - narrower @ weight / weight.sum(), 0, 1))


@cache
def critical_range(means: int, degrees_of_freedom: int) -> float:
    """The q that is exceeded 5 times in 100."""
    low, high = 0.0, 128.0
    while high - low > 1e-9:
        middle = (low + high) / 2
        low, high = (middle, high) if range_tail(middle, means, degrees_of_freedom) > 0.05 else (low, middle)
    return high
