"""The values of state format 1. It has no checksums, so only their shape can show that they are garbled."""

from typing import Any

# A list is any number of its one item, a tuple is just these items, and `str` as a key is any key.
_NUMBER = int | float
_BOXES = [(str, (_NUMBER,) * 4, bool)]
_UNITS = [[str]]
_SHAPES: dict[str | tuple[str, str], Any] = {
    "frame": ((_NUMBER, _NUMBER),) * 4,
    "review": {"draft": _BOXES, "dismissed": _BOXES, "done": [int], "models": [str], "accepted": str},
    "class_map": {str: str},
    ("classes", "names"): [str],
    ("classes", "renamed"): {str: str},
    ("training", "last"): {"file": str, "arguments": [str]},
    ("study", "settings"): {
        **dict.fromkeys(["area_m2", "surface_m2", "buds_per_500g"], _NUMBER | None),
        "frame_cm": list | None,
        "cropped_to_frame": bool,
        "weighed": str,
        str: object,
    },
    ("audit", "current"): {
        "groups": [{"date": str, "name": str, "known": _UNITS, "drawn": _UNITS, str: object}],
        "labels": [str],
        "counts": {str: [_NUMBER]},
        str: object,
    },
}


def fits_released_shape(kind: str, key: str, value: Any) -> bool:
    shape = _SHAPES.get((kind, key)) or _SHAPES.get(kind, object)
    # Of all these, only a renaming or a match was ever stored empty.
    return _fits(value, shape) and (value != {} or shape == {str: str})


def _fits(value: Any, shape: Any) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    if isinstance(shape, tuple):
        return isinstance(value, list) and len(value) == len(shape) and all(map(_fits, value, shape))
    if isinstance(shape, dict):
        return isinstance(value, dict) and all(
            _fits(item, shape.get(name, shape.get(str, object))) for name, item in value.items()
        )
    return isinstance(value, shape)
