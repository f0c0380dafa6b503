"""Gives each photo its suggestions as it is opened, and never changes them under the person's hands."""

import os

from floragui.project.editing.editor import Editor
from floragui.project.runs.run import Run
from floragui.workflows.learning.counting import KEPT_STATE
from floragui.workflows.learning.journal import Journal, StateRun, state_run


def learns_by_default() -> bool:
    """`FLORAGUI_LEARN=0` is for a computer that others share."""
    return os.environ.get("FLORAGUI_LEARN") != "0"


class Suggester:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self.journal = Journal()
        self.best: Run | None = None
        self._former: Run | None = None  # stands in until the best state has reached a photo
        self.refresh()

    def refresh(self) -> None:
        """Takes in what the worker has stored. No photo changes."""
        self.journal = Journal.read(self._editor.project)
        if self.best and self.best.id != self.journal.best:
            self._former = self.best
        self.best = state_run(self._editor.project, self.journal.best)

    @property
    def leads(self) -> bool:
        """Whether the loop's suggestions are the best at hand."""
        run = self._editor.run
        if self.best is None or run is None or not self._editor.model_fits:
            return self.best is not None
        # A kept state is at best as good as the best one, and its thresholds are meant for counting.
        return run.info.model.startswith(f"{KEPT_STATE}-") or self.journal.beats(run)

    def has_work_on(self, key: str) -> bool:
        """Whether a worker could suggest there. Looking at a project that has learnt nothing starts none."""
        snapshot = self._editor.document(key).snapshot
        return not snapshot.labelled and (self.best is not None or snapshot.in_progress)

    def open(self, key: str) -> None:
        """A photo that is half corrected keeps the suggestions that it had."""
        snapshot = self._editor.document(key).snapshot
        has_decided = snapshot.models or len(snapshot.dismissed)
        if not (snapshot.labelled or (snapshot.in_progress and (has_decided or self._given(key)))):
            self._give(key, self._newest_on(key))
        else:
            self.fill_if_blank(key)

    def fill_if_blank(self, key: str) -> bool:
        """Suggestions may still appear on an open photo that has had none. Returns whether some did."""
        shown = self._editor.shown(key, suggesting=self._editor.suggested_on(key))
        had_some = shown.predicted is not None and (shown.predicted.margin >= 0).any()
        return not (had_some or shown.snapshot.labelled) and self.renew(key)

    def has_newer(self, key: str) -> bool:
        newest, given = self._newest_on(key), self._given(key)
        return newest is not None and (given is None or given.id != newest.id)

    def renew(self, key: str) -> bool:
        """For a person who asks. Returns whether there were newer suggestions."""
        if has_newer := self.has_newer(key):
            self._give(key, self._newest_on(key))
        return has_newer

    def _newest_on(self, key: str) -> Run | None:
        editor = self._editor
        # A model that the person is trying out is theirs to see.
        others = [editor.last_tried] if self.leads else [editor.last_tried, editor.run]
        if any(run and run.read(key) is not None for run in others):
            return None
        return next((own for own in (self.best, self._former) if own and own.read(key) is not None), None)

    def _given(self, key: str) -> Run | None:
        predictions = self._editor.suggested_on(key)
        return predictions.run if predictions and isinstance(predictions.run, StateRun) else None

    def _give(self, key: str, run: Run | None) -> None:
        if run or self._given(key):
            self._editor.suggest_from(run, [key])
