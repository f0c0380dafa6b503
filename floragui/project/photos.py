"""Which photos are whole, and which are copies of each other."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from floragui.core.errors import Problem
from floragui.core.limits import MEGABYTE
from floragui.core.parallel import in_threads
from floragui.core.progress import SILENT, Progress
from floragui.core.translation import translate
from floragui.formats.files import BadFile
from floragui.formats.labels.label_file import Size
from floragui.formats.photos.decode import CUT_OFF, whole_photo_size
from floragui.formats.photos.fingerprint import photo_fingerprint
from floragui.project.project import Project
from floragui.project.storage.cache import Cache, stamp_of

_PHOTOS_PER_TASK = 8
# Decoding time goes by a file's length, so these bound it at about a second.
_MOST_SUSPECTS, _SUSPECT_BYTES = 100, 150 * MEGABYTE

_Found = dict[str, tuple[Size, str] | BadFile]  # by key: size and fingerprint, or what is wrong


class WholePhotos:
    """Only decoding shows that a JPEG was cut and then given a proper end.

    That is slow, so what any job found by it is remembered for those who only look at the ends.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._damage = Cache(project, "damaged-photos-1", always=True)
        self.known_damaged = {
            key: reason
            for key, stamp, reason, _ in self._damage.load().values()
            if key in project and stamp == stamp_of(project.photo_file(key))
        }

    def size(self, key: str) -> Size:
        """Raises `BadFile` for a photo that is unreadable, ends too early, or is known to be damaged."""
        if key in self.known_damaged:
            raise BadFile(self.known_damaged[key], self._project.photo_path(key))
        if isinstance(found := self._suspects.get(key), BadFile):
            raise found
        return whole_photo_size(self._project.photo_path(key))

    def note_failure(self, key: str, error: BadFile) -> None:
        """For jobs that decode a photo for their own ends, and have just failed to."""
        self._note(key, stamp_of(self._project.photo_file(key)), error)
        self._damage.flush()

    def unreadable(self, keys: Sequence[str]) -> list[Problem]:
        """A quick look, at those known to be damaged and at the shortest. `inspect` misses none."""
        found = self._look(self._shortest(keys), thorough=True).items()
        reasons = self.known_damaged | {
            key: error.reason for key, error in found if isinstance(error, BadFile)
        }
        return [Problem(key, reasons[key]) for key in keys if key in reasons]

    def inspect(
        self, thorough: bool, progress: Progress
    ) -> tuple[dict[str, Size | BadFile], list[list[str]]]:
        """Each photo's size or what is wrong with it, and the groups of identical photos."""
        keys = list(self._project.photos)
        found = {} if thorough else dict(self._suspects)
        found |= self._look([key for key in keys if key not in found], thorough, progress)
        sizes = {key: result if isinstance(result := found[key], BadFile) else result[0] for key in keys}
        return sizes, _groups(
            (key, result[1]) for key in keys if not isinstance(result := found[key], BadFile)
        )

    @cached_property
    def _suspects(self) -> _Found:
        """The labelled photos, decoded. Of too many only the shortest, among which a cut one is likely."""
        return self._look(self._shortest(self._project.labelled_at_opening()), thorough=True)

    def _shortest(self, keys: Iterable[str]) -> list[str]:
        lengths = _lengths(self._project, keys)
        shortest = sorted(lengths, key=lambda key: (lengths[key], key))[:_MOST_SUSPECTS]
        totals = accumulate(lengths[key] for key in shortest)
        return [key for key, total in zip(shortest, totals, strict=True) if total <= _SUSPECT_BYTES]

    def _look(self, keys: Sequence[str], thorough: bool, progress: Progress = SILENT) -> _Found:
        cache = Cache(self._project, "photos-1")
        stored = cache.load() if keys else {}
        stamps = {key: stamp_of(self._project.photo_file(key)) for key in keys}
        found: _Found = {}
        for key, stamp in stamps.items():
            if key in self.known_damaged:
                if not thorough:
                    found[key] = BadFile(self.known_damaged[key], self._project.photo_path(key))
            elif (entry := stored.get(key)) and entry[1] == stamp:
                width, height, fingerprint, decoded = json.loads(entry[2])
                if decoded or not thorough:
                    found[key] = (width, height), fingerprint
        pending = [key for key in stamps if key not in found]
        tasks = (
            pending[start : start + _PHOTOS_PER_TASK] for start in range(0, len(pending), _PHOTOS_PER_TASK)
        )
        try:
            for results in in_threads(lambda keys: {key: self._read(key, thorough) for key in keys}, tasks):
                found |= results
                for key, result in results.items():
                    if isinstance(result, BadFile):
                        self._note(key, stamps[key], result)
                    elif stamp := stamps[key]:
                        cache.add((key, stamp, json.dumps([*result[0], result[1], thorough]), b""))
                        if self.known_damaged.pop(key, None):  # It was the drive that had failed.
                            self._damage.add((key, "", "", b""))
                progress.step(len(found), len(stamps), translate("Check", "Reading photos"))
        finally:
            cache.flush()
            self._damage.flush()
        return found

    def _note(self, key: str, stamp: str | None, error: BadFile) -> None:
        if stamp and error.reason == CUT_OFF:
            self._damage.add((key, stamp, error.reason, b""))

    def _read(self, key: str, thorough: bool) -> tuple[Size, str] | BadFile:
        path = self._project.photo_path(key)
        try:
            return whole_photo_size(path, thorough), photo_fingerprint(path)
        except BadFile as error:
            return error
        except OSError as error:
            return BadFile.from_os(error, path)


def identical_photos(project: Project, keys: Iterable[str]) -> list[list[str]]:
    """Only files that have the same length as another are opened."""
    fingerprints = []
    for key in (key for group in _groups(_lengths(project, keys).items()) for key in group):
        with suppress(OSError):
            fingerprints.append((key, photo_fingerprint(project.photo_path(key))))
    return _groups(fingerprints)


def _lengths(project: Project, keys: Iterable[str]) -> dict[str, int]:
    lengths = {}
    for key in keys:
        with suppress(OSError):
            lengths[key] = os.stat(project.photo_file(key)).st_size  # noqa: PTH116
    return lengths


def _groups(pairs: Iterable[tuple[str, object]]) -> list[list[str]]:
    by_value = defaultdict(list)
    for key, value in pairs:
        by_value[value].append(key)
    return [keys for keys in by_value.values() if len(keys) > 1]
