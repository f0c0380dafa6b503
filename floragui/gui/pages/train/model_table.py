"""The models at hand, with what each has learnt and how well and how fast it works."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from floragui.core.limits import MEGABYTE
from floragui.core.translation import translate
from floragui.gui.widgets.basics import look_like_a_list, tooltip
from floragui.gui.widgets.column_help import explanation
from floragui.gui.workspace import Workspace
from floragui.project.runs.store import runs
from floragui.workflows.models import ModelEntry, models_at_hand

_UNKNOWN = "–"


class ModelTable(QTableWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.entries: list[ModelEntry] = []
        headings = [
            *(self.tr("Model"), self.tr("Network"), self.tr("Classes"), self.tr("Learnt from")),
            *("AP50", self.tr("Count error"), self.tr("Size"), "GFLOPs", self.tr("Speed here")),
        ]
        self.setColumnCount(len(headings))
        self.setHorizontalHeaderLabels(headings)
        for column, name in {4: "ap50", 5: "count_mae", 7: "gflops"}.items():
            self.model().setHeaderData(
                column, Qt.Orientation.Horizontal, explanation(name), Qt.ItemDataRole.ToolTipRole
            )
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(3, QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setDefaultAlignment(
            Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
        )
        self.horizontalHeader().setMinimumSectionSize(84)
        look_like_a_list(self)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        workspace.models_changed.connect(self.refresh)
        self.refresh()

    @property
    def chosen(self) -> ModelEntry | None:
        return self.entries[self.currentRow()] if 0 <= self.currentRow() < len(self.entries) else None

    def choose(self, name: str) -> None:
        self.selectRow(next((row for row, entry in enumerate(self.entries) if entry.name == name), 0))

    def refresh(self) -> None:
        project, before = self._workspace.project, self.chosen
        self.entries = models_at_hand(project)
        seconds = {run.info.model_ref: run.seconds_per_photo for run in reversed(runs(project))}
        self.setRowCount(len(self.entries))
        for row, entry in enumerate(self.entries):
            for column, text in enumerate(self._cells(entry, seconds.get(entry.ref))):
                item = QTableWidgetItem(text if len(text) < 60 else text[:58] + "…")
                item.setToolTip(tooltip(text if column else str(entry.path)))
                self.setItem(row, column, item)
        self.choose(before.name if before else "")

    def _cells(self, entry: ModelEntry, seconds: float | None) -> list[str]:
        model = entry.metadata
        data = translate("ModelTable", "{photos} photos of {project}, {date}")
        known = {"photos", "project", "date"} <= model.training.keys()
        return [
            entry.name,
            model.architecture,
            ", ".join(model.classes),
            data.format(**model.training) if known else _UNKNOWN,
            _shown("{:.2f}", model.scores.get("ap50")),
            _shown(self.tr("{:.1f} a photo"), model.scores.get("count_mae")),
            f"{entry.path.stat().st_size / MEGABYTE:.1f} MB",
            _shown("{:.1f}", model.gflops),
            _shown(self.tr("{:.1f} photos/s"), seconds and 1 / seconds),
        ]


def _shown(pattern: str, value: float | None) -> str:
    return _UNKNOWN if value is None else pattern.format(value)
