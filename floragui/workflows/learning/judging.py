"""Never worse: which state suggests, and at what thresholds, is settled on lessons that it has not learnt.

A state is tried at thresholds that earlier photos set, and only afterwards does the new photo move them.
Photos that are kept to check the counts take no part.
"""

from collections.abc import Mapping, Sequence

from floragui.analysis.edits import count_edits, fewest_edits_thresholds
from floragui.analysis.metrics import Evaluation, evaluate_boxes
from floragui.core.boxes import Boxes
from floragui.core.thresholds import Thresholds
from floragui.engine.training.validation import counting_thresholds
from floragui.project.photos import PhotoIndex
from floragui.project.project import Project
from floragui.project.runs.predictions import Predictions
from floragui.project.runs.run import Run
from floragui.workflows.learning.journal import Journal
from floragui.workflows.learning.lessons import Lesson
from floragui.workflows.learning.states import States
from floragui.workflows.models import BASE_MODEL

_LESSONS_A_DUEL = 4
_PHOTOS_FOR_THRESHOLDS = 8
# A base that leaves more edits a box than this is not worth keeping until a second photo has been labelled.
_POOR_START = 0.35
# A false box costs an edit where it would make up for a miss in a count, so suggestions start stricter.
_USUAL_SUGGESTING_THRESHOLD = 0.3
# Early states miss much, and a threshold that made up for them would count mostly false boxes.
_LEAST_COUNTING_THRESHOLD = 0.1


