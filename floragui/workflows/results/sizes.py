"""The lengths of the boxes that were counted, photo by photo."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np

from floragui.analysis.sizes import lengths_mm
from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.core.frame import Frame, in_frame
from floragui.formats.photos.decode import photo_size
from floragui.project.runs.predictions import Predictions
from floragui.workflows.results.study import Study

# A layout that gives a photo another area than the frame's says that it shows another frame, or a part of it.
_SAME_AREA = 0.02


class Sizes:
    """A person's boxes and a model's are two instruments, and no figure mixes them."""

    def __init__(
        self, study: Study, predictions: Predictions | None, believed: np.ndarray, predicted: np.ndarray
    ) -> None:
        """`believed` are the photos whose review counts."""
        self._study, self._predictions, self._believed, self._predicted = (
            study,
            predictions,
            believed,
            predicted,
        )
        self._measured: dict[int, tuple[Boxes, np.ndarray]] = {}

    @cached_property
    def has_scale(self) -> np.ndarray:
        area = self._study.settings.frame_m2
        if not area or self._study.settings.area_m2:
            return np.zeros(len(self._believed), bool)
        shows_frame = self._study.mask(self._study.frames) | self._study.settings.cropped_to_frame
        return shows_frame & (np.abs(self._study.areas / area - 1) < _SAME_AREA)

    @cached_property
    def by_person(self) -> np.ndarray:
        """Who reviewed dots has not seen how the boxes fit."""
        as_dots = [key for key, made in self._study.records.provenances.items() if made.as_dots]
        return self.has_scale & self._believed & ~self._study.mask(as_dots)

    @cached_property
    def by_model(self) -> np.ndarray:
        return self.has_scale & self._predicted & ~self.by_person

    def lengths(self, photos: np.ndarray, label: str | None) -> np.ndarray:
        """In mm, on the photos in this mask. No label is every class."""
        numbers = np.flatnonzero(photos).tolist()
        for key, boxes in self._boxes([number for number in numbers if number not in self._measured]):
            self._measure(key, boxes)
        parts = [np.zeros(0)]
        for boxes, lengths in filter(None, map(self._measured.get, numbers)):
            wanted = np.array([label in (None, name) for name in boxes.names], bool)[boxes.class_id]
            parts.append(lengths[wanted & ~np.isnan(lengths)])
        return np.concatenate(parts)

    def _boxes(self, numbers: Sequence[int]) -> Iterator[tuple[str, Boxes]]:
        study, model = self._study, self._predictions
        for key in (study.photos[number] for number in numbers if self.by_person[number]):
            yield key, study.counted_boxes(key)
        if model:
            for key, boxes in model.run.each([study.photos[n] for n in numbers if self.by_model[n]]):
                yield key, in_frame(model.counted(boxes), study.frames.get(key))

    def _measure(self, key: str, boxes: Boxes) -> None:
        study = self._study
        assert study.settings.frame_cm
        with suppress(FloraError):  # An unreadable photo is among the study's problems.
            size = photo_size(study.project.photo_path(key))
            frame = study.frames.get(key) or Frame.whole(size)
            self._measured[study.numbers[key]] = (
                boxes,
                lengths_mm(boxes, frame, study.settings.frame_cm, size),
            )
