"""Draws a fertiliser trial's season as an ordinary project: photos, frames, a layout and some labels."""

from contextlib import closing
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from floragui.analysis.estimate.order import review_order
from floragui.analysis.estimate.strata import Strata
from floragui.analysis.trial.design import Design
from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.core.frame import Frame
from floragui.core.parallel import in_threads
from floragui.core.progress import SILENT, Progress
from floragui.formats.files import write_atomically
from floragui.formats.photos.decode import encode_jpeg
from floragui.formats.tables.layout_sheet import Sheet
from floragui.project.labels.save import save_labels
from floragui.project.project import Project
from floragui.project.trial.frames import set_frame
from floragui.project.trial.layout import read_layout
from floragui.project.trial.review_order import Draw, Rank, ReviewOrder, store_order
from floragui.project.trial.settings import StudySettings, store_settings
from floragui.workflows.demo.canopy import draw_canopy

_WIDTH, _HEIGHT = 3072, 2304
_FRAME_CM = 33.3
_FRAME_SIDE_PX = 1980
# Each treatment's buds in a photo, the day by which half have come, and the day by which half have opened.
# The bundled model does not know blooms, which gives the Train page something to teach it.
_TREATMENTS = {"control": (84, 5.0, 17.0), "compost": (99, 4.0, 15.5), "nitrogen": (114, 3.0, 14.0)}
_BLOCKS = {"1": 0.95, "2": 1.0, "3": 1.07}
_FIRST_VISIT, _VISIT_DAYS = date(2026, 3, 8), range(0, 25, 4)
_PACE_DAYS = 2.3
_OPENING_SHARE = 0.85
_PLANTS = ("T1", "T2")
_SEED = 2026
_STARTED, _FINISHED = "demo-started", "demo-finished"


@dataclass(frozen=True)
class _Photo:
    seed: int
    layout_row: dict[str, str]
    shoots: int
    blooms: int
    frame_corners: np.ndarray


def draw_trial(folder: Path, progress: Progress = SILENT, scale: float = 0.5) -> Project:
    """Draws into a new or empty folder. A demo that is there already is left as its user left it."""
    marks = folder / ".floragui"
    if (marks / _FINISHED).exists():
        return Project.open(folder)
    if not (marks / _STARTED).exists() and folder.exists() and any(folder.iterdir()):
        raise FloraError(f"{folder} is not empty, and the demo overwrites nothing. Name a new folder.")
    marks.mkdir(parents=True, exist_ok=True)
    (marks / _STARTED).touch()

    photos, shoots = _plan(), []
    with closing(in_threads(partial(_draw, folder, scale), photos)) as drawings:
        for drawn in drawings:
            shoots.append(drawn)
            progress.step(len(shoots), len(photos), "Drawing")

    if not (folder / "layout.csv").exists():
        sheet = Sheet(list(photos[0].layout_row), {photo.seed: photo.layout_row for photo in photos})
        write_atomically(folder / "layout.csv", sheet.as_csv())
    project = Project.open(folder)
    store_settings(project, StudySettings(frame_cm=(_FRAME_CM, _FRAME_CM)))
    reviewed = _review_one_of_each_plot(project)
    for photo, boxes in zip(photos, shoots, strict=True):
        key = photo.layout_row["photo"]
        set_frame(project, key, Frame(photo.frame_corners * scale))
        if key in reviewed and project.label_path(key) is None:
            save_labels(project, key, _with_slips(boxes, photo.seed), verified=False, based_on=None)
    (marks / _FINISHED).touch()
    return project


def _review_one_of_each_plot(project: Project) -> list[str]:
    """The photos that get labels, as the first in the random order. They check the model on the others."""
    design = Design(project.photos, read_layout(project).rows)
    nothing = np.zeros(len(project.photos), bool)
    order = review_order(Strata.of(design), ~nothing, nothing, nothing, _SEED)
    keys = [project.photos[number] for number in order[: len(design.visits)]]
    store_order(project, ReviewOrder(Draw(_SEED), {key: Rank(n, None) for n, key in enumerate(keys)}))
    return keys


def _plan() -> list[_Photo]:
    """Three randomised blocks of three plots, with two plants in each, photographed on seven dates."""
    rng = np.random.default_rng(_SEED)
    square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * _FRAME_SIDE_PX / 2
    photos: list[_Photo] = []
    for block, letter in zip(_BLOCKS, "ABC", strict=True):
        for column, treatment in enumerate(rng.permutation(list(_TREATMENTS)).tolist(), start=1):
            plot = f"{letter}{column}"
            buds, half_come, half_open = _TREATMENTS[treatment]
            vigour, delay = {plant: rng.normal(1, 0.035) for plant in _PLANTS}, rng.normal(0, 0.4)
            for plant, day in product(_PLANTS, _VISIT_DAYS):
                visit = (_FIRST_VISIT + timedelta(day)).isoformat()
                row = {"photo": f"{plot}_{plant}_{visit}.jpg", "plot": plot, "plant": plant}
                row |= {
                    "treatment": treatment,
                    "block": block,
                    "date": visit,
                    "row": block,
                    "column": str(column),
                }
                come = buds * _BLOCKS[block] * vigour[plant] * _risen(day - delay - half_come)
                blooms = round(come * _OPENING_SHARE * _risen(day - delay - half_open))
                middle = np.array([_WIDTH / 2 + rng.uniform(-120, 120), _HEIGHT / 2 - 10])
                corners = middle + square + rng.uniform(-45, 45, (4, 2))
                photos.append(_Photo(len(photos), row, round(come) - blooms, blooms, corners))
    return photos


def _risen(days_past_half: float) -> float:
    return 1 / (1 + np.exp(-days_past_half / _PACE_DAYS))


def _draw(folder: Path, scale: float, photo: _Photo) -> Boxes:
    width, height, frame = round(_WIDTH * scale), round(_HEIGHT * scale), Frame(photo.frame_corners * scale)
    bush = photo.seed // len(_VISIT_DAYS)
    pixels, boxes = draw_canopy(
        width,
        height,
        photo.shoots,
        photo.seed,
        blooms=photo.blooms,
        scale=scale,
        frame=frame,
        marked=True,
        bush=bush,
    )
    path = folder / photo.layout_row["photo"]
    if not path.exists():
        write_atomically(path, encode_jpeg(pixels, quality=85))
    return boxes


def _with_slips(boxes: Boxes, seed: int) -> Boxes:
    """A box left out here and one boxed twice there, for the mistakes queue to find."""
    if seed % 9 == 0:
        return boxes[:-1]
    second = replace(boxes[-1:], xyxy=boxes.xyxy[-1:] + np.array([2, 2, -2, -2], np.float32))
    return Boxes.concat([boxes, second]) if seed % 13 == 0 else boxes
