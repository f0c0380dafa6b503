"""The training loop: spends a budget of time or epochs, and keeps the best weights."""

import itertools
import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from torch import Tensor

from floragui.analysis.metrics import ClassResult
from floragui.core.errors import FloraError
from floragui.core.parallel import in_parallel
from floragui.core.progress import Progress
from floragui.engine.detect import PhotoDetector
from floragui.engine.torch_runtime import TorchRuntime, halved_batch
from floragui.engine.training.augment import Augmentation, make_batch
from floragui.engine.training.checkpoint import Checkpoint, save_checkpoint
from floragui.engine.training.examples import ExamplePool
from floragui.engine.training.learner import Learner, prefixed, unprefixed
from floragui.engine.training.validation import validate
from floragui.formats.models.metadata import ModelMetadata
from floragui.project.runs.store import LOWEST_SCORE

_CPU_BATCH, _GPU_BATCH = 6, 32
_STEPS_A_NEW_PHOTO = 4
# Rotation by any angle is phased in over these epochs. It pays only once the photos are well known.
_ROTATION_EPOCHS, _ROTATED_SHARE = (10, 20), 0.55
_MOST_BAD_STEPS = 10
_LOSS_POINTS, _MOST_VALIDATIONS = 200, 25
# Validating and saving each wait this many times as long as they take.
_PAUSE_FACTOR = 20
_SECONDS_BETWEEN_SAVES = 30


