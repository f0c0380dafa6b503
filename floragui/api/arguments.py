"""Checks what a script or the command line passes in, and says what is wrong in the user's terms."""

import logging
import math
import os
import re
from collections.abc import Collection, Iterable, Mapping
from numbers import Integral, Real
from pathlib import Path

from floragui.core.errors import FloraError
from floragui.core.progress import Progress
from floragui.project.project import Project
from floragui.project.trial.roles import Role, Roles

PathLike = str | os.PathLike[str]
ClassMap = Mapping[str, str | None]
Columns = str | Iterable[str]  # a list of headings, or one text with commas between them


class _LoggedProgress(Progress):
    """Passes a job's messages to the script's own logging, which by default prints the notes."""

    def event(self, name: str, **details: object) -> None:
        if "message" in details:
            level = logging.WARNING if name == "note" else logging.INFO
            logging.getLogger("floragui").log(level, "%s", details["message"])


LOGGED: Progress = _LoggedProgress()


def open_project(project: PathLike, labels: PathLike | None, no_boxes: str | None = None) -> Project:
    check_choice("no_boxes", no_boxes, ("zero", "unlabelled"))
    label_folder = None if labels is None else as_path(labels)
    if label_folder and not label_folder.is_dir():
        raise FloraError(f"{labels} is not a folder.")
    opened = Project.open(as_path(project), label_folder)
    if no_boxes:
        opened.say_no_boxes_means(no_boxes, opened.listed_without_boxes().values())
    return opened


def as_path(path: PathLike) -> Path:
    return Path(path).expanduser()


def file_to_write(path: PathLike) -> Path:
    if as_path(path).is_dir():
        raise FloraError(f"{path} is a folder. Give the name of a file.")
    return as_path(path)


def folder_to_write(path: PathLike | None) -> Path | None:
    if path is not None and as_path(path).is_file():
        raise FloraError(f"{path} is a file. Give the name of a folder.")
    return None if path is None else as_path(path)


def model_name(model: PathLike | None) -> str | None:
    return None if model is None else os.path.expanduser(model)  # noqa: PTH111 (a name is not a path)


def one_or_several(given: PathLike | Iterable[PathLike]) -> list[PathLike]:
    """For an option that the command takes more than once."""
    return [given] if isinstance(given, str | os.PathLike) else list(given)


def class_map(given: ClassMap | None) -> dict[str, str]:
    """An empty name, or None, leaves the model's class out."""
    if given is not None and not isinstance(given, Mapping):
        raise FloraError('map must be a dict, such as {"shoot": "bud"}.')
    return {name.strip(): (target or "").strip() for name, target in (given or {}).items()}


def roles(
    factors: Columns | None,
    whole_plot: Columns | None,
    blocks: Columns | None,
    ignore: Columns | None,
    control: str | None,
) -> Roles:
    given = {
        Role.FACTOR: factors,
        Role.WHOLE_PLOT_FACTOR: whole_plot,
        Role.BLOCK: blocks,
        Role.UNUSED: ignore,
    }
    columns: dict[str, Role] = {}
    for role, names in given.items():
        for name in re.split("[,，]", names) if isinstance(names, str) else names or ():
            name = str(name).strip()
            if not role.is_factor and columns.get(name, role) != role:
                raise FloraError(f"The column “{name}” cannot have two roles.")
            if name:
                columns[name] = role
    return Roles(columns, "" if control is None else str(control).strip())


def check_number(
    name: str, value: object, lowest: float, highest: float = math.inf, whole: bool = False
) -> None:
    """None passes, since it asks for the default."""
    is_in_range = isinstance(value, Real) and lowest <= float(value) <= highest
    if value is None or (is_in_range and (isinstance(value, Integral) or not whole)):
        return
    limits = f"from {lowest} to {highest}" if highest < math.inf else f"of {lowest} or more"
    raise FloraError(f"{name} must be a {'whole ' if whole else ''}number {limits}, not {value!r}.")


def check_positive(name: str, value: object) -> None:
    if value is not None and not (isinstance(value, Real) and 0 < float(value) < math.inf):
        raise FloraError(f"{name} must be a number above 0, not {value!r}.")


def check_choice(name: str, value: str | None, choices: Collection[str]) -> None:
    if value is not None and value not in choices:
        raise FloraError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
