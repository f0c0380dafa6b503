"""The learning loop, as its worker runs it: attend to the window, and learn whenever there is a reason to."""

import copy
from collections.abc import Callable
from dataclasses import dataclass, field

import psutil

from floragui.core.errors import logged
from floragui.core.progress import Progress
from floragui.formats.files import BadFile
from floragui.project.project import Project
from floragui.project.runs.fit import Fit
from floragui.project.runs.predictions import Predictions
from floragui.project.runs.run import Run
from floragui.project.runs.store import current_run
from floragui.workflows.learning.journal import Activity, Journal, state_model_path
from floragui.workflows.learning.judging import Judge
from floragui.workflows.learning.lessons import FEWEST_BOXES, WHOLE_PHOTO, Lesson, Lessons
from floragui.workflows.learning.networks import Networks
from floragui.workflows.learning.states import States

# The first round is short, since the person is waiting for it. More steps learn a photo by heart.
_FEWEST_STEPS, _STEPS_A_PHOTO = 40, 80
# Of many photos labelled before, the rest can then judge what a round has made.
_NEW_LESSONS_A_ROUND = 8
_PHOTOS_A_ROUND_AT_REST = 3


@dataclass(frozen=True)
class Request:
    photos: list[str] = field(default_factory=list)  # to suggest on: the open one, then those that come next
    changed: list[str] = field(default_factory=list)


def on_battery() -> bool:
    battery = psutil.sensors_battery()
    return battery is not None and battery.power_plugged is False


