"""Simulated people who correct a share of the model's errors, and take the blind counts that fall due."""

from dataclasses import dataclass

import numpy as np

from floragui.analysis.estimate.review_check import blind_count_due, verdict
from floragui.project.trial.blind_counts import BlindCount

REVIEWS = 36
# At each look, even a careful person overlooks this share of the buds, and sees as many that are none.
SLIPS = 0.025


@dataclass(frozen=True)
class Suggestions:
    buds: float  # in a photo
    missed: float  # shares of those
    false: float
    cells: int = 4  # in a photo; one of them is counted


SUGGESTIONS = {
    "45 buds, 35% missed, 3% false": Suggestions(45, 0.35, 0.03),
    "45 buds, 25% missed, 25% false": Suggestions(45, 0.25, 0.25),
    "45 buds, 10% missed, 40% false": Suggestions(45, 0.1, 0.4),
    "25 buds, 60% missed, 25% false": Suggestions(25, 0.6, 0.25),
    "120 buds, 20% missed, 2% false": Suggestions(120, 0.2, 0.02),
    "120 buds in 8 cells, 30% missed, 10% false": Suggestions(120, 0.3, 0.1, cells=8),
    "25 buds, 35% missed, 35% false": Suggestions(25, 0.35, 0.35),
    "45 buds, 10% missed, 10% false": Suggestions(45, 0.1, 0.1),
}


def is_doubted(suggestions: Suggestions, fixes: float, random: np.random.Generator) -> bool:
    """Whether the person is told at any time, in one sitting, that their reviews leave errors in."""
    counts, since = [], 0
    for _ in range(REVIEWS):
        since += 1
        if blind_count_due(counts, since):
            counts, since = [*counts, _blind_count(suggestions, fixes, random)], 0
            if verdict(counts).doubted:
                return True
    return False


def _blind_count(suggestions: Suggestions, fixes: float, random: np.random.Generator) -> BlindCount:
    expected = suggestions.buds / suggestions.cells * random.lognormal(-0.045, 0.3, suggestions.cells)
    buds, false = random.poisson(expected), random.poisson(expected * suggestions.false)
    missed = random.binomial(buds, suggestions.missed)
    suggested = buds - missed + false
    cell = suggested.argmax()
    boxed_buds = random.binomial(buds[cell] - random.binomial(missed[cell], 1 - fixes), 1 - SLIPS)
    matched = random.binomial(boxed_buds, 1 - SLIPS)
    marked = matched + random.binomial(buds[cell] - boxed_buds, 1 - SLIPS)
    imagined = random.poisson(SLIPS * buds[cell], 2)
    boxed = boxed_buds + random.binomial(false[cell], 1 - fixes) + imagined[0]
    return BlindCount(marked + imagined[1], boxed, suggested[cell], matched)


def share_doubted(suggestions: Suggestions, fixes: float, trials: int) -> float:
    random = np.random.default_rng(0)
    return float(np.mean([is_doubted(suggestions, fixes, random) for _ in range(trials)]))
