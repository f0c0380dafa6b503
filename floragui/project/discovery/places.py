"""Keeps labels whose own photo is gone from passing to a photo of the same name in another folder.

Cameras reuse names, so `day1/IMG_0001.xml` must never label `day2/IMG_0001.jpg`. Yet labels may lie in a
folder of their own, such as `my boxes/`. The two are told apart by what the folders are named after.
"""

import re

from floragui.project.discovery.listing import Listing

PHOTO_FOLDERS = frozenset({"images", "jpegimages", "image", "imgs", "img", "photos"})
_ABOUT_LABELS = re.compile(r"label|annot|boxes|xml|voc|yolo|coco|json|txt|标注|标签")
_SPLIT = re.compile(r"\b(train|val|test)(?:ing|id|idation)?(?: ?\d{4})?\b")
_SERIAL = re.compile(r"\d+|(?<= )[a-z]$")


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
    names = (_plain(part) for part in folder.split("/"))
    return [name for name in names if name and name not in PHOTO_FOLDERS and not is_named_for_labels(name)]


def _plain(text: str) -> str:
    """`Valid`, `val` and `val2017` are one split, and `plot_1` and `plot 1` one plot."""
    return _SPLIT.sub(r"\1", " ".join(re.findall(r"[^\W_]+", text.lower())))


def _series(name: str) -> str:
    """The same for `day1` and `day2`, for `plot a` and `plot b`, and for all splits."""
    return _SERIAL.sub("#", _SPLIT.sub("split", name))
