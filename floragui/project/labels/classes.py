"""The project's class list, whose order gives the number keys."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from floragui.core.errors import FloraError
from floragui.core.translation import translate
from floragui.formats.labels.label_file import class_name
from floragui.project.project import Project

_STORED = ("classes", "names")
_RENAMED = ("classes", "renamed")


def checked_class_name(text: str) -> str:
    name = class_name(text)
    if not name:
        raise FloraError(translate("Project", "A class needs a short name in plain text."))
    return name


def renamed_classes(project: Project) -> dict[str, str]:
    """Old name to new, for classes renamed across the project. Models still use the old names."""
    return project.state.get(*_RENAMED) or {}


def store_renamed_classes(project: Project, renamed: Mapping[str, str]) -> None:
    project.state.put(*_RENAMED, dict(renamed))


@dataclass(frozen=True)
class ClassList:
    names: tuple[str, ...]
    renamed: dict[str, str]

    @classmethod
    def read(cls, project: Project) -> Self:
        renamed = renamed_classes(project)
        listed = [renamed.get(name, name) for name in project.class_names if name]
        return cls(tuple(dict.fromkeys([*listed, *(project.state.get(*_STORED) or [])])), renamed)

    def store(self, project: Project) -> None:
        project.state.put(*_STORED, self.names)
        store_renamed_classes(project, self.renamed)

    def including(self, names: Iterable[str]) -> Self:
        return type(self)(tuple(dict.fromkeys([*self.names, *names])), self.renamed)

    def renaming(self, old: str, new: str) -> Self:
        renamed = {old: new} | {source: new if name == old else name for source, name in self.renamed.items()}
        return type(self)(
            tuple(dict.fromkeys(new if name == old else name for name in self.names)),
            {source: name for source, name in renamed.items() if source != name},
        )
