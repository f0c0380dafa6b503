"""What people have finished, and which of it the loop may learn from."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError, logged
from floragui.core.frame import Frame, quadrants
from floragui.project.editing.document import Document
from floragui.project.editing.review import all_reviews
from floragui.project.labels.classes import ClassList
from floragui.project.photos import PhotoIndex
from floragui.project.project import Project
from floragui.project.trial.layout import read_layout
from floragui.project.trial.origins import with_origins
from floragui.project.trial.splits import lot_of
from floragui.workflows.learning.journal import Journal

WHOLE_PHOTO = frozenset(range(4))
FEWEST_BOXES = 3  # that tell how large the things are
# The first photos teach the most, so all of them do. Of the later ones, this share is kept to check counts.
_ALWAYS_TEACHING, _CHECKING_SHARE = 5, 1 / 3
_MOST_READ_AT_THE_START = 200


@dataclass(frozen=True)
class Lesson:
    """A person's boxes on one photo. They are complete only in the `finished` quadrants."""

    key: str
    fingerprint: str
    size: tuple[int, int]
    frame: Frame | None
    boxes: Boxes
    finished: frozenset[int]
    sought: frozenset[str] | None = None  # the classes that were looked for, if not all
    edits: int | None = None  # that the person made, if the photo was labelled here

    def part(self, finished: Iterable[int]) -> "Lesson":
        return replace(self, finished=frozenset(finished))

    def within(self, boxes: Boxes) -> Boxes:
        """Those of `boxes` that the person's are a verdict on."""
        inside = np.isin(quadrants(boxes.centres, self.size, self.frame), list(self.finished))
        return boxes[inside & np.array([self.looked_for(label) for label in boxes.label], bool)]

    @property
    def labels(self) -> Boxes:
        return self.within(self.boxes)

    def looked_for(self, name: str) -> bool:
        return self.sought is None or name in self.sought


class Lessons:
    """Kept in step with the project's files by `read`."""

    def __init__(self, project: Project, journal: Journal) -> None:
        self._project, self._journal = project, journal
        self.by_photo: dict[str, Lesson] = {}
        worked_on = project.perhaps_labelled().union(all_reviews(project))
        others = [key for key in project.photos if key in worked_on and key not in journal.teaching]
        self.read([*journal.teaching, *others[:: len(others) // _MOST_READ_AT_THE_START + 1]])

    def read(self, keys: Collection[str]) -> None:
        project, class_list = self._project, ClassList.read(self._project)
        fingerprints = PhotoIndex(project).fingerprints(key for key in keys if key in project)
        for key in keys:
            self.by_photo.pop(key, None)
        for key, fingerprint in fingerprints.items():
            with logged("A photo is not learnt from", FloraError):  # The project check names it.
                if lesson := _read_lesson(project, key, fingerprint, class_list):
                    self.by_photo[key] = lesson
        self._plan([key for key in keys if key in self.by_photo and self.by_photo[key].finished], class_list)

    @property
    def teaching(self) -> list[Lesson]:
        """In the order in which they came. A class that was added later was not looked for before."""
        lessons, classes = [], self._journal.classes
        for key, class_count in self._journal.teaching.items():
            if (lesson := self.by_photo.get(key)) and lesson.finished:
                known = {name for name in classes[:class_count] if lesson.looked_for(name)}
                lessons.append(replace(lesson, sought=frozenset(known.union(lesson.boxes.counts()))))
        return lessons

    def _plan(self, finished: list[str], class_list: ClassList) -> None:
        """A photo that does not teach is left to check the counts, whichever state makes them.

        Lots are drawn, since every third photo of a balanced order could be of the same treatment.
        """
        journal = self._journal
        named = [*class_list.names, *(name for key in finished for name in self.by_photo[key].boxes.counts())]
        renamed, journal.classes_as_of = (
            class_list.renames.since(journal.classes_as_of),
            class_list.renames.now,
        )
        journal.classes = [renamed.get(name, name) for name in journal.classes]
        journal.classes += [name for name in dict.fromkeys(named) if name not in journal.classes]
        if not (new := [key for key in finished if key not in journal.teaching]):
            return
        rows = with_origins(new, read_layout(self._project))
        checks = {key for key in new if lot_of(rows[key].source_photo) < _CHECKING_SHARE}
        for key in sorted(new, key=checks.__contains__):
            is_held_out = rows[key].split in ("val", "test")
            if not is_held_out and (key not in checks or len(journal.teaching) < _ALWAYS_TEACHING):
                journal.teaching[key] = len(journal.classes)


def _read_lesson(project: Project, key: str, fingerprint: str, class_list: ClassList) -> Lesson | None:
    document = Document(project, key, editable=False)
    # Labels drawn on a photo of another size would teach the wrong places.
    if document.problem or (document.labels and document.labels.labelled_size):
        return None
    snapshot = document.snapshot
    finished = WHOLE_PHOTO if snapshot.labelled else snapshot.done_quadrants
    sought, corrections = snapshot.provenance.sought, snapshot.provenance.corrections
    return Lesson(
        key,
        fingerprint,
        document.size,
        snapshot.frame,
        snapshot.boxes,
        finished,
        sought and frozenset(class_list.renamed.get(name, name) for name in sought),
        corrections if snapshot.labelled and (snapshot.accepted or corrections) else None,
    )
