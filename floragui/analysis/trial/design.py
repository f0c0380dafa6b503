"""How a trial nests: tiles in photos, photos in replicates, replicates in plots, plots in treatments."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from floragui.core.text import natural_order
from floragui.project.trial.layout import Row
from floragui.project.trial.plan import Plan


class Visit(NamedTuple):
    """One plot on one date. The same bushes two days later are not new replicates."""

    date: str
    plot: str
    treatment: str
    block: str
    day: str  # on which it was photographed; `date` is the first day of that round through the trial


class Design:
    """Each `a_b` array gives, for every a, the number of the b that it is in. Photos in no plot have -1."""

    def __init__(self, photos: Sequence[str], rows: Mapping[str, Row], plan: Plan | None = None) -> None:
        placed = {n: row for n, key in enumerate(photos) if (row := rows.get(key)) and row.plot}
        days = {
            (row.date, row.plot, row.treatment, row.block, row.day or row.date) for row in placed.values()
        }
        visits = {visit[:2]: visit for visit in sorted(days, reverse=True)}.values()  # each on its first day
        names = {name: natural_order(name) for name in {name for visit in visits for name in visit}}
        self.visits = sorted(map(Visit._make, visits), key=lambda v: (names[v.date], names[v.plot]))
        self.dates = list(dict.fromkeys(visit.date for visit in self.visits))
        self.plan = plan or Plan.in_blocks({v.plot: (v.treatment, v.block) for v in self.visits})
        self.treatments = sorted({v.treatment for v in self.visits} - {""}, key=self.plan.treatments.index)
        self.treatment_dates = [(date, name) for date in self.dates for name in self.treatments]
        self.visit_date = self._numbers(self.dates, lambda visit: visit.date)
        self.visit_treatment = self._numbers(
            self.treatment_dates, lambda visit: (visit.date, visit.treatment)
        )

        visit_numbers = {(visit.date, visit.plot): number for number, visit in enumerate(self.visits)}
        replicates: dict[tuple[int, str], int] = {}
        sources: dict[tuple[int, str], int] = {}
        self.photo_source = np.full(len(photos), -1)
        self.replicate_is_plant = np.zeros(len(self.visits), bool)
        self.places: dict[str, tuple[str, str]] = {}  # each plot's row and column in the field
        for number, row in placed.items():
            visit = visit_numbers[row.date, row.plot]
            replicate = replicates.setdefault((visit, row.plant or row.source_photo), len(replicates))
            self.photo_source[number] = sources.setdefault((replicate, row.source_photo), len(sources))
            self.replicate_is_plant[visit] = bool(row.plant)
            if row.row and row.column:
                self.places.setdefault(row.plot, (row.row, row.column))
        self.replicate_names = [name for _, name in replicates]
        self.replicate_visit = np.array([visit for visit, _ in replicates], int)
        self.source_replicate = np.array([replicate for replicate, _ in sources], int)
        self.photo_replicate = np.append(self.source_replicate, -1)[self.photo_source]
        self.photo_visit = np.append(self.replicate_visit, -1)[self.photo_replicate]
        self.photo_treatment = np.append(self.visit_treatment, -1)[self.photo_visit]
        self.photo_date = np.append(self.visit_date, -1)[self.photo_visit]

    @property
    def has_long_visits(self) -> bool:
        return any(visit.day != visit.date for visit in self.visits)

    @property
    def has_tiles(self) -> bool:
        return len(self.source_replicate) < int(np.count_nonzero(self.photo_source >= 0))

    def _numbers(self, groups: Sequence[object], group_of: Callable[[Visit], object]) -> np.ndarray:
        numbers = {group: number for number, group in enumerate(groups)}
        return np.array([numbers.get(group_of(visit), -1) for visit in self.visits], int)
