"""The whole demo: a drawn trial, pre-annotated by the real bundled model."""

from pathlib import Path

from floragui.core.progress import SILENT, Progress
from floragui.workflows.demo.trial import draw_trial
from floragui.workflows.detect import DetectOptions, DetectResult, detect
from floragui.workflows.models import DEFAULT_MODEL


def prepare_demo(folder: Path, progress: Progress = SILENT) -> DetectResult:
    return detect(draw_trial(folder, progress), DetectOptions(model=DEFAULT_MODEL), progress)
