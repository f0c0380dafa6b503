"""Trains a detector on a project's labels and writes it as one model file."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import numpy as np

from floragui.core.errors import Cancelled, FloraError, Problem
from floragui.core.progress import SILENT, Progress
from floragui.engine.devices import choose_device
from floragui.engine.training.calibration import try_int8
from floragui.engine.training.checkpoint import Checkpoint, load_checkpoint
from floragui.engine.training.examples import ExamplePool
from floragui.engine.training.learner import Learner
from floragui.engine.training.loop import Loop
from floragui.engine.training.sizing import choose_crop, choose_view
from floragui.engine.training.start import Parent, Start, make_start
from floragui.formats.models.metadata import ModelMetadata
from floragui.nets.registry import save_model
from floragui.project.project import Project
from floragui.workflows.training.inputs import check_writable, load_pools, open_parent, refuse_to_replace
from floragui.workflows.training.options import DEFAULT_MINUTES, TrainOptions, resume_file
from floragui.workflows.training.training_set import TrainingSet, training_set

# A shorter training is only a trial, and would spend too much of its time on the int8 check.
_LEAST_SECONDS_FOR_INT8 = 90


@dataclass(frozen=True)
class TrainResult:
    metadata: ModelMetadata
    finished: bool  # False if stopped early; the same options then go on from there
    problems: list[Problem]


def train(
    project: Project, options: TrainOptions, progress: Progress = SILENT, started: float | None = None
) -> TrainResult:
    """`started` is when the user asked, by `time.monotonic`, so that start-up counts against the budget."""
    started = time.monotonic() if started is None else started
    if not (options.replace or resume_file(options.out).exists()):
        refuse_to_replace(options.out)
    device = choose_device(options.device)
    parent = None if options.start_from is None else open_parent(project, options.start_from)
    data = training_set(project, parent.metadata.trained_on if parent else (), progress)
    check_writable(options.out)
    for name in data.unused_classes:
        progress.event("note", message=f'The class "{name}" has no boxes to learn from, so it is left out.')

    start, box_sizes = _start(data, parent, options)
    training, validation = load_pools(project, data, start.metadata, progress)
    # On the wide layers of the other networks, a step of Muon would cost more than the batch itself.
    optimiser = options.optimiser or ("muon" if start.metadata.architecture == "flora" else "adamw")
    options = replace(options, optimiser=optimiser)
    learner = Learner(start.network, device.name, optimiser, start.pretrained)
    crop = choose_crop(
        box_sizes, max(max(one.image.shape) for one in training.examples), start.network.stride
    )
    crops_a_photo = np.mean([max(one.image.size / 3 / crop**2, 1) for one in training.examples])
    minutes = options.minutes or (math.inf if options.epochs else DEFAULT_MINUTES)

    settings = repr((replace(options, out=Path(), restart=False), start.metadata.classes, device.name))
    resumed = None if options.restart else load_checkpoint(resume_file(options.out), settings)
    checkpoint = resumed[0] if resumed else Checkpoint(settings)
    _note_photos(checkpoint, data, validation, parent)
    if checkpoint.best_voting != start.metadata.voting:
        checkpoint.best_voting, checkpoint.best_fitness = start.metadata.voting, -1.0
    spent_before = checkpoint.seconds
    loop = Loop(
        start.metadata,
        learner,
        training,
        validation,
        checkpoint,
        resume_file(options.out),
        progress,
        clock=lambda: spent_before + time.monotonic() - started,
        device=device.name,
        crop=crop,
        strength=options.augment,
        seed=options.seed,
        most_seconds=60 * minutes,
        most_epochs=options.epochs or math.inf,
        crops_an_epoch=len(data.train) * float(crops_a_photo),
        closing_passes=3.2 if 60 * minutes >= _LEAST_SECONDS_FOR_INT8 else 1.2,
    )
    message = (
        f"{'Going on with' if resumed else 'Training'} {start.metadata.architecture} from {start.origin} "
        f"on {device.title} ({learner.precision}): {len(data.train)} photos to learn from, "
        f"{len(validation.examples)} to judge by. {device.advice}"
    )
    progress.event("device", message=message.strip(), device=device.name)
    if set(checkpoint.trained_on) & set(checkpoint.validated_on):
        progress.event(
            "note", message="The model has learnt from some of the judging photos: its scores are too high."
        )
    if resumed:
        loop.restore(resumed[1])
    elif start.knows_classes:
        loop.validate()  # The result is then never worse than the model that it started from.

    finished = loop.run()
    if not loop.best:
        raise Cancelled if not checkpoint.step else FloraError("The training diverged. Try another seed.")
    metadata = _final_metadata(start, checkpoint, data, project, options, loop.clock)
    network = learner.ema.cpu()
    network.load_state_dict(loop.best)
    save_model(options.out, metadata, network)
    if finished and loop.clock() >= _LEAST_SECONDS_FOR_INT8:
        progress.show(100, 100, "Checking int8")
        trial = try_int8(metadata, network, training, validation, options.out)
        progress.event("int8", message=trial.summary, holds=trial.holds)
        if trial.holds:
            metadata = replace(metadata, int8=trial.quantisations)
            save_model(options.out, metadata, network)
    if finished:
        resume_file(options.out).unlink(missing_ok=True)
    return TrainResult(metadata, finished, data.problems + training.problems + validation.problems)


def _start(data: TrainingSet, parent: Parent | None, options: TrainOptions) -> tuple[Start, np.ndarray]:
    classes = tuple(data.boxes_per_class)
    if parent and set(classes) == set(parent.metadata.classes):
        classes = parent.metadata.classes
    sizes = np.concatenate([boxes.sizes for boxes in data.train.values()])
    view = choose_view(sizes, options.scale)
    sizes = sizes * (view.scale or 1)
    start = make_start(options.architecture, parent, classes, view, sizes, options.seed, options.from_scratch)
    if parent and len(start.pretrained) < len(start.network.state_dict()) / 4:
        raise FloraError(
            f"{parent.name} is a {parent.metadata.architecture} model, whose weights do not fit "
            f"{start.metadata.architecture}. Keep its architecture, or start from another model."
        )
    return start, sizes


def _note_photos(
    checkpoint: Checkpoint, data: TrainingSet, validation: ExamplePool, parent: Parent | None
) -> None:
    inherited = parent.metadata.trained_on if parent else ()
    checkpoint.trained_on = sorted(
        {*checkpoint.trained_on, *inherited, *map(data.fingerprints.__getitem__, data.train)}
    )
    held_out = sorted(data.fingerprints[example.photo.key] for example in validation.examples)
    if held_out != checkpoint.validated_on:
        # Labelling went on between two sittings, and scores on other photos cannot be compared.
        checkpoint.validated_on, checkpoint.best_fitness = held_out, -1.0


def _final_metadata(
    start: Start,
    checkpoint: Checkpoint,
    data: TrainingSet,
    project: Project,
    options: TrainOptions,
    clock: Callable[[], float],
) -> ModelMetadata:
    return replace(
        start.metadata,
        thresholds=checkpoint.best_thresholds,
        scores=checkpoint.best_scores,
        trained_on=tuple(checkpoint.trained_on),
        validated_on=tuple(checkpoint.validated_on),
        training={
            "project": project.root.name,
            "photos": len(data.train),
            "boxes": data.boxes_per_class,
            "started_from": start.origin,
            "optimiser": options.optimiser,
            "seed": options.seed,
            "steps": checkpoint.step,
            "minutes": round(clock() / 60, 1),
            "date": date.today().isoformat(),
            "licence": options.licence,
        },
    )
