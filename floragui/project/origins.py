"""Each photo's split and source photo, where its path tells what the layout does not."""

import re
from collections.abc import Iterable, Mapping

from floragui.project.layout import Row

SPLIT_FOLDER = re.compile(r"(train|val|test)(?:ing|id|idation|\d{4})?", re.IGNORECASE)

# Roboflow's altered copies of `a.jpg` are `a_jpg.rf.<hash>.jpg`. Our first quadrant of it is `a_q1.jpg`.
_DERIVED = re.compile(r"(.+?)(?:_\w{3,4}\.rf\.[0-9a-f]+(?:_q[1-4])?|_q[1-4])\.\w+")


def with_origins(photos: Iterable[str], rows: Mapping[str, Row]) -> dict[str, Row]:
    """A row for every photo: the layout's, with its blanks filled in from the photo's folder and name."""
    filled = {}
    for key in photos:
        row = rows.get(key) or Row()
        *folders, name = key.split("/")
        splits = [match[1].lower() for match in map(SPLIT_FOLDER.fullmatch, folders) if match]
        source = row.source_photo or key
        if source == key and (derived := _DERIVED.fullmatch(name)):
            source = "/".join([*(part for part in folders if not SPLIT_FOLDER.fullmatch(part)), derived[1]])
        filled[key] = row._replace(split=row.split or (splits[-1] if splits else ""), source_photo=source)
    return filled
