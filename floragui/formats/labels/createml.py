"""CreateML JSON: a list with an entry for each photo, whose boxes are a centre and a size in pixels."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any

from floragui.core.boxes import Boxes
from floragui.core.limits import MAX_COLLECTION_VALUES
from floragui.formats.files import BadFile
from floragui.formats.labels.label_file import (
    OTHER_FIELDS,
    Change,
    LabelContext,
    LabelFile,
    ParsedLabels,
    class_name,
    number,
    parsed_json,
    refuse_too_many,
    spliced,
)
from floragui.formats.labels.label_format import EditableFormat, Listed

Record = dict[str, Any]

_GEOMETRY = ("x", "y", "width", "height")


def write(boxes: Boxes, context: LabelContext, verified: bool = False) -> bytes:
    annotations = [
        {"label": label, "coordinates": _coordinates(corners)}
        for label, corners in zip(boxes.label, boxes.xyxy.tolist(), strict=True)
    ]
    mark = {"verified": True} if verified else {}
    return _dumped([{"image": context.photo.name, **mark, "annotations": annotations}])


def _read_collection(data: bytes) -> Listed:
    entries = _entries(parsed_json(data, MAX_COLLECTION_VALUES))
    return [(_photo_name(entry), _read(entry)) for entry in entries], []


class CreateMlFile(LabelFile):
    def __init__(self, data: bytes, context: LabelContext) -> None:
        self._document, self.context = parsed_json(data), context
        entries = _entries(self._document)
        if len(entries) > 1:
            wanted = context.photo.name.casefold()
            entries = [e for e in entries if PureWindowsPath(_photo_name(e)).name.casefold() == wanted]
        if len(entries) != 1:
            raise BadFile(f"The file lists several photos, and not {context.photo.name} exactly once.")
        self._entry = entries[0]
        self.content = _read(self._entry)

    @property
    def records(self) -> list[Record]:
        return self._entry[_boxes_key(self._entry)]

    def changed(self, record: Record | None, change: Change) -> Record:
        record = dict(record or {})
        if change.label is not None:
            record["label"] = change.label
        if change.corners is not None:
            record["coordinates"] = {**record.get("coordinates", {}), **_coordinates(change.corners)}
        return record

    def rewritten(
        self, replaced: Mapping[int, Record | None], added: Sequence[Record], verified: bool
    ) -> bytes:
        self._entry[_boxes_key(self._entry)] = spliced(self.records, replaced, added)
        if verified != self.content.verified:
            self._entry["verified"] = verified
        return _dumped(self._document)


def _entries(document: Any) -> list[Record]:
    if isinstance(document, dict) and "images" in document:
        raise BadFile("The JSON is COCO, in a folder of CreateML files. Import it, or move it out.")
    entries = document if isinstance(document, list) else [document]
    if not entries or not all(
        isinstance(e, dict) and isinstance(e.get(_boxes_key(e)), list) for e in entries
    ):
        raise BadFile("The JSON is not a CreateML list of photos with their annotations.")
    return entries


def _boxes_key(entry: Record) -> str:
    return "annotation" if "annotation" in entry and "annotations" not in entry else "annotations"


def _photo_name(entry: Record) -> str:
    return str(entry.get("image") or entry.get("imagefilename") or entry.get("imageFilename") or "")


def _read(entry: Record) -> ParsedLabels:
    records = entry[_boxes_key(entry)]
    refuse_too_many(len(records))
    content = ParsedLabels(verified=entry.get("verified") is True)
    for place, record in enumerate(records):
        try:
            x, y, width, height = (number(record["coordinates"][name]) for name in _GEOMETRY)
            label = class_name(str(record["label"])) if isinstance(record["label"], str | int) else ""
            if not label:
                raise ValueError(record)
            content.add(place, label, [x - width / 2, y - height / 2, x + width / 2, y + height / 2])
            if record.keys() - {"label", "coordinates", "type"}:
                content.extras.add(OTHER_FIELDS)
        except (KeyError, TypeError, ValueError):
            content.faults[place] = f"annotation {place + 1} is not a class name and a box"
            content.partly_understood |= _is_other_shape(record)
    return content


def _is_other_shape(record: object) -> bool:
    """Such as a point or a polygon, and not a box that has been damaged."""
    if not isinstance(record, dict):
        return False
    shape = record.get("coordinates")
    is_box = isinstance(shape, dict) and "width" in shape
    return not is_box and bool(shape or record.keys() - {"label", "coordinates"})


def _coordinates(corners: Sequence[float]) -> dict[str, float]:
    left, top, right, bottom = corners
    return {
        "x": round((left + right) / 2, 3),
        "y": round((top + bottom) / 2, 3),
        "width": round(right - left, 3),
        "height": round(bottom - top, 3),
    }


def _dumped(document: Any) -> bytes:
    # ASCII, because LabelImg opens these files in the computer's own code page.
    return json.dumps(document).encode()


FORMAT = EditableFormat(
    name="createml",
    title="CreateML",
    suffix=".json",
    signature=re.compile(r'"annotations?"\s*:\s*\['),
    lacks=("difficult",),
    read_collection=_read_collection,
    open=CreateMlFile,
    write=write,
    photo_named_in=lambda data: _photo_name(_entries(parsed_json(data))[0]),
)
