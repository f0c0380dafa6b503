"""`count`, `evaluate` and `report` from one visit to ten seasons, and the pages' redraw on one season.

Every photo has about 300 stored predictions, and every tenth has 300 labels; for the Evaluate page, all do.
The projects are made of links, once, in the system's temporary folder. Commands are timed from start to
exit, with the label cache warm.
"""

import datetime
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from benchmarks.links import write_numbered
from floragui.core.boxes import Boxes
from floragui.formats.photos import encode_jpeg
from floragui.gui.pages.counts import CountsPage
from floragui.gui.pages.evaluate import EvaluatePage
from floragui.gui.results.page import ResultsPage
from floragui.gui.theme import apply_theme
from floragui.gui.workspace import Workspace
from floragui.project.folder import Project
from floragui.project.label_index import all_labels
from floragui.project.predictions import RunInfo, Stamp, open_run
from tests.analysis.coco_oracle import random_scene
from tests.trials import label

HOME = Path(tempfile.gettempdir()) / "floragui-benchmark-results"
CLASSES = ("bud", "blooming")


def trial(visits: int, labelled_every: int = 10) -> Path:
    """72 plots of 6 treatments in 12 blocks, with 5 photos a plot at each visit."""
    folder = HOME / f"{visits}-{labelled_every}"
    if (folder / "layout.csv").exists():
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    rng, jpeg = np.random.default_rng(0), encode_jpeg(np.zeros((2856, 3768, 3), np.uint8))
    scenes = [random_scene(rng, boxes, CLASSES) for boxes in rng.integers(250, 351, 37)]
    lines = ["photo,plot,plant,treatment,block,date,area_m2,row,column"]
    for number in range(360 * visits):
        path = write_numbered(folder, number, ".jpg", jpeg)
        if number % labelled_every == 0:
            label(folder, path.name, scenes[number % len(scenes)][0])
        block, treatment = divmod(number % 360 // 5, 6)
        date = datetime.date(2020, 3, 1) + datetime.timedelta(number // 360 * 2)
        plot = f"{block + 1}{'ABCDEF'[treatment]}"
        lines.append(f"{path.name},{plot},{number % 5},{plot[-1]},{block},{date},0.1111,{treatment},{block}")

    def predicted(number: int) -> Boxes:
        found = scenes[number % len(scenes)][1]
        return Boxes.from_ids(found.xyxy, found.class_id, CLASSES, rng.beta(4, 2, len(found)))

    project = Project.open(folder)
    run = open_run(project, RunInfo("made-up", "made-up", "0", "flora", CLASSES, dict.fromkeys(CLASSES, 0.3)))
    run.write_many((key, Stamp.of(folder / key), predicted(n)) for n, key in enumerate(project.photos))
    all_labels(project)
    (folder / "layout.csv").write_text("\n".join(lines))
    return folder


def seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started


def run_command(*words: object) -> None:
    subprocess.run([sys.executable, "-m", "floragui", *map(str, words)], check=True, capture_output=True)


def time_commands() -> None:
    commands = {
        "count --json": ("count", "--json"),
        "evaluate --json": ("evaluate", "--json"),
        "report": ("report", "--out", HOME / "report.html"),
    }
    folders = [trial(visits) for visits in (1, 15, 150)]
    for folder in folders:
        all_labels(Project.open(folder))
    print("| seconds | 360 photos | 5,400 | 54,000 |\n|---|---|---|---|")
    for name, words in commands.items():
        print(
            f"| `{name}` |",
            *(f"{seconds(run_command, *words, folder):.2f} |" for folder in folders),
            flush=True,
        )


def open_page(page: ResultsPage) -> None:
    page.resize(1290, 620)
    page.show()
    while not page.up_to_date:
        time.sleep(0.005)
        QApplication.processEvents()


def time_redraws(name: str, page: CountsPage | EvaluatePage) -> None:
    def move(value: int) -> None:
        page.threshold.slider.setValue(value)
        page.repaint()

    QApplication.processEvents()
    times = [1000 * seconds(move, value) for value in range(10, 90, 8)]
    print(f"| {name} | {statistics.median(times):.0f} | {max(times):.0f} |", flush=True)


def time_pages() -> None:
    apply_theme("light")
    print("\n| 5,400 photos: a step of the threshold, until painted | median ms | worst ms |\n|---|---|---|")
    workspace = Workspace(Project.open(trial(15)))
    counts = CountsPage(workspace)
    open_page(counts)
    for chart, table in (
        ("plots",) * 2,
        ("treatments",) * 2,
        ("time", "differences"),
        ("map", "plants"),
        ("shares", "dates"),
        ("photos",) * 2,
    ):
        counts.chart_tabs.pick(chart)
        counts.table_tabs.pick(table)
        time_redraws(f"Counts: {chart} chart and {table} table", counts)
    counts.hide()
    workspace.set_thresholds(None)

    workspace = Workspace(Project.open(trial(15, labelled_every=1)))
    evaluate = EvaluatePage(workspace)
    open_page(evaluate)
    for tab in ("counts", "errors", "precision", "f1", "classes", "boxes"):
        evaluate.tabs.pick(tab)
        time_redraws(f"Evaluate: matrix and {tab}", evaluate)
    evaluate.hide()
    workspace.set_thresholds(None)


if __name__ == "__main__":
    app = QApplication(["benchmark", "-style", "fusion", "-platform", "offscreen"])
    time_commands()
    time_pages()
