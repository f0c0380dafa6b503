"""A model applied to every set of completed counts, with the answers pooled as `trial/pooling.py` says."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from floragui.analysis.anova.model import Model, Weights
from floragui.analysis.trial.groups import divide
from floragui.analysis.trial.pooling import covariance_between, pooled_df

# The plots' own scatter counts this many times in the degrees of freedom, or plots that agree by chance would
# earn more of them, and show false effects. It was set by `benchmarks/estimate`.
_CAUTION = 4


class Term(NamedTuple):
    """One F test. A term that cannot be estimated has no degree of freedom, and NaN."""

    name: str
    df: float = 0
    df_error: float = np.nan
    f: float = np.nan
    error: float = np.nan  # the variance that it is tested against

    @property
    def p(self) -> float:
        from scipy.special import fdtrc

        return float(fdtrc(self.df, self.df_error, self.f)) if self.df else np.nan


class Estimate(NamedTuple):
    """Some weighted sums of the plots."""

    values: np.ndarray
    shares: list[np.ndarray]  # as `Model.error_shares`
    within: np.ndarray  # their covariance, by the scatter of the plots
    between: np.ndarray  # and by the doubt about the corrected counts

    @property
    def covariance(self) -> np.ndarray:
        return self.within + self.between


class Fit:
    def __init__(self, model: Model, values: np.ndarray, df: float, varying: float = 1.0) -> None:
        """`values` is (set, plot), and `df` theirs. `varying` is the share of plots that have any error."""
        self.model, self.values, self._df = model, values, df
        residuals = model.residuals(values)
        of_wholes = residuals @ model.whole_error.T @ model.whole_error
        strata = 1 + model.is_split
        self.residuals = [(residuals - of_wholes)[0], of_wholes[0]][:strata]
        self.error_dfs = np.array([model.error_df, len(model.whole_error)][:strata]) * varying
        squares = (
            np.sum([(residuals - of_wholes) ** 2, of_wholes**2][:strata], axis=2) / self.error_dfs[:, None]
        )
        self.mean_squares = squares.mean(axis=1)
        # Only the scatter of the expected counts rests on the plots' few degrees of freedom.
        self._observed = np.minimum(squares[:, 0], self.mean_squares)

    @property
    def has_error(self) -> bool:
        return bool(self.mean_squares.min() > 1e-20 * np.sum(self.values[0] ** 2))

    @cached_property
    def weights(self) -> Weights:
        return self.model.weights_given(self.mean_squares[-1], self.mean_squares[0])

    def estimate(self, weights: np.ndarray) -> Estimate:
        answers, shares = self.values @ weights.T, self.model.error_shares(weights)
        return Estimate(
            answers[0], shares, np.tensordot(self.mean_squares, shares, 1), covariance_between(answers)
        )

    def test(self, name: str, weights: np.ndarray) -> Term:
        """Wald's F that these sums are all zero. For plain counts it is that of the sums of squares."""
        if not len(weights):
            return Term(name)
        found = self.estimate(weights)
        f = found.values @ np.linalg.solve(found.covariance, found.values) / len(weights)
        total = np.trace(found.covariance)
        df = self.pooled_df([np.trace(share) for share in found.shares], total / np.trace(found.within))
        return Term(name, len(weights), int(df), float(f), float(total / len(weights)))

    def plots_df(self, shares: Sequence[np.ndarray]) -> np.ndarray:
        """Satterthwaite's degrees of freedom for these shares of each mean square, rounded down."""
        parts = np.stack(shares, axis=-1) * self.mean_squares
        df = divide(parts.sum(axis=-1) ** 2, np.sum(parts**2 / self.error_dfs, axis=-1))
        return np.maximum(np.floor(np.nan_to_num(df) + 1e-6), 1)

    def pooled_df(self, shares: Sequence[np.ndarray], widening: np.ndarray | float) -> np.ndarray:
        """The same where the correction multiplies the variances by `widening`."""
        stacked = np.stack(shares, axis=-1)
        of_plots, total = stacked @ self._observed, stacked @ self.mean_squares * widening
        df = pooled_df(_CAUTION * of_plots, self.plots_df(shares), np.maximum(total - of_plots, 0), self._df)
        return np.maximum(np.nan_to_num(df).round(), 1).astype(int)
