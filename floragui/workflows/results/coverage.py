"""How many photos a figure rests on."""

from dataclasses import dataclass

import numpy as np

from floragui.core.translation import translate


@dataclass(frozen=True)
class Coverage:
    """For each group: its photos, those that its figure rests on, and those of them a person reviewed."""

    photos: np.ndarray
    counted: np.ndarray
    reviewed: np.ndarray

    def wording(self, group: int = 0) -> str:
        return translate(
            "Results", "{counted} of {photos} photos counted, {reviewed} of them by a person"
        ).format(
            counted=f"{self.counted[group]:,}",
            photos=f"{self.photos[group]:,}",
            reviewed=f"{self.reviewed[group]:,}",
        )
