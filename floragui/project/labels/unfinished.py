"""Marks the photos of a change to many files until it is done, so that half of one never looks whole.

Until its mark is taken off, a photo has no count and is neither exported nor trained on.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from floragui.core.translation import translate
from floragui.formats.files import BadFile
from floragui.project.project import Project

KIND = "unfinished"


class Unsettled(BadFile):
    """Nothing is wrong with the photo's own files, but the project's state cannot vouch for its count."""


def marks(project: Project) -> dict[str, dict[str, Any]]:
    """By photo: {"edit": its name in the editor's journal}, or {"import": the source's name}."""
    if project.state.by_id(KIND):
        project.identities.settle()
    return {key: mark for key, mark in project.state.all(KIND).items() if key in project}


def unmark(project: Project, keys: Collection[str]) -> None:
    if keys:
        project.state.put_many(KIND, dict.fromkeys(keys))


@contextmanager
def importing(project: Project, keys: Collection[str], source: str) -> Iterator[None]:
    """An import that ends, or that its user stops, makes good an earlier one of the same source."""
    mark = {"import": source}
    project.state.put_many(KIND, dict.fromkeys(keys, mark))
    yield
    unmark(project, [key for key, stored in marks(project).items() if stored == mark])


def unsettled(project: Project) -> dict[str, Unsettled]:
    """The photos whose count is withheld, each with the cause."""
    if loss := project.state.loss():
        return dict.fromkeys(project.photos, Unsettled(str(loss), project.state.path))
    return {key: Unsettled(_wording(mark), project.photo_path(key)) for key, mark in marks(project).items()}


def require_settled(project: Project) -> None:
    """For a job whose output would look whole without those photos."""
    if error := next(iter(unsettled(project).values()), None):
        raise error


def _wording(mark: dict[str, Any]) -> str:
    if "import" in mark:
        return translate(
            "Project",
            "An import of {source} was cut short, so this photo has no count. Import it again, or keep the "
            "labels as they are with `floragui check --fix restore`.",
        ).format(source=mark["import"])
    return translate(
        "Project",
        "A change to many photos, such as renaming a class, is only half done, so this photo has no count. "
        "Opening the project in the window finishes it, and so does `floragui check --fix restore`.",
    )
