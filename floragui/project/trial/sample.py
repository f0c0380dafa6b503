"""The stored draw of an audit, with the model's counts as they were before anyone corrected them."""

from dataclasses import dataclass
from typing import Any

from floragui.project.project import Project

_PLACE = ("audit", "current")

Unit = list[str]  # a whole photo: its key, or the keys of its tiles


@dataclass(frozen=True)
class Group:
    date: str
    name: str  # of its plot or treatment
    known: list[Unit]  # reviewed before the draw
    drawn: list[Unit]  # all the others, shuffled


@dataclass(frozen=True)
class AuditSample:
    seed: int
    drawn_on: str
    within: str
    model: str
    thresholds: dict[str, float]
    classes: list[str]
    groups: list[Group]
    counts: dict[str, list[int]]  # for each photo, one count per label


def read_sample(project: Project) -> AuditSample | None:
    stored: dict[str, Any] | None = project.state.get(*_PLACE)
    if stored is None:
        return None
    stored["groups"] = [Group(**group) for group in stored["groups"]]
    return AuditSample(classes=stored.pop("labels"), **stored)


def store_sample(project: Project, draw: AuditSample) -> None:
    stored = vars(draw) | {"groups": [vars(group) for group in draw.groups]}
    project.state.put(*_PLACE, {"labels": stored.pop("classes"), **stored})
