"""Tells label files from the notes, settings and sidecars that share their extensions."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from floragui.formats.labels.label_format import EditableFormat, LabelFormat
from floragui.formats.labels.registry import FORMATS

_HEAD_BYTES, _LONG_HEAD_BYTES = 4096, 4_000_000
_FILES_SAMPLED = 25
_ROOT_ELEMENT = re.compile(r"\A\s*(?:<[?!][^>]*>\s*)*<([\w:.-]+)[\s/>]")
_SIDECAR_ROOT = re.compile(r"meta|xmp|rdf|exif|pamdataset|dimap|^isd$|camera|gpx|kml", re.IGNORECASE)
_CVAT = re.compile(r"<annotations>\s*<(?:version|meta|image)\b")


def head_of(path: str | Path) -> str:
    """The start of a file, good enough to find ASCII words in, even in UTF-16. Empty if unreadable."""
    try:
        with Path(path).open("rb") as file:
            head = _as_ascii(file.read(_HEAD_BYTES))
            # A JSON object may open with notes of any length, so its end is looked at too.
            if head.lstrip().startswith("{") and not sniff(".json", head):
                head += _as_ascii(file.read(_LONG_HEAD_BYTES))
                file.seek(max(file.tell(), file.seek(0, os.SEEK_END) - _LONG_HEAD_BYTES))
                head += _as_ascii(file.read())
            return head
    except OSError:
        return ""


def _as_ascii(data: bytes) -> str:
    return data.replace(b"\0", b"").decode("ascii", "ignore")


def sniff(suffix: str, head: str) -> LabelFormat | None:
    return next((f for f in FORMATS.values() if f.suffix == suffix and f.signature.search(head)), None)


def why_unread(head: str) -> str | None:
    """What to tell the user about labels in a format that is known but not read."""
    if _CVAT.search(head):
        return "This is CVAT's own XML, which is not read. Export from CVAT as COCO, Pascal VOC or YOLO."
    return None


def spread_of(files: Sequence[str], most: int = _FILES_SAMPLED) -> Sequence[str]:
    return files[:: max(-(-len(files) // most), 1)]


def sidecars_among(paths: Sequence[str], has_whole_name: bool) -> list[str]:
    """The XML that GIS programs and cameras keep beside photos, mostly under the whole name: `a.tif.xml`."""

    def is_sidecar(path: str) -> bool:
        root = _ROOT_ELEMENT.match(head_of(path))
        if root is None or "annotation" in root[1].lower():
            return False
        return has_whole_name or bool(_SIDECAR_ROOT.search(root[1]))

    # Every opening of a project pays for these looks, so a folder of label files gets only a few.
    if has_whole_name or any(map(is_sidecar, spread_of(paths, 4))):
        return list(filter(is_sidecar, paths))
    return []


def editable_among(suffix: str, paths: Sequence[str]) -> Sequence[str]:
    """Of one folder's files that are named after photos, those to open as their label files.

    They are judged together, by a spread of them, so that a damaged file among sound ones is reported
    instead of ignored.
    """
    heads = [head_of(path) for path in spread_of(paths)]
    formats = [label_format for head in heads if (label_format := sniff(suffix, head))]
    if not formats:
        # So little text may be what is left of a label file.
        remnants = ("", "[") if suffix == ".json" else ("",)
        return paths if all(head.lstrip()[:1] in remnants for head in heads) else []
    if all(isinstance(label_format, EditableFormat) for label_format in formats):
        return paths
    return [path for path in paths if isinstance(sniff(suffix, head_of(path)), EditableFormat)]
