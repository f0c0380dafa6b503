"""Editing a project's labels: every change goes through here, as one step that can be undone."""

import contextlib
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.project.editing import edits
from floragui.project.editing.document import Document
from floragui.project.editing.overview import Status, Summary
from floragui.project.editing.recovery import drop_recovery_copy, keep_recovery_copy, recovery_copies
from floragui.project.editing.snapshot import Snapshot, merge
from floragui.project.editing.suggestions import Predicted, Shown, show
from floragui.project.labels.classes import ClassList, checked_class_name
from floragui.project.project import Project
from floragui.project.runs.class_map import project_names
from floragui.project.runs.store import Run
from floragui.project.trial.settings import read_class_map

_UNTOUCHED_DOCUMENTS = 128


@dataclass(frozen=True)
class _Step:
    before: dict[str, Snapshot]
    after: dict[str, Snapshot]
    classes: tuple[ClassList, ClassList] | None = None
    series: object = None


class Editor:
    """One history for the whole project, so undo reaches back across photos. Used from one thread."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.locked_reason = None if project.lock_for_editing() else project.read_only_reason
        self.on_change: list[Callable[[list[str]], object]] = []
        self.on_saved: list[Callable[[list[str]], object]] = []
        self.save_errors: dict[str, str] = {}
        self.without_recovery_copy: set[str] = set()
        self.suggest_on_labelled = False
        self.classes = self._stored_classes = ClassList.read(project)
        self._run: Run | None = None
        self._thresholds: Mapping[str, float] = {}
        self._matched: Mapping[str, str] = {}
        self._touched: dict[str, Document] = {}
        self._untouched: dict[str, Document] = {}
        self._predicted: tuple[str, Predicted | None] | None = None
        self._done: list[_Step] = []
        self._undone: list[_Step] = []
        self.recovered = [] if self.locked_reason else self._recover()

    # Looking

    def use_run(self, run: Run | None, thresholds: Mapping[str, float]) -> None:
        self._run, self._thresholds, self._predicted = run, dict(thresholds), None
        self._matched = read_class_map(self.project, run.info.model_hash) if run else {}

    def document(self, key: str) -> Document:
        if key in self._touched:
            return self._touched[key]
        document = self._untouched.pop(key, None)
        if document is None:
            document = Document(self.project, key, editable=not self.locked_reason)
            self.classes = self.classes.including(document.snapshot.boxes.counts())
        (self._touched if document.unsaved else self._untouched)[key] = document
        if len(self._untouched) > _UNTOUCHED_DOCUMENTS:
            del self._untouched[next(iter(self._untouched))]
        return document

    def hold(self, key: str) -> Document:
        """The photo's document, kept from now on. Others are dropped when they have not been used lately."""
        self._touched[key] = self.document(key)
        self._untouched.pop(key, None)
        return self._touched[key]

    def shown(self, key: str) -> Shown:
        document = self.document(key)
        if self._predicted is None or self._predicted[0] != key:
            self._predicted = key, self._read_predictions(key)
        predicted = None if document.problem else self._predicted[1]
        return show(document.snapshot, predicted, lambda: document.size, self.suggest_on_labelled)

    def summary(self, key: str) -> Summary:
        try:
            document = self.document(key)
            if document.problem:
                return Summary(Status.PROBLEM)
            predicted = None if document.snapshot.labelled else self._read_predictions(key)
            return Summary.of(show(document.snapshot, predicted, lambda: document.size))
        except (FloraError, OSError):
            return Summary(Status.PROBLEM)

    @property
    def class_names(self) -> list[str]:
        return list(self.classes.including(filter(None, self._model_names.values())).names)

    @property
    def unknown_to_model(self) -> list[str]:
        found = set(self._model_names.values())
        return [name for name in self.classes.names if name not in found]

    @property
    def touched(self) -> list[str]:
        return list(self._touched)

    @property
    def changed_outside(self) -> list[str]:
        return [key for key, document in self._touched.items() if document.outside_change]

    # Changing

    def apply(
        self, changes: Mapping[str, Snapshot], classes: ClassList | None = None, series: object = None
    ) -> None:
        """Make one undo step. Steps that follow each other with the same `series` become one."""
        if self.locked_reason:
            raise FloraError(self.locked_reason)
        documents = {key: self.hold(key) for key in changes}
        after = {
            key: snapshot for key, snapshot in changes.items() if snapshot is not documents[key].snapshot
        }
        for key in after:
            if problem := documents[key].problem:
                raise FloraError(problem)
        if not after and classes is None:
            return
        step = _Step(
            {key: documents[key].snapshot for key in after},
            after,
            (self.classes, classes) if classes else None,
            series,
        )
        if (
            series is not None
            and self._done
            and (self._done[-1].series, self._done[-1].after) == (series, step.before)
        ):
            step = replace(step, before=self._done.pop().before)
        self._done.append(step)
        self._undone.clear()
        self._set(after, classes)

    def add_class(self, text: str) -> str:
        name = checked_class_name(text)
        # The model's classes keep the number keys that they have.
        self.classes = self.classes.including([*self.class_names, name])
        return name

    def drop_classes(self, names: Collection[str]) -> None:
        """Takes them off the list. One that some photo uses comes back when that is read."""
        kept = tuple(name for name in self.classes.names if name not in names)
        if kept != self.classes.names:
            self.classes = self._stored_classes = replace(self.classes, names=kept)
            self.classes.store(self.project)

    def reject(self, boxes: Mapping[str, Boxes]) -> None:
        """Delete labels or turn down suggestions, found by position, and save."""

        def change(shown: Shown, found: Boxes) -> Snapshot:
            rows = shown.rows_at(found)
            return edits.dismiss(edits.remove(shown, np.unique(rows[rows >= 0])), found[rows < 0])

        self._apply_by_position(boxes, change)

    def relabel(self, boxes: Mapping[str, Boxes], name: str) -> None:
        def change(shown: Shown, found: Boxes) -> Snapshot:
            rows = shown.rows_at(found)
            return edits.relabel(shown, np.unique(rows[rows >= 0]), checked_class_name(name))

        self._apply_by_position(boxes, change)

    def add(self, boxes: Mapping[str, Boxes]) -> None:
        """Make the current model's predictions into labels, and save."""

        def change(shown: Shown, new: Boxes) -> Snapshot:
            return edits.add(shown, new.renamed(self.classes.renamed), from_model=True)

        self._apply_by_position(boxes, change)

    @property
    def can_undo(self) -> bool:
        return bool(self._done)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> list[str]:
        """Returns the photos that changed."""
        if not self._done:
            return []
        self._undone.append(step := self._done.pop())
        return self._travel(step.after, step.before, step.classes and step.classes[0])

    def redo(self) -> list[str]:
        if not self._undone:
            return []
        self._done.append(step := self._undone.pop())
        return self._travel(step.before, step.after, step.classes and step.classes[1])

    def forget(self, key: str) -> None:
        """Drop a photo that is gone from the project, and its part in the history."""
        self._touched.pop(key, None)
        self._untouched.pop(key, None)
        self.save_errors.pop(key, None)
        for steps in (self._done, self._undone):
            for step in steps:
                step.before.pop(key, None)
                step.after.pop(key, None)
            steps[:] = [step for step in steps if step.after or step.classes]

    # Files

    @property
    def unsaved(self) -> list[str]:
        return [key for key, document in self._touched.items() if document.unsaved]

    def save(self, seconds: float | None = None) -> bool:
        """Save what has changed, or as much as fits in `seconds`. Returns whether all is saved.

        A failure is recorded in `save_errors`; the edits stay here and in a recovery copy.
        """
        started, saved, merged = time.monotonic(), [], []
        for key in sorted(self.unsaved, key=self.save_errors.__contains__):
            if seconds is not None and time.monotonic() - started > seconds:
                break
            document = self._touched[key]
            before = document.snapshot
            if self._save(document):
                saved.append(key)
            if document.snapshot is not before:
                merged.append(key)
        for key in self.save_errors.keys() - set(self.unsaved):
            del self.save_errors[key]
            self.without_recovery_copy.discard(key)
            drop_recovery_copy(self.project, key)
        if self.classes != self._stored_classes and (
            saved or self.classes.renamed != self._stored_classes.renamed
        ):
            # Tried again at the next save; the labels themselves carry their class names.
            with contextlib.suppress(FloraError, OSError):
                self.classes.store(self.project)
                self._stored_classes = self.classes
        _tell(self.on_change, merged)
        _tell(self.on_saved, saved)
        return not self.unsaved

    def refresh(self, keys: Iterable[str], ours: bool = False) -> list[str]:
        """Take in label files that were changed by something other than this editor."""
        changed = []
        for key in keys:
            document = self._touched.get(key) or self._untouched.get(key)
            if document and document.refresh(ours):
                changed.append(key)
                self.classes = self.classes.including(document.snapshot.boxes.counts())
        _tell(self.on_change, changed)
        return changed

    def _save(self, document: Document) -> bool:
        try:
            document.save()
        except (FloraError, OSError) as error:
            self.save_errors[document.key] = str(error)
            self.without_recovery_copy.add(document.key)
            with contextlib.suppress(FloraError, OSError):  # the same full disk, perhaps
                keep_recovery_copy(self.project, document.key, document.saved, document.snapshot)
                self.without_recovery_copy.remove(document.key)
            return False
        if document.key in self.recovered:
            drop_recovery_copy(self.project, document.key)
        return True

    def _recover(self) -> list[str]:
        copies = recovery_copies(self.project)
        keys = [key for key in copies if key in self.project]
        for key in keys:
            document = self.hold(key)
            document.snapshot = merge(*copies[key], document.snapshot)
        return keys

    def _read_predictions(self, key: str) -> Predicted | None:
        # A model whose classes are all left out has not found zero of anything.
        if self._run is None or not any(self._model_names.values()) or (boxes := self._run.read(key)) is None:
            return None
        return Predicted.of(boxes, self._run, self._thresholds, self._model_names)

    @property
    def _model_names(self) -> dict[str, str]:
        return project_names(self._run, self._matched, self.classes.renamed) if self._run else {}

    def _apply_by_position(
        self, boxes: Mapping[str, Boxes], change: Callable[[Shown, Boxes], Snapshot]
    ) -> None:
        self.refresh(boxes)
        changes = {}
        for key, found in boxes.items():
            self.hold(key)
            changes[key] = change(self.shown(key), found)
        self.apply(changes)
        self.save()

    def _travel(
        self, start: dict[str, Snapshot], end: dict[str, Snapshot], classes: ClassList | None
    ) -> list[str]:
        # Where another program has changed the photo since, only our own step is taken back.
        now = {key: self._touched[key].snapshot for key in end}
        self._set(
            {
                key: end[key] if now[key] is start[key] else merge(start[key], end[key], now[key])
                for key in end
            },
            classes,
        )
        return list(end)

    def _set(self, snapshots: Mapping[str, Snapshot], classes: ClassList | None) -> None:
        if classes:
            self.classes, self._predicted = classes, None
        for key, snapshot in snapshots.items():
            self._touched[key].snapshot = snapshot
            self.classes = self.classes.including(snapshot.boxes.counts())
        for listener in self.on_change:
            listener(list(snapshots))


def _tell(listeners: list[Callable[[list[str]], object]], keys: list[str]) -> None:
    for listener in listeners if keys else ():
        listener(keys)
