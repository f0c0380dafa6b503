"""The count model: how a count's variance grows with its mean, and the scale on which it does not.

Tests on such a scale keep their error rate with four plots a treatment, and with a treatment of zeros, where
those of a negative binomial regression do not. They also suit every design. Means stay arithmetic.
"""

from collections.abc import Callable
from enum import StrEnum

import numpy as np

# Objects in a plot, below which counts are low: for any treatment, and for the trial.
_LOW_TREATMENT, _LOW_TRIAL = 5, 10
_CLEAR = 2.5  # standard errors


class Scale(StrEnum):
    """`one` is the value of a plot that has a single object."""

    PLAIN = "plain"
    SQUARE_ROOT = "square root"  # The variance grows with the mean, as for Poisson counts.
    LOG = "log"  # It grows with the mean's square, as for clustered ones.

    def of(self, values: np.ndarray, one: float) -> np.ndarray:
        if self is Scale.PLAIN:
            return values
        values = np.maximum(values, 0)
        return np.sqrt(values) if self is Scale.SQUARE_ROOT else np.log1p(values / one)

    def of_sets(self, sets: np.ndarray, one: float) -> np.ndarray:
        scaled = self.of(sets, one)
        if self is not Scale.PLAIN and len(sets) > 1:
            # The root of an expected count is above its expected root, which would favour unreviewed plots.
            scaled[0] = scaled[1:].mean(axis=0)
        return scaled

    def limits(self, means: np.ndarray, half_widths: np.ndarray, one: float) -> np.ndarray:
        """The lower and upper limits of plain means, from half-widths on this scale."""
        spans = np.array([-half_widths, half_widths])
        if self is Scale.SQUARE_ROOT:  # The score interval: each limit has the variance of its own mean.
            return (np.sqrt(means + half_widths**2) + spans) ** 2
        return means + spans if self is Scale.PLAIN else (means + one) * np.exp(spans) - one

    def slopes(self, means: np.ndarray, one: float) -> np.ndarray:
        """For each pair of plain means, their difference over their difference on this scale."""
        if self is Scale.PLAIN:
            return np.ones((len(means), len(means)))
        if self is Scale.SQUARE_ROOT:
            return np.maximum(np.add.outer(np.sqrt(means), np.sqrt(means)), np.sqrt(one))
        logs, rise = self.of(means, one), np.subtract.outer(means, means)
        run = np.subtract.outer(logs, logs)
        return np.divide(rise, run, out=np.add.outer(means, means) / 2 + one, where=np.abs(run) > 1e-9)


def scale_for_counts(means: np.ndarray, one: float, residuals_on: Callable[[Scale], np.ndarray]) -> Scale:
    """`means` has each plot's treatment mean, and `residuals_on` gives each plot's residual."""
    is_low = means.min() < _LOW_TREATMENT * one or means.mean() < _LOW_TRIAL * one
    is_wide = means.max() >= 5 * means.min()
    # Small trials show little of their spread. Over a wide range of counts, that little is believed.
    if not is_low and _growth(means, residuals_on, Scale.PLAIN) < (1 if is_wide else _CLEAR):
        return Scale.PLAIN
    still_grows = is_wide and _growth(means, residuals_on, Scale.SQUARE_ROOT) >= _CLEAR
    return Scale.LOG if still_grows else Scale.SQUARE_ROOT


def _growth(means: np.ndarray, residuals_on: Callable[[Scale], np.ndarray], scale: Scale) -> float:
    """By how many standard errors the residuals' size rises with the mean (Glejser's test)."""
    counted = means > 0
    if not counted.any() or means.max() < 2 * means[counted].min():  # Too little to change a test.
        return 0.0
    sizes = np.abs(residuals_on(scale)[counted])
    if np.ptp(sizes) <= 1e-9 * sizes.max():
        return 0.0
    return float(np.corrcoef(np.sqrt(means[counted]), sizes)[0, 1] * np.sqrt(len(sizes)))
