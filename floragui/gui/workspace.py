"""What all pages of one open project share, and the signals by which they keep in step."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from floragui.gui.widgets import theme
from floragui.project.editing.editor import Editor
from floragui.project.project import Project
from floragui.project.runs.store import Run, current_run


class Workspace(QObject):
    labels_changed = Signal(list)  # photo keys
    predictions_changed = Signal()
    threshold_changed = Signal()
    frames_changed = Signal()
    layout_changed = Signal()
    models_changed = Signal()
    pre_annotated = Signal()  # every photo, just now
    audit_photo_changed = Signal()

    flush_requested = Signal()  # pending edits must be saved now
    photo_requested = Signal(str, object)
    page_requested = Signal(str)
    pre_annotation_requested = Signal(object, object)
    reopen_requested = Signal(object)
    said = Signal(str)

    def __init__(self, project: Project, labels: Path | None = None) -> None:
        """`labels` is the label folder that the project was opened with, if one was named."""
        super().__init__()
        self.project = project
        self.cli_arguments = [str(project.root), *(["--labels", str(labels)] if labels else [])]
        self.current_photo: str | None = None
        self.audit_photo: str | None = None  # being reviewed for the audit, which picks the next
        self.run = current_run(project)
        self.thresholds: dict[str, float] = dict(self.run.thresholds) if self.run else {}
        self.editor = Editor(project)
        self.editor.on_saved.append(self.labels_changed.emit)
        self.editor.use_run(self.run, self.thresholds)
        theme.use_classes(self.editor.class_names)

    def set_run(self, run: Run | None) -> None:
        """Show this run's predictions. Also called when the same run has gained photos."""
        if run is None or self.run is None or run.id != self.run.id:
            self.thresholds = dict(run.thresholds) if run else {}
        self.run = run
        self.editor.use_run(run, self.thresholds)
        self.predictions_changed.emit()

    def set_thresholds(self, thresholds: dict[str, float] | None) -> None:
        """None goes back to the model's own. Stored with the run, so that `floragui count` agrees."""
        if self.run is None:
            return
        if not self.project.read_only:
            self.run.set_thresholds(thresholds)
        self.thresholds = {**self.run.info.thresholds, **(thresholds or {})}
        self.editor.use_run(self.run, self.thresholds)
        self.threshold_changed.emit()

    def set_audit_photo(self, key: str | None) -> None:
        self.audit_photo = key
        self.audit_photo_changed.emit()

    def show_photo(self, key: str, xyxy: Sequence[float] | None = None) -> None:
        self.photo_requested.emit(key, xyxy)

    def show_page(self, name: str) -> None:
        self.page_requested.emit(name)

    def pre_annotate(self, model: str | None = None, photos: list[str] | None = None) -> None:
        """By default with the model chosen in the header, on every photo."""
        self.pre_annotation_requested.emit(model, photos)

    def reopen(self, labels: Path | None = None) -> None:
        """Read the folder afresh, with another label folder if one is given."""
        self.reopen_requested.emit(labels)

    def say(self, message: str) -> None:
        self.said.emit(message)