class Judge:
    def __init__(self, project: Project, journal: Journal, states: States) -> None:
        self._project, self._journal, self._states = project, journal, states

    def judge(self, lessons: Sequence[Lesson], rival: Run | None) -> None:
        """Does nothing unless a lesson is new to the latest state. `rival` is the run that counts."""
        journal = self._journal
        if journal.latest is None:
            return
        unlearnt = [part for lesson in lessons if (part := self.unlearnt(journal.latest, lesson)).finished]
        fresh = unlearnt[-_LESSONS_A_DUEL:]
        tried = [journal.trials.get(part.fingerprint, {}).get(journal.latest) for part in fresh]
        if all(sorted(part.finished) == quadrants for part, quadrants in zip(fresh, tried, strict=True)):
            return
        self._duel(fresh)
        for part in fresh:
            journal.trials.setdefault(part.fingerprint, {}).update(
                dict.fromkeys(journal.states_in_use, sorted(part.finished))
            )
        if rival and journal.best:
            self._compare(journal.best, rival, fresh, lessons)
        self.set_thresholds(lessons)

    def admit_first(self, learnt: Sequence[Lesson]) -> None:
        """No other photo can judge the first state yet, so it may stand in for a start that has failed."""
        journal, labels = self._journal, sum(len(lesson.labels) for lesson in learnt)
        is_base = journal.best and not journal.rounds[journal.best] and journal.started_from == BASE_MODEL
        if journal.latest is None or not (journal.best is None or is_base):
            return
        before = self._edits(journal.best, learnt) if journal.best else labels
        if before > _POOR_START * labels and self._edits(journal.latest, learnt) < before:
            journal.best, journal.fallback = journal.latest, journal.best

    def unlearnt(self, state: str, lesson: Lesson) -> Lesson:
        if lesson.fingerprint not in self._states[state].info.trained_on:
            return lesson
        rounds, own_round = self._journal.taught.get(lesson.fingerprint), self._journal.rounds[state]
        later = [each for each in lesson.finished if rounds and not 0 < rounds[each] <= own_round]
        # A photo that the start had learnt was learnt whole.
        return lesson.part(later if rounds and 0 < min(filter(None, rounds)) <= own_round else ())

    def set_thresholds(self, lessons: Sequence[Lesson]) -> None:
        journal = self._journal
        for state in journal.states_in_use:
            evaluation, own = self._trials_for(state, lessons), self._predictions(state)
            defaults = {own.class_map[name]: value for name, value in journal.defaults[state].items()}
            usual = {name: max(value, _USUAL_SUGGESTING_THRESHOLD) for name, value in defaults.items()}
            suggesting = fewest_edits_thresholds(evaluation, usual) if evaluation else usual
            self._states.set_thresholds(state, _by_model_class(suggesting, own))
            if state == journal.best:
                unbiased = counting_thresholds(evaluation, defaults) if evaluation else {}
                counting = {name: max(value, _LEAST_COUNTING_THRESHOLD) for name, value in unbiased.items()}
                journal.counting_thresholds = _by_model_class(counting, own) if counting else {}

    def _duel(self, fresh: Sequence[Lesson]) -> None:
        journal = self._journal
        edits = {state: self._edits(state, fresh) for state in journal.states_in_use}
        by_hand = sum(len(part.labels) for part in fresh)
        newest = journal.states_in_use[0]
        if newest != journal.best and journal.rounds[newest]:
            before = edits[journal.best] if journal.best else by_hand
            journal.duels.append([before - edits[newest], by_hand])
        winner = min(edits, key=edits.__getitem__)  # of equals, the newest
        if journal.best or edits[winner] < by_hand:
            journal.best, journal.fallback = winner, None

    def _compare(self, state: str, rival: Run, fresh: Sequence[Lesson], lessons: Sequence[Lesson]) -> None:
        """The rival's thresholds are fitted as ours are, or a threshold would pass for a better model."""
        journal = self._journal
        if journal.rival != rival.id:
            journal.rival, journal.against_rival = rival.id, {}
        recent = {lesson.key: lesson for lesson in [*lessons[-_PHOTOS_FOR_THRESHOLDS:], *fresh]}
        learnt = PhotoIndex(self._project).among(recent, rival.info.trained_on)
        fair = {
            key: (lesson, boxes)
            for key, lesson in recent.items()
            if key not in learnt and (boxes := self._states.boxes(rival, lesson.key)) is not None
        }
        thresholds = Predictions.of(self._project, rival).lowest_thresholds
        if earlier := _evaluate([fair[key] for key in fair.keys() - {part.key for part in fresh}]):
            thresholds = fewest_edits_thresholds(earlier, thresholds)
        for part in fresh:
            if part.key in fair:
                theirs = count_edits(part.labels, part.within(fair[part.key][1].above(thresholds)))
                journal.against_rival[part.key] = [self._edits(state, [part]), theirs]

    def _edits(self, state: str, lessons: Sequence[Lesson]) -> int:
        total, predictions = 0, self._predictions(state)
        for lesson in lessons:
            suggested = predictions.counted(self._states.predict(state, lesson.key))
            total += count_edits(lesson.labels, lesson.within(suggested))
        return total

    def _trials_for(self, state: str, lessons: Sequence[Lesson]) -> Evaluation | None:
        """On each recent photo, the state's own trial, or else that of the state nearest to it.

        A state has learnt all but the last photos, so its forerunners' scores must speak for it.
        """
        rounds, trials = self._journal.rounds, list[tuple[Lesson, Boxes]]()
        for lesson in reversed(lessons):
            tried = self._journal.trials.get(lesson.fingerprint, {})
            alike = [
                other
                for other in tried
                if other in self._states and bool(rounds[other]) == bool(rounds[state])
            ]
            if alike and len(trials) < _PHOTOS_FOR_THRESHOLDS:
                nearest = min(alike, key=lambda other: abs(rounds[other] - rounds[state]))
                if (boxes := self._states.boxes(self._states[nearest], lesson.key)) is not None:
                    trials.append((lesson.part(lesson.finished.intersection(tried[nearest])), boxes))
        return _evaluate(trials)

    def _predictions(self, state: str) -> Predictions:
        return Predictions.of(self._project, self._states[state])


def _evaluate(trials: Sequence[tuple[Lesson, Boxes]]) -> Evaluation | None:
    labels, predicted = [part.labels for part, _ in trials], [part.within(boxes) for part, boxes in trials]
    return evaluate_boxes(labels, predicted) if trials else None


def _by_model_class(thresholds: Mapping[str, float], predictions: Predictions) -> Thresholds:
    return Thresholds({name: thresholds[own] for name, own in predictions.class_map.items()})
