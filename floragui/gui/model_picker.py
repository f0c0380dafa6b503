"""The drop-down of models: the bundled ones, the project's own, and any file that the user points to."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QFileDialog

from floragui.gui.widgets import tooltip
from floragui.gui.workspace import Workspace
from floragui.project.predictions import runs
from floragui.workflows.models import models_at_hand

MODEL_SUFFIXES = (".safetensors", ".pt", ".onnx")


class ModelPicker(QComboBox):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.model: str | None = workspace.run.info.model_ref if workspace.run else None
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(16)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName(self.tr("Model"))
        self.setPlaceholderText(self.tr("Choose a model"))
        self.activated.connect(self._on_activated)
        workspace.models_changed.connect(self._fill)
        self._fill()

    def choose(self, model: str) -> None:
        self.model = model
        self._fill()

    def browse(self) -> None:
        kinds = self.tr("Models ({patterns})").format(patterns=" ".join(f"*{s}" for s in MODEL_SUFFIXES))
        path, _ = QFileDialog.getOpenFileName(self, self.tr("Choose a model file"), "", kinds)
        self.model = str(Path(path)) if path else self.model
        self._fill()

    def _fill(self) -> None:
        project = self._workspace.project
        known = {entry.ref: (entry.name, entry.labels) for entry in models_at_hand(project)}
        for run in runs(project):
            if Path(run.info.model_ref).is_file():
                known.setdefault(run.info.model_ref, (run.info.model, run.info.labels))
        if self.model is not None:
            known.setdefault(self.model, (Path(self.model).name, ()))
        self.clear()
        for ref, (name, labels) in known.items():
            self.addItem(f"{name} ({', '.join(labels)})" if labels else name, ref)
            self.setItemData(self.count() - 1, tooltip(ref), Qt.ItemDataRole.ToolTipRole)
        self.insertSeparator(self.count())
        self.addItem(self.tr("Other model file…"))
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 24)
        self.model = self.model or next(iter(known), None)
        self.setCurrentIndex(self.findData(self.model) if self.model else -1)

    def _on_activated(self, index: int) -> None:
        if self.itemData(index) is None:
            self.browse()
        else:
            self.model = self.itemData(index)
