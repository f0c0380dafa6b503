"""A model's classes under the project's names, alike in suggestions, counts and scores."""

from collections.abc import Mapping

import numpy as np

from floragui.core.boxes import Boxes
from floragui.project.editing.review import renamed_classes
from floragui.project.project import Project
from floragui.project.runs.store import Run
from floragui.project.trial.settings import read_class_map


def stored_names(project: Project, run: Run, class_map: Mapping[str, str] | None = None) -> dict[str, str]:
    """`project_names` by what the project has stored, with `class_map` on top."""
    matched = {**read_class_map(project, run.info.model_hash), **(class_map or {})}
    return project_names(run, matched, renamed_classes(project))


def project_names(run: Run, matched: Mapping[str, str], renamed: Mapping[str, str]) -> dict[str, str]:
    """Each class as it was matched, and then as that was renamed. An empty name leaves the class out."""
    targets = {name: matched.get(name, name) for name in run.info.classes}
    return {name: renamed.get(target, target) for name, target in targets.items()}


def wanted(boxes: Boxes, names: Mapping[str, str]) -> Boxes:
    """Without the classes that are left out."""
    kept = [name for name in boxes.names if names.get(name, name)]
    if len(kept) == len(boxes.names):
        return boxes
    boxes = boxes.with_names(kept)
    boxes = boxes[np.flatnonzero(boxes.class_id < len(kept))]
    return Boxes.from_ids(boxes.xyxy, boxes.class_id, kept, boxes.score)
