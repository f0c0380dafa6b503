"""Tells label files from the notes, settings and sidecars that share their extensions."""

import re
from collections.abc import Sequence
from pathlib import Path

from floragui.formats.labels import yolo

_HEAD_BYTES = 4096
_FILES_SAMPLED = 25
_VOC = re.compile(r"<annotation[\s>/]")
_CREATEML_OR_COCO = re.compile(r'"(?:annotations?|images|categories|licenses)"\s*:\s*\[')
_LABELME = re.compile(r'"shapes"\s*:\s*\[|"imageData"\s*:')
_CVAT = re.compile(r"<annotations>\s*<(?:version|meta|image)\b")


def head_of(path: str) -> str | None:
    """The start of a file, good enough to find ASCII words in, even in UTF-16. None if unreadable."""
    try:
        with Path(path).open("rb") as file:
            return file.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    except OSError:
        return None


def resembles_labels(suffix: str, head: str) -> bool:
    if suffix == ".txt":
        return yolo.resembles(head)
    if suffix == ".xml":
        return bool(_VOC.search(head))
    return bool(_CREATEML_OR_COCO.search(head))


def is_labelme(head: str) -> bool:
    return bool(_LABELME.search(head))


def is_cvat(head: str) -> bool:
    return bool(_CVAT.search(head))


def spread_of(files: Sequence[str]) -> Sequence[str]:
    return files[:: -(-len(files) // _FILES_SAMPLED)]


def are_labels(suffix: str, paths: Sequence[str]) -> bool:
    """Whether one folder's files that are named after photos hold labels, judged by a spread of them.

    Judging them together lets a damaged file among sound ones be reported instead of ignored.
    """
    says_nothing = True
    for path in spread_of(paths):
        head = head_of(path) or ""
        if resembles_labels(suffix, head):
            return True
        # So little text may be what is left of a label file.
        says_nothing &= not head.strip() or (suffix == ".json" and head.lstrip().startswith("["))
    return says_nothing
