"""Trains the bundled model: python -m benchmarks.make_tea_model WORK_FOLDER

It learns from the `train` split of the tea photos, and from a few drawn tiles so that the demo works.
Run it again to go on after a stop.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

from benchmarks.pasted_photos import copy_of_tea
from floragui.assets import MODELS
from floragui.core.boxes import Boxes, areas, clip
from floragui.core.frame import Frame
from floragui.formats.photos.decode import encode_jpeg
from floragui.project.labels.save import save_labels
from floragui.project.project import Project
from floragui.workflows.demo.canopy import SHOOT, draw_canopy

LICENCE = (
    "Weights: MIT. Trained on the tea shoot data set of H.-C. Chen (2024), CC BY 4.0 and MIT, "
    "from the ImageNet weights of EfficientNetV2-B0, Apache-2.0."
)
SIDE = 1280
# The corners show the marker frame and the "drawn" mark.
ORIGINS = [(0, 0), (2368, 0), (0, 1456), (2368, 1456), (1184, 728)]
FIRST_SEED = 1000  # The demo's seeds are below 100.


def add_drawn_tiles(folder: Path) -> None:
    frame = Frame([(620, 170), (3010, 210), (3090, 2560), (560, 2520)])
    tiles = {}
    for number, (left, top) in enumerate(ORIGINS * 2):
        picture, boxes = draw_canopy(
            3648, 2736, 130, FIRST_SEED + number, blooms=30, frame=frame, marked=True
        )
        boxes = boxes[np.array(boxes.label) == SHOOT]  # The blooms are there to be ignored.
        whole = boxes.xyxy - np.float32([left, top, left, top])
        seen = clip(whole, SIDE, SIDE)
        name = f"drawn-{number}.jpg"
        (folder / name).write_bytes(encode_jpeg(picture[top : top + SIDE, left : left + SIDE]))
        tiles[name] = Boxes.of(seen, boxes.label)[areas(seen) > 0.3 * areas(whole)]
    project = Project.open(folder)
    with (folder / "layout.csv").open("a") as layout:
        for name, boxes in tiles.items():
            save_labels(project, name, boxes, verified=False, based_on=None)
            layout.write(f"{name},drawn,2026-01-01,{name},train\n")


def main(work: Path) -> None:
    folder, model = work / "tea", work / "tea.safetensors"
    if not folder.exists():
        add_drawn_tiles(copy_of_tea(work))
    train = [sys.executable, "-m", "floragui", "train", folder, "--licence", LICENCE]
    subprocess.run([*train, "--out", model, "--epochs", "100", "--augment", "0.9"], check=True)
    shutil.copyfile(model, MODELS / model.name)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
