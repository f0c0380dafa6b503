"""What a training can be asked for. Light, so that the window and --help can read it."""

from dataclasses import dataclass, field
from pathlib import Path

ARCHITECTURES = (
    *("flora", "yolov5n", "yolov5s", "yolov5m", "yolov5l", "yolov5x"),
    *("cr-yolov5s", "c-yolov5s", "r-yolov5s", "improved-yolov5"),
)
DEFAULT_MINUTES = 15
OPTIMISERS = ("muon", "adamw", "sgd")


@dataclass(frozen=True)
class TrainOptions:
    out: Path
    architecture: str | None = None  # None is that of `start_from`, else flora
    start_from: str | None = None  # with no architecture either, the bundled model that suits the photos
    minutes: float | None = None
    epochs: int | None = None  # with `minutes` too, whichever ends first
    seed: int = 0
    device: str = "auto"
    optimiser: str | None = None  # None is muon for flora, else adamw
    scale: float | None = None  # None chooses it from the box sizes
    augment: float = 0.8
    from_scratch: bool = False
    restart: bool = False
    licence: str = ""
    # Not in the repr, by which a stopped training is recognised.
    replace: bool = field(default=False, repr=False)


def resume_file(out: Path) -> Path:
    return out.with_name(out.name + ".resume")
