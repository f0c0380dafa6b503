"""Times opening, checking and exporting projects of 360, 5,400 and 54,000 photos.

    python -m benchmarks.files [PHOTOS ...]

Each photo has a LabelImg file of 100 boxes. All files are hard links to a few, so they come from the
system's cache, not the disk. The photo is a 3648 x 2736 mosaic of real tiles. To keep the run short,
the full check and the COCO export are timed on the first size only, and the quadrant export on 36 photos.
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from floragui.core.boxes import Boxes
from floragui.formats import voc
from floragui.formats.photos import encode_jpeg, read_photo
from floragui.project.folder import Project
from floragui.project.label_index import all_labels
from floragui.workflows.check import check
from floragui.workflows.export import export
from floragui.workflows.export_plan import ExportOptions, plan_export

SIZE = (3648, 2736)
BOXES = 100
PHOTOS_A_FOLDER = 900  # Also the links to one file, of which NTFS allows 1,024.
QUADRANT_PHOTOS = 36


def mosaic() -> bytes:
    tiles = [
        read_photo(path) for path in sorted(Path(os.environ["FLORAGUI_TEST_DATA"], "tea").glob("*.jpg"))[:9]
    ]
    rows = [np.hstack(tiles[start : start + 3]) for start in (0, 3, 6)]
    return encode_jpeg(np.vstack(rows)[: SIZE[1], : SIZE[0]], quality=90)


def make_project(root: Path, photos: int, jpeg: bytes) -> Path:
    corners = np.random.default_rng(0).integers(1, 2600, (BOXES, 2))
    xml = voc.write(Boxes.of(np.hstack([corners, corners + 84]), ["shoot"] * BOXES), Path("a.jpg"), SIZE)
    for number in range(photos):
        plot, place = divmod(number, PHOTOS_A_FOLDER)
        for suffix, data in ((".jpg", jpeg), (".xml", xml)):
            first, path = (root / f"plot{plot}" / f"IMG_{at}{suffix}" for at in (0, place))
            if place:
                os.link(first, path)
            else:
                first.parent.mkdir(parents=True, exist_ok=True)
                first.write_bytes(data)
                os.utime(first, (time.time() - 60,) * 2)  # Files of this very moment are never cached.
    return root


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def exporting(root: Path, options: ExportOptions) -> float:
    project, out = Project.open(root), root.with_name("export")
    taken = seconds(lambda: export(project, plan_export(project, options), out))
    shutil.rmtree(out)
    return taken


def measure(root: Path, every_job: bool) -> dict[str, float]:
    def on_project(work: Callable[[Project], object]) -> float:
        return seconds(lambda: work(Project.open(root)))

    times = {
        "open": on_project(lambda _: None),
        "`check --quick`, first time": on_project(partial(check, thorough=False)),
        "`check --quick`, again": on_project(partial(check, thorough=False)),
        "open and load all labels, again": on_project(all_labels),
        "`export` to YOLO": exporting(root, ExportOptions("yolo")),
    }
    if every_job:
        times["`export` to COCO"] = exporting(root, ExportOptions("coco"))
        times["`check`, decoding every photo"] = on_project(check)
        times["`check`, again"] = on_project(check)
    return times


def main() -> None:
    sizes = [int(argument) for argument in sys.argv[1:]] or [360, 5_400, 54_000]
    jpeg, columns = mosaic(), []
    with tempfile.TemporaryDirectory() as scratch:
        for photos in sizes:
            columns.append(
                measure(make_project(Path(scratch, str(photos)), photos, jpeg), every_job=not columns)
            )
        few = make_project(Path(scratch, "few"), QUADRANT_PHOTOS, jpeg)
        cutting = exporting(few, ExportOptions("yolo", quadrants=True, split=True))
    print("| Seconds | " + " | ".join(f"{photos:,} photos" for photos in sizes) + " |")
    print("| --- |" + " ---: |" * len(sizes))
    for job in columns[0]:
        print(
            f"| {job} | "
            + " | ".join(f"{times[job]:.2f}" if job in times else "" for times in columns)
            + " |"
        )
    print(f"\n`export --quadrants`: {cutting / QUADRANT_PHOTOS:.3f} s a photo of {len(jpeg) / 1e6:.1f} MB.")


if __name__ == "__main__":
    main()
