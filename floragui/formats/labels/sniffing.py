"""Tells label files from the notes, settings and sidecars that share their extensions."""

import re
from collections.abc import Sequence
from pathlib import Path

from floragui.formats.labels.label_format import LabelFormat
from floragui.formats.labels.registry import FORMATS

_HEAD_BYTES = 4096
_FILES_SAMPLED = 25
_CVAT = re.compile(r"<annotations>\s*<(?:version|meta|image)\b")


def head_of(path: str | Path) -> str:
    """The start of a file, good enough to find ASCII words in, even in UTF-16. Empty if unreadable."""
    try:
        with Path(path).open("rb") as file:
            return file.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    except OSError:
        return ""


def sniff(suffix: str, head: str) -> LabelFormat | None:
    return next((f for f in FORMATS.values() if f.suffix == suffix and f.signature.search(head)), None)


def why_unread(head: str) -> str | None:
    """What to tell the user about labels in a format that is known but not read."""
    if _CVAT.search(head):
        return "This is CVAT's own XML, which is not read. Export from CVAT as COCO, Pascal VOC or YOLO."
    return None


def spread_of(files: Sequence[str]) -> Sequence[str]:
    return files[:: -(-len(files) // _FILES_SAMPLED)]


def are_labels(suffix: str, paths: Sequence[str]) -> bool:
    """Whether one folder's files that are named after photos hold labels, judged by a spread of them.

    Judging them together lets a damaged file among sound ones be reported instead of ignored.
    """
    says_nothing = True
    for path in spread_of(paths):
        head = head_of(path)
        if (label_format := sniff(suffix, head)) and not label_format.read_for_import:
            return True
        # So little text may be what is left of a label file.
        says_nothing &= not head.strip() or (suffix == ".json" and head.lstrip().startswith("["))
    return says_nothing
