"""How often the audit's 95% interval holds the truth, and how many reviews it saves. Seeded.

Each trial is a new field of 72 plots with 5 photos each. The detector misses 20% of the buds on average,
but each plot has a rate of its own, and it adds a few false boxes.
"""

from dataclasses import dataclass

import numpy as np

from floragui.analysis.audit import Sample, corrected_mean
from floragui.analysis.intervals import t_975

PLOTS, PHOTOS_A_PLOT = 72, 5
PHOTOS = PLOTS * PHOTOS_A_PLOT
NONE = np.zeros(0)


@dataclass(frozen=True)
class Outcome:
    corrected_coverage: float
    uncorrected_coverage: float
    half_width_share: float
    reviews_without_model: float


def field(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """True counts and the detector's, by plot and photo."""
    vigour = rng.lognormal(np.log(75), 0.25, (PLOTS, 1)) * rng.lognormal(0, 0.15, (PLOTS, PHOTOS_A_PLOT))
    true = rng.poisson(vigour)
    miss_rate = rng.beta(4, 16, (PLOTS, 1))  # nine plots in ten lie between 8% and 36%
    return true.astype(float), rng.binomial(true, 1 - miss_rate) + rng.poisson(1.0, true.shape).astype(float)


def simulate(reviews: int, trials: int, groups: int = 1, seed: int = 0) -> Outcome:
    """With several groups, the reviews are shared out evenly and each group is corrected apart."""
    rng, rows = np.random.default_rng(seed), []
    for _ in range(trials):
        true, found = field(rng)
        samples = []
        for group_true, group_found in zip(true.reshape(groups, -1), found.reshape(groups, -1), strict=True):
            order = rng.permutation(len(group_true))
            reviewed = group_true[order[: reviews // groups]]
            samples.append(Sample(NONE, group_found[order], reviewed))
        corrected = corrected_mean(samples)
        plot_means = found.mean(axis=1)
        usual_half_width = t_975(PLOTS - 1) * plot_means.std(ddof=1) / PLOTS**0.5
        rows.append(
            (
                abs(corrected.mean - true.mean()) <= corrected.half_width,
                abs(found.mean() - true.mean()) <= usual_half_width,
                corrected.half_width / true.mean(),
                _reviews_by_hand(true, corrected.half_width),
            )
        )
    return Outcome(*np.mean(rows, axis=0))


def _reviews_by_hand(true: np.ndarray, half_width: float) -> int:
    """How many photos a person must count, with no model, for an interval as narrow."""
    half_widths = _HAND_FACTORS * true.std(ddof=1)
    return 2 + int(np.argmax(half_widths <= half_width))


_SIZES = np.arange(2, PHOTOS + 1)
_HAND_FACTORS = t_975(_SIZES - 1) * np.sqrt((1 - _SIZES / PHOTOS) / _SIZES)


def main() -> None:
    print(
        "| reviews | drawn within | corrected covers | uncorrected covers | half-width | reviews with no "
        "model |"
    )
    print("|---|---|---|---|---|---|")
    for reviews, groups in ((5, 1), (10, 1), (20, 1), (40, 1), (80, 1), (160, 1), (60, 3), (144, 72)):
        found = simulate(reviews, 10_000 if groups < 10 else 2000, groups)
        within = {1: "the study", 3: "3 treatments", 72: "each plot"}[groups]
        print(
            f"| {reviews} | {within} | {found.corrected_coverage:.1%} | {found.uncorrected_coverage:.1%} "
            f"| ±{found.half_width_share:.1%} | {found.reviews_without_model:.0f} |"
        )


if __name__ == "__main__":
    main()
