"""Reads a file that labels many photos, and finds those photos in a project."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from floragui.core.limits import MAX_BOXES_PER_PHOTO, MAX_COLLECTION_BYTES
from floragui.formats.files import BadFile, blaming, read_limited
from floragui.formats.labels.label_file import ParsedLabels
from floragui.formats.labels.label_format import LabelFormat
from floragui.formats.labels.registry import FORMATS
from floragui.formats.labels.sniffing import head_of, sniff
from floragui.project.discovery.listing import as_key
from floragui.project.discovery.photo_names import find_photos

_LONGEST_NAME = 1000
_FULL_PATH = re.compile(r"(\w+:)?/")


@dataclass(frozen=True)
class Collection:
    path: Path
    contents: dict[str, ParsedLabels]  # by photo key
    faults: list[str]


def collection_formats(suffix: str) -> list[LabelFormat]:
    return [each for each in FORMATS.values() if each.suffix == suffix and each.read_collection]


def read_collection(path: Path, photos: Sequence[str], folder: str = "") -> Collection:
    """`folder` is where the file lies in the project, which its photo names may be relative to."""
    suffix = path.suffix.lower()
    # A file too damaged to recognise is still read, so that the reader can say what is wrong with it.
    label_format = sniff(suffix, head_of(path)) or next(iter(collection_formats(suffix)), None)
    with blaming(path):
        if not (label_format and label_format.read_collection):
            titles = " or ".join(each.title for each in FORMATS.values() if each.read_collection)
            raise BadFile(f"This is not a {titles} file. For other formats, give the folder of label files.")
        entries, faults = label_format.read_collection(read_limited(path, MAX_COLLECTION_BYTES))
    known = set(photos)
    # Names in such files are often paths on someone else's computer. They are only ever compared.
    names = [as_key(name).strip().replace("\\", "/")[-_LONGEST_NAME:] for name, _ in entries]
    beside = [posixpath.normpath(posixpath.join(folder, name)) for name in names]
    names = [near if near in known else name for name, near in zip(names, beside, strict=True)]
    fits = find_photos(names, photos)
    # The folders in a full path from another computer say nothing about ours.
    foreign = {name: posixpath.basename(name) for name in names if not fits[name] and _FULL_PATH.match(name)}
    if foreign:
        by_name = find_photos(foreign.values(), sorted(known.difference(*fits.values())))
        fits |= {name: by_name[last_part] for name, last_part in foreign.items()}
    claims = defaultdict(list)
    for name, (_, content) in zip(names, entries, strict=True):
        keys = fits[name]
        if len(keys) != 1:
            faults.append(f"{name} {'fits several photos' if keys else 'is not among the photos'}")
        elif len(content.label) > MAX_BOXES_PER_PHOTO:
            faults.append(f"{keys[0]} is over the limit of {MAX_BOXES_PER_PHOTO:,} boxes")
        else:
            claims[keys[0]].append(content)
    faults += [f"{key} is listed {len(entries)} times" for key, entries in claims.items() if len(entries) > 1]
    return Collection(path, {key: entries[0] for key, entries in claims.items() if len(entries) == 1}, faults)