class LearningLoop:
    """Each `learning` event says that the journal or the best state's run has changed, and what goes on."""

    def __init__(self, project: Project, networks: Networks, progress: Progress) -> None:
        self._project, self._networks, self._progress = project, networks, progress
        self.journal = Journal.resume(project)
        self._published: tuple[Journal, Activity] | None = None
        self._lessons = Lessons(project, self.journal)
        self._states = States(project, self.journal, networks)
        self._judge = Judge(project, self.journal, self._states)
        self._photos: list[str] = []
        self._boxes_at_last_start = 0
        self._is_learning = False

    def attend(self, request: Request) -> None:
        """Quick, so it may also be called between two steps of a round."""
        self._photos = request.photos
        self._lessons.read(request.changed)
        self._networks.note_sizes(self._lessons.by_photo)
        for key in request.changed:
            lesson = self._lessons.by_photo.get(key)
            if lesson and lesson.edits is not None:
                self.journal.effort[key] = [lesson.edits, len(lesson.boxes)]
            else:
                self.journal.effort.pop(key, None)
        self._start()
        self._suggest(self._photos[:1])  # the person may be looking at it
        self._judge_and_suggest()

    def learn(self, between_steps: Callable[[], object]) -> bool:
        """One round, if one is due. Returns whether it was."""
        journal = self.journal
        if not self._is_due() or on_battery() or journal.latest is None:
            return False
        lessons, untaught = self._lessons.teaching, self._untaught()
        new, waiting = untaught[:_NEW_LESSONS_A_ROUND], {lesson.key for lesson in untaught}
        old = [lesson for lesson in lessons if lesson.key not in waiting]
        if self._brings_a_class(new):
            journal.duels.clear()
        number, labels_read_at = max(journal.rounds.values()) + 1, journal.classes_as_of
        is_a_whole_photo = any(
            lesson.finished == WHOLE_PHOTO and lesson.fingerprint not in journal.taught for lesson in new
        )
        self._is_learning = True
        self._publish()
        try:
            self._networks.teach(
                self._parent(journal.latest),
                new,
                old,
                _STEPS_A_PHOTO if number > 1 and is_a_whole_photo else _FEWEST_STEPS,
                state_model_path(self._project, number),
                _Calling(between_steps),
            )
        finally:
            self._is_learning = False
        journal.latest, journal.teaching_at_last_round = (
            self._states.add(number, labels_read_at),
            len(lessons),
        )
        for lesson in new:
            rounds = journal.taught.setdefault(lesson.fingerprint, [0] * 4)
            for quadrant in lesson.finished:
                rounds[quadrant] = rounds[quadrant] or number
        self._judge.set_thresholds(self._lessons.teaching)
        if not any(
            self._judge.unlearnt(journal.latest, lesson).finished for lesson in self._lessons.teaching
        ):
            self._judge.admit_first(new)
            self._judge.set_thresholds(self._lessons.teaching)
        self._judge_and_suggest()
        return True

    def _parent(self, latest: str) -> Run:
        """A model that has come to count since, and does better than the loop, is the one to go on from."""
        journal, rival = self.journal, self._rival()
        if rival and rival.info.model_ref != journal.started_from and journal.loses_to(rival):
            journal.started_from = rival.info.model_ref
            if self._networks.can_learn(rival):
                journal.duels.clear()
                return rival
        return self._states[latest]

    def _start(self) -> None:
        """A few boxes give the class and the scale. If no model sees such things, more boxes may yet tell."""
        journal = self.journal
        if journal.best or any(journal.rounds.values()) or self._is_learning:
            return
        drawn = sorted(self._lessons.by_photo.values(), key=lambda lesson: -len(lesson.boxes))[:2]
        boxes = sum(len(lesson.boxes) for lesson in drawn)
        if boxes < max(FEWEST_BOXES, 1.5 * self._boxes_at_last_start):
            return
        self._boxes_at_last_start = boxes
        start = self._networks.start(drawn, self._rival(), state_model_path(self._project, 0))
        journal.latest, journal.started_from = self._states.add(0, journal.classes_as_of), start.model_ref
        journal.best = journal.latest if start.sees_them else None

    def _judge_and_suggest(self) -> None:
        self._judge.judge(self._lessons.teaching, self._rival())
        self._publish()
        self._suggest(self._photos)

    def _suggest(self, keys: list[str]) -> None:
        for key in keys:
            if (best := self.journal.best) and key in self._project and self._states[best].read(key) is None:
                with logged("A photo gets no suggestions", BadFile):
                    self._states.predict(best, key)
                    self._publish(has_new_boxes=True)

    def _publish(self, has_new_boxes: bool = False) -> None:
        """Most edits change nothing here, and the window is then not disturbed."""
        stored, announced = self._published or (None, None)
        if self.journal != stored:
            self.journal.write(self._project)
            self._states.remove_unused()
        activity = self._activity()
        if has_new_boxes or (self.journal, activity) != (stored, announced):
            self._published = copy.deepcopy(self.journal), activity
            self._progress.event("learning", activity=activity.value)

    def _activity(self) -> Activity:
        if self._is_learning:
            return Activity.LEARNING
        if self._is_due():
            return Activity.ON_BATTERY if on_battery() else Activity.LEARNING
        return Activity.IDLE

    def _is_due(self) -> bool:
        journal, lessons, new = self.journal, self._lessons.teaching, self._untaught()
        if not (new and journal.latest) or sum(len(lesson.boxes) for lesson in lessons) < FEWEST_BOXES:
            return False
        waited = len(lessons) - journal.teaching_at_last_round >= _PHOTOS_A_ROUND_AT_REST
        return not journal.has_levelled_off or waited or self._brings_a_class(new[:_NEW_LESSONS_A_ROUND])

    def _untaught(self) -> list[Lesson]:
        taught = self.journal.taught
        return [
            lesson
            for lesson in self._lessons.teaching
            if not all(taught.get(lesson.fingerprint, [0] * 4)[each] for each in lesson.finished)
        ]

    def _brings_a_class(self, lessons: list[Lesson]) -> bool:
        known = self._states.classes(self.journal.latest) if self.journal.latest else []
        return any(name not in known for lesson in lessons for name in lesson.labels.counts())

    def _rival(self) -> Run | None:
        run = current_run(self._project)
        if run and Fit(self._project, Predictions.of(self._project, run)).holds(self.journal.classes):
            return run
        return None


class _Calling(Progress):
    def __init__(self, call: Callable[[], object]) -> None:
        self._call = call

    def show(self, done: float, total: float, stage: str = "") -> None:
        self._call()
