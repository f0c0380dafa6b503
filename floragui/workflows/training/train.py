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
from floragui.engine.training.checkpoint import Standing, load_standing
from floragui.engine.training.examples import Pool
from floragui.engine.training.learner import Learner
from floragui.engine.training.loop import Loop
from floragui.engine.training.sizing import choose_crop, choose_view
from floragui.engine.training.start import Parent, Start, make_start
from floragui.formats.models.metadata import Description
from floragui.nets.registry import save_model
from floragui.project.project import Project
from floragui.workflows.training.inputs import check_writable, load_pools, open_parent
from floragui.workflows.training.options import DEFAULT_MINUTES, TrainOptions, resume_file
from floragui.workflows.training.training_set import TrainingSet, training_set

# A shorter training is only a trial, and would spend too much of its time on the int8 check.
_LEAST_SECONDS_FOR_INT8 = 90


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
    parent = None if options.start_from is None else open_parent(project, options.start_from)
    data = training_set(project, parent.description.trained_on if parent else (), progress)
    check_writable(options.out)
    for name in data.unused_classes:
        progress.event("note", message=f'The class "{name}" has no boxes to learn from, so it is left out.')

    start, box_sizes = _start(data, parent, options)
    training, validation = load_pools(project, data, start.description, progress)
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
    if standing.best_voting != start.description.voting:
        standing.best_voting, standing.best_fitness = start.description.voting, -1.0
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
        most_epochs=options.epochs or math.inf,
        crops_an_epoch=len(data.train) * float(crops_a_photo),
        closing_passes=3.2 if 60 * minutes >= _LEAST_SECONDS_FOR_INT8 else 1.2,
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
    network = learner.average.cpu()
    network.load_state_dict(loop.best)
    save_model(options.out, description, network)
    if finished and loop.clock() >= _LEAST_SECONDS_FOR_INT8:
        progress.show(100, 100, "Checking int8")
        trial = try_int8(description, network, training, validation, options.out)
        progress.event("int8", message=trial.summary, holds=trial.holds)
        if trial.holds:
            description = replace(description, int8=trial.roundings)
            save_model(options.out, description, network)
    if finished:
        resume_file(options.out).unlink(missing_ok=True)
    return TrainResult(description, finished, data.problems + training.problems + validation.problems)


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
