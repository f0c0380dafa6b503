"""COCO JSON: one file for many photos, whose boxes are a top left corner and a size in pixels."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from floragui.core.boxes import Boxes
from floragui.formats.files import BadFile
from floragui.formats.labels.label_file import (
    CONFIDENCES,
    OTHER_FIELDS,
    POLYGONS,
    ParsedLabels,
    Size,
    class_name,
    number,
    stated_size,
)

_ANNOTATION = (
    ',\n{"id":%d,"image_id":%d,"category_id":%d,"bbox":[%.7g,%.7g,%.7g,%.7g],"area":%.7g,"iscrowd":0}'
)
_EXTRAS = {
    "segmentation": POLYGONS,
    "score": CONFIDENCES,
    "attributes": OTHER_FIELDS,
    "keypoints": OTHER_FIELDS,
}
_ID = str | int | float


def write(photos: Sequence[tuple[str, Size, Boxes]], names: Sequence[str]) -> Iterator[bytes]:
    """The file in pieces, as it may hold millions of boxes. `names` must hold every class."""
    head = {
        "info": {"description": "Exported by floragui"},
        "licenses": [],
        "categories": [{"id": id_, "name": name} for id_, name in enumerate(names, 1)],
        "images": [
            {"id": id_, "file_name": name, "width": width, "height": height}
            for id_, (name, (width, height), _) in enumerate(photos, 1)
        ],
    }
    yield json.dumps(head)[:-1].encode() + b', "annotations": ['
    written = 0
    for image_id, (_, _, boxes) in enumerate(photos, 1):
        count = len(boxes)
        ids = [np.arange(count) + written + 1, np.full(count, image_id), boxes.with_names(names).class_id + 1]
        corners = boxes.xyxy.astype(float).round(2)
        sizes = corners[:, 2:] - corners[:, :2]
        rows = np.column_stack([*ids, corners[:, :2], sizes, sizes.prod(axis=1)])
        text = _ANNOTATION * count % tuple(rows.ravel().tolist())
        yield (text if written else text[1:]).encode()
        written += count
    yield b"\n]}\n"


def read_all(document: Any) -> tuple[list[tuple[str, ParsedLabels]], list[str]]:
    """Each photo's name and boxes, and the faults that belong to no photo."""
    if not all(isinstance(document.get(part), list) for part in ("images", "annotations", "categories")):
        raise BadFile("The JSON is not COCO: it needs lists of images, annotations and categories.")
    faults: list[str] = []
    categories = _by_id(document["categories"], "name", faults)
    names = {id_: class_name(str(category["name"])) for id_, category in categories.items()}
    images = _by_id(document["images"], "file_name", faults)
    contents = {
        id_: ParsedLabels(size=stated_size(image.get("width"), image.get("height")))
        for id_, image in images.items()
    }
    for place, annotation in enumerate(document["annotations"]):
        image_id = annotation.get("image_id") if isinstance(annotation, dict) else None
        content = contents.get(_id(image_id))
        label = names.get(_id(annotation.get("category_id"))) if content else None
        if content is None:
            faults.append(f"annotation {place + 1} belongs to no image")
        elif not label:
            content.faults[place] = (
                f"annotation {place + 1} has a category that is not listed or has no usable name"
            )
        elif annotation.get("iscrowd") in (1, "1"):
            content.faults[place] = f"annotation {place + 1} marks a crowd, which is not one object"
        else:
            try:
                content.add(place, label, _corners(annotation))
                content.extras.update(extra for field, extra in _EXTRAS.items() if annotation.get(field))
            except (KeyError, TypeError, ValueError):
                content.faults[place] = f"annotation {place + 1} has no box"
    return [(str(images[id_]["file_name"]), content) for id_, content in contents.items()], faults


def _id(value: object) -> str:
    """7, "7" and the 7.0 that a data frame makes of it are one id."""
    return str(value).removesuffix(".0")


def _by_id(entries: list[Any], needed: str, faults: list[str]) -> dict[str, dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    shared = set()
    for entry in entries:
        if not (
            isinstance(entry, dict)
            and isinstance(entry.get("id"), _ID)
            and isinstance(entry.get(needed), _ID)
        ):
            faults.append(f"an entry lacks its id or {needed}")
        elif found.setdefault(_id(entry["id"]), entry)[needed] != entry[needed]:
            shared.add(_id(entry["id"]))
    faults.extend(f"id {id_} has more than one {needed}" for id_ in sorted(shared))
    return {id_: entry for id_, entry in found.items() if id_ not in shared}


def _corners(annotation: dict[str, Any]) -> list[float]:
    if isinstance(box := annotation.get("bbox"), list) and box:
        left, top, width, height = map(number, box)
        return [left, top, left + width, top + height]
    points = [number(value) for polygon in annotation["segmentation"] for value in polygon]
    return [min(points[::2]), min(points[1::2]), max(points[::2]), max(points[1::2])]
