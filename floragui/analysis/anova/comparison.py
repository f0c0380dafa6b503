"""The analysis of one value for each plot, such as its density on one date, under the trial's design."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from floragui.analysis.anova.fit import Fit, Term
from floragui.analysis.anova.means import Means
from floragui.analysis.anova.model import model_of
from floragui.analysis.anova.scales import Scale, scale_for_counts
from floragui.analysis.trial.groups import group_averages
from floragui.project.trial.plan import SINGLE_FACTOR, Plan


class Comparison:
    """`terms` and `factors` are the analysis. The rest is of `cells`: the treatments, as one list."""

    def __init__(self, plain: Fit, df: float, one: float | None) -> None:
        self.model, self.plain, self._one = plain.model, plain, one or 0.0
        groups = self.model.plot_treatment
        means = group_averages(groups, plain.values[0], len(self.model.treatments))[groups]
        self._is_empty = ~plain.values.any(axis=0) & (means == 0) & bool(one)

        def fit_on(scale: Scale) -> Fit:
            # A treatment of zeros has no scatter, and would make the others look more precise than they are.
            return Fit(self.model, scale.of_sets(plain.values, self._one), df, 1 - self._is_empty.mean())

        self.scale = (
            scale_for_counts(means, one, lambda scale: fit_on(scale).residuals[0]) if one else Scale.PLAIN
        )
        self.fit = plain if self.scale is Scale.PLAIN else fit_on(self.scale)

    @cached_property
    def terms(self) -> list[Term]:
        """Each factor, and then the interactions."""
        return [
            self.fit.test(self.model.name(term), weights) for term, weights in self.fit.weights.terms.items()
        ]

    @cached_property
    def cells(self) -> Means:
        """Without the treatments whose means the blocks hide."""
        model, is_empty = self.model, np.bincount(self.model.plot_treatment, self._is_empty) > 0
        name = ":".join(model.plan.factors)
        return self._means(name, model.treatments, self.plain.weights.cells, self.fit.weights.cells, is_empty)

    @cached_property
    def factors(self) -> dict[str, Means]:
        """Each factor's levels, averaged over the others'. Not those for which combinations are missing."""
        model = self.model
        if len(model.plan.factors) == 1:
            return {model.plan.factors[0]: self.cells}
        parts = zip(
            model.plan.factors,
            model.levels,
            self.plain.weights.margins,
            self.fit.weights.margins,
            strict=True,
        )
        return {means.term: means for part in parts if len((means := self._means(*part)).names) > 1}

    @property
    def controls(self) -> list[tuple[Means, str]]:
        """Each factor's control. A lone one beside a factorial is compared with the treatments instead."""
        plan, found = self.model.plan, {}
        for place, factor in enumerate(plan.factors):
            control = plan.control_of(factor)
            names = {plot.treatment for plot in plan.plots.values() if plot.levels[place] == control}
            if factor in self.factors and control in self.factors[factor].names:
                found[self.factors[factor]] = control
            elif len(names) == 1 and names < set(self.treatments):
                found[self.cells] = names.pop()
        return list(found.items())

    @cached_property
    def overall(self) -> Term:
        """That all treatments are alike."""
        if len(self.terms) == 1:
            return self.terms[0]
        return self.fit.test(SINGLE_FACTOR, self.model.overall_weights)

    @property
    def cvs(self) -> np.ndarray:
        """The plots' coefficient of variation, and then the whole plots', always of the plain values."""
        return np.sqrt(self.plain.mean_squares) / abs(self.plain.values[0].mean() or np.nan)

    @property
    def cv(self) -> float:
        return float(self.cvs[0])

    @property
    def treatments(self) -> list[str]:
        return self.cells.names

    @property
    def means(self) -> np.ndarray:
        return self.cells.values

    @property
    def low(self) -> np.ndarray:
        return self.cells.low

    @property
    def high(self) -> np.ndarray:
        return self.cells.high

    @property
    def letters(self) -> list[str]:
        return self.cells.letters

    @property
    def least_differences(self) -> np.ndarray:
        return self.cells.least_differences

    def tukey_p(self, first: int, second: int) -> float:
        return self.cells.tukey_p(first, second)

    @property
    def df(self) -> int:
        return int(self.overall.df)

    @property
    def residual_df(self) -> int:
        return int(self.overall.df_error)

    @property
    def f(self) -> float:
        return self.overall.f

    @property
    def p(self) -> float:
        return self.overall.p

    def _means(
        self,
        term: str,
        names: list[str],
        plain: np.ndarray,
        tested: np.ndarray,
        is_empty: np.ndarray | bool = False,
    ) -> Means:
        values = np.where(is_empty, 0, plain @ self.plain.values[0])
        known = np.flatnonzero(~np.isnan(plain[:, 0]))
        values = np.maximum(values[known], 0) if self._one else values[known]
        return Means(term, [names[n] for n in known], values, self.fit, tested[known], self.scale, self._one)


def compare_treatments(
    plan: Plan, plots: Sequence[str], values: np.ndarray, df: float = np.inf, one: float | None = None
) -> Comparison | None:
    """`values` has a column for each plot and a row for each set of completed counts, and `df` is theirs.

    For counts, `one` is the value of a plot with a single object, and allows the count model. Plots with NaN
    are left out. None if the plan is refused, or the plots leave no way to tell treatments from chance.
    """
    numbers = [n for n in np.flatnonzero(~np.isnan(values).any(axis=0)).tolist() if plots[n] in plan.plots]
    model = model_of(plan, tuple(plots[n] for n in numbers))
    if model is None or not (plain := Fit(model, values[:, numbers], df)).has_error:
        return None
    comparison = Comparison(plain, df, one)
    return comparison if comparison.fit.has_error else None
