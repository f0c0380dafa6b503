"""What is known about each photo's file: its size, its fingerprint, and whether it is whole."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Any

from floragui.core.errors import Problem, logged
from floragui.core.limits import MEGABYTE
from floragui.core.parallel import in_threads
from floragui.core.progress import SILENT, Progress
from floragui.core.translation import translate
from floragui.formats.files import BadFile, blaming, stamp_of
from floragui.formats.labels.label_file import Size
from floragui.formats.photos.decode import CUT_OFF, whole_photo_size
from floragui.formats.photos.fingerprint import photo_fingerprint
from floragui.project.project import Project
from floragui.project.storage.cache import Cache, Entry, settled_stamp

_PHOTOS_PER_TASK = 8
# Decoding time goes by a file's length, so these bound it at about a second.
_MOST_SUSPECTS, _SUSPECT_BYTES = 100, 150 * MEGABYTE

# Any of "fingerprint", "size", "decoded" and "damage", as far as some job has needed them.
_Facts = dict[str, Any]


class PhotoIndex:
    """A fact is found when it is first asked for, and cached for as long as the photo's file is unchanged.

    Only decoding shows that a JPEG was cut and then given a proper end. That is slow, so the damage that
    any job meets is remembered for the jobs that only look at a file's two ends.
    """

    def __init__(self, project: Project) -> None:
        self._project = project
        self._cache = Cache(project.state_dir, "photos-2", len(project.photos))

    @cached_property
    def known_damaged(self) -> dict[str, str]:
        """By photo, what is wrong with it."""
        return {
            key: json.loads(facts)["damage"]
            for key, stamp, facts, _ in self._cache.load(mentioning="damage").values()
            if key in self._project and stamp == self._stamp(key)
        }

    def fingerprints(self, keys: Iterable[str]) -> dict[str, str]:
        """Without the photos that cannot be opened."""
        fingerprints = {}
        for key in keys:
            facts = self._recall(key, stamp := self._stamp(key))
            with logged("A photo has no fingerprint", OSError):
                if "fingerprint" not in facts:
                    facts["fingerprint"] = photo_fingerprint(self._project.photo_path(key))
                    self._remember(key, stamp, facts)
                fingerprints[key] = facts["fingerprint"]
        self._cache.flush()
        return fingerprints

    def identical(self, keys: Iterable[str]) -> list[list[str]]:
        """The groups of identical files. Only those that have the same length as another are opened."""
        return _groups(self.fingerprints(key for group in _groups(self._lengths(keys)) for key in group))

    def size(self, key: str) -> Size:
        """Raises `BadFile` for a photo that is unreadable, ends too early, or is known to be damaged."""
        if key in self.known_damaged:
            raise BadFile(self.known_damaged[key], self._project.photo_path(key))
        if isinstance(error := self._suspects.get(key), BadFile):
            raise error
        return whole_photo_size(self._project.photo_path(key))

    def note_failure(self, key: str, error: BadFile) -> None:
        """For jobs that decode a photo for their own ends, and have just failed to."""
        if error.reason == CUT_OFF and (stamp := self._stamp(key)):
            self._cache.add((key, stamp, json.dumps({"damage": error.reason}), b""))
            self._cache.flush(even_if_small=True)

    def unreadable(self, keys: Sequence[str]) -> list[Problem]:
        """A quick look, at those known to be damaged and at the shortest. `inspect` misses none."""
        reasons = dict(self.known_damaged)
        for key, facts in self._examine(self._shortest(keys), thorough=True).items():
            if isinstance(facts, BadFile):
                reasons[key] = facts.reason
            else:
                reasons.pop(key, None)
        return [Problem(key, reasons[key]) for key in keys if key in reasons]

    def inspect(
        self, thorough: bool, progress: Progress
    ) -> tuple[dict[str, Size | BadFile], list[list[str]]]:
        """Each photo's size or what is wrong with it, and the groups of identical photos."""
        keys = list(self._project.photos)
        examined = {} if thorough else dict(self._suspects)
        examined |= self._examine([key for key in keys if key not in examined], thorough, progress)
        whole = {key: facts for key in keys if not isinstance(facts := examined[key], BadFile)}
        sizes: dict[str, Any] = {key: examined[key] for key in keys}
        sizes |= {key: tuple(facts["size"]) for key, facts in whole.items()}
        return sizes, _groups({key: facts["fingerprint"] for key, facts in whole.items()})

    @cached_property
    def _suspects(self) -> dict[str, _Facts | BadFile]:
        """The labelled photos, decoded. Of too many only the shortest, among which a cut one is likely."""
        return self._examine(self._shortest(self._project.labelled_at_opening()), thorough=True)

    def _shortest(self, keys: Iterable[str]) -> list[str]:
        lengths = self._lengths(keys)
        shortest = sorted(lengths, key=lambda key: (lengths[key], key))[:_MOST_SUSPECTS]
        totals = accumulate(lengths[key] for key in shortest)
        return [key for key, total in zip(shortest, totals, strict=True) if total <= _SUSPECT_BYTES]

    def _examine(
        self, keys: Sequence[str], thorough: bool, progress: Progress = SILENT
    ) -> dict[str, _Facts | BadFile]:
        """A thorough look decodes even a photo known to be damaged: it may be the drive that had failed."""
        stamps = {key: self._stamp(key) for key in keys}
        examined: dict[str, _Facts | BadFile] = {}
        for key, stamp in stamps.items():
            facts = self._recall(key, stamp)
            if "damage" in facts and not thorough:
                examined[key] = BadFile(facts["damage"], self._project.photo_path(key))
            elif "size" in facts and (facts["decoded"] or not thorough):
                examined[key] = facts
        pending = [key for key in stamps if key not in examined]
        tasks = (pending[at : at + _PHOTOS_PER_TASK] for at in range(0, len(pending), _PHOTOS_PER_TASK))
        try:
            for results in in_threads(lambda keys: {key: self._read(key, thorough) for key in keys}, tasks):
                examined |= results
                for key, result in results.items():
                    if isinstance(result, BadFile):
                        self.note_failure(key, result)
                    else:
                        self._remember(key, stamps[key], result)
                progress.step(len(examined), len(stamps), translate("Check", "Reading photos"))
        finally:
            self._cache.flush()
        return examined

    def _read(self, key: str, thorough: bool) -> _Facts | BadFile:
        path = self._project.photo_path(key)
        try:
            with blaming(path):
                size = whole_photo_size(path, thorough)
                return {"size": size, "decoded": thorough, "fingerprint": photo_fingerprint(path)}
        except BadFile as error:
            return error

    @cached_property
    def _entries(self) -> dict[str, Entry]:
        return self._cache.load()

    def _recall(self, key: str, stamp: str | None) -> _Facts:
        entry = self._entries.get(key)
        return json.loads(entry[2]) if entry and entry[1] == stamp else {}

    def _remember(self, key: str, stamp: str | None, facts: _Facts) -> None:
        if stamp:
            self._entries[key] = entry = key, stamp, json.dumps(facts), b""
            self._cache.add(entry)

    def _stamp(self, key: str) -> str | None:
        return settled_stamp(self._project.photo_file(key))

    def _lengths(self, keys: Iterable[str]) -> dict[str, int]:
        return {key: stamp.size for key in keys if (stamp := stamp_of(self._project.photo_file(key)))}


def _groups(values: Mapping[str, object]) -> list[list[str]]:
    """The keys that share a value with another."""
    by_value = defaultdict(list)
    for key, value in values.items():
        by_value[value].append(key)
    return [keys for keys in by_value.values() if len(keys) > 1]
