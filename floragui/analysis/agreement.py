"""How well a detector's counts agree with a person's, photo by photo."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True)
class Agreement:
    """Errors are the detector's count minus the person's. What is undefined is None."""

    mae: float = 0.0
    bias: float = 0.0
    rmse: float = 0.0
    r2: float | None = None  # against the 1:1 line, so it can be negative
    concordance: float | None = None  # Lin's
    limits: tuple[float, float] | None = None  # Bland and Altman's 95% limits of agreement


def ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def agreement(detector: ArrayLike, person: ArrayLike) -> Agreement:
    x, y = np.asarray(detector, float), np.asarray(person, float)
    if not len(x):
        return Agreement()
    error = x - y
    bias, mean_square = float(error.mean()), float(np.mean(error**2))
    covariance = np.mean((x - x.mean()) * (y - y.mean()))
    spread = 1.96 * float(error.std(ddof=1)) if len(x) > 1 else None
    return Agreement(
        mae=float(np.abs(error).mean()),
        bias=bias,
        rmse=mean_square**0.5,
        r2=ratio(y.var() - mean_square, y.var()),
        concordance=ratio(2 * covariance, x.var() + y.var() + bias**2),
        limits=None if spread is None else (bias - spread, bias + spread),
    )
