"""Finds a colleague's photos among the project's own. Cameras reuse names, so the picture decides."""

from collections import defaultdict
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from floragui.core.errors import FloraError, logged
from floragui.core.pose import Move, Pose
from floragui.formats.photos.appearance import Appearance
from floragui.formats.photos.fingerprint import photo_fingerprint, picture_fingerprint
from floragui.project.identity.record import stem_of
from floragui.project.project import Project

_MOST_NAMESAKES_DECODED = 30


class Match(NamedTuple):
    key: str  # in the project
    move: Move | None = None  # from their copy to ours, if one was resized or turned


class SamePhotos:
    def __init__(self, project: Project, other: Project) -> None:
        self._project, self._other = project, other
        self._by_stem = defaultdict(list)
        for key in project.photos:
            self._by_stem[stem_of(key)].append(key)

    def find(self, their_key: str) -> Match:
        """Raises `FloraError` if the project has no such photo, or several that fit equally."""
        path = self._other.photo_path(their_key)
        namesakes = sorted(self._by_stem[stem_of(their_key)], key=lambda key: self._nearness(key, their_key))
        namesakes.reverse()
        fingerprint, length = photo_fingerprint(path), path.stat().st_size
        if copies := [key for key in namesakes if self._is_file(key, length, fingerprint)]:
            return Match(self._nearest(copies, their_key))
        theirs = Appearance.read(path)
        candidates = self._by_picture.get(theirs.picture) or namesakes[:_MOST_NAMESAKES_DECODED]
        moves = {}
        for key in candidates:
            with logged("A photo cannot be compared", FloraError):
                ours = Appearance.read(self._project.photo_path(key))
                for turn in theirs.turns_to(ours)[:1]:
                    moves[key] = Move(Pose(theirs.width, theirs.height), Pose(ours.width, ours.height, turn))
        if not moves:
            differs = f" {namesakes[0]} has the same name, but is another picture." if namesakes else ""
            raise FloraError(f"This photo is not in the project.{differs}")
        move = moves[key := self._nearest(list(moves), their_key)]
        return Match(key, None if move.start == move.end else move)

    def _is_file(self, key: str, length: int, fingerprint: str) -> bool:
        path = self._project.photo_path(key)
        with logged("A photo cannot be compared", OSError):
            return path.stat().st_size == length and photo_fingerprint(path) == fingerprint
        return False

    @cached_property
    def _by_picture(self) -> dict[str, list[str]]:
        by_picture = defaultdict(list)
        for key in self._project.photos:
            with logged("A photo cannot be compared", OSError, FloraError):
                by_picture[picture_fingerprint(self._project.photo_path(key))].append(key)
        return by_picture

    def _nearest(self, keys: list[str], their_key: str) -> str:
        nearness = {key: self._nearness(key, their_key) for key in keys}
        best = max(nearness.values())
        nearest = [key for key in keys if nearness[key] == best]
        if len(nearest) > 1:
            raise FloraError(f"The project has this photo more than once: {nearest[0]} and {nearest[1]}.")
        return nearest[0]

    def _nearness(self, key: str, their_key: str) -> tuple[int, bool]:
        """By the folders that agree from the end: whoever was sent `plot1/` has that as their root."""
        ours, theirs = key.casefold().split("/"), f"{self._other.root.name}/{their_key}".casefold().split("/")
        agreeing = takewhile(lambda pair: pair[0] == pair[1], zip(ours[::-1], theirs[::-1], strict=False))
        return len(list(agreeing)), key == their_key
