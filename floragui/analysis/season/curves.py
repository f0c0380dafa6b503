"""Growth curves, fitted to many series at once.

scipy fits one series at a time, which for 360 plots takes seconds on every move of the threshold.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from floragui.analysis.trial.groups import divide

# The parameters, in order: log of the peak, a central day, log of the rise's width, log of the fall's.
PEAK, CENTRE, RISE, FALL = range(4)
_MOST_STEPS = 30
_NUDGE = 1e-5


class Shape(Enum):
    LOGISTIC = 3  # the number of parameters
    HUMP = 4  # two halves of Gaussians, since buds may go at another pace than they came

    def at(self, parameters: np.ndarray, days: np.ndarray) -> np.ndarray:
        """One row for each series."""
        peak, rise = np.exp(parameters[:, [PEAK]]), np.exp(parameters[:, [RISE]])
        since = days - parameters[:, [CENTRE]]
        if self is Shape.LOGISTIC:
            return peak * (1 + np.tanh(since / rise / 2)) / 2
        return peak * np.exp(-((since / np.where(since < 0, rise, np.exp(parameters[:, [FALL]]))) ** 2) / 2)

    def day_at(self, parameters: np.ndarray, part: np.ndarray | float) -> np.ndarray:
        """When each series rises through this part of its peak. NaN for the whole of it, or more."""
        part = np.where(np.less(part, 1), part, np.nan)
        widths = np.log(part / (1 - part)) if self is Shape.LOGISTIC else -np.sqrt(-2 * np.log(part))
        return parameters[:, CENTRE] + widths * np.exp(parameters[:, RISE])

    def steepest(self, parameters: np.ndarray) -> np.ndarray:
        return np.exp(parameters[:, PEAK] - parameters[:, RISE]) * (
            0.25 if self is Shape.LOGISTIC else np.exp(-0.5)
        )


# Anything that follows from each series' parameters: (series, parameter) to (series, ...).
Quantity = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Curves:
    shape: Shape
    days: np.ndarray  # (series, visit)
    values: np.ndarray  # (series, visit), NaN where there was none
    parameters: np.ndarray  # (series, parameter)
    variances: np.ndarray  # (series, visit): of each value, up to one factor for each series
    influence: np.ndarray  # (series, parameter, visit): how the parameters follow a change in a value

    @cached_property
    def visited(self) -> np.ndarray:
        return ~np.isnan(self.values)

    @cached_property
    def fitted(self) -> np.ndarray:
        return self.shape.at(self.parameters, self.days)

    @property
    def df(self) -> np.ndarray:
        return self.visited.sum(axis=1) - self.shape.value

    @cached_property
    def unexplained(self) -> np.ndarray:
        """1 - R², for each series."""
        mean = divide(np.nansum(self.values, axis=1), self.visited.sum(axis=1))[:, None]
        return divide(*(np.nansum((self.values - fit) ** 2, axis=1) for fit in (self.fitted, mean)))

    def sensitivity(self, quantity: Quantity) -> np.ndarray:
        """(series, ..., visit): how the quantity follows a change in each value."""
        return np.einsum("s...p,spv->s...v", _slopes(quantity, self.parameters), self.influence)

    @cached_property
    def dispersions(self) -> np.ndarray:
        """The factor that each series' `variances` lack, from its scatter about its curve."""
        return divide(np.nansum((self.values - self.fitted) ** 2 / self.variances, axis=1), self.df)

    def fit_variance(self, quantity: Quantity, variances: np.ndarray | None = None) -> np.ndarray:
        """By the delta method. The values' `variances` are by default those that their scatter shows."""
        variances = self.variances * self.dispersions[:, None] if variances is None else variances
        return np.einsum("s...v,sv->s...", self.sensitivity(quantity) ** 2, variances)


def fit_curves(
    shape: Shape,
    days: np.ndarray,
    values: np.ndarray,
    is_share: bool,
    usual: np.ndarray | None = None,
    peak: float | None = None,
) -> Curves:
    """Weighted least squares, by Gauss and Newton's steps.

    `usual` are the parameters of the trial as a whole. They hold a noisy series, whose own values would
    fit a step or an endless rise, and yield to values that say more. A `peak` is taken as known.
    """
    visited = ~np.isnan(values)
    known, span = np.nan_to_num(values), max(np.ptp(days), 1)
    highest = np.maximum(known.max(axis=1), 1e-9)
    guess = _first_guess(shape, days, known / highest[:, None], visited, span)
    guess[:, PEAK] = np.log(highest)
    spreads = np.array([3, 3 * span, 3, 3] if usual is None else [0.3, span, 0.7, 0.7])[: shape.value]
    if usual is not None:
        guess[:, RISE:] = usual[RISE:]
    if peak is not None:
        guess[:, PEAK], spreads[PEAK] = np.log(peak), 1e-6
    longest_step = np.array([0.3, span / 10, 0.3, 0.3])[: shape.value]
    parameters = guess.copy()
    for _ in range(_MOST_STEPS):
        fitted = shape.at(parameters, days)
        # Counts scatter more as they grow, and shares most near one half.
        variances = fitted + 0.04 * highest[:, None]
        variances *= 1.04 - np.minimum(fitted, 1) if is_share else highest[:, None]
        weights, residuals = visited / variances, known - fitted
        dispersion = np.sum(weights * residuals**2, axis=1) / np.maximum(visited.sum(axis=1) - shape.value, 1)
        hold = (dispersion + np.median(dispersion) + 1e-9)[:, None] / 2 / spreads**2
        slopes = _slopes(lambda changed: shape.at(changed, days), parameters)
        weighted = slopes.mT * weights[:, None, :]
        inverse = np.linalg.inv(weighted @ slopes + hold[:, :, None] * np.eye(shape.value))
        step = (inverse @ (weighted @ residuals[..., None] + (hold * (guess - parameters))[..., None]))[
            ..., 0
        ]
        reach = np.abs(step / longest_step).max(axis=1, keepdims=True)
        # Whole steps can swing about the answer for ever, since the weights move with it.
        parameters = parameters + 0.7 * step / np.maximum(reach, 1)
        if reach.max() < 1e-3:
            break
    return Curves(shape, days, values, parameters, variances, inverse @ weighted)


def _first_guess(
    shape: Shape, days: np.ndarray, parts: np.ndarray, visited: np.ndarray, span: float
) -> np.ndarray:
    reached = parts >= (0.5 if shape is Shape.LOGISTIC else 1)
    centre = np.take_along_axis(days, reached.argmax(axis=1)[:, None], axis=1)[:, 0]
    if shape is Shape.LOGISTIC:
        centre -= span / np.maximum(visited.sum(axis=1), 1) / 2
    guess = np.full((len(days), shape.value), np.log(span / (10 if shape is Shape.LOGISTIC else 5)))
    guess[:, CENTRE] = centre
    return guess


def _slopes(quantity: Quantity, parameters: np.ndarray) -> np.ndarray:
    here = quantity(parameters)
    nudged = [quantity(parameters + nudge) for nudge in _NUDGE * np.eye(parameters.shape[1])]
    return (np.stack(nudged, axis=-1) - here[..., None]) / _NUDGE
