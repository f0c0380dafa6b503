"""How a photo's labels came about, which decides what they are evidence of."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Provenance:
    # The classes that the model or the person looked for. Any other has no count here, which is not zero.
    # None is every class, as on a photo that was boxed by hand.
    sought: frozenset[str] | None = None
    corrections: int = 0  # boxes that the person added, removed or gave another class
    as_dots: bool = False  # boxes were taken as dots, so nobody has judged how they fit

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        sought = stored.get("sought")
        return cls(
            None if sought is None else frozenset(sought),
            stored.get("corrections", 0),
            stored.get("as_dots", False),
        )

    def to_json(self) -> dict[str, Any]:
        return {"sought": sorted(self.sought or ()), "corrections": self.corrections, "as_dots": self.as_dots}

    def unsought(self, classes: Collection[str], renamed: Mapping[str, str]) -> list[str]:
        """Those of `classes` that nobody looked for. `renamed` gives the present name for an earlier one."""
        if self.sought is None:
            return []
        sought = {renamed.get(name, name) for name in self.sought}
        return [name for name in classes if name not in sought]
