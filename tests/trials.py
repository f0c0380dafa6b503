"""Small field trials on disk, whose counts are known."""

from functools import cache
from html import escape

import numpy as np

from floragui.core.boxes import Boxes
from floragui.formats.photos.decode import encode_jpeg
from floragui.project.project import Project
from floragui.project.runs.run import RunInfo, Stamp
from floragui.project.runs.store import choose_run, open_run

SIZE = (1200, 800)


@cache
def _plain_picture():
    return encode_jpeg(np.full((SIZE[1], SIZE[0], 3), (60, 120, 50), np.uint8))


def grid_boxes(counts, score=1.0):
    """Boxes in rows from the top left. `counts` is a number of buds, or a number per class."""
    counts = counts if isinstance(counts, dict) else {"bud": counts}
    classes = [label for label, count in counts.items() for _ in range(count)]
    corners = [(n % 20 * 60 + 5, n // 20 * 60 + 5) for n in range(len(classes))]
    return Boxes.of(
        [(x, y, x + 40, y + 40) for x, y in corners], classes, np.broadcast_to(score, len(classes))
    )


def label(folder, name, counts):
    boxes = counts if isinstance(counts, Boxes) else grid_boxes(counts)
    corners = "<xmin>{:.0f}</xmin><ymin>{:.0f}</ymin><xmax>{:.0f}</xmax><ymax>{:.0f}</ymax>"
    objects = "".join(
        f"<object><name>{escape(text)}</name><bndbox>{corners.format(*xyxy)}</bndbox></object>"
        for text, xyxy in zip(boxes.label, boxes.xyxy, strict=True)
    )
    (folder / name).with_suffix(".xml").write_text(f"<annotation>{objects}</annotation>", encoding="utf-8")


def make_trial(folder, labelled, layout=None):
    """`labelled` gives each photo's counts, or None. `layout` is the text of layout.csv."""
    for name, counts in labelled.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        # The name goes after the picture's data, so that each photo has a picture fingerprint of its own.
        (folder / name).write_bytes(_plain_picture() + name.encode() + b"\xff\xd9")
        if counts is not None:
            label(folder, name, counts)
    if layout is not None:
        (folder / "layout.csv").write_text(layout, encoding="utf-8")
    return Project.open(folder)


def predict(project, found, model="stand-in", classes=("bud",), **info):
    """Stores a run as if a model had found these boxes, or these counts at a score of 0.9."""
    thresholds = dict.fromkeys(classes, 0.5)
    run = open_run(project, RunInfo(model, model, f"hash of {model}", "flora", classes, thresholds, **info))
    run.write_many(
        (
            key,
            Stamp.of(project.photo_path(key)),
            boxes if isinstance(boxes, Boxes) else grid_boxes(boxes, 0.9),
        )
        for key, boxes in found.items()
    )
    choose_run(project, run)
    return run


def block_trial(folder, second_class="bloom"):
    """3 treatments, 3 blocks, 2 plants and 2 dates. A person labelled every third photo, a model all."""
    rng = np.random.default_rng(0)
    lines, truth = ["photo,plot,plant,treatment,block,date,area_m2,row,column"], {}
    for column, treatment in enumerate("ABC"):
        for block in (1, 2, 3):
            for visit, date in enumerate(("2020-03-14", "2020-03-16")):
                for plant in ("T1", "T2"):
                    name = f"{treatment}{block}_{plant}_{date}.jpg"
                    truth[name] = {
                        "bud": 20 + 10 * column + 5 * visit + rng.integers(6),
                        second_class: 4 + block,
                    }
                    lines.append(
                        f"{name},{treatment}{block},{plant},{treatment},{block},{date},0.1,{block},{column}"
                    )
    labelled = {name: counts if n % 3 == 0 else None for n, (name, counts) in enumerate(truth.items())}
    project = make_trial(folder, labelled, "\n".join(lines))
    scores = {name: rng.uniform(0.4, 1, sum(counts.values())) for name, counts in truth.items()}
    found = {name: grid_boxes(counts, scores[name]) for name, counts in truth.items()}
    predict(project, found, classes=("bud", second_class))
    return project, truth


def season_trial(folder, reviewed=3):
    """Half of 100 buds are in bloom on 11 March in one treatment, and on 15 March in the other.

    A person labelled the plots of the first `reviewed` of three blocks.
    """
    rng, lines = np.random.default_rng(1), ["photo,plot,treatment,block,date"]
    truth, labelled = {}, {}
    for treatment, half_day in (("early", 11), ("late", 15)):
        for block in range(3):
            for day in range(1, 30, 4):
                name, plot = f"{treatment}{block}_{day}.jpg", f"{treatment}{block}"
                share = 1 / (1 + np.exp((half_day + 0.2 * (block - 1) + rng.normal(0, 0.2) - day) / 3))
                truth[name] = {"bud": 100 - round(100 * share), "bloom": round(100 * share)}
                labelled[name] = truth[name] if block < reviewed else None
                lines.append(f"{name},{plot},{treatment},{block},2026-03-{day:02}")
    return make_trial(folder, labelled, "\n".join(lines)), truth
