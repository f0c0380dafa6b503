"""How a photo's labels came about, which decides what they are evidence of."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from floragui.project.labels.classes import Renames

_LONGEST_NAME = 60


def person_name(text: str) -> str:
    return " ".join(text.split())[:_LONGEST_NAME]


@dataclass(frozen=True)
class Provenance:
    # The classes that the model or the person looked for. Any other has no count here, which is not zero.
    # None is every class, as on a photo that was boxed by hand.
    sought: frozenset[str] | None = None
    corrections: int = 0  # boxes that the person added, removed or gave another class
    as_dots: bool = False  # boxes were taken as dots, so nobody has judged how they fit
    sought_at: float = field(default=0, compare=False)  # when those were the classes' names
    reviewer: str = ""  # who finished the photo, or last worked on its draft, by the name that they gave
    imported_from: str = ""  # the name of the colleague's folder

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        sought = stored.get("sought")
        return cls(
            None if sought is None else frozenset(sought),
            stored.get("corrections", 0),
            stored.get("as_dots", False),
            stored.get("sought_at", 0),
            stored.get("reviewer", ""),
            stored.get("imported_from", ""),
        )

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"sought": sorted(self.sought or ())}

    def unsought(self, classes: Collection[str], renames: Renames) -> list[str]:
        """Those of `classes` that nobody looked for."""
        if self.sought is None:
            return []
        renamed = renames.since(self.sought_at)
        sought = {renamed.get(name, name) for name in self.sought}
        return [name for name in classes if name not in sought]
