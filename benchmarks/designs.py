"""How often each test shows an effect in simulated trials that have none, for each design.

    python -m benchmarks.designs [TRIALS [DESIGN]]

Each layout goes through the product's own recognition, and its choice of scale. Every third trial is also
tested over its dates.
"""

import sys
from collections import Counter
from itertools import combinations, product

import numpy as np

from floragui.analysis.anova.comparison import compare_treatments
from floragui.analysis.anova.contrasts import against_control, trend
from floragui.analysis.anova.repeated import compare_over_dates
from floragui.project.trial.plan import Plan
from floragui.project.trial.recognition import recognise
from floragui.project.trial.roles import Role, Roles

DOSES = ("0 kg", "40 kg", "80 kg", "160 kg")
DATES = 5


def plan_of(headings: str, rows, whole_plot: str = "") -> Plan:
    columns = dict(zip(headings.split(), zip(*(map(str, row) for row in rows), strict=True), strict=True))
    roles = {name: Role.FACTOR for name in columns if name.isupper()}
    roles |= {whole_plot: Role.WHOLE_PLOT_FACTOR} if whole_plot else {}
    plots = [str(n) for n in range(len(next(iter(columns.values()))))]
    return recognise(plots, columns, Roles(roles))


def _without(rows, *lost: int) -> list:
    return [row for n, row in enumerate(rows) if n not in lost]


_HALVES = [(f"{rep}{sum(levels) % 2}", *levels) for rep in range(3) for levels in product((0, 1), repeat=3)]
DESIGNS = {
    "completely randomised": plan_of("treatment", product(DOSES * 4)),
    "complete blocks": plan_of("Rep treatment", product(range(4), DOSES)),
    "complete blocks, 2 plots missing": plan_of("Rep treatment", _without(product(range(4), DOSES), 0, 6)),
    "incomplete blocks": plan_of(
        "block treatment",
        [(n, dose) for n, pair in enumerate([*combinations(DOSES, 2)] * 2) for dose in pair],
    ),
    "2 × 2 × 2, confounded": plan_of("block N P K", _HALVES),
    "Latin square": plan_of(
        "row column treatment", [(r, c, "ABCDE"[(r + c) % 5]) for r, c in product(range(5), repeat=2)]
    ),
    "split plot": plan_of("block A B", product(range(4), "abc", DOSES), "A"),
    "split plot, 5 plots missing": plan_of(
        "block A B", _without(product(range(4), "abc", DOSES), 0, 1, 18, 31, 44), "A"
    ),
}
# The mean count in a plot, and the spread of its logarithm between plots.
COUNTS = {"hundreds": (300, 0.1), "low": (2, 0.3), "clustered": (30, 0.6)}


def null_counts(plan: Plan, mean: float, spread: float, trials: int, seed: int = 0) -> np.ndarray:
    """(trial, date, plot). Blocks and whole plots differ, the crop grows, and near dates are more alike."""
    random, plots = np.random.default_rng(seed), plan.plots.values()
    logs = np.log(mean * np.linspace(1, 2, DATES))[:, None]
    groupings = [*zip(*(plot.blocks for plot in plots), strict=True), list(plan.plots)]
    for names in groupings + [[plot.whole_plot for plot in plots]] * bool(plan.whole_plot_factors):
        group = np.unique(names, return_inverse=True)[1]
        steps = random.normal(0, spread / 2, (trials, DATES, group.max() + 1))
        steps[:, 0] *= 2
        logs = logs + (steps.cumsum(axis=1)[:, :, group] - spread**2 / 2)
    return random.poisson(np.exp(logs)) * 1.0


def false_effects(plan: Plan, counts: np.ndarray, repeated_every: int = 1) -> dict[str, float]:
    """For each test, the share of these trials in which it shows an effect at 5%."""
    shown, made, plots = Counter(), Counter(), list(plan.plots)
    for number, trial in enumerate(counts):
        found = {}
        if comparison := compare_treatments(plan, plots, trial[:1], one=1):
            found = {f"F {term.name}": term.p < 0.05 for term in comparison.terms if term.df}
            for means in {comparison.cells, *comparison.factors.values()}:
                found[f"Tukey {means.term}"] = not set.intersection(*map(set, means.letters))
            for factor, means in comparison.factors.items():
                if doses := plan.doses(factor):
                    differences = against_control(means, plan.control_of(factor))
                    found["Dunnett"] = min(difference.p for difference in differences) < 0.05
                    found["trend"] = trend(means, doses).linear.p < 0.05
        if number % repeated_every == 0 and (repeated := compare_over_dates(plan, plots, trial[None], one=1)):
            found |= {
                f"repeated {term.name}": term.p < 0.05 for term in repeated.terms if term.name != "date"
            }
        shown.update({name: int(is_shown) for name, is_shown in found.items()})
        made.update(list(found))
    return {name: times / made[name] for name, times in shown.items()}


def main(trials: int = 1000, only: str = "") -> None:
    for seed, ((design, plan), (kind, (mean, spread))) in enumerate(product(DESIGNS.items(), COUNTS.items())):
        if only in ("", design):
            rates = false_effects(plan, null_counts(plan, mean, spread, trials, seed), repeated_every=3)
            print(
                f"{design}, {kind}: " + ", ".join(f"{name} {rate:.1%}" for name, rate in rates.items()),
                flush=True,
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]), *sys.argv[2:])
