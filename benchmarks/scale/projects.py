"""Trials of one visit to ten seasons, made of hard links and kept in the system's temporary folder."""

import datetime
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.links import write_numbered
from floragui.core.boxes import Boxes
from floragui.formats.labels import voc
from floragui.formats.labels.label_file import LabelContext
from floragui.formats.photos.decode import encode_jpeg
from floragui.project.project import Project
from floragui.project.runs.run import RunInfo, Stamp
from floragui.project.runs.store import choose_run, open_run
from floragui.workflows.demo.canopy import draw_canopy

HOME = Path(tempfile.gettempdir()) / "floragui-benchmark-scale"
SIZE, BOXES, LABELLED_EVERY = (3648, 2736), 300, 10

_PHOTOS_A_VISIT = 360  # 6 treatments in 12 blocks, with 5 plants a plot
_CLASSES = ("shoot", "bloom")
_RUN = RunInfo("made-up", "made-up", "0", "flora", _CLASSES, dict.fromkeys(_CLASSES, 0.3))


def trial(photos: int) -> Path:
    """With its stored predictions, and nothing else that an earlier measurement left."""
    folder = HOME / str(photos)
    if not (folder / "layout.csv").exists():
        shutil.rmtree(folder, ignore_errors=True)
        _make(folder, photos)
    forget_work(folder)
    shutil.rmtree(folder / ".floragui" / "cache", ignore_errors=True)
    return folder


def forget_work(folder: Path) -> None:
    """Removes review marks, models and other models' runs. The caches stay."""
    for path in list((folder / ".floragui").rglob("*")):
        if path.is_file() and path.stem not in (_RUN.run_id, "photos") and path.parent.name != "cache":
            path.unlink()
    project = Project.open(folder)
    choose_run(project, open_run(project, _RUN))


def _make(folder: Path, photos: int) -> None:
    folder.mkdir(parents=True)
    pixels, drawn = draw_canopy(*SIZE, BOXES - 40, seed=0, blooms=40)
    jpeg, rng = encode_jpeg(pixels, quality=92), np.random.default_rng(0)
    drawn = drawn.with_names(_CLASSES)
    lines = ["photo,plot,plant,treatment,block,date,area_m2,row,column"]
    for number in range(photos):
        path = write_numbered(folder, number, ".jpg", jpeg)
        if number % LABELLED_EVERY == 0:
            labels = drawn[rng.random(len(drawn)) < 0.98]
            path.with_suffix(".xml").write_bytes(voc.write(labels, LabelContext(path, SIZE)))
        visit, place = divmod(number, _PHOTOS_A_VISIT)
        block, treatment = divmod(place // 5, 6)
        date = datetime.date(2020, 3, 1) + datetime.timedelta(2 * visit)
        plot = f"{block + 1}{'ABCDEF'[treatment]}"
        lines.append(f"{path.name},{plot},{number % 5},{plot[-1]},{block},{date},0.1111,{treatment},{block}")

    def predicted() -> Boxes:
        xyxy = drawn.xyxy + rng.normal(0, 4, drawn.xyxy.shape).astype(np.float32)
        return replace(drawn, xyxy=xyxy, score=rng.beta(4, 2, len(drawn)).astype(np.float32))

    project, first = Project.open(folder), Stamp.of(folder / "0.jpg")
    run = open_run(project, _RUN)
    choose_run(project, run)
    run.write_many(
        (key, replace(first, mtime_ns=(folder / key).stat().st_mtime_ns), predicted())
        for key in project.photos
    )
    # Last, so that a trial whose making was interrupted is made again.
    (folder / "layout.csv").write_text("\n".join(lines))
