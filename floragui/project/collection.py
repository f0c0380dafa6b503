"""Reads a COCO or CreateML file that labels many photos, and finds those photos in a project."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from floragui.core.limits import MAX_BOXES_PER_PHOTO, MAX_COLLECTION_BYTES
from floragui.formats import coco, createml
from floragui.formats.bad_file import BadFile
from floragui.formats.label_file import Content, parsed_json
from floragui.formats.limited import read_limited
from floragui.project.listing import as_key
from floragui.project.pairing import split_key


@dataclass(frozen=True)
class Collection:
    path: Path
    contents: dict[str, Content]  # by photo key
    faults: list[str]


def read_collection(path: Path, photos: Iterable[str], folder: str = "") -> Collection:
    """`folder` is where the file lies in the project, which its photo names may be relative to."""
    try:
        document = parsed_json(read_limited(path, MAX_COLLECTION_BYTES))
        is_coco = isinstance(document, dict) and "image" not in document
        entries, faults = coco.read_all(document) if is_coco else (createml.read_all(document), [])
    except BadFile as error:
        raise BadFile(error.reason, path) from error
    except MemoryError as error:
        raise BadFile("There is not enough free memory to read the file. Split it.", path) from error
    finder = _PhotoFinder(photos)
    claims = defaultdict(list)
    for name, content in entries:
        keys = finder.photos_for(name, folder)
        if len(keys) != 1:
            faults.append(f"{as_key(name)} {'fits several photos' if keys else 'is not among the photos'}")
        elif len(content.labels) > MAX_BOXES_PER_PHOTO:
            faults.append(f"{keys[0]} is over the limit of {MAX_BOXES_PER_PHOTO:,} boxes")
        else:
            claims[keys[0]].append(content)
    faults += [f"{key} is listed {len(found)} times" for key, found in claims.items() if len(found) > 1]
    return Collection(path, {key: found[0] for key, found in claims.items() if len(found) == 1}, faults)


class _PhotoFinder:
    """Names in such files are often paths on someone else's computer. They are only ever compared."""

    def __init__(self, photos: Iterable[str]) -> None:
        self._by_path: dict[str, list[str]] = defaultdict(list)
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        for key in photos:
            self._by_path[key.lower()].append(key)
            self._by_stem[split_key(key)[1].lower()].append(key)
            for ending in _endings(key.lower()):
                self._by_ending[ending].append(key)

    def photos_for(self, name: str, folder: str) -> list[str]:
        name = as_key(name).strip().replace("\\", "/").lower()[-1000:]
        if beside := self._by_path.get(posixpath.normpath(posixpath.join(folder.lower(), name))):
            return beside
        for ending in _endings(name):
            if keys := self._by_ending.get(ending):
                return keys
        return self._by_stem.get(split_key(name)[1], [])


def _endings(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
