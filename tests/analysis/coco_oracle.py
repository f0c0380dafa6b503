"""Random scenes, and their average precision according to pycocotools."""

import contextlib
import io

import numpy as np

from floragui.core.boxes import Boxes


def random_scene(rng, boxes, names=("bud", "blooming"), size=(3648, 2736)):
    """True boxes, and detections with misses, doubles, false boxes, wrong classes and tied scores."""
    corner = rng.uniform(0, 1, (boxes, 2)) * size
    true = np.hstack([corner, corner + rng.uniform(30, 120, (boxes, 2))]).round()
    true_class = rng.integers(len(names), size=boxes)
    seen = np.concatenate([np.flatnonzero(rng.random(boxes) < share) for share in (0.8, 0.1)])
    false = true[: boxes // 10] + np.tile(rng.uniform(-300, 300, (boxes // 10, 2)), 2)
    found = np.vstack([true[seen] + rng.normal(0, 5, (len(seen), 4)).clip(-14, 14), false]).round()
    found_class = np.append(true_class[seen], true_class[: len(false)])
    found_class = (found_class + (rng.random(len(found)) < 0.05)) % len(names)
    score = np.append(rng.beta(4, 2, len(seen)), rng.beta(2, 4, len(false))).round(3)
    return Boxes.from_ids(true, true_class, names), Boxes.from_ids(found, found_class, names, score)


def as_coco(truth, predicted):
    names = sorted({name for boxes in [*truth, *predicted] for name in boxes.names})

    def rows(photos):
        return [
            {"image_id": photo, "category_id": names.index(label), "bbox": [x0, y0, x1 - x0, y1 - y0]}
            | {"score": score, "area": (x1 - x0) * (y1 - y0), "iscrowd": 0}
            for photo, boxes in enumerate(photos)
            for label, (x0, y0, x1, y1), score in zip(
                boxes.label, boxes.xyxy.tolist(), boxes.score.tolist(), strict=True
            )
        ]

    dataset = {
        "info": {},
        "images": [{"id": photo} for photo in range(len(truth))],
        "categories": [{"id": number, "name": name} for number, name in enumerate(names)],
        "annotations": [row | {"id": number} for number, row in enumerate(rows(truth), 1)],
    }
    return dataset, rows(predicted)


def coco_ap(dataset, detections, coco_class, eval_class):
    """AP50 and AP50-95, with the cap on detections lifted and the three size ranges left out."""
    with contextlib.redirect_stdout(io.StringIO()):
        true = coco_class()
        true.dataset = dataset
        true.createIndex()
        judge = eval_class(true, true.loadRes(detections), "bbox")
        judge.params.maxDets = [100_000]
        judge.params.areaRng, judge.params.areaRngLbl = [[0, 1e10]], ["all"]
        judge.evaluate()
        judge.accumulate()
    precision = np.ma.masked_less(judge.eval["precision"], 0)
    return float(precision[0].mean()), float(precision.mean())
