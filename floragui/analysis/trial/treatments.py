"""Compares treatments on one date. The plot is the replicate: density ~ block + treatment."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from string import ascii_letters

import numpy as np

from floragui.analysis.trial.pooling import covariance_between, pooled_df
from floragui.analysis.trial.tukey import critical_range, range_tail


@dataclass(frozen=True)
class Comparison:
    """Means are adjusted for blocks, which matters only where a plot is missing."""

    treatments: list[str]
    means: np.ndarray
    difference_errors: np.ndarray  # standard error of each mean minus each other
    f: float
    p: float
    residual_df: int  # with corrected counts, Satterthwaite's for the plots and the correction together
    blocked: bool

    @cached_property
    def least_differences(self) -> np.ndarray:
        """Half-widths of Tukey's simultaneous 95% intervals."""
        return critical_range(len(self.treatments), self.residual_df) / 2**0.5 * self.difference_errors

    def tukey_p(self, first: int, second: int) -> float:
        q = 2**0.5 * abs(self.means[first] - self.means[second]) / self.difference_errors[first, second]
        return range_tail(q, len(self.treatments), self.residual_df)

    @cached_property
    def letters(self) -> list[str]:
        """Treatments that share no letter differ. The highest mean has an a."""
        order = np.argsort(-self.means).tolist()
        differ = np.abs(self.means[:, None] - self.means) > self.least_differences
        groups: list[list[int]] = []
        covered = differ.copy()
        # Each pair that does not differ needs a common group, which then takes in all that it can.
        for place, first in enumerate(order):
            for second in [*order[place + 1 :], first]:
                if not covered[first, second]:
                    group = [first, second]
                    for other in order:
                        if not differ[other, group].any():
                            group.append(other)
                    covered[np.ix_(group, group)] = True
                    groups.append(group)
        names = [ascii_letters[n % 52] + str(n // 52 or "") for n in range(len(groups))]
        return [
            "".join(name for name, group in zip(names, groups, strict=True) if treatment in group)
            for treatment in range(len(order))
        ]


def compare_treatments(
    density: np.ndarray, treatments: Sequence[str], blocks: Sequence[str], df: float = np.inf
) -> Comparison | None:
    """`density` has a column for each plot and a row for each set of completed counts, and `df` is theirs.

    None if the plots leave no way to tell treatments from chance or from blocks.
    """
    from scipy.special import fdtrc

    names = list(dict.fromkeys(treatments))
    if len(names) < 2:
        return None
    in_block = np.array(blocks)[:, None] == np.array(list(dict.fromkeys(blocks)))
    # With centred block columns, the treatment coefficients are the means over all blocks.
    block_effects = in_block[:, 1:].astype(float) - in_block[:, :1]
    model = np.hstack([np.array(treatments)[:, None] == np.array(names), block_effects])
    residual_df = len(model) - model.shape[1]
    if residual_df < 1 or np.linalg.matrix_rank(model) < model.shape[1]:
        return None
    inverse = np.linalg.inv(model.T @ model)
    coefficients = density @ model @ inverse
    residuals = np.sum((density - coefficients @ model.T) ** 2, axis=1)
    residual = residuals.mean()
    if residual <= 1e-20 * np.sum(density[0] ** 2):
        return None
    means = coefficients[:, : len(names)]
    within, between = residual / residual_df * inverse[: len(names), : len(names)], covariance_between(means)
    contrasts = np.eye(len(names))[1:] - np.eye(len(names))[0]
    differences, covariance = contrasts @ means[0], within + between
    # Wald's F, which for plain counts is that of the type II sums of squares.
    f = differences @ np.linalg.solve(contrasts @ covariance @ contrasts.T, differences) / len(contrasts)
    of_within, of_between = _difference_variances(within), _difference_variances(between)
    # Only the scatter of the expected counts rests on the plots' few degrees of freedom. It counts fourfold
    # here, or plots that agree by chance would earn more of them, and show false effects.
    of_plots = of_within.sum() * min(residuals[0] / residual, 1)
    of_correction = (of_within + of_between).sum() - of_plots
    error_df = round(float(pooled_df(4 * of_plots, residual_df, of_correction, df)))
    return Comparison(
        names,
        means[0],
        np.sqrt(of_within + of_between),
        float(f),
        float(fdtrc(len(contrasts), error_df, f)),
        error_df,
        in_block.shape[1] > 1,
    )


def _difference_variances(covariance: np.ndarray) -> np.ndarray:
    own = np.diag(covariance)
    return np.maximum(own[:, None] + own - 2 * covariance, 0)
