"""What each labelled photo is worth as a check of the model that counts the rest."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from floragui.analysis.estimate.order import taken_in_turn
from floragui.analysis.estimate.review_check import Verdict, rubber_stamped, verdict
from floragui.core.translation import translate
from floragui.project.runs.predictions import Predictions
from floragui.workflows.results.run_scores import RunScores
from floragui.workflows.results.study import Study

# Counts that differ by more than this share show many corrections, without a look at the boxes.
_PLAINLY_CORRECTED = 0.05
# Of the others, so many tell how much is corrected. Only equal counts must all be looked at.
_NEAR_LOOKED_AT = 100
_UNREVIEWED_LOOKED_AT = 40


@dataclass(frozen=True)
class Reviews:
    """Masks of the study's photos."""

    verdict: Verdict  # of the blind counts
    sampled: np.ndarray  # taken as the random order came to them
    set_aside: np.ndarray  # they certify nothing, so the estimate takes them for unreviewed
    learnt: np.ndarray  # the model was trained or tuned on them, so it is better there than on the rest

    @classmethod
    def of(cls, study: Study, predictions: Predictions | None, scores: RunScores | None) -> Self:
        labelled, judged = study.person_counts[0], verdict(study.records.blind_counts)
        sampled, none = sampled_photos(study, study.ranks, scores), np.zeros_like(labelled)
        if not (predictions and scores):
            return cls(judged, sampled, none, none)
        set_aside = none.copy()
        if judged is not Verdict.AGREES:
            set_aside |= _rubber_stamped(study, predictions, scores, sampled)
        if judged is Verdict.LEAVES_BIAS:
            set_aside |= scores.predicted & labelled & study.mask(study.records.from_suggestions)
        reviewed = scores.predicted & labelled & ~set_aside
        return cls(judged, sampled, set_aside, _learnt(study, scores, reviewed))

    @property
    def doubt(self) -> str:
        """Why some of the reviews are not believed, or not fully. Empty if they all are."""
        if self.verdict is Verdict.LEAVES_BIAS:
            return translate(
                "Results",
                "Your reviews stay nearer to the model than your blind counts do, so they check nothing "
                "until the two agree again. Look harder for missed and false boxes.",
            )
        if self.verdict is Verdict.LEAVES_ERRORS:
            return translate(
                "Results",
                "Your blind counts show that your reviews leave errors in. "
                "Look harder for missed and false boxes.",
            )
        text = translate(
            "Results",
            "Photos accepted as the model boxed them: {count}. They check nothing, until you correct them "
            "or blind counts agree with them.",
        )
        return text.format(count=f"{self.set_aside.sum():,}") if self.set_aside.any() else ""


def sampled_photos(study: Study, ranks: np.ndarray, scores: RunScores | None) -> np.ndarray:
    labelled = study.person_counts[0]
    passed_over = study.mask(study.unusable)
    if scores and (scores.predicted & ~labelled).any():  # The order takes the photos that it counts first.
        passed_over |= ~scores.predicted & ~labelled
    return taken_in_turn(study.strata, np.where(passed_over, np.nan, ranks), labelled)


def _rubber_stamped(
    study: Study, predictions: Predictions, scores: RunScores, sampled: np.ndarray
) -> np.ndarray:
    labelled, person = study.person_counts
    numbers = np.flatnonzero(labelled & scores.predicted)
    stamped = np.zeros_like(labelled)
    if not len(numbers):
        return stamped
    # The slider may have moved since the suggestions were accepted.
    thresholds = [predictions.thresholds, predictions.run.info.thresholds]
    corrections, boxes = np.full(len(numbers), np.inf), np.zeros(len(numbers))
    framed = study.mask(study.frames)[numbers]
    for at in (predictions.at(levels) for levels in thresholds[: 1 + (thresholds[0] != thresholds[1])]):
        model, blank = scores.counts(at), np.zeros(len(labelled))
        shown = sum(model.values(), blank)[numbers]
        apart = np.nansum([abs(person.get(name, blank) - model[name]) for name in model] or [blank], axis=0)[
            numbers
        ]
        # Saving rounds a box, which can carry its centre over the frame.
        alike = apart <= framed
        near = ~alike & (apart <= _PLAINLY_CORRECTED * shown)
        alike |= near & (near.cumsum() <= _NEAR_LOOKED_AT)
        apart[alike] = scores.corrections(study, at, [study.photos[number] for number in numbers[alike]])
        boxes = np.where(apart < corrections, shown, boxes)
        corrections = np.minimum(corrections, apart)
    for place, number in enumerate(numbers.tolist()):
        version, made = study.records.corrections.get(study.photos[number], (None, 0))
        if version == study.labels_of(study.photos[number]).version:
            corrections[place] = made
    sitting = 2 * study.strata.photo_date[numbers] + sampled[numbers]
    stamped[numbers] = rubber_stamped(corrections, boxes, sitting)
    return stamped


def _learnt(study: Study, scores: RunScores, reviewed: np.ndarray) -> np.ndarray:
    """Those photos are as good a check as any where the model has learnt from the unreviewed ones too."""
    learnt, rest = np.zeros_like(reviewed), np.flatnonzero(scores.predicted & ~reviewed)
    if len(rest):
        learnt[reviewed] = scores.has_learnt(study, np.flatnonzero(reviewed))
    if learnt.any():
        some = rest[:: -(-len(rest) // _UNREVIEWED_LOOKED_AT)]
        learnt &= scores.has_learnt(study, some).mean() < learnt[reviewed].mean() / 2
    return learnt
