"""Choosing between two people's work on a photo."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from floragui.core.errors import FloraError
from floragui.core.progress import SILENT, Progress
from floragui.core.translation import translate
from floragui.project.editing.comparisons import (
    Comparison,
    all_comparisons,
    comparisons_of,
    same_work,
    store_comparisons,
)
from floragui.project.editing.editor import Editor
from floragui.project.editing.snapshot import Snapshot, new_ids


@dataclass(frozen=True, eq=False)
class Choice:
    """A comparison as it stands now. `ours` takes in the edits made since the import."""

    key: str
    place: int  # among the photo's comparisons
    comparison: Comparison
    ours: Snapshot
    theirs_counts: bool

    @property
    def theirs(self) -> Snapshot:
        return self.comparison.theirs

    @property
    def names(self) -> tuple[str, str]:
        return side_names(self.ours, self.comparison.sender)


def side_names(ours: Snapshot, sender: str) -> tuple[str, str]:
    provenance = ours.provenance
    our_name = provenance.reviewer or provenance.imported_from or translate("People", "This project")
    if our_name == sender:
        sender = translate("People", "{name}, imported").format(name=sender)
    return our_name, sender


def choices(editor: Editor, keys: Iterable[str] | None = None) -> list[Choice]:
    """The comparisons whose two sides differ, chosen or not. By default of every photo."""
    project = editor.project
    by_photo = (
        all_comparisons(project) if keys is None else {key: comparisons_of(project, key) for key in keys}
    )
    return [
        _as_it_stands(editor, key, place, comparison)
        for key, comparisons in by_photo.items()
        for place, comparison in enumerate(comparisons)
        if not same_work(comparison.ours, comparison.theirs)
    ]


def _as_it_stands(editor: Editor, key: str, place: int, comparison: Comparison) -> Choice:
    present = editor.document(key).snapshot
    theirs_counts = same_work(present, comparison.theirs) or _began_as(present, comparison)
    ours = (comparison.replaced or comparison.ours) if theirs_counts else present
    return Choice(key, place, comparison, ours, theirs_counts)


def choose(
    editor: Editor, chosen: Sequence[Choice], take_theirs: bool, progress: Progress = SILENT
) -> list[str]:
    """One undo step, saved at once. Of several for one photo, the last decides. Returns the photos."""
    if editor.locked_reason:
        raise FloraError(editor.locked_reason)
    keys = list(dict.fromkeys(choice.key for choice in chosen))
    editor.refresh(keys)
    stored = {key: comparisons_of(editor.project, key) for key in keys}
    changes = {}
    for key, place in ((choice.key, choice.place) for choice in chosen):
        choice = _as_it_stands(editor, key, place, stored[key][place])
        is_edited = not same_work(choice.ours, choice.comparison.ours)
        replaced = choice.ours if take_theirs and is_edited else choice.comparison.replaced
        stored[key][place] = replace(choice.comparison, is_open=False, replaced=replaced)
        if take_theirs != choice.theirs_counts:
            work = choice.theirs if take_theirs else choice.ours
            changes[key] = replace(work, ids=new_ids(len(work.boxes)))
    editor.apply(changes, as_reviewer=False)
    store_comparisons(editor.project, stored)
    while not editor.save(seconds=0.2):
        if editor.save_errors:
            raise FloraError(next(iter(editor.save_errors.values())))
        progress.show(len(changes) - len(editor.unsaved), len(changes))
    return keys


def _began_as(present: Snapshot, comparison: Comparison) -> bool:
    """Whether the photo has theirs, corrected since. Choosing theirs again must not take that back."""

    def origin(work: Snapshot) -> tuple[str, str]:
        return work.provenance.reviewer, work.provenance.imported_from

    return origin(present) == origin(comparison.theirs) != origin(comparison.ours)
