"""Treatment × date, with the plot as the repeated unit.

Each plot's mean over the dates, and each contrast between its dates, is analysed under the trial's design.
Close dates are more alike than others. Greenhouse and Geisser's correction allows for that.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from floragui.analysis.anova.fit import Fit, Term
from floragui.analysis.anova.model import model_of
from floragui.analysis.anova.scales import Scale, scale_for_counts
from floragui.analysis.trial.groups import group_averages
from floragui.project.trial.plan import Plan

DATE = "date"


class Repeated(NamedTuple):
    terms: list[Term]
    dates: list[int]  # those that were used
    plots: int
    scale: Scale


def compare_over_dates(
    plan: Plan, plots: Sequence[str], values: np.ndarray, df: float = np.inf, one: float | None = None
) -> Repeated | None:
    """As `compare_treatments`, but `values` is (set, date, plot)."""
    from scipy.linalg import helmert

    dates, numbers = _complete(~np.isnan(values[0]) & [plot in plan.plots for plot in plots])
    model = model_of(plan, tuple(plots[n] for n in numbers)) if len(dates) > 1 else None
    if model is None:
        return None
    values, groups, scale = values[:, dates][:, :, numbers], model.plot_treatment, Scale.PLAIN
    if one:
        means = group_averages(groups, values[0], len(model.treatments))[:, groups]
        scale = scale_for_counts(
            means.ravel(), one, lambda on: model.residuals(on.of(values[0], one)).ravel()
        )
    parts = helmert(len(dates), full=True) @ scale.of_sets(values, one or 0)
    mean, *changes = (Fit(model, parts[:, n], df) for n in range(len(dates)))
    if not all(fit.has_error for fit in (mean, *changes)):
        return None
    tested = [term for term, weights in model.weights.terms.items() if len(weights)]
    terms = [mean.test(model.name(term), mean.weights.terms[term]) for term in tested]
    terms.append(_with_date(DATE, changes, lambda _: np.full((1, len(numbers)), len(numbers) ** -0.5)))
    for term in tested:
        name = f"{model.name(term)}:{DATE}"
        terms.append(_with_date(name, changes, lambda fit, term=term: fit.weights.terms[term]))  # type: ignore[misc]
    return Repeated(terms, dates.tolist(), len(numbers), scale)


def _complete(known: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The dates, and the plots that were counted on all of them, that keep the most of the data."""
    fullest_first = np.argsort(-known.sum(axis=1), kind="stable")
    on_all = np.logical_and.accumulate(known[fullest_first])
    kept = on_all.sum(axis=1) * np.arange(len(known))  # changes between dates
    last = len(kept) - 1 - int(kept[::-1].argmax())
    return np.sort(fullest_first[: last + 1]), np.flatnonzero(on_all[last])


def _with_date(name: str, changes: Sequence[Fit], weights_of: Callable[[Fit], np.ndarray]) -> Term:
    _, dfs, error_dfs, fs, errors = map(
        np.array, zip(*(fit.test(name, weights_of(fit)) for fit in changes), strict=True)
    )
    shares = changes[0].model.error_shares(weights_of(changes[0]))
    stratum = int(np.argmax([np.trace(share) for share in shares]))
    residuals = np.array([fit.residuals[stratum] for fit in changes])
    products = residuals @ residuals.T
    # The number of contrasts times Greenhouse and Geisser's epsilon.
    independent = float(np.trace(products) ** 2 / np.sum(products**2)) if products.any() else 1.0
    f = float(np.average(fs, weights=errors))
    return Term(
        name, float(dfs[0] * independent), float(error_dfs.mean() * independent), f, float(errors.mean())
    )
