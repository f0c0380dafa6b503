"""Every label format. Of two label files for one photo, the earlier format's is used, as in LabelImg."""

from pathlib import PurePath

from floragui.core.errors import FloraError
from floragui.formats.labels import coco, createml, labelme, voc, yolo
from floragui.formats.labels.label_format import EditableFormat, LabelFormat

FORMATS: dict[str, LabelFormat] = {
    module.FORMAT.name: module.FORMAT for module in (voc, yolo, coco, createml, labelme)
}
DEFAULT_FORMAT = voc.FORMAT


def editable_formats() -> dict[str, EditableFormat]:
    """By suffix."""
    return {each.suffix: each for each in FORMATS.values() if isinstance(each, EditableFormat)}


def export_formats() -> list[LabelFormat]:
    return [each for each in FORMATS.values() if isinstance(each, EditableFormat) or each.shared_files]


def format_of(path: PurePath) -> EditableFormat:
    """The format of a photo's own label file."""
    formats = editable_formats()
    if path.suffix.lower() not in formats:
        *others, last = (f"{each.suffix} ({each.title})" for each in formats.values())
        raise FloraError(f"{path.name} must end in {', '.join(others)} or {last}.")
    return formats[path.suffix.lower()]
