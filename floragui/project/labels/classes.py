"""The project's class list, whose order gives the number keys."""

import math
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from floragui.core.errors import FloraError
from floragui.core.translation import translate
from floragui.formats.labels.label_file import class_name
from floragui.project.project import Project

_STORED = ("classes", "names")
_RENAMES = ("classes", "renames")
# State format 1 kept all renames as one, with no time.
_RELEASED_RENAMES, _LONG_AGO = ("classes", "renamed"), 1.0


def checked_class_name(text: str) -> str:
    name = class_name(text)
    if not name:
        raise FloraError(translate("Project", "A class needs a short name in plain text."))
    return name


@dataclass(frozen=True)
class Renames:
    """The classes that were renamed across the project, each time as old name to new, with when it was.

    Models, matches and draws keep the names that they were made with. Each takes only the later renames.
    """

    steps: tuple[tuple[float, dict[str, str]], ...] = ()

    @classmethod
    def read(cls, project: Project) -> Self:
        released = project.state.get(*_RELEASED_RENAMES)
        stored = project.state.get(*_RENAMES, [[_LONG_AGO, released]] if released else [])
        return cls(tuple((at, names) for at, names in stored))

    @property
    def now(self) -> float:
        """A moment after all of these and before the next, whatever the clock says."""
        return self.steps[-1][0] if self.steps else 0

    def then(self, old: str, new: str) -> Self:
        return type(self)((*self.steps, (max(time.time(), math.nextafter(self.now, math.inf)), {old: new})))

    def since(self, moment: float) -> dict[str, str]:
        """For a name as it was used at that moment, the present one, where it differs."""
        return _combined(names for at, names in self.steps if at > moment) if moment < self.now else {}

    def for_model(self, classes: Sequence[str], made_at: float) -> dict[str, str]:
        """The present name for each of a model's classes."""
        earlier, later = _combined(names for at, names in self.steps if at <= made_at), self.since(made_at)
        # A model from elsewhere may be newer than a rename and yet use the old name, which nothing has now.
        outdated = {
            old: new for old, new in earlier.items() if new not in classes and old not in earlier.values()
        }
        then = {name: outdated.get(name, name) for name in classes}
        return {name: later.get(own, own) for name, own in then.items()}


def _combined(steps: Iterable[Mapping[str, str]]) -> dict[str, str]:
    combined: dict[str, str] = {}
    for step in steps:
        combined = {**step, **{old: step.get(new, new) for old, new in combined.items()}}
    return {old: new for old, new in combined.items() if old != new}


@dataclass(frozen=True)
class ClassList:
    names: tuple[str, ...]
    renames: Renames = field(default_factory=Renames)

    @classmethod
    def read(cls, project: Project) -> Self:
        renames = Renames.read(project)
        renamed = renames.since(0)
        listed = filter(None, (renamed.get(name, name) for name in project.class_names))
        return cls(tuple(dict.fromkeys([*listed, *(project.state.get(*_STORED) or [])])), renames)

    @property
    def renamed(self) -> dict[str, str]:
        """Old name to new, over the project's whole life."""
        return self.renames.since(0)

    @property
    def entries(self) -> dict[tuple[str, str], object]:
        """As the project's state holds it."""
        return {_STORED: self.names, _RENAMES: self.renames.steps}

    def store(self, project: Project) -> None:
        project.state.change(self.entries)

    def including(self, names: Iterable[str]) -> Self:
        return replace(self, names=tuple(dict.fromkeys([*self.names, *names])))

    def renaming(self, old: str, new: str) -> Self:
        """An empty name deletes the class, and leaves it out of what models suggest."""
        names = tuple(dict.fromkeys(filter(None, (new if name == old else name for name in self.names))))
        return type(self)(names, self.renames.then(old, new))
