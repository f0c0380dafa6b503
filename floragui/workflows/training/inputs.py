"""What training and calibrating both start from: a model's weights, photos in memory, a file to write."""

from dataclasses import replace
from pathlib import Path

from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.core.limits import MEGABYTE
from floragui.core.progress import Progress
from floragui.engine.training.examples import ExamplePool, LabelledPhoto
from floragui.engine.training.start import Parent, load_parent
from floragui.formats.files import write_atomically
from floragui.formats.models.metadata import ModelMetadata, is_onnx
from floragui.project.project import Project
from floragui.project.trial.frames import all_frames
from floragui.workflows.models import model_path
from floragui.workflows.training.training_set import TrainingSet

_TRAINING_BYTES = 1_000 * MEGABYTE
# Validation is repeated, so it takes a fixed sample of a large set: about 80 tiles of 640 pixels.
SAMPLE_BYTES = 100 * MEGABYTE


def open_parent(project: Project, model: str) -> Parent:
    path = model_path(project, model)
    if is_onnx(path):
        raise FloraError(f"{path.name} is ONNX, which cannot be changed. Start from its .pt instead.")
    return load_parent(path)


def refuse_to_replace(out: Path) -> None:
    if out.exists():
        raise FloraError(f"{out} exists already. Give --out another name, or add --replace.")


def check_writable(out: Path) -> None:
    """Now, and not when the time has been spent."""
    if out.suffix.lower() != ".safetensors":
        raise FloraError(f"{out.name}: the name of a model file must end in .safetensors.")
    probe = out.with_name(out.name + ".probe")
    write_atomically(probe, b"")
    probe.unlink()


def load_pools(
    project: Project,
    data: TrainingSet,
    model: ModelMetadata,
    progress: Progress,
    training_bytes: int = _TRAINING_BYTES,
) -> tuple[ExamplePool, ExamplePool]:
    """The photos to learn from, and those to judge by."""
    frames = all_frames(project)

    def pool(side: dict[str, Boxes], most_bytes: int) -> ExamplePool:
        photos = []
        for key, boxes in side.items():
            boxes = boxes.with_names(model.classes)
            learnt = replace(boxes[boxes.class_id < len(model.classes)], names=model.classes)
            photos.append(LabelledPhoto(key, project.photo_path(key), learnt, frames.get(key)))
        return ExamplePool(photos, model.view, most_bytes, lambda: progress.step(0, 0, "Reading photos"))

    return pool(data.train, training_bytes), pool(data.val, SAMPLE_BYTES)
