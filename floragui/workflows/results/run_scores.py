"""The scores of a run's boxes inside the frames, from which it is counted at any threshold."""

import numpy as np

from floragui.core.progress import SILENT, Progress
from floragui.project.runs.predictions import Predictions
from floragui.workflows.results.study import Study


class RunScores:
    """Only scores stay in memory, since a season's boxes can take gigabytes."""

    def __init__(self, study: Study, predictions: Predictions, progress: Progress = SILENT) -> None:
        self._run, self._frames, self._photos = predictions.run, study.frames, study.photos
        self.predicted = np.zeros(len(study.photos), bool)
        # For each class: the scores of all photos end to end, and how many of them each photo has.
        parts = {name: [np.zeros(0, np.float32)] for name in predictions.model_classes()}
        self._lengths = {name: np.zeros(len(study.photos), int) for name in parts}
        for batch in self._run.batches(study.photos):
            photos = [study.numbers[key] for key in batch.keys]
            progress.step(photos[0], len(study.photos), "Reading predictions")
            self.predicted[photos] = True
            inside = batch.in_frames(study.frames)
            for name, scores in parts.items():
                chosen = inside & (batch.boxes.class_id == self._run.info.classes.index(name))
                scores.append(batch.boxes.score.compress(chosen))
                self._lengths[name][photos] = batch.totals(chosen)
        self._scores = {name: np.concatenate(scores) for name, scores in parts.items()}

    def fit(self, study: Study, predictions: Predictions) -> bool:
        """Whether reading them again would give the same."""
        return (
            predictions.run is self._run
            and predictions.model_classes() == list(self._scores)
            and (study.photos, study.frames) == (self._photos, self._frames)
        )

    def counts(self, predictions: Predictions) -> dict[str, np.ndarray]:
        """For each class, by the project's name, the count on each photo."""
        counts = {label: np.zeros(len(self._photos)) for label in predictions.classes}
        for name, lengths in self._lengths.items():
            kept = self._scores[name] >= np.float32(predictions.thresholds[name])
            starts = (np.cumsum(lengths) - lengths)[lengths > 0]
            counts[predictions.class_map[name]][lengths > 0] += np.add.reduceat(kept, starts, dtype=np.int32)
        return counts