@dataclass
class Loop:
    metadata: ModelMetadata
    learner: Learner
    training: ExamplePool
    validation: ExamplePool
    checkpoint: Checkpoint
    resume_file: Path
    progress: Progress
    clock: Callable[[], float]  # seconds of the budget spent, resumed runs included
    device: str
    crop: int
    strength: float
    seed: int
    most_seconds: float
    most_epochs: float
    crops_an_epoch: float
    closing_passes: float  # over the validation photos, after the last step

    def __post_init__(self) -> None:
        self.best: dict[str, Tensor] = {}
        self._batch = _CPU_BATCH if self.device == "cpu" else _GPU_BATCH
        self._validated_step = -1

    def restore(self, tensors: dict[str, Tensor]) -> None:
        self.learner.restore(tensors)
        self.best = unprefixed("best", tensors)
        for event in self.checkpoint.history:
            self.progress.event(**event)

    def run(self) -> bool:
        """Whether the budget was spent. If the user stopped it, it can go on from the resume file."""
        checkpoint, losses, bad_steps = self.checkpoint, [], 0
        validated_at = saved_at = self.clock()
        reported_done = validated_done = self._done()
        save_seconds = 0.0
        workers = 1 if self.device == "cpu" else None
        for _, batch in in_parallel(self._make_batch, itertools.count(checkpoint.step), workers):
            done = self._done()
            if self.progress.cancelled or (done >= 1 and checkpoint.step):
                break
            loss = self._step(*batch.result(), min(done, 1))
            bad_steps = 0 if math.isfinite(loss) else bad_steps + 1
            if bad_steps >= _MOST_BAD_STEPS:
                self.resume_file.unlink(missing_ok=True)
                raise FloraError(
                    "The training diverged: its loss is no longer a number. "
                    "Try another optimiser or seed, or start from the tea model."
                )
            if not bad_steps:
                losses.append(loss)
            self.progress.show(100 * min(done, 1), 100, "Training")
            if losses and done - reported_done >= 1 / _LOSS_POINTS:
                self._record("loss", done=done, loss=float(np.mean(losses)))
                losses, reported_done = [], done
            rested = self.clock() - validated_at > _PAUSE_FACTOR * checkpoint.validation_seconds
            if rested and done - validated_done > 1 / _MOST_VALIDATIONS and done < 0.9:
                self.validate()
                validated_at, validated_done = self.clock(), done
            if self.clock() - saved_at > max(_SECONDS_BETWEEN_SAVES, _PAUSE_FACTOR * save_seconds):
                saved_at = self.clock()
                self._save()
                save_seconds = self.clock() - saved_at
        finished = self._done() >= 1
        if checkpoint.step and self._validated_step != checkpoint.step:
            self.validate()
        if not finished:
            self._save()
        return finished

    def validate(self) -> None:
        """Scores the EMA weights, and keeps them if they are the best."""
        started, checkpoint = time.monotonic(), self.checkpoint
        detector = PhotoDetector(self.metadata, TorchRuntime(self.learner.ema, self.device))
        evaluation = validate(detector, self.validation.examples)
        # A class with no validation boxes has no count to be unbiased against.
        thresholds = {
            label: _counting_threshold(result)
            if result.true_counts.any()
            else self.metadata.thresholds[label]
            for label, result in evaluation.by_class.items()
        }
        counted = evaluation.at(thresholds)
        scores = {
            "ap50": evaluation.ap50,
            "ap50_95": evaluation.ap50_95,
            "count_mae": counted.count_mae,
            "count_bias": counted.count_bias,
        }
        weights = self.learner.ema.state_dict()
        # Counts go on improving after AP has levelled off, and counts are what users publish.
        count_error = counted.count_mae / max(evaluation.true_counts.sum(1).mean(), 1)
        fitness = evaluation.ap50 + evaluation.ap50_95 + 1 - min(float(count_error), 1)
        if fitness >= checkpoint.best_fitness and all(tensor.isfinite().all() for tensor in weights.values()):
            checkpoint.best_fitness = fitness
            checkpoint.best_scores = scores
            checkpoint.best_thresholds = thresholds
            self.best = {name: tensor.cpu().clone() for name, tensor in weights.items()}
        checkpoint.validation_seconds = time.monotonic() - started
        self._validated_step = checkpoint.step
        done = min(self._done(), 1)
        message = f"{done:4.0%}  AP50 {evaluation.ap50:.3f}, count error {counted.count_mae:.1f} a photo"
        self._record("validation", done=done, message=message, **scores)

    def _done(self) -> float:
        """The share of the budget that is spent."""
        # The closing work and the saving must fit in the budget too.
        usable = max(
            self.most_seconds - self.closing_passes * (self.checkpoint.validation_seconds + 1.5), 1e-3
        )
        return max(self.clock() / usable, self._epochs(self.checkpoint.step) / self.most_epochs)

    def _epochs(self, step: int) -> float:
        return step * self._batch / self.crops_an_epoch

    def _make_batch(self, step: int) -> tuple[np.ndarray, list[np.ndarray]]:
        random = np.random.default_rng([self.seed, step])
        rotated_share = float(np.interp(self._epochs(step), _ROTATION_EPOCHS, (0, _ROTATED_SHARE)))
        augmentation = Augmentation(self.strength, rotated_share * min(self.strength, 1))
        return make_batch(self.training.examples, self._batch, self.crop, augmentation, random)

    def _step(self, images: np.ndarray, targets: list[np.ndarray], done: float) -> float:
        while True:
            try:
                loss = self.learner.step(
                    images[: self._batch], targets[: self._batch], self.checkpoint.step, done
                )
                break
            except RuntimeError as error:
                self._batch = halved_batch(error, self._batch)
        self.checkpoint.step += 1
        if self.checkpoint.step % _STEPS_A_NEW_PHOTO == 0:
            self.training.rotate()
        return loss

    def _record(self, name: str, **details: object) -> None:
        self.checkpoint.history.append({"name": name, **details})
        self.progress.event(name, **details)

    def _save(self) -> None:
        self.checkpoint.seconds = self.clock()
        save_checkpoint(
            self.resume_file, self.checkpoint, self.learner.tensors() | prefixed("best", self.best)
        )


def _counting_threshold(result: ClassResult) -> float:
    """Thresholds between two neighbouring scores count alike here. The middle holds best on new photos."""
    highest, scores = result.unbiased_threshold, result.ranking.score
    return (highest + float(scores[scores < highest].max(initial=LOWEST_SCORE))) / 2
