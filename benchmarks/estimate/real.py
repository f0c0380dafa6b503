"""Real models' counts on the tea `val` tiles, which none of them was trained on."""

import tempfile
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.estimate.fields import Real
from floragui.analysis.estimate.correction import FAINT_FROM
from floragui.engine.devices import choose_device
from floragui.engine.loading import open_detector
from floragui.formats.photos.decode import encode_jpeg, read_photo
from floragui.project.labels.read import read_labels
from floragui.project.project import Project
from floragui.project.runs.run import LOWEST_SCORE
from floragui.project.trial.layout import read_layout
from floragui.workflows.models import model_path

_DOUBT_MARGIN = 0.15


def predictions(data: Path, model: str, zoom: float = 1.0) -> Real:
    project = Project.open(data / "tea")
    keys = [key for key, row in read_layout(project).rows.items() if row.split == "val"]
    detector = open_detector(model_path(None, model), choose_device("cpu"))
    (threshold,) = detector.metadata.thresholds.values()
    rows = []
    with tempfile.TemporaryDirectory() as temporary:
        for key in keys:
            photo = cv2.resize(read_photo(project.photo_path(key)), None, None, zoom, zoom, cv2.INTER_AREA)
            Path(temporary, key).write_bytes(encode_jpeg(photo))
            score = detector.detect(Path(temporary, key), "auto", LOWEST_SCORE).score
            kinds = (
                score >= threshold,
                (score < threshold) & (score >= FAINT_FROM * threshold),
                np.abs(score - threshold) < _DOUBT_MARGIN,
            )
            rows.append([len(read_labels(project, key).boxes), *map(np.count_nonzero, kinds)])
    return Real(*np.array(rows, float).T)


def real_sources(data: Path) -> dict[str, Real]:
    """`tea`'s threshold was set on these tiles at full size, which is what makes it unbiased there."""
    tea = predictions(data, "tea")
    return {
        "tea at half size": predictions(data, "tea", 0.5),
        "tea, a person who counts 30% fewer": replace(tea, person=np.round(0.7 * tea.person)),
        "YOLOv5n": predictions(data, str(data / "checkpoints" / "tea-yolov5n.pt")),
        "tea": tea,
    }
