"""Keeps labels whose own photo is gone from passing to a photo of the same name in another folder.

Cameras reuse names, so `day1/IMG_0001.xml` must never label `day2/IMG_0001.jpg`. Yet labels may lie in a
folder of their own, such as `my boxes/`. The two are told apart by what the folders are named after.
"""

import re

from floragui.project.discovery.listing import Listing

PHOTO_FOLDERS = frozenset({"images", "jpegimages", "image", "imgs", "img", "photos"})
# Whole words where a crop's name would match too, as avocado and cocoa do.
_ABOUT_LABELS = re.compile(
    r"[a-z]*(?:label|annot|boxes|xml|yolo|json|txt)[a-z\d]*|(?<![a-z])(?:voc(?:devkit)?|coco)(?![a-z])\d*|标注|标签"
)
_SPLIT = re.compile(r"\b(train|val|test)(?:ing|id|idation)?(?: ?\d{4})?\b")
_SERIAL = re.compile(
    r"\d+|(?<= )[a-z]$|\b(?:north|south|east|west|upper|lower|left|right|spring|summer|autumn|fall|winter"
    r"|january|february|march|april|may|june|july|august|september|october|november|december)\b"
    r"|[东南西北春夏秋冬]"
)
_CAPITAL_INSIDE = re.compile(r"(?<=[a-z])(?=[A-Z]\b)")


class Places:
    """A place is a folder name that says which photos are meant, as `day1` does and `images` does not."""

    def __init__(self, photos: Listing) -> None:
        with_photos = {key.rpartition("/")[0] for key in photos.photos}
        with_labels = {key.rpartition("/")[0] for key in photos.label_files}
        parents = {folder.rpartition("/")[0] for folder in photos.folders}
        self._names = {name for folder in with_photos for name in _names_in(folder)}
        # A folder with nothing left in it has probably lost its photos.
        for emptied in photos.folders.keys() - with_photos - with_labels - parents:
            self._names.update(_names_in(emptied)[-1:])

    def are_apart(self, label_folder: str, photo_folder: str) -> bool:
        """Whether the label folder is named after a place where the photo does not lie."""
        own = _names_in(photo_folder)
        return any(self._is_rival(name, own) for name in _names_in(label_folder) if name not in own)

    def named_in(self, path: str) -> set[str]:
        """The places that a file's folders or name mention, as `instances_train2017.json` does."""
        words = f" {_plain(path)} "
        return {name for name in self._names if f" {name} " in words}

    def _is_rival(self, name: str, own: list[str]) -> bool:
        return name in self._names or _series(name) in map(_series, own)


def places_of(folder: str) -> set[str]:
    return set(_names_in(folder))


def is_named_for_labels(folder: str) -> bool:
    return bool(_ABOUT_LABELS.search(folder.lower()))


def _names_in(folder: str) -> list[str]:
    return [name for part in folder.split("/") if (name := _place_in(part))]


def _place_in(folder_name: str) -> str:
    """`day1`, `day1_labels` and `day1 photos` are one place, and `labels 2` is none."""
    name = _plain(folder_name)
    words = [word for word in _ABOUT_LABELS.sub(" ", name).split() if word not in PHOTO_FOLDERS]
    place = " ".join(words)
    return "" if place != name and place.isdigit() else place


def _plain(text: str) -> str:
    """`Valid`, `val` and `val2017` are one split, and `plot_a` and `plotA` one plot."""
    return _SPLIT.sub(r"\1", " ".join(re.findall(r"[^\W_]+", _CAPITAL_INSIDE.sub(" ", text).lower())))


def _series(name: str) -> str:
    """The same for `day1` and `day2`, for `plot a` and `plot b`, and for all months or splits."""
    return _SERIAL.sub("#", _SPLIT.sub("split", name))
