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
    """`model` is the file that was written. A score that no suitable photos could measure is None.

    AP is that of the validation photos, and the count error that of the test photos.
    `advice` says what to do if the model is of no use yet. `curves` has the losses and scores by epoch.
    """

    def __init__(
        self, model: Path, metadata: ModelMetadata, finished: bool, problems: list[Problem], advice: str
    ) -> None:
        self.model, self.finished, self.problems, self.advice = model, finished, problems, advice
        self.thresholds: dict[str, float] = dict(metadata.thresholds)
        self.scores = {
            name: metadata.scores.get(name) for name in ("ap50", "ap50_95", "count_mae", "count_bias")
        }
        self.curves = list(metadata.curves)
        self._training = metadata.training

    def _fields(self) -> dict[str, object]:
        return {
            "model": str(self.model),
            "finished": self.finished,
            "thresholds": self.thresholds,
            **self.scores,
            "advice": self.advice or None,
        }

    def _summary(self) -> str:
        ap50 = "" if self.scores["ap50"] is None else f", AP50 {self.scores['ap50']:.3f}"
        return f"{self.model}{ap50}{'' if self.finished else ', stopped early'}"

    def __str__(self) -> str:
        lines = [f"Wrote {self.model}.", *([self.advice] if self.advice else self._measured())]
        if not self.finished:
            lines.append("It was stopped early. Run the same command to go on.")
        return "\n".join(lines)

    def _measured(self) -> list[str]:
        lines = []
        if (ap50 := self.scores["ap50"]) is not None:
            photos = self._training["validation_photos"]
            lines.append(
                f"AP50 {ap50:.3f} on the validation photos ({photos}), which also chose its weights."
            )
        if (error := self.scores["count_mae"]) is not None:
            photos = self._training["test_photos"]
            lines.append(f"Its counts are off by {error:.1f} a photo on the test photos ({photos}).")
        else:
            lines.append("To learn how well it counts, review some photos that it has not seen.")
        return lines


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
    return TrainResult(options.out, done.metadata, done.finished, done.problems, done.advice)
