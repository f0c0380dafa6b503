"""Measures the review itself. A person who sees suggestions tends to keep them, errors and all.

Now and then the person counts a part of a photo that they have just accepted, with nothing drawn on it.
Where no such blind counts exist, all that can be seen is whether the reviews changed anything.
"""

from collections.abc import Sequence
from enum import Enum

import numpy as np

from floragui.project.trial.blind_counts import BlindCount

# The verdict is on the latest counts, so that a person who has mended their ways is believed again.
_LATEST_COUNTS, _LATEST_OBJECTS = 12, 300
_LEAST_COUNTS, _LEAST_OBJECTS = 4, 40
# Counts are asked for less often once there are this many objects in them.
_ENOUGH_OBJECTS = 300
# What two careful looks may differ by, as shares of the objects: in number, and in which objects they are.
_COUNT_TOLERANCE, _MATCH_TOLERANCE = 0.02, 0.15
# Standard errors. The verdict is looked at after every count, so it must be stricter than a single test.
_SURE = 1.8
# To vouch for reviews, the two looks must agree in number within this share.
_AGREEMENT = 0.06
# No detector agrees with a person on 49 boxes in 50.
_LEAST_CORRECTED_SHARE = 0.02
_FEW, _CHANCE_SHARE = 3, 0.25
# A photo on which this many corrections are to be expected is hardly ever right as it stands.
_EXPECTED_CORRECTIONS = 3


class Verdict(Enum):
    UNKNOWN = "unknown"  # the blind counts are too few to show either
    AGREES = "agrees"
    LEAVES_ERRORS = "leaves errors"  # misses and false boxes are left in, but they cancel in the count
    LEAVES_BIAS = "leaves bias"  # the review's count lies on the model's side of the blind count

    @property
    def doubted(self) -> bool:
        return self in (Verdict.LEAVES_ERRORS, Verdict.LEAVES_BIAS)


def verdict(counts: Sequence[BlindCount]) -> Verdict:
    if len(counts) < _LEAST_COUNTS:
        return Verdict.UNKNOWN
    totals = np.cumsum(counts[::-1], axis=0)
    latest = max(int(np.searchsorted(totals[:, 0], _LATEST_OBJECTS)), _LATEST_COUNTS - 1)
    marked, boxed, suggested, matched = totals[min(latest, len(totals) - 1)]
    objects, disputed = marked + boxed - matched, marked + boxed - 2 * matched
    left_in = (marked - boxed) * np.sign(marked - suggested)
    # As in McNemar's test: chance alone makes a disputed object as likely to fall on either side.
    if left_in - _COUNT_TOLERANCE * objects > _SURE * np.sqrt(disputed):
        return Verdict.LEAVES_BIAS
    allowed = _MATCH_TOLERANCE * objects
    if disputed - allowed > _SURE * np.sqrt(allowed * (1 - _MATCH_TOLERANCE)):
        return Verdict.LEAVES_ERRORS
    is_enough = objects >= _LEAST_OBJECTS or len(counts) >= _LATEST_COUNTS
    return Verdict.AGREES if is_enough and abs(marked - boxed) <= _AGREEMENT * objects else Verdict.UNKNOWN


def blind_count_due(counts: Sequence[BlindCount], accepted_since: int) -> bool:
    """`accepted_since` is the number of photos accepted with suggestions since the last count or skip."""
    if verdict(counts).doubted:
        return accepted_since >= 2
    objects = sum(max(count.marked, count.boxed) for count in counts)
    measured = len(counts) >= (2 * _LEAST_COUNTS if objects >= _ENOUGH_OBJECTS else _LATEST_COUNTS)
    return accepted_since >= (10 if measured else 3)


def rubber_stamped(corrections: np.ndarray, boxes: np.ndarray, sitting: np.ndarray) -> np.ndarray:
    """Which reviews certify nothing, given the boxes that each added or removed, and those that it was shown.

    Where hardly anything was corrected, that is all of them. Otherwise it is those that changed nothing, if
    too many of them must have held something to correct, going by the others. That is judged over all, and
    within each `sitting`, so that careful work elsewhere does not cover for it.
    """
    changed = corrections > 0
    if changed.mean() < 0.5 and corrections.sum() <= _LEAST_CORRECTED_SHARE * boxes.sum():
        return np.ones_like(changed)
    # A photo's first correction is what made it a changed one, and so says nothing of the rate.
    rate = (corrections[changed] - 1).sum() / max(boxes[changed].sum(), 1)
    unlikely = ~changed & (rate * boxes > _EXPECTED_CORRECTIONS)

    def too_many(part: np.ndarray) -> np.ndarray:
        found, reviews = np.bincount(part, unlikely), np.bincount(part)
        return ((found >= np.maximum(_FEW, _CHANCE_SHARE * reviews)) | ((found == reviews) & (found > 1)))[
            part
        ]

    return ~changed & (too_many(sitting - sitting.min()) | too_many(np.zeros_like(sitting)))
