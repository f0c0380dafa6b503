"""Brings labels made elsewhere into the project's own label files."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from floragui.core.errors import FloraError, Problem
from floragui.core.limits import MAX_LABEL_FILE_BYTES
from floragui.core.progress import SILENT, Progress
from floragui.core.translation import translate
from floragui.formats.files import BadFile, blaming, read_limited
from floragui.formats.labels.label_file import Size
from floragui.formats.labels.label_format import LabelFormat
from floragui.formats.photos.decode import photo_size
from floragui.project.discovery.collection import read_collection
from floragui.project.labels.index import problem_of
from floragui.project.labels.read import NO_BOXES_UNCLEAR, Flaw, Labels, labels_from, read_labels
from floragui.project.labels.save import save_labels
from floragui.project.project import Project
from floragui.workflows.exchange.losses import losses


@dataclass(frozen=True)
class ImportOptions:
    source: Path  # a file that labels many photos, or a folder of label files
    replace: bool = False  # Also for photos that have labels, which become an earlier version.
    scale: bool = False  # Stretch boxes that were drawn on a picture of another size.
    no_boxes: str | None = None  # "zero" or "unlabelled": a photo that a COCO file lists without boxes


@dataclass(frozen=True)
class ImportPlan:
    photos: dict[str, Labels]
    present: dict[str, Labels | None]  # what each of these photos has now
    notes: list[str]
    problems: list[Problem]
    listed_without_boxes: int = 0  # the photos that `ImportOptions.no_boxes` decides about


@dataclass(frozen=True)
class ImportResult:
    photos: list[str]
    problems: list[Problem]


def plan_import(project: Project, options: ImportOptions, progress: Progress = SILENT) -> ImportPlan:
    source = _Source(project, options.source.resolve())
    step = partial(progress.step, stage=translate("Check", "Reading labels"))
    plan, kept, without_boxes = ImportPlan({}, {}, [], source.problems), 0, 0
    for done, key in enumerate(source.photos):
        step(done, len(source.photos))
        if source.would_replace(project, key) and not options.replace:
            kept += 1
            continue
        if (collection := source.collections.get(key)) and collection.contents[key].may_be_unlabelled:
            without_boxes += 1
            meaning = options.no_boxes or project.no_boxes_means(collection)
            if meaning is None:
                plan.problems.append(Problem(collection.path.name, f"{key}: {NO_BOXES_UNCLEAR}"))
            if meaning != "zero":
                continue
        try:
            labels, present = source.read(key, photo_size(project.photo_path(key))), read_labels(project, key)
            if labels and labels.labelled_size and options.scale:
                labels = _stretched(source.read(key, labels.labelled_size), labels.photo_size)
        except BadFile as error:
            plan.problems.append(problem_of(project, error))
            continue
        if labels and labels.labelled_size:
            problem = labels.problems[labels.flaws.index(Flaw.SIZE)]
            plan.problems.append(Problem(problem.file, f"{problem.message} Not imported unless scaled."))
        elif labels:
            if not labels.incomplete:
                plan.photos[key], plan.present[key] = labels, present
            plan.problems.extend(labels.problems)
    if not source.photos:
        cause = f" {source.problems[0].message}" if source.problems else ""
        raise FloraError(f"{options.source.name} holds no labels for this project's photos.{cause}")
    replaced = sum(source.would_replace(project, key) for key in plan.photos)
    empty = sum(not len(labels.boxes) for labels in plan.photos.values())
    counted = [
        (translate("Import", "Photos that keep the labels they already have: {count}."), kept),
        (
            translate("Import", "Photos whose labels are replaced, and kept as an earlier version: {count}."),
            replaced,
        ),
        (translate("Import", "Photos listed with no boxes, which will count as zero: {count}."), empty),
    ]
    plan.notes.extend(text.format(count=f"{count:,}") for text, count in counted if count)
    plan.notes.extend(losses(plan.photos.values(), project.new_file_format))
    return replace(plan, listed_without_boxes=without_boxes)


def import_labels(project: Project, plan: ImportPlan, progress: Progress = SILENT) -> ImportResult:
    """When stopped, returns what was imported so far."""
    project.require_lock()
    result = ImportResult([], list(plan.problems))
    for done, (key, labels) in enumerate(plan.photos.items()):
        progress.show(done, len(plan.photos), translate("Export", "Writing"))
        if progress.cancelled:
            break
        try:
            save_labels(project, key, labels.boxes, verified=labels.verified, based_on=plan.present[key])
            result.photos.append(key)
        except FloraError as error:
            result.problems.append(Problem(key, f"Not imported. {error}"))
    return result


class _Source:
    def __init__(self, project: Project, path: Path) -> None:
        self._project = project
        self._import_only: dict[str, tuple[Path, LabelFormat]] = {}
        if path.is_dir():
            self._project = folder = Project.open(project.root, labels=path)
            self._import_only = {
                key: file for key, file in folder.strays.files_to_import.items() if not folder.label_path(key)
            }
            listed = folder.strays.collections
            self.collections = {key: listed[key] for key in listed if not folder.label_file(key)}
            self.photos = [key for key in folder.photos if key in project and self._file_of(key)]
            taken = {folder.name_of(file) for file, _ in self._import_only.values()}
            self.problems = [problem for problem in folder.problems if problem.file not in taken]
        else:
            key = project.name_of(path) if path.is_relative_to(project.root) else path.name
            collection = read_collection(path, project.photos, project.places, key)
            self.collections = dict.fromkeys(collection.contents, collection)
            self.photos = list(collection.contents)
            self.problems = [Problem(path.name, f"Not imported: {fault}.") for fault in collection.faults]

    def would_replace(self, project: Project, key: str) -> bool:
        """Labels that the project reads from a file for many photos count too, unless it is this source."""
        present = project.label_path(key)
        return bool(project.label_file(key) or (present and present != self._file_of(key)))

    def read(self, key: str, size: Size) -> Labels | None:
        if collection := self.collections.get(key):
            return labels_from(self._project, collection.path, collection.contents[key], size, about=key)
        if key in self._import_only:
            file, label_format = self._import_only[key]
            assert label_format.read_for_import
            with blaming(file):
                content = label_format.read_for_import(read_limited(file, MAX_LABEL_FILE_BYTES))
            return labels_from(self._project, file, content, size)
        return read_labels(self._project, key, size)

    def _file_of(self, key: str) -> Path | None:
        if key in self.collections:
            return self.collections[key].path
        return self._import_only[key][0] if key in self._import_only else self._project.label_path(key)


def _stretched(labels: Labels | None, size: Size) -> Labels | None:
    if labels is None:
        return None
    factors = np.tile(np.divide(size, labels.photo_size), 2).astype(np.float32)
    return replace(labels, boxes=replace(labels.boxes, xyxy=labels.boxes.xyxy * factors), photo_size=size)
