"""Full-size photos made of the real tea tiles that no model here was trained on."""

import csv
import os
import shutil
from pathlib import Path

import cv2
import numpy as np

from floragui.core.boxes import Boxes, areas, clip
from floragui.formats.photos.decode import read_photo
from floragui.project.labels.read import read_labels
from floragui.project.project import Project

WIDTH, HEIGHT, SIDE = 3648, 2736, 1280


def copy_of_tea(work: Path) -> Path:
    source = Path(os.environ["FLORAGUI_TEST_DATA"]) / "tea"
    folder = shutil.copytree(source, work / "tea", copy_function=shutil.copyfile)
    folder.chmod(0o755)
    return folder


def paste_photos(data: Path, folder: Path, count: int, seed: int = 0) -> dict[str, Boxes]:
    """Writes the photos and returns their true boxes. Each has a shoot across both quadrant seams."""
    project = Project.open(data / "tea")
    with (project.root / "layout.csv").open() as layout:
        keys = [row["photo"] for row in csv.DictReader(layout) if row["split"] == "val"]
    tiles = [(read_photo(project.photo_path(key)), read_labels(project, key).boxes) for key in keys]
    tiles = [tile for tile in tiles if len(tile[1])]
    random, truth = np.random.default_rng(seed), {}
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        chosen = [tiles[index] for index in random.permutation(len(tiles))[:25]]
        # A 5×5 sheet of tiles, moved so that a shoot of the middle one lies at the photo's centre.
        shift = (np.array([WIDTH, HEIGHT]) / 2 - random.choice(chosen[12][1].centres)).astype(int)
        photo, parts = np.zeros((HEIGHT, WIDTH, 3), np.uint8), []
        for index, (picture, boxes) in enumerate(chosen):
            left, top = shift + SIDE * (np.array([index % 5, index // 5]) - 2)
            x0, y0, x1, y1 = clip(np.array([left, top, left + SIDE, top + SIDE]), WIDTH, HEIGHT)
            if x1 > x0 and y1 > y0:
                photo[y0:y1, x0:x1] = picture[y0 - top : y1 - top, x0 - left : x1 - left]
                whole = boxes.xyxy + np.float32([left, top, left, top])
                seen = clip(whole, WIDTH, HEIGHT)
                parts.append(Boxes.of(seen, boxes.label)[areas(seen) > 0.3 * areas(whole)])
        name = f"pasted-{number:03}.jpg"
        cv2.imwrite(str(folder / name), photo[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 92])
        truth[name] = Boxes.concat(parts)
    return truth
