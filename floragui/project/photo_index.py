"""Which photos are whole, and which are copies of each other."""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from floragui.core.errors import Problem
from floragui.core.limits import MEGABYTE
from floragui.core.parallel import in_threads
from floragui.formats.bad_file import BadFile
from floragui.formats.fingerprint import photo_fingerprint
from floragui.formats.label_file import Size
from floragui.formats.photos import CUT_OFF, whole_photo_size
from floragui.project.cache import Cache, stamp_of
from floragui.project.folder import Project

OnProgress = Callable[[int, int], None]

_PHOTOS_PER_TASK = 8
# Decoding time goes by a file's length, so these bound it at a fraction of a second.
_MOST_SUSPECTS, _SUSPECT_BYTES = 50, 16 * MEGABYTE


class WholePhotos:
    """Decoding every photo is slow, so what it found is remembered for those who only look at the ends."""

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
        return whole_photo_size(self._project.photo_path(key), thorough=key in self._suspects)

    def unreadable(self, keys: Sequence[str]) -> Iterator[Problem]:
        """A quick look, at those known to be damaged and at the shortest. `inspect` misses none."""
        chosen = {*self.known_damaged, *self._shortest(keys)}
        for key in filter(chosen.__contains__, keys):
            try:
                self.size(key)
            except BadFile as error:
                yield Problem(key, error.reason)

    @cached_property
    def _suspects(self) -> set[str]:
        """A labelled photo that was cut and given a proper end is likely among these."""
        return self._shortest(self._project.labelled_at_opening())

    def _shortest(self, keys: Iterable[str]) -> set[str]:
        lengths = _lengths(self._project, keys)
        shortest = sorted(lengths, key=lambda key: (lengths[key], key))[:_MOST_SUSPECTS]
        totals = accumulate(lengths[key] for key in shortest)
        return {key for key, total in zip(shortest, totals, strict=True) if total <= _SUSPECT_BYTES}

    def inspect(
        self, thorough: bool, on_progress: OnProgress
    ) -> tuple[dict[str, Size | BadFile], list[list[str]]]:
        """Each photo's size or what is wrong with it, and the groups of identical photos."""
        project = self._project
        cache = Cache(project, "photos-1")
        stored = cache.load()
        stamps = {key: stamp_of(project.photo_file(key)) for key in list(project.photos)}
        found: dict[str, tuple[Size, str] | BadFile] = {}
        for key, stamp in stamps.items():
            if (entry := stored.get(key)) and entry[1] == stamp and key not in self.known_damaged:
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
                    if (stamp := stamps[key]) is None:
                        continue
                    if not isinstance(result, BadFile):
                        cache.add((key, stamp, json.dumps([*result[0], result[1], thorough]), b""))
                    elif result.reason == CUT_OFF:
                        self._damage.add((key, stamp, result.reason, b""))
                on_progress(len(found), len(stamps))
        finally:
            cache.flush()
            self._damage.flush()
        sizes = {key: result if isinstance(result := found[key], BadFile) else result[0] for key in stamps}
        return sizes, _groups(
            (key, result[1]) for key in stamps if not isinstance(result := found[key], BadFile)
        )

    def _read(self, key: str, thorough: bool) -> tuple[Size, str] | BadFile:
        path = self._project.photo_path(key)
        try:
            size = whole_photo_size(path, thorough=True) if thorough else self.size(key)
            return size, photo_fingerprint(path)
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
