"""Trains the bundled tea model: python -m benchmarks.bundled.tea FIRST_TEA WORK_FOLDER

The first tea model goes on learning from the `train` split's labels, from a teacher's boxes on the same
tiles, and from a few drawn photos so that the demo works.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.bundled.steps import Batch, data_folder, described, labelled_photos, mixed_batch, run_steps
from benchmarks.bundled.teacher import teachers_boxes, train_teacher
from floragui.assets import MODELS
from floragui.core.boxes import Boxes
from floragui.core.frame import Frame
from floragui.engine.magnification import median_side, zoom_for_boxes
from floragui.engine.training.augment import Augmentation
from floragui.engine.training.calibration import try_int8
from floragui.engine.training.examples import Example, LabelledPhoto, load_example
from floragui.engine.training.learner import Caution, Learner
from floragui.engine.training.start import adapt, load_model_file
from floragui.workflows.demo.canopy import SHOOT, draw_canopy

LICENCE = (
    "Weights: MIT. Trained on the tea shoot data set of H.-C. Chen (2024), CC BY 4.0 and MIT, "
    "from the ImageNet weights of EfficientNetV2-B0 and with DINOv2 as a teacher, both Apache-2.0."
)
STEPS, CROPS, SIDE = 2200, 6, 256
# Of the training crops: with the labels, with the teacher's boxes, and drawn.
SHARES = (0.48, 0.48, 0.04)
AUGMENTATION = Augmentation(1.1, rotated_share=0.5)
# The teacher's boxes from the first score up are taught, with full certainty from the second.
LEAST_SCORE, SURE_SCORE = 0.04, 0.65
FIRST_SEED = 1000  # The demo's seeds are below 100.


def drawn_examples() -> list[Example]:
    """Whole drawn photos, with their marker frame and "drawn" mark. The blooms are there to be ignored."""
    frame, examples = Frame([(620, 170), (3010, 210), (3090, 2560), (560, 2520)]), []
    for seed in range(FIRST_SEED, FIRST_SEED + 4):
        picture, boxes = draw_canopy(3648, 2736, 130, seed, blooms=30, frame=frame, marked=True)
        shoots = boxes.xyxy[np.array(boxes.label) == SHOOT] / 2
        image = cv2.resize(picture, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        photo = LabelledPhoto(f"drawn-{seed}", Path(), boxes)
        examples.append(Example(photo, (3648, 2736), image, Boxes.of(shoots, [SHOOT] * len(shoots))))
    return examples


def as_taught(example: Example, boxes: Boxes) -> Example:
    boxes = boxes.above(LEAST_SCORE)
    return replace(example, boxes=replace(boxes, score=(boxes.score / SURE_SCORE).clip(max=1)))


def camera_zooms(examples: list[Example]) -> dict[str, float]:
    """By the start of its tiles' names, the zoom that detection would give each camera."""
    sizes = defaultdict(list)
    for one in examples:
        sizes[one.photo.key.partition("_")[0]].append(one.boxes.sizes)
    typical = median_side(np.concatenate([one.boxes.sizes for one in examples]))
    return {camera: zoom_for_boxes(np.concatenate(own), typical) or 1 for camera, own in sizes.items()}


def zoomed(example: Example, zooms: dict[str, float]) -> Example:
    zoom = zooms[example.photo.key.partition("_")[0]]
    image = cv2.resize(example.image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return replace(example, image=image, boxes=replace(example.boxes, xyxy=example.boxes.xyxy * zoom))


def main(first_tea_file: Path, work: Path) -> None:
    first_tea = load_model_file(first_tea_file)
    view = first_tea.metadata.view
    training = [load_example(photo, view) for photo in labelled_photos(data_folder("tea"), "train")]
    found = teachers_boxes(train_teacher(first_tea, training, work), training, work / "teacher-train.npz")
    taught = list(map(as_taught, training, found))
    zooms = camera_zooms(training)
    sets = [[*side, *(zoomed(one, zooms) for one in side)] for side in (training, taught)] + [
        drawn_examples()
    ]

    def batch(random: np.random.Generator) -> Batch:
        return mixed_batch(sets, SHARES, CROPS, SIDE, AUGMENTATION, random)

    network = first_tea.network
    learner = Learner(network, "cpu", "muon", frozenset(network.state_dict()), Caution(0.1, head_rate=0.1))
    run_steps(learner, batch, STEPS, work / "tea.steps")

    learnt = replace(first_tea, network=learner.result())
    validation = [load_example(photo, view) for photo in labelled_photos(data_folder("tea"), "val")]
    model = described(
        adapt(learnt, (SHOOT,), view), training, validation, project="tea", steps=STEPS, licence=LICENCE
    )
    trial = try_int8(model.metadata, model.network, training, validation, work)
    print(trial.summary)
    metadata = replace(model.metadata, int8=trial.quantisations if trial.holds else {})
    replace(model, metadata=metadata).save(MODELS / "tea.safetensors")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
