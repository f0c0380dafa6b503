"""The experimental design: which factors were laid out on which plots, in which blocks."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, Self

from floragui.core.text import natural_order
from floragui.formats.tables.layout_sheet import plain_heading
from floragui.project.trial.roles import Role

SINGLE_FACTOR = "treatment"

_CONTROL = re.compile(
    r"(untreated|nontreated)(control|check)?|control|ctrl|ck|check|utc|none|nil|(空白|清水)?对照"
)
_DOSE = re.compile(r"([^\d.,]*?)(\d*[.,]?\d+)\s*(\D.*)?")
DOSE_HEADING = re.compile(r"dose|rate|conc|amount|剂量|浓度|用量|施.量")
VARIETY_HEADING = re.compile(r"variet(y|ies)|cultivar|cv|genotype|gen|entry|clone|accession|hybrid|品种|品系")


class Plot(NamedTuple):
    treatment: str  # one name for its levels of all factors
    levels: tuple[str, ...]  # as `Plan.factors`
    blocks: tuple[str, ...] = ()  # as `Plan.blockings`
    whole_plot: str = ""


@dataclass(frozen=True, eq=False)
class Plan:
    factors: tuple[str, ...] = ()  # as their terms are named
    plots: Mapping[str, Plot] = field(default_factory=dict)  # those that have a treatment
    blockings: tuple[str, ...] = ()  # one for blocks; more for a Latin square's rows and columns
    whole_plot_factors: tuple[str, ...] = ()
    control: str = ""  # if the user named one
    refusal: str = ""  # why no test may be made
    roles: Mapping[str, Role | None] = field(default_factory=dict)  # by column; None where it is in question

    @classmethod
    def in_blocks(cls, plots: Mapping[str, tuple[str, str]]) -> Self:
        """One factor, from each plot's treatment and block."""
        return cls(
            (SINGLE_FACTOR,),
            {plot: Plot(name, (name,), (block,)) for plot, (name, block) in plots.items() if name},
            ("block",),
        )

    @cached_property
    def levels(self) -> dict[str, list[str]]:
        """Doses by size, and other levels by name."""
        levels = {}
        for place, factor in enumerate(self.factors):
            names = sorted({plot.levels[place] for plot in self.plots.values()}, key=natural_order)
            levels[factor] = (
                sorted(names, key=doses.__getitem__) if (doses := self._doses(factor, names)) else names
            )
        return levels

    @cached_property
    def treatments(self) -> list[str]:
        ranks = [{name: rank for rank, name in enumerate(names)} for names in self.levels.values()]
        by_name = {plot.treatment: plot.levels for plot in self.plots.values()}
        return sorted(by_name, key=lambda name: [r[v] for r, v in zip(ranks, by_name[name], strict=True)])

    def doses(self, factor: str) -> dict[str, float]:
        """Empty unless the levels are three or more amounts in one unit."""
        return self._doses(factor, self.levels[factor])

    def control_of(self, factor: str) -> str:
        levels = self.levels[factor]
        if self.control:
            return self.control if self.control in levels else ""
        named = [level for level in levels if _is_control(level) or self.doses(factor).get(level) == 0]
        return named[0] if len(named) == 1 else ""

    def heading(self, factor: str) -> str:
        """The column that holds the factor."""
        columns = [name for name, role in self.roles.items() if role and role.is_factor]
        return columns[0] if len(columns) == 1 else factor

    def _doses(self, factor: str, levels: Sequence[str]) -> dict[str, float]:
        parts = {level: _DOSE.fullmatch(level) for level in levels if not _is_control(level)}
        found = {level: match for level, match in parts.items() if match}
        doses = dict.fromkeys(levels, 0.0) | {k: float(m[2].replace(",", ".")) for k, m in found.items()}
        units = {(match[1], match[3]) for level, match in found.items() if doses[level]}
        if len(found) < len(parts) or len(units) != 1 or len(set(doses.values())) < max(len(levels), 3):
            return {}
        (prefix, unit), heading = units.pop(), plain_heading(self.heading(factor))
        amounts = sorted(doses[level] for level in found)
        is_numbering = amounts[0] <= 1 and amounts == [amounts[0] + n for n in range(len(amounts))]
        if VARIETY_HEADING.fullmatch(heading) or (prefix and is_numbering):  # such as T1, T2, T3
            return {}
        is_amount = unit or DOSE_HEADING.search(heading) or (0 in doses.values() and not is_numbering)
        return doses if is_amount else {}


def _is_control(level: str) -> bool:
    return bool(_CONTROL.fullmatch(plain_heading(level)))
