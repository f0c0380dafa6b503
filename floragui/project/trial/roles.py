"""What the user has said about the layout's columns. Whatever they have not said is recognised."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Self

from floragui.project.project import Project


class Role(StrEnum):
    FACTOR = "factor"
    WHOLE_PLOT_FACTOR = "whole-plot factor"
    BLOCK = "block"
    WHOLE_PLOT = "whole plot"  # names the whole plot that each plot lies in
    UNUSED = "unused"

    @property
    def is_factor(self) -> bool:
        return self in (Role.FACTOR, Role.WHOLE_PLOT_FACTOR)


@dataclass(frozen=True)
class Roles:
    columns: Mapping[str, Role] = field(default_factory=dict)  # Factors are in the order of the terms.
    control: str = ""

    def over(self, stored: Self) -> Self:
        """These roles, and the stored ones where these say nothing. A list of factors replaces the other."""
        replaces = Role.FACTOR in self.columns.values()
        kept = {name: role for name, role in stored.columns.items() if not (replaces and role.is_factor)}
        order = self.columns if replaces else {}
        return type(self)({**order, **kept, **self.columns}, self.control or stored.control)


def read_roles(project: Project) -> Roles:
    stored = project.state.get("study", "roles", {})
    return Roles({name: Role(role) for name, role in stored.get("columns", ())}, stored.get("control", ""))


def store_roles(project: Project, roles: Roles) -> None:
    project.state.put("study", "roles", {"columns": list(roles.columns.items()), "control": roles.control})
