"""The labels of a whole project. Only files that changed since the last time are parsed."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.errors import Problem
from floragui.core.progress import SILENT, Progress
from floragui.core.translation import translate
from floragui.formats.files import BadFile
from floragui.formats.labels.label_file import Size
from floragui.project.labels.read import Flaw, Labels, read_labels, version_of
from floragui.project.labels.spellings import misspelt, usual_spellings
from floragui.project.photos import WholePhotos
from floragui.project.project import Project
from floragui.project.storage.cache import Cache, Entry, stamp_of

_PHOTOS_BETWEEN_REPORTS = 50
_BYTES_PER_BOX = 21


def all_labels(project: Project, progress: Progress = SILENT) -> tuple[dict[str, Labels], list[Problem]]:
    """The labels of every labelled photo that is whole, and each problem met on the way."""
    found: dict[str, Labels] = {}
    problems = list(project.problems)
    for key, labels in each_labelled(project, list(project.photos), WholePhotos(project).size, progress):
        if isinstance(labels, BadFile):
            problems.append(problem_of(project, labels))
        else:
            found[key] = labels
            problems += labels.problems
    for key, _, message in misspelt(found, usual_spellings(found)):
        problems.append(Problem(project.name_of(project.label_path(key) or project.photo_path(key)), message))
    return found, problems


def each_labelled(
    project: Project, photos: Sequence[str], size_of: Callable[[str], Size], progress: Progress
) -> Iterator[tuple[str, Labels | BadFile]]:
    cache = Cache(project, "labels-2")
    stored = cache.load()
    damaged = WholePhotos(project).known_damaged
    class_lists, root = _class_lists_version(project), str(project.root)
    candidates, stage = project.perhaps_labelled(), translate("Check", "Reading labels")
    try:
        for done, key in enumerate(photos):
            if done % _PHOTOS_BETWEEN_REPORTS == 0:
                progress.step(done, len(photos), stage)
            if key not in candidates:
                continue
            own = project.label_file(key)
            if own is None and project.collection_of(key) is None:
                continue
            stamp = stamp_of(own, project.photo_file(key)) if own else None
            if own and stamp:
                stamp += ascii(own.removeprefix(root)) + (class_lists if own[-4:].lower() == ".txt" else "")
            entry = stored.pop(key, None)
            if entry and entry[1] == stamp and key not in damaged:
                yield key, _unpacked(entry)
                continue
            try:
                labels = read_labels(project, key, size_of(key))
            except BadFile as error:
                yield key, error
                continue
            if labels:
                if stamp:
                    cache.add(_packed(key, stamp, labels))
                yield key, labels
    finally:
        cache.flush()  # Also when cancelled, so that the next start resumes.
    progress.step(len(photos), len(photos), stage)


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
    facts = [
        boxes.names,
        labels.verified,
        [[problem.file, problem.message] for problem in labels.problems],
        labels.version,
        labels.photo_size,
        labels.labelled_size,
        labels.flaws,
        labels.first_untidy,
        sorted(labels.extras),
        labels.incomplete,
    ]
    arrays = boxes.xyxy.tobytes() + boxes.class_id.tobytes() + boxes.difficult.tobytes()
    return key, stamp, json.dumps(facts), arrays


def _unpacked(entry: Entry) -> Labels:
    _, _, facts, arrays = entry
    names, verified, problems, version, size, drawn_on, flaws, untidy, extras, incomplete = json.loads(facts)
    count = len(arrays) // _BYTES_PER_BOX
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
        drawn_on and tuple(drawn_on),
        tuple(map(Flaw, flaws)),
        untidy,
        frozenset(extras),
        incomplete,
    )
