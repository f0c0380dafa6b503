"""The names behind YOLO's class numbers: `classes.txt`, one a line, or `names` in a `data.yaml`."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from floragui.core.limits import MAX_CLASSES
from floragui.formats.files import BadFile, decode_text
from floragui.formats.labels.label_file import class_name

if TYPE_CHECKING:
    from yaml import Node

YAML_SUFFIXES = (".yaml", ".yml")

_MOST_KEY_POINT_VALUES = 3000


def read_names(data: bytes, is_yaml: bool) -> list[str]:
    """Names by class number. A number that has none gets an empty name, so the others keep theirs."""
    text = decode_text(data)
    names = _yaml_names(_yaml_fields(text)) if is_yaml else text.strip().splitlines()
    if len(names) > MAX_CLASSES:
        raise BadFile(f"The class list is over the limit of {MAX_CLASSES:,} classes.")
    return [class_name(name) for name in names]


def key_point_values(yaml_data: bytes) -> int:
    """How many numbers of key points follow each box: `kpt_shape: [17, 3]` gives 51."""
    fields = _yaml_fields(decode_text(yaml_data))
    try:
        points, values_each = (int(item.value) for item in fields["kpt_shape"][1].value)
    except (KeyError, AttributeError, TypeError, ValueError):
        return 0
    return min(max(points * values_each, 0), _MOST_KEY_POINT_VALUES)


def write_names(names: Sequence[str]) -> bytes:
    return "".join(f"{name}\n" for name in names).encode()


def with_more_names(data: bytes, is_yaml: bool, more: Sequence[str]) -> bytes:
    """The file with names added at the end of its list, and all else as it was."""
    text = decode_text(data)
    if not is_yaml:
        line_end = "\r\n" if "\r\n" in text else "\n"
        return line_end.join([*([text.rstrip()] if text.strip() else []), *more, ""]).encode()
    fields = _yaml_fields(text)
    names = [*_yaml_names(fields), *more]
    values = {"names": json.dumps(names, ensure_ascii=False), "nc": str(len(names))}
    for key, (key_node, node) in sorted(fields.items(), key=lambda field: -field[1][0].start_mark.index):
        if key in values:
            text = f"{text[: key_node.end_mark.index]}: {values[key]}{text[_end_of(node) :]}"
    # Anchors and other rare YAML could be spliced wrongly, which would rename every box.
    if _yaml_names(_yaml_fields(text)) != names:
        raise BadFile("A class cannot be added to this list by itself. Add it to `names` by hand.")
    return text.encode()


def write_yaml(names: Sequence[str], folders: dict[str, str]) -> bytes:
    lines = [f"{split}: {json.dumps(folder, ensure_ascii=False)}" for split, folder in folders.items()]
    return "\n".join(
        [*lines, f"nc: {len(names)}", f"names: {json.dumps(names, ensure_ascii=False)}\n"]
    ).encode()


def _yaml_fields(text: str) -> dict[str, tuple["Node", "Node"]]:
    import yaml

    # Only the tree of nodes is built: no tag runs, no alias is expanded, and `no` or `007` stay text.
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        raise BadFile(f"The YAML is damaged ({' '.join(str(error).split())[:200]}).") from error
    pairs = root.value if isinstance(root, yaml.MappingNode) else []
    return {key.value: (key, value) for key, value in pairs if isinstance(key.value, str)}


def _yaml_names(fields: dict[str, tuple["Node", "Node"]]) -> list[str]:
    if "names" not in fields or isinstance(fields["names"][1].value, str):
        raise BadFile("There is no list of `names`.")
    numbered = {}
    for position, item in enumerate(fields["names"][1].value):
        key, name = (item[0].value, item[1].value) if isinstance(item, tuple) else (str(position), item.value)
        if not (isinstance(key, str) and isinstance(name, str) and key.isdecimal() and len(key) < 6):
            raise BadFile("`names` must be a list of names, or class numbers each with a name.")
        numbered[int(key)] = name
    return [numbered.get(class_number, "") for class_number in range(max(numbered, default=-1) + 1)]


def _end_of(node: "Node") -> int:
    """Where a value's text ends. A block's own end mark lies past the comments that follow it."""
    if isinstance(node.value, str) or getattr(node, "flow_style", False):
        return node.end_mark.index
    last = node.value[-1]
    return (last[1] if isinstance(last, tuple) else last).end_mark.index
