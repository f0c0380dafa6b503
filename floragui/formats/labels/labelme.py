"""LabelMe JSON: one file for a photo, whose shapes are lists of points in pixels. Only ever imported."""

import math
import re
from typing import Any

from floragui.formats.files import BadFile
from floragui.formats.labels.label_file import (
    POLYGONS,
    ParsedLabels,
    class_name,
    number,
    parsed_json,
    refuse_too_many,
    stated_size,
)
from floragui.formats.labels.label_format import LabelFormat

Point = tuple[float, float]


def read(data: bytes) -> ParsedLabels:
    document = parsed_json(data)
    if not (isinstance(document, dict) and isinstance(document.get("shapes"), list)):
        raise BadFile("The JSON is not LabelMe's: it needs a list of shapes.")
    refuse_too_many(len(document["shapes"]))
    content = ParsedLabels(size=stated_size(document.get("imageWidth"), document.get("imageHeight")))
    objects: dict[object, tuple[int, str, list[Point]]] = {}
    for place, shape in enumerate(document["shapes"]):
        try:
            label, points = class_name(shape["label"]), _outline(shape)
            if not label:
                raise ValueError(shape)
        except (KeyError, TypeError, ValueError):
            content.faults[place] = f"shape {place + 1} is not a class name and an area"
            continue
        # Polygons of one group are the visible parts of one object.
        group = shape.get("group_id") if shape.get("shape_type") == "polygon" else None
        identity = place if group is None else (label, str(group))
        _, _, outline = objects.setdefault(identity, (place, label, []))
        outline += points
        if shape.get("shape_type") != "rectangle":
            content.extras.add(POLYGONS)
    for place, label, points in objects.values():
        xs, ys = zip(*points, strict=True)
        try:
            content.add(place, label, [min(xs), min(ys), max(xs), max(ys)])
        except ValueError:
            content.faults[place] = f"shape {place + 1} lies far outside the photo"
    return content


def _outline(shape: dict[str, Any]) -> list[Point]:
    """Points whose bounds are the shape's. Raises ValueError for a dot or a line."""
    points = [(number(x), number(y)) for x, y in shape["points"]]
    if not points or not all(math.isfinite(x + y) for x, y in points):
        raise ValueError(shape)
    match shape.get("shape_type") or "polygon":
        case "rectangle" | "polygon" | "mask" | "rotation":
            return points
        case "circle":
            (x, y), on_edge = points
            radius = math.dist((x, y), on_edge)
            return [(x - radius, y - radius), (x + radius, y + radius)]
    raise ValueError(shape)


FORMAT = LabelFormat(
    name="labelme",
    title="LabelMe",
    suffix=".json",
    signature=re.compile(r'"shapes"\s*:\s*\[|"imageData"\s*:'),
    read_for_import=read,
)
