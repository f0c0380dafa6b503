"""Cuts a season into its flushes, since tea is plucked and grows again several times in one."""

from itertools import pairwise

import numpy as np

# As a part of the season's highest value: how much must go, and come again, to make a new flush.
_LEAST_SWING = 0.25


def flushes(values: np.ndarray) -> list[slice]:
    """Two that follow each other share the lowest visit between them. NaN is a visit that was not made."""
    swing = _LEAST_SWING * np.nanmax(values, initial=0)
    starts, top, trough = [0], 0.0, 0
    for visit in np.flatnonzero(~np.isnan(values)).tolist():
        value, lowest = values[visit], values[trough]
        if lowest < min(top / 2, top - swing, value - swing):
            starts.append(trough)
            top = 0
        if value >= top:
            top, trough = value, visit
        elif value < lowest:
            trough = visit
    return [slice(first, last + 1) for first, last in pairwise([*starts, len(values) - 1])]


def highest_flush(values: np.ndarray) -> slice:
    return max(flushes(values), key=lambda flush: np.nanmax(values[flush], initial=0))


def latest_flush(values: np.ndarray) -> slice:
    return flushes(values)[-1]
