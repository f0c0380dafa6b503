"""What the label formats have in common: what a file says, and how it is changed in place."""

import json
import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import PurePath
from typing import Any, NamedTuple

import numpy as np

from floragui.core.limits import MAX_BOXES_PER_PHOTO, MAX_LABEL_FILE_PARTS
from floragui.formats.files import BadFile

Size = tuple[int, int]

POLYGONS, CONFIDENCES, OTHER_FIELDS = "polygons", "confidences", "other fields"

_MAX_NAME_LENGTH = 200
_MAX_COORDINATE = 1e9


class LabelContext(NamedTuple):
    """What a format may need to know besides a file's bytes."""

    photo: PurePath
    size: Size
    classes: Sequence[str] | None = None  # the class list, if the format numbers its classes
    key_point_values: int = 0  # after each box, if the class list says so


@dataclass
class ParsedLabels:
    """One photo's boxes as they are written: in pixels, but perhaps reversed or outside the photo."""

    corners: list[float] | np.ndarray = field(default_factory=list)  # four numbers a box
    label: list[str] = field(default_factory=list)
    difficult: list[bool] = field(default_factory=list)
    # Where each box is among the file's objects or rows, which include those that cannot be read.
    places: list[int] = field(default_factory=list)
    faults: dict[int, str] = field(default_factory=dict)  # by place
    verified: bool = False
    size: Size | None = None
    # What else the file says about its boxes, which a save keeps but an export cannot.
    extras: set[str] = field(default_factory=set)
    # It has entries, or parts of them, that are sound for some other program and mean nothing to us.
    partly_understood: bool = False
    # Listed without boxes by a program that also lists the photos that nobody has looked at.
    may_be_unlabelled: bool = False

    @property
    def xyxy(self) -> np.ndarray:
        return np.asarray(self.corners, np.float64).reshape(-1, 4)

    def add(self, place: int, label: str, corners: Sequence[float], difficult: bool = False) -> None:
        """Raises ValueError for corners that are not ordinary numbers."""
        if not all(abs(value) < _MAX_COORDINATE for value in corners):
            raise ValueError(corners)
        assert isinstance(self.corners, list)
        self.corners.extend(corners)
        self.label.append(label)
        self.difficult.append(difficult)
        self.places.append(place)


@dataclass(frozen=True)
class Change:
    """What to set in one box's record. None leaves that part as it is written."""

    label: str | None = None
    corners: Sequence[float] | None = None
    difficult: bool | None = None


class LabelFile(ABC):
    """A parsed file. A record is one object in the format's own form, with the fields that we do not read."""

    content: ParsedLabels
    context: LabelContext

    @property
    @abstractmethod
    def records(self) -> Sequence[Any]:
        """In the file's order, including those that cannot be read."""

    @abstractmethod
    def changed(self, record: Any, change: Change) -> Any:
        """A changed copy of the record, or a new record if it is None."""

    @abstractmethod
    def rewritten(self, replaced: Mapping[int, Any], added: Sequence[Any], verified: bool) -> bytes:
        """The file with records replaced by place (None removes one) and more added. Call it once."""

    def record_photo_size(self) -> None:  # noqa: B027
        """Make the file state the photo's present size, if the format has a place for that."""


def spliced(items: Sequence[Any], replaced: Mapping[int, Any], added: Sequence[Any]) -> list[Any]:
    removed = {place for place, record in replaced.items() if record is None}
    return [*(replaced.get(place, item) for place, item in enumerate(items) if place not in removed), *added]


@lru_cache(maxsize=4096)
def class_name(text: str) -> str:
    """The name without the space around it. Empty if not every format could hold it."""
    name = unicodedata.normalize("NFC", re.sub(r"\s", " ", text))
    name = name.strip().strip("\ufeff\u200b").strip()
    unfit = any(unicodedata.category(letter) in ("Cc", "Cs") or letter in "\ufffe\uffff" for letter in name)
    return "" if unfit or len(name) > _MAX_NAME_LENGTH else name


def number(value: object) -> float:
    """Raises ValueError. A decimal comma is what programs write on many European computers."""
    return value if isinstance(value, float) else float(str(value).replace(",", "."))


def stated_size(width: object, height: object) -> Size | None:
    """The photo size that a label file records. Tools that do not know it write 0, or nothing."""
    with suppress(ValueError):
        sides = number(width), number(height)
        if all(1 <= side < _MAX_COORDINATE for side in sides):
            return round(sides[0]), round(sides[1])
    return None


def decoded(data: bytes) -> str:
    """Text in UTF-8, or in the UTF-16 that Notepad and PowerShell write."""
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise BadFile("The text is not UTF-8. Open it in Notepad and save it as UTF-8.") from error


def refuse_too_intricate(data: bytes, separators: bytes, limit: int, parts: str) -> None:
    """Each parsed part takes far more memory than its text, so a file's size alone is no bound."""
    if len(data) > limit and sum(map(data.count, separators)) > limit:
        raise BadFile(f"The file is over the limit of {limit:,} {parts}.")


def parsed_json(data: bytes, max_values: int = MAX_LABEL_FILE_PARTS) -> Any:
    refuse_too_intricate(data, b",[{", max_values, "values")
    try:
        return json.loads(decoded(data))
    except (ValueError, RecursionError) as error:
        raise BadFile(f"The JSON is damaged or cut off ({error}).") from error


def refuse_too_many(boxes: int) -> None:
    if boxes > MAX_BOXES_PER_PHOTO:
        raise BadFile(f"There are {boxes:,} boxes on one photo, over the limit of {MAX_BOXES_PER_PHOTO:,}.")
