"""Simulated trials: what a careful person would count on each photo, and what a model does."""

from dataclasses import dataclass
from functools import cache
from itertools import product

import numpy as np

from floragui.analysis.estimate.strata import Strata
from floragui.analysis.trial.design import Design
from floragui.project.trial.layout import Row

TREATMENTS, BLOCKS = 3, 4


@dataclass(frozen=True)
class Field:
    design: Design
    strata: Strata
    person: np.ndarray
    model: np.ndarray
    faint: np.ndarray
    doubt: np.ndarray  # boxes that score near the threshold
    treatment_means: np.ndarray  # the truth, as `Design.treatment_dates`
    plot_means: np.ndarray | None


@cache
def layout(dates: int, photos_a_plot: int) -> tuple[Design, Strata]:
    """In name order, all photos of one treatment and date come before the next."""
    rows = {}
    for date, treatment, block, photo in product(*map(range, (dates, TREATMENTS, BLOCKS, photos_a_plot))):
        key = f"{date}-{treatment}-{block}-{photo}"
        rows[key] = Row(
            plot=f"{treatment}{block}",
            treatment=f"T{treatment}",
            block=str(block),
            date=f"2026-03-{date + 1:02}",
            source_photo=key,
        )
    design = Design(list(rows), rows)
    return design, Strata.of(design)


@dataclass(frozen=True)
class Drawn:
    """Plots differ by 12%, and photos within them by 15% and by chance."""

    buds: tuple[float, ...] = (45,)  # in a photo, on each date
    found: tuple[tuple[float, ...], ...] = ((0.65, 0.65, 0.65),)  # the model's recall, by date and treatment
    plot_spread: float = 0.0  # of the recall's log odds between plots
    false_share: float = 0.03  # false boxes, as a share of the buds
    photos_a_plot: int = 6

    def field(self, random: np.random.Generator, effect: float = 0.0) -> Field:
        """`effect` raises the last treatment by that share."""
        design, strata = layout(len(self.buds), self.photos_a_plot)
        plot, photos = strata.photo_plot, len(strata.photo_plot)
        treatment_means = np.outer(self.buds, [1, 1, 1 + effect]).ravel()
        plot_means = treatment_means[strata.plot_group] * _varying(random, 0.12, strata.plots)
        person = random.poisson(plot_means[plot] * _varying(random, 0.15, photos))
        recall = np.ravel(self.found)[strata.photo_group]
        # Some photos are harder than others. The model finds less on those, and is in doubt more often.
        hardness = random.normal(0, 0.3, photos)
        odds = (
            recall / (1 - recall) * np.exp(random.normal(0, self.plot_spread, strata.plots)[plot] - hardness)
        )
        found = random.binomial(person, odds / (1 + odds))
        false = random.poisson(self.false_share * plot_means[plot])
        faint = random.binomial(person - found, 0.3) + random.poisson(0.15 * plot_means[plot])
        doubt = random.poisson(0.3 * (found + faint) * np.exp(hardness))
        return Field(
            design, strata, person * 1.0, 1.0 * found + false, faint * 1.0, doubt, treatment_means, plot_means
        )


@dataclass(frozen=True)
class Real:
    """Real tiles with a real model's counts, dealt at random to the plots of dummy treatments."""

    person: np.ndarray
    model: np.ndarray
    faint: np.ndarray
    doubt: np.ndarray
    photos_a_plot: int = 8

    def field(self, random: np.random.Generator, effect: float = 0.0) -> Field:
        """For an `effect`, the last treatment's tiles are drawn with a leaning to the full ones."""
        design, strata = layout(1, self.photos_a_plot)
        tiles = random.integers(len(self.person), size=len(strata.photo_plot))
        mean = self.person.mean()
        leanings = np.exp(np.outer(np.linspace(0, 3, 301), self.person / mean))
        leanings /= leanings.sum(axis=1, keepdims=True)
        weights = leanings[np.abs(leanings @ self.person - mean * (1 + effect)).argmin()]
        last = strata.photo_group == TREATMENTS - 1
        tiles[last] = random.choice(len(weights), last.sum(), p=weights)
        means = np.array([mean, mean, weights @ self.person])
        counts = (values[tiles] for values in (self.person, self.model, self.faint, self.doubt))
        return Field(design, strata, *counts, means, None)


def _varying(random: np.random.Generator, spread: float, size: int) -> np.ndarray:
    return random.lognormal(-(spread**2) / 2, spread, size)


DRAWN = {
    "constant error": Drawn(),
    "error by treatment": Drawn(found=((0.75, 0.68, 0.6),)),
    "large error by treatment": Drawn(found=((0.9, 0.65, 0.4),)),
    "error by date": Drawn(buds=(15, 50), found=((0.85, 0.85, 0.85), (0.5, 0.5, 0.5))),
    "error by plot": Drawn(plot_spread=0.5),
    "low counts": Drawn(buds=(1.5,), found=((0.75, 0.68, 0.6),), false_share=0.1),
    "unbiased": Drawn(found=((0.85, 0.85, 0.85),), false_share=0.15),
}
