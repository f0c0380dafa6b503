"""Which groups the reviews can correct, and how many more reviews the others need."""

import numpy as np

from floragui.analysis.estimate.strata import Strata

# Nothing is said of a treatment on a date by the model's error elsewhere alone.
LEAST_IN_GROUP = 2
# Fewer pairs than this say too little of how the error varies.
LEAST_IN_STUDY = 6


class Support:
    """`pairs` are the photos on which the model's error was measured."""

    def __init__(self, strata: Strata, pairs: np.ndarray, unreviewed: np.ndarray) -> None:
        self._strata = strata
        self._pairs, self._left = strata.in_each_group(pairs), strata.in_each_group(unreviewed)
        enough = (self._pairs >= LEAST_IN_GROUP) & (self._pairs.sum() >= LEAST_IN_STUDY)
        self.checked = enough | (self._left == 0)  # for each group
        self.lacking = np.clip(
            LEAST_IN_GROUP - self._pairs, 0, self._left
        )  # the reviews that each needs itself

    def reviews_needed(self, date: int | None = None) -> int:
        """For all groups, or those of one date, to be checked."""
        chosen = np.ones_like(self.checked) if date is None else self._strata.group_date == date
        needed = max(self.lacking[chosen].sum(), LEAST_IN_STUDY - self._pairs.sum())
        return int(min(needed, self._left[chosen].sum()))
