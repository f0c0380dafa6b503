"""Planned comparisons among a factor's levels: each against a control, and the trend over doses."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from floragui.analysis.anova.distributions import critical_dunnett, dunnett_tail
from floragui.analysis.anova.fit import Term
from floragui.analysis.anova.means import Means
from floragui.analysis.trial.intervals import t_975


class AgainstControl(NamedTuple):
    treatment: str
    difference: float
    sed: float
    low: float
    high: float
    p: float


class Trend(NamedTuple):
    """On the scale of the test."""

    slope: float  # for one unit of dose
    half_width: float
    linear: Term
    curvature: Term


def against_control(means: Means, control: str) -> list[AgainstControl]:
    """Dunnett's two-sided test, with simultaneous 95% intervals."""
    base = means.names.index(control)
    others = [n for n in range(len(means.names)) if n != base]
    covariance = means.fit.estimate(means.weights[others] - means.weights[base]).covariance
    # The differences are correlated by what they have in common: the control's error.
    common = max(covariance[np.triu_indices(len(others), 1)].mean(), 0) if len(others) > 1 else 0
    loadings = tuple(np.sqrt(np.minimum(common / np.diag(covariance), 0.9)).round(3).tolist())
    df = int(means.pair_dfs[base].min())
    multiple = critical_dunnett(loadings, df)
    return [
        AgainstControl(
            means.names[n],
            means.values[n] - means.values[base],
            means.difference_errors[base, n],
            *means.difference_limits(base, n, multiple),
            dunnett_tail(abs(means.t(base, n)), loadings, df),
        )
        for n in others
    ]


def trend(means: Means, doses: Mapping[str, float]) -> Trend:
    """By orthogonal polynomials in the doses as they are spaced. It takes three doses."""
    centred = np.array([doses[name] for name in means.names])
    centred -= centred.mean()
    curved = np.linalg.qr(np.vander(centred / centred.std(), 3, increasing=True)).Q[:, 2]
    slope_weights = (centred / (centred @ centred) @ means.weights)[None]
    linear = means.fit.test("linear", slope_weights)
    return Trend(
        float(means.fit.estimate(slope_weights).values[0]),
        float(t_975(linear.df_error) * np.sqrt(linear.error)),
        linear,
        means.fit.test("quadratic", (curved @ means.weights)[None]),
    )
