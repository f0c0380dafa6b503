"""The boxes and layout behind the Counts, Evaluate and Audit pages, read once and kept up to date."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from floragui.core.progress import Progress
from floragui.gui.workspace import Workspace
from floragui.project.runs.store import Run
from floragui.project.trial.layout import layout_path
from floragui.workflows.results.study import RunScores, Study, load_study

# More edited photos than this are quicker through the label cache, and off the window's thread.
_FEW_PHOTOS = 100

Loaded = tuple[Study, RunScores | None]


class ResultsStore(QObject):
    outdated = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._project = workspace.project
        self._study: Study | None = None
        self._predictions: dict[str, RunScores] = {}
        self._edited: set[str] = set()
        self._layout_stamp: int | None = None
        self.date_order: str | None = None
        workspace.labels_changed.connect(self._note_edits)
        workspace.predictions_changed.connect(self.forget_predictions)
        workspace.frames_changed.connect(self.forget)
        workspace.layout_changed.connect(self.forget)

    @classmethod
    def of(cls, workspace: Workspace) -> "ResultsStore":
        return workspace.findChild(cls) or cls(workspace)

    def ready(self, run: Run | None) -> Loaded | None:
        """None if something must be read first, which `loader` does."""
        if self._study is None or (run and run.id not in self._predictions):
            return None
        self._study.reread(self._edited)
        self._edited = set()
        return self._study, self._predictions[run.id] if run else None

    def loader(self, run: Run | None) -> Callable[[Progress], Loaded]:
        """Work for a thread. What it reads is kept, unless that was outdated meanwhile."""
        known, predictions = self.ready(None), self._predictions
        if known is None:
            self._layout_stamp = self._current_layout_stamp()

        def load(progress: Progress) -> Loaded:
            study = known[0] if known else load_study(self._project, self.date_order, progress)
            if known is None and predictions is self._predictions:
                self._study = study
            if run is None:
                return study, None
            model = RunScores(study, run)
            model.read_scores(progress)
            predictions[run.id] = model
            return study, model

        return load

    def notice_outside_changes(self) -> None:
        """The layout is often edited in Excel while the window is open."""
        if self._study and (
            self._layout_stamp != self._current_layout_stamp() or self._study.photos != self._project.photos
        ):
            self.forget()

    def forget(self) -> None:
        self._study, self._edited = None, set()
        self.forget_predictions()

    def forget_predictions(self) -> None:
        self._predictions = {}
        self.outdated.emit()

    def _note_edits(self, keys: list[str]) -> None:
        self._edited.update(keys)
        if len(self._edited) > _FEW_PHOTOS:
            self.forget()
        else:
            self.outdated.emit()

    def _current_layout_stamp(self) -> int | None:
        path = layout_path(self._project)
        return path.stat().st_mtime_ns if path else None
