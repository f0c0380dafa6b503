"""The groups within which a model's error may differ, and over which reviews are spread."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from floragui.analysis.trial.design import Design


@dataclass(frozen=True)
class Strata:
    """Photos in plots, in groups, in dates. A group is one treatment on one date.

    As in `Design`, each `a_b` array gives for every a the number of its b, and a photo in no plot has -1.
    """

    photo_plot: np.ndarray
    plot_group: np.ndarray
    group_date: np.ndarray

    @classmethod
    def of(cls, design: Design) -> Self:
        """A study without a layout is one plot. A date's plots without a treatment are one group."""
        if not design.visits:
            return cls(np.zeros(len(design.photo_visit), int), np.zeros(1, int), np.zeros(1, int))
        places = np.column_stack([design.visit_date, design.visit_treatment])
        groups, plot_group = np.unique(places, axis=0, return_inverse=True)
        return cls(design.photo_visit, plot_group.ravel(), groups[:, 0])

    @property
    def plots(self) -> int:
        return len(self.plot_group)

    @property
    def groups(self) -> int:
        return len(self.group_date)

    @property
    def dates(self) -> int:
        return int(self.group_date.max()) + 1

    @cached_property
    def photo_group(self) -> np.ndarray:
        return np.append(self.plot_group, -1)[self.photo_plot]

    @cached_property
    def photo_date(self) -> np.ndarray:
        return np.append(self.group_date, -1)[self.photo_group]

    def in_each_group(self, photos: np.ndarray) -> np.ndarray:
        """How many of the photos in this mask each group has."""
        return np.bincount(self.photo_group[photos] + 1, minlength=self.groups + 1)[1:]

    def on_each_date(self, photos: np.ndarray) -> np.ndarray:
        return np.bincount(self.photo_date[photos] + 1, minlength=self.dates + 1)[1:]
