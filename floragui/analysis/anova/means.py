"""A family of adjusted means, with their intervals and Tukey's test of every pair."""

from dataclasses import dataclass
from functools import cached_property
from string import ascii_letters

import numpy as np

from floragui.analysis.anova.distributions import critical_range, range_tail
from floragui.analysis.anova.fit import Estimate, Fit
from floragui.analysis.anova.scales import Scale
from floragui.analysis.trial.intervals import t_975


@dataclass(frozen=True, eq=False)
class Means:
    """Of the treatments, or of one factor's levels. Errors and tests come from the `fit`, on its scale."""

    term: str
    names: list[str]
    values: np.ndarray  # in the plots' own unit
    fit: Fit
    weights: np.ndarray
    scale: Scale
    one: float  # see `Scale`

    @cached_property
    def tested(self) -> Estimate:
        return self.fit.estimate(self.weights)

    @cached_property
    def limits(self) -> np.ndarray:
        tested, shares = self.tested, [np.diag(share) for share in self.tested.shares]
        variances = np.diag(tested.covariance)
        # With few plots, more degrees of freedom would make it narrower than a full review's.
        df = np.minimum(
            self.fit.pooled_df(shares, variances / np.diag(tested.within)), self.fit.plots_df(shares)
        )
        return self.scale.limits(self.values, t_975(df) * np.sqrt(variances), self.one)

    @property
    def low(self) -> np.ndarray:
        return self.limits[0]

    @property
    def high(self) -> np.ndarray:
        return self.limits[1]

    @cached_property
    def tested_errors(self) -> np.ndarray:
        """The standard error of each mean minus each other, on the scale of the test."""
        return np.sqrt(difference_variances(self.tested.covariance))

    @cached_property
    def difference_errors(self) -> np.ndarray:
        return self._slopes * self.tested_errors

    @property
    def sed(self) -> float:
        """The average standard error of a difference, on the scale of the test."""
        return float(self.tested_errors[np.triu_indices(len(self.names), 1)].mean())

    @cached_property
    def pair_dfs(self) -> np.ndarray:
        """They differ in a split plot, between pairs that share whole plots and pairs that do not."""
        widening = np.sum(self.tested_errors**2) / difference_variances(self.tested.within).sum()
        dfs = self.fit.pooled_df([difference_variances(share) for share in self.tested.shares], widening)
        np.fill_diagonal(dfs, dfs[0, 1])
        return dfs

    @cached_property
    def _tukey_multiples(self) -> np.ndarray:
        dfs, places = np.unique(self.pair_dfs, return_inverse=True)
        ranges = np.array([critical_range(len(self.names), df) for df in dfs.tolist()])
        return ranges[places].reshape(self.pair_dfs.shape) / 2**0.5

    @property
    def least_differences(self) -> np.ndarray:
        """Half-widths of Tukey's simultaneous 95% intervals."""
        return self._tukey_multiples * self.difference_errors

    def t(self, first: int, second: int) -> float:
        """Of the second minus the first."""
        return float(
            (self.tested.values[second] - self.tested.values[first]) / self.tested_errors[first, second]
        )

    def difference_limits(
        self, first: int, second: int, multiple: float | None = None
    ) -> tuple[float, float]:
        """Of the second minus the first, so many standard errors wide; by default Tukey's."""
        multiple = multiple or self._tukey_multiples[first, second]
        t, error = self.t(first, second), self.difference_errors[first, second]
        return (t - multiple) * error, (t + multiple) * error

    def tukey_p(self, first: int, second: int) -> float:
        return range_tail(
            2**0.5 * abs(self.t(first, second)), len(self.names), int(self.pair_dfs[first, second])
        )

    @cached_property
    def letters(self) -> list[str]:
        """Means that share no letter differ. The highest has an a."""
        values = self.tested.values
        order = np.argsort(-values).tolist()
        differ = np.abs(values[:, None] - values) > self._tukey_multiples * self.tested_errors
        groups: list[list[int]] = []
        covered = differ.copy()
        # Each pair that does not differ needs a common group, which then takes in all that it can.
        for place, first in enumerate(order):
            for second in [*order[place + 1 :], first]:
                if not covered[first, second]:
                    group = [first, second]
                    excluded = differ[first] | differ[second]
                    for other in order:
                        if not excluded[other]:
                            group.append(other)
                            excluded |= differ[other]
                    covered[np.ix_(group, group)] = True
                    groups.append(group)
        names = [ascii_letters[n % 52] + str(n // 52 or "") for n in range(len(groups))]
        return [
            "".join(name for name, group in zip(names, groups, strict=True) if mean in group)
            for mean in range(len(order))
        ]

    @cached_property
    def _slopes(self) -> np.ndarray:
        return self.scale.slopes(self.values, self.one)


def difference_variances(covariance: np.ndarray) -> np.ndarray:
    own = np.diag(covariance)
    return np.maximum(own[:, None] + own - 2 * covariance, 0)
