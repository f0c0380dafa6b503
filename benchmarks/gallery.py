"""The gallery and the mistakes queue on a season: 5,400 photos of 3648×2736 with 300 boxes each.

Half of the photos are labelled. All are links to a few drawn ones, with made-up predictions.
"""

import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks.links import write_numbered
from floragui.core.boxes import Boxes
from floragui.formats.photos import encode_jpeg
from floragui.gui.jobs import stop_all_jobs
from floragui.gui.pages.crop_page import CropPage
from floragui.gui.pages.gallery import GalleryPage
from floragui.gui.pages.mistakes import MistakesPage
from floragui.gui.workspace import Workspace
from floragui.project.folder import Project
from floragui.project.label_index import all_labels
from floragui.project.predictions import RunInfo, Stamp, open_run
from floragui.project.saving import save_labels
from floragui.workflows.demo.canopy import draw_canopy

PHOTOS, BOXES = 5400, 300


def make_season(folder: Path) -> None:
    pixels, shoots = draw_canopy(3648, 2736, BOXES, seed=0)
    jpeg = encode_jpeg(pixels, quality=85)
    for number in range(PHOTOS):
        write_numbered(folder, number, ".jpg", jpeg)
    project = Project.open(folder)
    save_labels(project, "0.jpg", shoots[3:], verified=False, based_on=None)
    xml = (folder / "0.xml").read_text()
    for number in range(2, PHOTOS, 2):
        (folder / f"{number}.xml").write_text(xml.replace("0.jpg", f"{number}.jpg"))

    rng = np.random.default_rng(0)

    def predicted() -> Boxes:
        """The shoots, and as many faint boxes beside them."""
        xyxy = np.vstack([shoots.xyxy + rng.normal(0, 3, (BOXES, 4)), shoots.xyxy + 60])
        score = np.concatenate([rng.beta(6, 2, BOXES), rng.uniform(0.01, 0.15, BOXES)])
        return Boxes.from_ids(xyxy, np.zeros(2 * BOXES), ["shoot"], score)

    run = open_run(project, RunInfo("made-up", "made-up", "0", "flora", ("shoot",), {"shoot": 0.3}))
    run.write_many((key, Stamp.of(project.photo_path(key)), predicted()) for key in project.photos)
    all_labels(Project.open(folder))  # as the window has by the time anyone opens these pages


def timed(step: str, start: Callable[[], object], done: Callable[[], bool] = lambda: True) -> None:
    started = time.perf_counter()
    start()
    QApplication.processEvents()
    while not done():
        time.sleep(0.01)
        QApplication.processEvents()
    print(f"| {step} | {(time.perf_counter() - started) * 1000:,.0f} |", flush=True)


def screen_is_full(page: CropPage) -> bool:
    return all(page.grid.loader.thumbnail(page.grid.crops[index]) is not None for index in page.grid.visible)


def measure(workspace: Workspace) -> None:
    gallery, mistakes = GalleryPage(workspace), MistakesPage(workspace)
    gallery.resize(1294, 620)
    timed("Gallery: gather and sort all boxes", gallery.show, lambda: gallery.job is None)
    crops = len(gallery.grid.visible)
    timed(
        f"Fill a screen of {crops} crops, each from another photo",
        lambda: None,
        lambda: screen_is_full(gallery),
    )
    timed("Repaint that screen", gallery.grid.viewport().repaint)
    gallery.grid.select(range(10))
    timed(f"Reject 10 of {len(gallery.rows):,} boxes and save", gallery.reject.trigger)
    gallery.order.setCurrentIndex(2)
    timed("Sort again, by size", gallery.show_rows)
    gallery.hide()
    gallery.grid.loader.stop()
    timed(f"Mistakes: check {PHOTOS // 2:,} labelled photos", mistakes.show, lambda: mistakes.job is None)
    mistakes.grid.select([0])
    timed("Fix one and save", mistakes.fix.trigger)
    mistakes.grid.loader.stop()


def main() -> None:
    with tempfile.TemporaryDirectory() as temporary:
        os.environ["FLORAGUI_HOME"] = temporary
        app = QApplication(["benchmark", "-platform", "offscreen"])
        folder = Path(temporary, "season")
        folder.mkdir()
        make_season(folder)
        print("| Step | ms |\n| --- | ---: |")
        project = Project.open(folder)
        measure(Workspace(project))
        stop_all_jobs()
        project.close()
        app.quit()


if __name__ == "__main__":
    main()
