"""Copies of the photos with the boxes that were counted drawn on them."""

from pathlib import Path

import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.colours import class_colours
from floragui.core.errors import FloraError, Problem
from floragui.core.progress import SILENT, Progress
from floragui.formats.files import BadFile, write_atomically
from floragui.formats.photos.decode import encode_jpeg, read_photo
from floragui.project.labels.classes import ClassList
from floragui.reports.chart import Axis, Blocks, Chart, named_axis
from floragui.reports.figure import save_figure
from floragui.settings import setting
from floragui.workflows.annotate.palette import stored_palette
from floragui.workflows.results.count import Counts


def draw_boxes(
    counts: Counts, folder: Path, photos: list[str] | None = None, progress: Progress = SILENT
) -> tuple[int, list[Problem]]:
    """Write each photo, with -person or -model in its name for who counted it. Returns how many."""
    study = counts.study
    if folder.resolve().is_relative_to(study.project.root):
        raise FloraError(
            "Choose a folder outside the project, or the drawn copies would be counted as photos."
        )
    keys = [
        key for key in photos or study.photos if key in study.numbers and counts.counted[study.numbers[key]]
    ]
    if not keys:
        raise FloraError("None of these photos has labels or predictions to draw.")
    colours, problems = box_colours(counts), []
    for done, (key, boxes) in enumerate(counts.each(keys)):
        progress.step(done, len(keys), "Drawing boxes")
        try:
            picture = with_boxes(counts, key, boxes, colours)
        except BadFile as error:
            problems.append(Problem(key, error.reason))
            continue
        source = "person" if key in study.labelled else "model"
        write_atomically(folder / f"{key}-{source}.jpg", encode_jpeg(picture, quality=90))
    save_figure([_colour_key({name: colours[name] for name in counts.classes})], folder / "colours.svg")
    return len(keys) - len(problems), problems


def box_colours(counts: Counts) -> dict[str, str]:
    study = counts.study
    # In the order in which the window meets them, which settles their colours.
    classes = [
        *ClassList.read(study.project).names,
        *(counts.predictions.classes if counts.predictions else ()),
    ]
    chosen: dict[str, str] = setting("class_colours", {})
    palette = stored_palette(study.project)
    return class_colours([*classes, *counts.classes], chosen, palette)


def with_boxes(
    counts: Counts, key: str, boxes: Boxes, colours: dict[str, str], boldness: float = 1
) -> np.ndarray:
    import cv2

    picture = read_photo(counts.study.project.photo_path(key))
    thickness = max(round(boldness * max(picture.shape) / 700), 1)
    if frame := counts.study.frames.get(key):
        cv2.polylines(picture, [np.round(frame.corners).astype(np.int32)], True, (255, 255, 255), thickness)
    for label, (left, top, right, bottom) in zip(
        boxes.label, boxes.xyxy.round().astype(int).tolist(), strict=True
    ):
        cv2.rectangle(
            picture, (left, top), (right, bottom), tuple(bytes.fromhex(colours[label][1:])), thickness
        )
    return picture


def _colour_key(colours: dict[str, str]) -> Chart:
    swatches = Blocks(
        np.zeros(len(colours)), np.arange(len(colours)), 1, np.full(len(colours), 0.8), [*colours.values()]
    )
    return Chart("", Axis("", -0.5, 0.5, []), named_axis("", [*colours] or [""]), [swatches])
