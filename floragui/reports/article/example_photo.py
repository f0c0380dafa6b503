"""One photo that shows a reader what was counted."""

from typing import NamedTuple

import numpy as np

from floragui.core.errors import FloraError
from floragui.core.translation import translate
from floragui.formats.photos.decode import encode_jpeg
from floragui.reports.marked_photos import box_colours, with_boxes
from floragui.workflows.results.count import Counts

_LONGEST_SIDE = 1400
_MOST_TRIES = 5


class Example(NamedTuple):
    jpeg: bytes
    caption: str
    colours: dict[str, str]  # of the classes on it


def example_photo(counts: Counts) -> Example | None:
    """A reviewed one if there is any, with as many classes as can be had, and a middling count."""
    import cv2

    by_class = np.nan_to_num([counts.per_photo(label) for label in counts.classes_or_all])
    totals, numbers = by_class.sum(axis=0), np.flatnonzero(counts.entered)
    if not totals[numbers].any():
        return None
    from_middle = np.abs(totals - np.median(totals[numbers][totals[numbers] > 0]))
    well_shown = (by_class >= np.maximum(totals / 10, 1)).sum(axis=0)
    reviewed = counts.by_person & ~counts.reviews.set_aside
    ranks = np.lexsort((from_middle[numbers], -well_shown[numbers], ~reviewed[numbers], totals[numbers] == 0))
    colours = box_colours(counts)
    for number in numbers[ranks[:_MOST_TRIES]]:
        for key, boxes in counts.each([counts.study.photos[number]]):
            try:
                picture = with_boxes(counts, key, boxes, colours, boldness=2.2)
            except FloraError:  # It is among the problems.
                continue
            scale = min(_LONGEST_SIDE / max(picture.shape), 1)
            picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
            if reviewed[number]:
                text = translate("Results", "{photo}, with the boxes that count, as a person left them.")
            else:
                text = translate("Results", "{photo}, with the boxes that the model counts.")
            key_colours = {f"{name} ({n:,})": colours[name] for name, n in boxes.counts().items()}
            return Example(encode_jpeg(picture, quality=80), text.format(photo=key), key_colours)
    return None
