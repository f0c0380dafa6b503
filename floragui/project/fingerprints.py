"""Photos' fingerprints, remembered so that each photo is opened for its own only once."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from floragui.formats.photos.fingerprint import photo_fingerprint
from floragui.project.project import Project
from floragui.project.storage.cache import Cache, Entry, stamp_of


class Fingerprints:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._cache = Cache(project, "fingerprints-1")

    def of(self, keys: Iterable[str]) -> dict[str, str]:
        """Without the photos that cannot be opened."""
        found = {}
        for key in keys:
            with suppress(OSError):
                found[key] = self._of_one(key)
        self._cache.flush()
        return found

    def _of_one(self, key: str) -> str:
        stamp = stamp_of(self._project.photo_file(key))
        if (entry := self._known.get(key)) and entry[1] == stamp:
            return entry[2]
        fingerprint = photo_fingerprint(self._project.photo_path(key))
        if stamp:
            self._known[key] = entry = key, stamp, fingerprint, b""
            self._cache.add(entry)
        return fingerprint

    @cached_property
    def _known(self) -> dict[str, Entry]:
        return self._cache.load()
