"""`floragui.train`."""

import time
from pathlib import Path

from floragui.api import arguments
from floragui.api.arguments import LOGGED, PathLike
from floragui.api.result import Result
from floragui.core.errors import Problem
from floragui.core.progress import Progress
from floragui.formats.models.metadata import ModelMetadata
from floragui.workflows.training.options import ARCHITECTURES, OPTIMISERS, TrainOptions


class TrainResult(Result):
    """`model` is the file that was written. `scores` are those of the validation photos."""

    def __init__(self, model: Path, metadata: ModelMetadata, finished: bool, problems: list[Problem]) -> None:
        self.model, self.finished, self.problems = model, finished, problems
        self.thresholds: dict[str, float] = dict(metadata.thresholds)
        self.scores: dict[str, float] = dict(metadata.scores)
        self._validation_photos = len(metadata.validated_on)

    def _fields(self) -> dict[str, object]:
        return {
            "model": str(self.model),
            "finished": self.finished,
            "thresholds": self.thresholds,
            **self.scores,
        }

    def _summary(self) -> str:
        return f"{self.model}, AP50 {self.scores['ap50']:.3f}{'' if self.finished else ', stopped early'}"

    def __str__(self) -> str:
        text = (
            f"Wrote {self.model}: AP50 {self.scores['ap50']:.3f} and a count error of "
            f"{self.scores['count_mae']:.1f} a photo, on the {self._validation_photos} validation photos, "
            "which also chose its threshold."
        )
        return text if self.finished else f"{text}\nIt was stopped early. Run the same command to go on."


def train(
    project: PathLike,
    *,
    out: PathLike,
    arch: str | None = None,
    from_: PathLike | None = None,
    minutes: float | None = None,
    epochs: int | None = None,
    seed: int = 0,
    optimiser: str | None = None,
    scale: float | None = None,
    augment: float = TrainOptions.augment,
    from_scratch: bool = False,
    restart: bool = False,
    replace: bool = False,
    licence: str = "",
    device: str = "auto",
    labels: PathLike | None = None,
    no_boxes: str | None = None,
    progress: Progress = LOGGED,
) -> TrainResult:
    """Train a detector on the photos that a person has labelled or reviewed, as `floragui train` does.

    `from_` is the command's `--from`, a word that Python keeps for itself.
    """
    started = time.monotonic()  # Importing torch counts against `minutes`.
    architecture = None if arch is None else arch.lower()
    arguments.check_choice("arch", architecture, ARCHITECTURES)
    arguments.check_choice("optimiser", optimiser, OPTIMISERS)
    arguments.check_positive("minutes", minutes)
    arguments.check_number("epochs", epochs, 1, whole=True)
    arguments.check_number("seed", seed, 0, 2**32, whole=True)
    arguments.check_number("scale", scale, 0.01, 4)
    arguments.check_number("augment", augment, 0, 2)
    # Numbers get the types that the command gives them, so that either resumes the other's stopped run.
    options = TrainOptions(
        out=arguments.file_to_write(out),
        architecture=architecture,
        start_from=arguments.model_name(from_),
        minutes=None if minutes is None else float(minutes),
        epochs=None if epochs is None else int(epochs),
        seed=int(seed),
        device=device,
        optimiser=optimiser,
        scale=None if scale is None else float(scale),
        augment=float(augment),
        from_scratch=from_scratch,
        restart=restart,
        replace=replace,
        licence=licence,
    )
    opened = arguments.open_project(project, labels, no_boxes)

    from floragui.workflows.training import train as training

    done = training.train(opened, options, progress, started)
    return TrainResult(options.out, done.metadata, done.finished, done.problems)
