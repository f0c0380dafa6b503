"""What the loop has done so far. Only the worker writes it, and always whole, so a kill loses one round."""

import json
import shutil
from dataclasses import asdict, dataclass, field
from enum import Enum
from pathlib import Path
from typing import Self

from floragui.core.errors import FloraError, logged
from floragui.formats.files import write_atomically
from floragui.formats.models.metadata import read_metadata
from floragui.project.project import Project
from floragui.project.runs.run import Run, RunInfo
from floragui.project.runs.run_file import RunFile

_FOLDER = "learning"
_DUELS_TO_LEVEL_OFF, _BOXES_TO_LEVEL_OFF = 8, 120
_PHOTOS_COMPARED = 6


class Activity(Enum):
    IDLE = "idle"
    LEARNING = "learning"
    ON_BATTERY = "on battery"  # a round is due, and waits for the mains


class StateRun(Run):
    """A state's boxes on the few photos that it was asked about. It never counts."""

    def __init__(self, project: Project, info: RunInfo, labels_read_at: float) -> None:
        super().__init__(project, info, _FOLDER)
        self._labels_read_at = labels_read_at

    @property
    def model_made_at(self) -> float:
        return self._labels_read_at

    def store(self) -> Self:
        self.note(info=self.info.to_json(), labels_read_at=self._labels_read_at)
        return self


@dataclass
class Journal:
    """States go by the ids of their runs. Rounds count from 1, and the start is round 0."""

    rounds: dict[str, int] = field(default_factory=dict)  # the round that made each state
    defaults: dict[str, dict[str, float]] = field(default_factory=dict)  # each one's thresholds, untried
    latest: str | None = None  # the next round goes on from it
    best: str | None = None  # it makes the suggestions
    fallback: str | None = None  # what `best` replaced unjudged, until a new photo decides between them
    started_from: str = ""  # a model's reference
    classes_as_of: float = 0  # the moment of the project's renames that their names are from
    classes: list[str] = field(default_factory=list)  # in the order in which they appeared
    teaching: dict[str, int] = field(default_factory=dict)  # by photo, how many classes there were by then
    taught: dict[str, list[int]] = field(default_factory=dict)  # by fingerprint: each quadrant's round, or 0
    teaching_at_last_round: int = 0
    # By fingerprint and state, the quadrants on which it was tried before it had learnt them.
    trials: dict[str, dict[str, list[int]]] = field(default_factory=dict)
    # The edits that each new state saved against the best before it, and the boxes that it was judged on.
    duels: list[list[int]] = field(default_factory=list)
    rival: str | None = None  # the run that counts, which the loop has to beat
    against_rival: dict[str, list[int]] = field(default_factory=dict)  # by photo, our edits and the rival's
    counting_thresholds: dict[str, float] = field(default_factory=dict)  # of `best`, once it is judged
    effort: dict[str, list[int]] = field(default_factory=dict)  # by photo, the person's edits and boxes

    @classmethod
    def read(cls, project: Project) -> Self:
        """The labels hold all that was learnt from, so a journal that is lost or damaged starts afresh."""
        path = _journal_path(project)
        with logged("Learning starts afresh", OSError, ValueError, TypeError):
            if path.exists():
                journal = cls(**json.loads(path.read_bytes()))
                if all(state in journal.rounds for state in journal.states_in_use):
                    return journal
        return cls()

    @classmethod
    def resume(cls, project: Project) -> Self:
        """For the worker, which also needs the states' files. What is of no more use is removed."""
        journal = cls.read(project)
        with logged("Learning starts afresh", FloraError):
            for state in journal.states_in_use:
                read_metadata(state_model_path(project, journal.rounds[state]))
            if journal.latest and all(state_run(project, state) for state in journal.states_in_use):
                return journal
        shutil.rmtree(learning_folder(project), ignore_errors=True)
        return cls()

    def write(self, project: Project) -> None:
        write_atomically(_journal_path(project), json.dumps(asdict(self)).encode())

    @property
    def states_in_use(self) -> list[str]:
        """The newest first."""
        return [state for state in dict.fromkeys([self.latest, self.best, self.fallback]) if state]

    @property
    def has_levelled_off(self) -> bool:
        """Whether the last rounds together have saved nothing, on enough boxes to tell."""
        total_saved = total_boxes = 0
        for count, (saved, boxes) in enumerate(reversed(self.duels), 1):
            total_saved, total_boxes = total_saved + saved, total_boxes + boxes
            if count >= _DUELS_TO_LEVEL_OFF and total_boxes >= _BOXES_TO_LEVEL_OFF:
                return total_saved <= 0
        return False

    def loses_to(self, run: Run) -> bool:
        return run.id == self.rival and len(self.against_rival) > 1 and not self.beats(run)

    def beats(self, run: Run, margin: float = 0, least_photos: int = 1) -> bool:
        """Whether the loop's suggestions have lately needed fewer edits than the run's, by this share."""
        recent = list(self.against_rival.values())[-_PHOTOS_COMPARED:] if run.id == self.rival else []
        ours, theirs = (sum(pair[side] for pair in recent) for side in (0, 1))
        return len(recent) >= least_photos and ours < (1 - margin) * theirs


def learning_folder(project: Project) -> Path:
    return project.state_dir / _FOLDER


def state_model_path(project: Project, round_number: int) -> Path:
    return learning_folder(project) / f"round-{round_number}.safetensors"


def state_run_path(project: Project, state: str) -> Path:
    return learning_folder(project) / f"{state}.sqlite"


def state_run(project: Project, state: str | None) -> StateRun | None:
    with logged("A learnt state cannot be read", FloraError):
        if state:
            facts = RunFile(state_run_path(project, state)).facts()
            return StateRun(project, RunInfo.from_json(facts["info"]), facts["labels_read_at"])
    return None


def _journal_path(project: Project) -> Path:
    return learning_folder(project) / "journal.json"
