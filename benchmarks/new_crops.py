"""Training from a few photos, and finding the magnification: python -m benchmarks.new_crops JOB

few_photos   `train --minutes 0.5` on one photo and on four, of crops that `base` never saw
sizes        `tea`'s totals on unlabelled copies of the val tiles, at other sizes
"""

import shutil
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np

from benchmarks.bundled.steps import data_folder, labelled_photos
from floragui.analysis.metrics import evaluate_boxes
from floragui.core.boxes import Boxes
from floragui.engine.training.examples import LabelledPhoto
from floragui.engine.training.validation import edits_per_box
from floragui.formats.models.metadata import ANY_OBJECT, read_metadata
from floragui.formats.photos.decode import encode_jpeg, read_photo
from floragui.project.labels.read import read_labels
from floragui.project.labels.save import save_labels
from floragui.project.project import Project
from floragui.workflows.detect import DetectOptions, detect
from tests.detectors import floragui


def as_project(folder: Path, photos: list[LabelledPhoto], labelled: bool) -> Project:
    folder.mkdir()
    for photo in photos:
        shutil.copyfile(photo.path, folder / photo.key)
    project = Project.open(folder)
    for photo in photos if labelled else ():
        save_labels(project, photo.key, one_class(photo.boxes), verified=False, based_on=None)
    return Project.open(folder)


def one_class(boxes: Boxes) -> Boxes:
    return boxes.renamed(dict.fromkeys(boxes.names, ANY_OBJECT))


def crop_photos(crop: str, seed: int) -> tuple[list[LabelledPhoto], list[LabelledPhoto]]:
    """Four photos to learn from, and others to score on."""
    random = np.random.default_rng(seed)
    if crop == "tomato":
        project = Project.open(data_folder(crop))
        keys = random.permutation(project.photos).tolist()
        photos = [
            LabelledPhoto(key, project.photo_path(key), read_labels(project, key).boxes) for key in keys
        ]
        return photos[:4], photos[4:]
    training, validation = (
        labelled_photos(data_folder(f"crops/{crop}"), split) for split in ("train", "val")
    )
    return [training[index] for index in random.permutation(len(training))[:4]], validation


def few_photos(work: Path, seed: str = "0", *crops: str) -> None:
    print("| Crop | Photos | Steps | AP50 | Edits a box | Total count |\n|---|---|---|---|---|---|")
    for crop in crops or ("tomato", "strawberry-plant"):
        training, others = crop_photos(crop, int(seed))
        scored = as_project(work / crop, others, labelled=False)
        for count in (0, 1, 4):
            model, steps = "base", 0
            if count:
                project = as_project(work / f"{crop}-{count}", training[:count], labelled=True)
                model = work / f"{crop}-{count}.safetensors"
                floragui("train", project.root, "--out", model, "--minutes", 0.5)
                steps = read_metadata(model).training["steps"]
            run = detect(scored, DetectOptions(str(model))).run
            truth = [one_class(photo.boxes) for photo in others]
            evaluation = evaluate_boxes(truth, [run.read(photo.key) for photo in others])
            total = evaluation.at(run.thresholds).detected_counts.sum() / evaluation.true_counts.sum() - 1
            edits = edits_per_box(evaluation, run.thresholds)
            print(
                f"| {crop} | {count} | {steps} | {evaluation.ap50:.2f} | {edits:.2f} | {total:+.0%} |",
                flush=True,
            )


def sizes(work: Path, *cameras: str) -> None:
    """With the names of cameras, only their tiles."""
    photos = [one for one in labelled_photos(data_folder("tea"), "val") if one.key.startswith(cameras or "")]
    print(f"{sum(len(photo.boxes) for photo in photos)} labelled shoots")
    print("| Size | Zoom found | Total | AP50 |\n|---|---|---|---|")
    for size in (1, 0.5, 0.7, 1.4, 2):
        (folder := work / str(size)).mkdir()
        smoothing = cv2.INTER_AREA if size < 1 else cv2.INTER_CUBIC
        for photo in photos:
            resized = cv2.resize(read_photo(photo.path), None, None, size, size, smoothing)
            (folder / photo.key).write_bytes(encode_jpeg(resized))
        run = detect(Project.open(folder), DetectOptions("tea")).run
        truth = [Boxes.of(photo.boxes.xyxy * size, photo.boxes.label) for photo in photos]
        evaluation = evaluate_boxes(truth, [run.read(photo.key) for photo in photos])
        (zoom,), total = run.zooms.values(), evaluation.at(run.thresholds).detected_counts.sum()
        print(f"| ×{size} | {zoom:.2g} | {total:,} | {evaluation.ap50:.3f} |", flush=True)


if __name__ == "__main__":
    job = {one.__name__: one for one in (few_photos, sizes)}[sys.argv[1]]
    with tempfile.TemporaryDirectory() as temporary:
        job(Path(temporary), *sys.argv[2:])
