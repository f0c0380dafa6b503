"""The thresholds at which a model's suggestions leave the fewest edits, going by the project's own labels."""

from collections.abc import Collection
from contextlib import suppress

from floragui.analysis.dots import fitted_to
from floragui.analysis.edits import fewest_edits_thresholds
from floragui.analysis.metrics import evaluate_boxes
from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.core.frame import in_frame
from floragui.core.nms import not_nested
from floragui.core.thresholds import Thresholds
from floragui.project.editing.review import review_of
from floragui.project.labels.read import read_labels
from floragui.project.photos import PhotoIndex
from floragui.project.project import Project
from floragui.project.runs.predictions import Predictions
from floragui.project.trial.frames import frame_of

_LEAST_PHOTOS, _MOST_PHOTOS, _MOST_BOXES = 3, 40, 2000
_LOWEST_SCORE = 0.05


def suggestion_thresholds(
    project: Project, predictions: Predictions, labelled: Collection[str]
) -> Thresholds:
    """They are the ones that count, until a few photos are labelled that the model has not learnt from."""
    keys = [key for key in project.photos if key in labelled]
    keys, trained_on = keys[:: len(keys) // (5 * _MOST_PHOTOS) + 1], predictions.run.info.trained_on
    learnt = set(PhotoIndex(project).among(keys, trained_on))
    keys = [key for key in keys if key not in learnt]
    truth: list[Boxes] = []
    found: list[Boxes] = []
    for key, stored in predictions.run.each(keys[:: len(keys) // _MOST_PHOTOS + 1]):
        with suppress(FloraError):  # The project check names unreadable files.
            if (labels := read_labels(project, key)) and sum(map(len, truth)) < _MOST_BOXES:
                frame = frame_of(project, key)
                boxes = in_frame(predictions.in_project_names(stored).above(_LOWEST_SCORE), frame)
                found.append(boxes[not_nested(boxes)])
                own = in_frame(labels.boxes, frame)
                truth.append(fitted_to(own, found[-1]) if review_of(project, key).provenance.as_dots else own)
    if len(truth) < _LEAST_PHOTOS:
        return predictions.thresholds
    # A class that nobody has labelled yet would seem best left unsuggested.
    boxed = {name for boxes in truth for name in boxes.counts()}
    start = {name: value for name, value in predictions.lowest_thresholds.items() if name in boxed}
    best = fewest_edits_thresholds(evaluate_boxes(truth, found), start)
    by_model_class = {name: best[own] for name, own in predictions.class_map.items() if own in best}
    return predictions.at(by_model_class).thresholds
