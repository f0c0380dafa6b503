"""The labels of a whole project. Only files that changed since the last time are parsed."""

import json
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.errors import Problem
from floragui.formats.bad_file import BadFile
from floragui.formats.photos import whole_photo_size
from floragui.project.cache import Cache, Entry, stamp_of
from floragui.project.folder import Project
from floragui.project.labels import Labels, read_labels, version_of

OnProgress = Callable[[int, int], None]

_PHOTOS_BETWEEN_REPORTS = 50


def all_labels(
    project: Project, on_progress: OnProgress | None = None
) -> tuple[dict[str, Labels], list[Problem]]:
    """The labels of every labelled photo that is whole, and each problem met on the way."""
    cache = Cache(project, "labels-1")
    stored = cache.load()
    context = _class_lists_version(project)
    found: dict[str, Labels] = {}
    problems = list(project.problems)
    fresh: list[Entry] = []
    photos = list(project.photos)
    try:
        for done, key in enumerate(photos):
            if on_progress and done % _PHOTOS_BETWEEN_REPORTS == 0:
                on_progress(done, len(photos))
            own = project.label_file(key)
            if own is None and project.collection_of(key) is None:
                continue
            stamp = stamp_of(own, project.photo_file(key)) if own else None
            if own and stamp:
                stamp += own.removeprefix(str(project.root)) + (
                    context if own.lower().endswith(".txt") else ""
                )
            entry = stored.pop(key, None)
            if entry and entry[1] == stamp:
                labels: Labels | None = _unpacked(entry)
            else:
                try:
                    labels = read_labels(project, key, whole_photo_size(project.photo_path(key)))
                except BadFile as error:
                    problems.append(problem_of(project, error))
                    continue
                if labels and stamp and stamp.isprintable():
                    fresh.append(_packed(key, stamp, labels))
            if labels:
                found[key] = labels
                problems += labels.problems
    finally:
        cache.store(fresh)  # Also when cancelled, so that the next start resumes.
    if on_progress:
        on_progress(len(photos), len(photos))
    return found, problems


def problem_of(project: Project, error: BadFile) -> Problem:
    return Problem(project.name_of(error.path or project.root), error.reason)


def _class_lists_version(project: Project) -> str:
    """YOLO files change their meaning with their class list."""
    names: list[object] = []
    for path in project.class_lists.possible_paths():
        names.append(project.name_of(path))
        with suppress(BadFile):
            names.append(project.class_lists.names_in(path))
    return version_of(json.dumps(names).encode())


def _packed(key: str, stamp: str, labels: Labels) -> Entry:
    boxes = labels.boxes
    problems = [[problem.file, problem.message] for problem in labels.problems]
    facts = [
        boxes.names,
        labels.verified,
        problems,
        labels.version,
        labels.photo_size,
        labels.labelled_size,
        labels.untidy,
    ]
    return (
        key,
        stamp,
        json.dumps(facts),
        boxes.xyxy.tobytes() + boxes.class_id.tobytes() + boxes.difficult.tobytes(),
    )


def _unpacked(entry: Entry) -> Labels:
    _, _, facts, arrays = entry
    names, verified, problems, version, size, labelled_size, untidy = json.loads(facts)
    count = len(arrays) // 21
    boxes = Boxes(
        np.ndarray((count, 4), np.float32, arrays),
        np.ndarray(count, np.int32, arrays, 16 * count),
        np.ones(count, np.float32),
        np.ndarray(count, bool, arrays, 20 * count),
        tuple(names),
    )
    return Labels(
        boxes,
        verified,
        tuple(Problem(*problem) for problem in problems),
        version,
        tuple(size),
        labelled_size and tuple(labelled_size),
        untidy,
    )
