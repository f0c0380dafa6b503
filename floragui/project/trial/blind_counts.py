"""Quadrants that a person counted a second time with nothing drawn on them, to measure their reviews."""

import time
from collections.abc import Mapping
from typing import NamedTuple

from floragui.project.project import Project

_KIND = "blind_count"


class BlindCount(NamedTuple):
    """The objects in one quadrant, of all the classes that were suggested."""

    marked: int  # with nothing shown
    boxed: int  # by the review
    suggested: int  # by the model
    matched: int  # both marked and boxed


def read_blind_counts(project: Project) -> list[BlindCount]:
    """The oldest first."""
    rows = sorted(project.state.all(_KIND).values(), key=lambda row: row["at"])
    return [BlindCount(*(row[name] for name in BlindCount._fields)) for row in rows]


def copy_blind_counts(other: Project, project: Project, keys: Mapping[str, str]) -> None:
    """`keys` gives the other project's key for each photo whose review was taken from it."""
    theirs = other.state.all(_KIND)
    if rows := {key: theirs[their_key] for key, their_key in keys.items() if their_key in theirs}:
        project.state.put_many(_KIND, rows)


def store_blind_count(project: Project, key: str, count: BlindCount) -> None:
    numbers = {name: int(number) for name, number in count._asdict().items()}
    project.state.put(_KIND, key, {"at": time.time(), **numbers})
