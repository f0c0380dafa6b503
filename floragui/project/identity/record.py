"""What is remembered of one photo."""

import json
from dataclasses import asdict, dataclass, field, replace
from typing import NamedTuple, Self

from floragui.core.pose import Move, Pose, Turn
from floragui.formats.files import FileStamp


@dataclass(frozen=True)
class Past:
    """What has happened to a photo besides moving. Most have none."""

    first: Pose | None = None  # in which its frame and unfinished work are stored
    now: Pose | None = None
    files: dict[str, Pose] = field(default_factory=dict)  # by fingerprint, each file that it has been
    pictures: list[str] = field(default_factory=list)  # their picture fingerprints
    # Label files, by version, that were drawn in an earlier pose; None if on another picture.
    drawn_on: dict[str, Pose | None] = field(default_factory=dict)
    before_turn: Pose | None = None  # and a label file from before `turned_at_ns` was drawn in this one
    turned_at_ns: int = 0
    labelled_as: str = ""  # its key when it last had labels, if it has been renamed since
    perhaps: str = ""  # the id of a missing photo that this may be; a person must say

    @property
    def since_first(self) -> Move | None:
        return Move(self.first, self.now) if self.first and self.now and self.first != self.now else None

    def to_json(self) -> str | None:
        return (
            json.dumps({name: value for name, value in asdict(self).items() if value})
            if self != NO_PAST
            else None
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        stored = json.loads(text)
        for name in stored.keys() & {"first", "now", "before_turn"}:
            stored[name] = _pose(stored[name])
        for name in stored.keys() & {"files", "drawn_on"}:
            stored[name] = {key: pose and _pose(pose) for key, pose in stored[name].items()}
        return cls(**stored)


NO_PAST = Past()


def _pose(stored: list[int]) -> Pose:
    width, height, turn = stored
    return Pose(width, height, Turn(turn))


class Record(NamedTuple):
    id: str  # its first key, with a number added if another photo had that before
    key: str  # where it was last seen
    size: int = 0
    mtime_ns: int = 0
    ctime_ns: int = 0
    fingerprint: str = ""  # of its file; empty until something rests on the photo
    labels: str = ""  # the version of its label file when that was last seen
    # Nothing shows in which pose its work was done, so a person who refits its labels is believed.
    pose_is_guessed: bool = False
    is_missing: bool = False
    past: Past = NO_PAST

    @property
    def stamp(self) -> FileStamp:
        return FileStamp(self.size, self.mtime_ns, self.ctime_ns)

    @property
    def is_plain(self) -> bool:
        """Whether its stored work is right without this record."""
        return self.id == self.key and self.past == NO_PAST

    def at(self, key: str, stamp: FileStamp) -> Self:
        moved = self._replace(key=key, is_missing=False, **stamp._asdict())
        if self.labels and stem_of(key) != stem_of(self.key):
            return moved.with_past(labelled_as=self.past.labelled_as or self.key)
        return moved

    def with_past(self, **changes: object) -> Self:
        return self._replace(past=replace(self.past, **changes))  # type: ignore[arg-type]


def name_of(key: str) -> str:
    return key.rpartition("/")[2].casefold()


def stem_of(key: str) -> str:
    return name_of(key).rpartition(".")[0]
