"""Reviews a simulated field, and scores what the product then says of it."""

from collections import Counter
from collections.abc import Callable
from typing import Self

import numpy as np

from benchmarks.estimate.fields import Drawn, Field, Real
from floragui.analysis.estimate.correction import Correction, Readings
from floragui.analysis.estimate.figures import Figures
from floragui.analysis.estimate.order import review_order, taken_in_turn
from floragui.analysis.trial.intervals import Estimates

Reviewer = Callable[[Field, np.random.Generator], Figures]


class Sitting:
    """A careful person at work on one field. The random order was drawn before they began."""

    def __init__(self, field: Field, random: np.random.Generator) -> None:
        self._field, self._seed = field, random.integers(10**6)
        self.reviewed = np.zeros(len(field.person), bool)
        self._order = review_order(field.strata, ~self.reviewed, self.reviewed, self.reviewed, self._seed)

    def follow_order(self, photos: int) -> Self:
        self.reviewed[self._order[~self.reviewed[self._order]][:photos]] = True
        return self

    def figures(self) -> Figures:
        field, ones = self._field, np.ones(len(self.reviewed))
        sampled = taken_in_turn(field.strata, np.argsort(self._order) * 1.0, self.reviewed)
        person = np.where(self.reviewed, field.person, np.nan)
        readings = Readings(person, field.model, field.faint, sampled, ones > 0)
        # The product's seed is fixed. Here that would give all trials the same error of imputation.
        return Figures(field.design, ones, [Correction(readings, field.strata, self._seed)])


def _picking(field: Field, how: str, share: float) -> np.ndarray:
    numbers = np.arange(len(field.person))
    block = np.array([visit.block for visit in field.design.visits])[field.strata.photo_plot]
    ranks = {"name": numbers, "name, block by block": block, "doubt": -field.doubt}[how]
    return np.argsort(ranks, kind="stable")[: round(share * len(numbers))]


def reviewing(how: str, share: float, then: float = 0.0) -> Reviewer:
    """Reviews a share of the photos as `how` says, and `then` another share in our order."""

    def review(field: Field, random: np.random.Generator) -> Figures:
        sitting, photos = Sitting(field, random), len(field.person)
        if how == "our order":
            return sitting.follow_order(round(share * photos)).figures()
        sitting.reviewed[_picking(field, how, share)] = True
        return sitting.follow_order(round(then * photos)).figures()

    return review


def until_told_to_stop(precision: float | None = None) -> Reviewer:
    """Follows our order, and looks at the forecast after every photo once the end is near."""

    def review(field: Field, random: np.random.Generator) -> Figures:
        sitting = Sitting(field, random)
        # The rule cannot be met before the least sample that it asks for.
        sitting.follow_order(sitting.figures().outlook(precision).more)
        while more := (found := sitting.figures()).outlook(precision).more:
            sitting.follow_order(max(more // 4, 1))
        return found

    return review


def score(source: Drawn | Real, review: Reviewer, trials: int, effect: float = 0.0, seed: int = 0) -> Counter:
    """Sums over the trials. A test counts once for each date, and is not passed where none is shown."""
    total = Counter()
    for trial in range(trials):
        field = source.field(np.random.default_rng([seed, trial]), effect)
        found = review(field, np.random.default_rng([seed, trial, 1]))
        total["reviews"] += np.mean(~found.unreviewed) / trials
        for date in field.design.dates:
            total["tests"] += 1
            if comparison := found.comparison(date):
                total["anova"] += comparison.p < 0.05
                total["tukey"] += any(
                    len(set(a) & set(b)) == 0 for a in comparison.letters for b in comparison.letters
                )
        levels, dates = found.density, field.treatment_means.reshape(len(field.design.dates), -1).mean(axis=1)
        _tally(total, "treatments", levels.treatments, field.treatment_means)
        if not effect:
            _tally(total, "dates", levels.dates, dates)
            plot_means = (
                field.treatment_means[field.strata.plot_group]
                if field.plot_means is None
                else field.plot_means
            )
            _tally(total, "plots", levels.plots, plot_means)
    return total


def _tally(total: Counter, level: str, found: Estimates, truth: np.ndarray) -> None:
    total[level] += len(truth)
    total[level, "shown"] += np.count_nonzero(~np.isnan(found.half_width))
    total[level, "held"] += np.count_nonzero((found.low <= truth) & (truth <= found.high))


def coverage(total: Counter, level: str) -> float:
    return total[level, "held"] / total[level, "shown"] if total[level, "shown"] else np.nan


def power_ratio(source: Drawn | Real, effect: float, trials: int) -> tuple[float, float, float]:
    """How often the F test finds the effect with all photos reviewed, with half of them, and the ratio."""
    totals = (score(source, reviewing("our order", share), trials, effect) for share in (1, 0.5))
    by_all, by_half = (total["anova"] / total["tests"] for total in totals)
    return by_all, by_half, by_half / by_all


def errors_of_treatments(source: Drawn | Real, share: float, trials: int) -> np.ndarray:
    """For each trial, how far each treatment's mean lies from a full review's, as a share of that."""
    errors = []
    for trial in range(trials):
        random = np.random.default_rng(trial)
        field = source.field(random)
        found = reviewing("our order", share)(field, random).density.treatments
        assert not np.isnan(found.half_width).any()
        errors.append(found.value / field.person.reshape(len(found.n), -1).mean(axis=1) - 1)
    return np.array(errors)


REVIEWERS = {
    "none": reviewing("our order", 0),
    "an eighth, in our order": reviewing("our order", 0.125),
    "half, in our order": reviewing("our order", 0.5),
    "in our order until told to stop": until_told_to_stop(),
    "a third by name: one treatment": reviewing("name", 1 / 3),
    "three quarters by name": reviewing("name", 0.75),
    "a quarter by name: one block": reviewing("name, block by block", 0.25),
    "a third by doubt": reviewing("doubt", 1 / 3),
    "three quarters by doubt": reviewing("doubt", 0.75),
    "a third by name, then a sixth in our order": reviewing("name", 1 / 3, then=1 / 6),
    "a third by doubt, then a sixth in our order": reviewing("doubt", 1 / 3, then=1 / 6),
    "all": reviewing("our order", 1),
}
