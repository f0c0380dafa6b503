"""The loop's states on disk, and their boxes on the project's photos."""

from dataclasses import replace

from floragui.core.boxes import Boxes
from floragui.core.errors import logged
from floragui.core.thresholds import Thresholds
from floragui.formats.models.metadata import read_metadata
from floragui.formats.photos.fingerprint import file_hash
from floragui.project.project import Project
from floragui.project.runs.predictions import Predictions
from floragui.project.runs.run import Run, RunInfo
from floragui.workflows.learning.journal import (
    Journal,
    StateRun,
    state_model_path,
    state_run,
    state_run_path,
)
from floragui.workflows.learning.networks import Networks
from floragui.workflows.models import model_ref

# A photo that is open may still show an earlier state's boxes, and thresholds come from those of several.
_RUNS_KEPT = 24


class States:
    def __init__(self, project: Project, journal: Journal, networks: Networks) -> None:
        self._project, self._journal, self._networks = project, journal, networks
        self._runs = {state: run for state in journal.rounds if (run := state_run(project, state))}

    def __getitem__(self, state: str) -> Run:
        return self._runs[state]

    def __contains__(self, state: str) -> bool:
        return state in self._runs

    def add(self, round_number: int, labels_read_at: float) -> str:
        """Takes in the model file that this round has written."""
        path = state_model_path(self._project, round_number)
        metadata = read_metadata(path)
        info = RunInfo(
            "learning",
            model_ref(self._project, path.resolve()),
            file_hash(path),
            metadata.architecture,
            metadata.classes,
            metadata.thresholds,
            frozenset(metadata.trained_on),
        )
        run = StateRun(self._project, info, labels_read_at).store()
        self._runs[run.id], self._journal.rounds[run.id] = run, round_number
        self._journal.defaults[run.id] = run.info.thresholds
        return run.id

    def classes(self, state: str) -> list[str]:
        """Under the project's names."""
        return Predictions.of(self._project, self[state]).classes

    def set_thresholds(self, state: str, thresholds: Thresholds) -> None:
        if thresholds != (run := self[state]).info.thresholds:
            info = replace(run.info, thresholds=thresholds)
            self._runs[state] = StateRun(self._project, info, run.model_made_at).store()

    def predict(self, state: str, key: str) -> Boxes:
        """The state's boxes on the photo, which are stored for the window too."""
        if (boxes := self[state].read(key)) is None:
            path = state_model_path(self._project, self._journal.rounds[state])
            self[state].write(key, boxes := self._networks.detect(path, key))
        return boxes

    def boxes(self, run: Run, key: str) -> Boxes | None:
        """At every score, under the project's class names."""
        boxes = run.read(key)
        return None if boxes is None else Predictions.of(self._project, run).in_project_names(boxes)

    def remove_unused(self) -> None:
        """To be called once the journal that no longer names them is stored."""
        journal = self._journal
        for state, round_number in list(journal.rounds.items()):
            if state in journal.states_in_use:
                continue
            with logged("An old state was not removed", OSError):
                # A start that was made again has the same round as the one before it.
                if round_number not in map(journal.rounds.get, journal.states_in_use):
                    state_model_path(self._project, round_number).unlink(missing_ok=True)
                if len(journal.rounds) > _RUNS_KEPT:
                    state_run_path(self._project, state).unlink(missing_ok=True)
                    del journal.rounds[state], journal.defaults[state]
                    self._runs.pop(state, None)
