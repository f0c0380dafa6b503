"""Trains a detector on a project's labels and writes it as one model file."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.errors import Cancelled, FloraError, Problem
from floragui.core.limits import MEGABYTE
from floragui.engine.devices import choose_device
from floragui.engine.training.examples import LabelledPhoto, Pool
from floragui.engine.training.learner import Learner
from floragui.engine.training.loop import Loop
from floragui.engine.training.resume import Standing, load_standing
from floragui.engine.training.sizing import choose_crop, choose_view
from floragui.engine.training.start import Parent, Start, load_parent, make_start
from floragui.formats.atomic import write_atomically
from floragui.formats.model_file import Description, is_onnx
from floragui.nets.registry import save_model
from floragui.project.folder import Project
from floragui.project.frames import all_frames
from floragui.workflows.job import SILENT, Progress
from floragui.workflows.models import model_path
from floragui.workflows.train_options import DEFAULT_MINUTES, TrainOptions, resume_file
from floragui.workflows.training_set import TrainingSet, training_set

_TRAINING_BYTES = 1_000 * MEGABYTE
# Validation is repeated, so it takes a fixed sample of a large set: about 80 tiles of 640 pixels.
_VALIDATION_BYTES = 100 * MEGABYTE


@dataclass(frozen=True)
class TrainResult:
    description: Description
    finished: bool  # False if stopped early; the same options then go on from there
    problems: list[Problem]


def train(
    project: Project, options: TrainOptions, progress: Progress = SILENT, started: float | None = None
) -> TrainResult:
    """`started` is when the user asked, by `time.monotonic`, so that start-up counts against the budget."""
    started = time.monotonic() if started is None else started
    device = choose_device(options.device)
    parent = _parent(project, options)
    data = training_set(project, parent.description.trained_on if parent else (), progress)
    _check_writable(options.out)
    for name in data.unused_classes:
        progress.event("note", message=f'The class "{name}" has no boxes to learn from, so it is left out.')

    start, box_sizes = _start(data, parent, options)
    training, validation = _pools(project, data, start.description, progress)
    # On the wide layers of the other networks, a step of Muon would cost more than the batch itself.
    optimiser = options.optimiser or ("muon" if start.description.architecture == "flora" else "adamw")
    options = replace(options, optimiser=optimiser)
    learner = Learner(start.network, device.name, optimiser, start.pretrained)
    crop = choose_crop(
        box_sizes, max(max(one.image.shape) for one in training.examples), start.network.stride
    )
    crops_a_photo = np.mean([max(one.image.size / 3 / crop**2, 1) for one in training.examples])
    minutes = options.minutes or (math.inf if options.epochs else DEFAULT_MINUTES)

    settings = repr((replace(options, out=Path(), restart=False), start.description.labels, device.name))
    resumed = None if options.restart else load_standing(resume_file(options.out), settings)
    standing = resumed[0] if resumed else Standing(settings)
    _note_photos(standing, data, validation, parent)
    spent_before = standing.seconds
    loop = Loop(
        start.description,
        learner,
        training,
        validation,
        standing,
        resume_file(options.out),
        progress,
        clock=lambda: spent_before + time.monotonic() - started,
        device=device.name,
        crop=crop,
        strength=options.augment,
        seed=options.seed,
        most_seconds=60 * minutes,
        most_crops=(options.epochs or math.inf) * len(data.train) * float(crops_a_photo),
    )
    message = (
        f"{'Going on with' if resumed else 'Training'} {start.description.architecture} from {start.origin} "
        f"on {device.title} ({learner.precision}): {len(data.train)} photos to learn from, "
        f"{len(validation.examples)} to judge by. {device.advice}"
    )
    progress.event("device", message=message.strip(), device=device.name)
    if set(standing.trained_on) & set(standing.validated_on):
        progress.event(
            "note", message="The model has learnt from some of the judging photos: its scores are too high."
        )
    if resumed:
        loop.restore(resumed[1])
    elif start.knows_classes:
        loop.validate()  # The result is then never worse than the model that it started from.

    finished = loop.run()
    if not loop.best:
        raise Cancelled if not standing.step else FloraError("The training diverged. Try another seed.")
    description = _described(start, standing, data, project, options, loop.clock)
    learner.average.load_state_dict(loop.best)
    save_model(options.out, description, learner.average)
    if finished:
        resume_file(options.out).unlink(missing_ok=True)
    return TrainResult(description, finished, data.problems + training.problems + validation.problems)


def _parent(project: Project, options: TrainOptions) -> Parent | None:
    if options.start_from is None:
        return None
    path = model_path(project, options.start_from)
    if is_onnx(path):
        raise FloraError(f"{path.name} is ONNX, which cannot be trained further. Start from its .pt instead.")
    return load_parent(path)


def _check_writable(out: Path) -> None:
    """Now, and not when the time has been spent."""
    if out.suffix.lower() != ".safetensors":
        raise FloraError(f"{out.name}: the name of a model file must end in .safetensors.")
    probe = out.with_name(out.name + ".probe")
    write_atomically(probe, b"")
    probe.unlink()


def _start(data: TrainingSet, parent: Parent | None, options: TrainOptions) -> tuple[Start, np.ndarray]:
    labels = tuple(data.boxes_per_class)
    if parent and set(labels) == set(parent.description.labels):
        labels = parent.description.labels
    sizes = np.concatenate([boxes.sizes for boxes in data.train.values()])
    view = choose_view(sizes, options.scale)
    sizes = sizes * (view.scale or 1)
    start = make_start(options.architecture, parent, labels, view, sizes, options.seed, options.from_scratch)
    if parent and len(start.pretrained) < len(start.network.state_dict()) / 4:
        raise FloraError(
            f"{parent.name} is a {parent.description.architecture} model, whose weights do not fit "
            f"{start.description.architecture}. Keep its architecture, or start from another model."
        )
    return start, sizes


def _pools(project: Project, data: TrainingSet, model: Description, progress: Progress) -> tuple[Pool, Pool]:
    frames = all_frames(project)

    def pool(side: dict[str, Boxes], most_bytes: int) -> Pool:
        photos = []
        for key, boxes in side.items():
            boxes = boxes.with_names(model.labels)
            learnt = replace(boxes[boxes.class_id < len(model.labels)], names=model.labels)
            photos.append(LabelledPhoto(key, project.photo_path(key), learnt, frames.get(key)))
        return Pool(photos, model.view, most_bytes, lambda: progress.step(0, 0, "Reading photos"))

    return pool(data.train, _TRAINING_BYTES), pool(data.val, _VALIDATION_BYTES)


def _note_photos(standing: Standing, data: TrainingSet, validation: Pool, parent: Parent | None) -> None:
    inherited = parent.description.trained_on if parent else ()
    standing.trained_on = sorted(
        {*standing.trained_on, *inherited, *map(data.fingerprints.__getitem__, data.train)}
    )
    judges = sorted(data.fingerprints[example.photo.key] for example in validation.examples)
    if judges != standing.validated_on:
        # Labelling went on between two sittings, and scores on other photos cannot be compared.
        standing.validated_on, standing.best_fitness = judges, -1.0


def _described(
    start: Start,
    standing: Standing,
    data: TrainingSet,
    project: Project,
    options: TrainOptions,
    clock: Callable[[], float],
) -> Description:
    return replace(
        start.description,
        thresholds=standing.best_thresholds,
        scores=standing.best_scores,
        trained_on=tuple(standing.trained_on),
        validated_on=tuple(standing.validated_on),
        training={
            "project": project.root.name,
            "photos": len(data.train),
            "boxes": data.boxes_per_class,
            "started_from": start.origin,
            "optimiser": options.optimiser,
            "seed": options.seed,
            "steps": standing.step,
            "minutes": round(clock() / 60, 1),
            "date": date.today().isoformat(),
            "licence": options.licence,
        },
    )
