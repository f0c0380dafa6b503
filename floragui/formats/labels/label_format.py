"""All that the rest of the program knows about a label format."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from floragui.core.boxes import Boxes
from floragui.formats.labels.label_file import LabelContext, LabelFile, ParsedLabels, Size

# Each photo's name and boxes, and the faults that belong to no photo.
Listed = tuple[list[tuple[str, ParsedLabels]], list[str]]
# Each file's path inside an export, and its bytes in pieces.
Files = Iterable[tuple[str, Iterable[bytes]]]


class ExportedPhoto(NamedTuple):
    name: str  # as the labels refer to it
    split: str
    label_folder: str
    size: Size
    boxes: Boxes


@dataclass(frozen=True, kw_only=True)
class LabelFormat:
    name: str  # on the command line and in settings
    title: str
    suffix: str
    signature: re.Pattern[str]  # found near the start of its files
    lacks: tuple[str, ...] = ("difficult", "verified")  # the marks that it has no place for
    whole_pixels: bool = False
    # Reads a file that labels many photos.
    read_collection: Callable[[bytes], Listed] | None = None
    # Reads one photo's file, in a format whose boxes are used only once imported.
    read_for_import: Callable[[bytes], ParsedLabels] | None = None
    # The files that an export's photos share, given the photos, the classes and the export's folder.
    shared_files: Callable[[Sequence[ExportedPhoto], Sequence[str], Path], Files] | None = None
    photo_folder: str = ""  # inside an export
    label_folder: str = ""


@dataclass(frozen=True, kw_only=True)
class EditableFormat(LabelFormat):
    """A format with a file for each photo, which is edited where it lies. No two share a suffix."""

    open: Callable[[bytes, LabelContext], LabelFile]
    write: Callable[[Boxes, LabelContext, bool], bytes]  # a new file, verified or not
    photo_named_in: Callable[[bytes], str] | None = None  # with its folders, if the file gives them
    # Given if files hold numbers from a class list, and not names: the numbers that a file uses.
    class_numbers: Callable[[bytes], set[int]] | None = None
    # A file with this suffix that is named after a photo is its label file, however damaged it is.
    owns_suffix: bool = False
