"""Edits that reach across a project. Each is one undo step, and changes nothing if it is cancelled."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from floragui.core.errors import FloraError, Problem
from floragui.core.progress import SILENT, Progress
from floragui.formats.files import BadFile
from floragui.formats.photos.decode import photo_size
from floragui.project.editing.document import Document
from floragui.project.editing.editor import Editor
from floragui.project.editing.review import all_reviews
from floragui.project.editing.snapshot import Snapshot
from floragui.project.labels.classes import checked_class_name
from floragui.project.labels.index import each_labelled, problem_of


def rename_class(
    editor: Editor, old: str, new: str, progress: Progress = SILENT
) -> tuple[int, list[Problem]]:
    """Rename a class, or merge it into one that exists. Returns how many photos changed."""
    return _replace_class(editor, old, checked_class_name(new), progress)


def delete_class(editor: Editor, name: str, progress: Progress = SILENT) -> tuple[int, list[Problem]]:
    """Remove a class with all its boxes, and suggest it no more. Returns how many photos changed."""
    return _replace_class(editor, name, "", progress)


def _replace_class(editor: Editor, old: str, new: str, progress: Progress) -> tuple[int, list[Problem]]:
    project, problems = editor.project, []
    keys = {key for key, review in all_reviews(project).items() if old in review.draft.counts()}
    for key, labels in each_labelled(
        project, project.photos, lambda key: photo_size(project.photo_path(key)), progress
    ):
        if isinstance(labels, BadFile):
            problems.append(problem_of(project, labels))
        elif old in labels.boxes.counts():
            keys.add(key)

    def renamed(document: Document) -> Snapshot:
        snapshot, boxes = document.snapshot, document.snapshot.boxes
        if old not in boxes.counts():
            return snapshot
        if new:
            return replace(snapshot, boxes=boxes.renamed({old: new}))
        staying = boxes.class_id != boxes.names.index(old)
        return replace(snapshot, boxes=boxes[staying], ids=snapshot.ids[staying])

    keys |= {key for key in editor.touched if old in editor.document(key).snapshot.boxes.counts()}
    keys &= set(project.photos)
    changes, unreadable = _changes(editor, sorted(keys), renamed, progress)
    editor.apply(changes, editor.classes.renaming(old, new))
    _save(editor, progress)
    return len(changes), problems + unreadable


def copy_frame(
    editor: Editor, source: str, targets: Sequence[str], replacing: bool, progress: Progress = SILENT
) -> tuple[int, list[Problem]]:
    """Give other photos the frame of `source`. Returns how many photos changed."""
    frame, size = editor.document(source).snapshot.frame, editor.document(source).size

    def framed(document: Document) -> Snapshot:
        if document.snapshot.frame == frame or (document.snapshot.frame and not replacing):
            return document.snapshot
        if document.size != size:
            raise FloraError("The photo has another size, so the frame would not lie in the same place.")
        return replace(document.snapshot, frame=frame)

    changes, problems = _changes(editor, targets, framed, progress)
    editor.apply(changes)
    _save(editor, progress)
    return len(changes), problems


def _save(editor: Editor, progress: Progress) -> None:
    """Not to be cancelled: the change has been made. What fails is left in `editor.save_errors`."""
    total = len(editor.unsaved)
    while not editor.save(seconds=0.05) and (left := len(editor.unsaved)) > len(editor.save_errors):
        progress.show(total - left, total)


def _changes(
    editor: Editor, keys: Sequence[str], change: Callable[[Document], Snapshot], progress: Progress
) -> tuple[dict[str, Snapshot], list[Problem]]:
    changes, problems = {}, []
    for done, key in enumerate(keys):
        progress.step(done, len(keys))
        editor.refresh([key])
        document = editor.hold(key)
        try:
            if document.problem:
                raise FloraError(document.problem)
            if (snapshot := change(document)) is not document.snapshot:
                changes[key] = snapshot
        except (FloraError, OSError) as error:
            problems.append(Problem(key, str(error)))
    return changes, problems
