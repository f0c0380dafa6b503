"""Files that hold labels but are no photo's own: orphans, files for many photos, and other tools' formats."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from floragui.core.errors import Problem
from floragui.core.text import listed
from floragui.formats.files import BadFile
from floragui.formats.labels.sniffing import head_of, is_cvat, is_labelme, resembles_labels, spread_of
from floragui.project.discovery.collection import Collection, read_collection
from floragui.project.discovery.listing import Listing
from floragui.project.discovery.pairing import Pairing, split_key

_ORPHAN = "This label file has no photo of the same name, so its boxes are not used."
_CONFLICT = (
    "A sync service kept this second copy because two people changed the labels at once. "
    "Its boxes are not used. Compare it with the photo's own label file, then remove it."
)
_LABELME = (
    "This is LabelMe's format, whose boxes are used only once imported. "
    "Import its folder, from the File menu or with floragui import."
)
_CVAT = "This is CVAT's own XML, which is not read. Export from CVAT as COCO, Pascal VOC or YOLO."


class Strays:
    """Nothing is opened until it is asked about."""

    def __init__(
        self, files: Listing, pairing: Pairing, photos: Sequence[str], name_of: Callable[[Path | str], str]
    ) -> None:
        self._paths, self._pairing, self._photos, self._name_of = files.label_files, pairing, photos, name_of

    @property
    def problems(self) -> list[Problem]:
        messages = self._pairing.unused | self._orphans
        for label, keys in self._labelme.items():
            # Beside labels that are in use, it is only the same work in a second format.
            if not all(key in self._pairing.label_of or key in self.collections for key in keys):
                messages[label] = _LABELME
        problems = [Problem(self._name_of(self._paths[label]), text) for label, text in messages.items()]
        return problems + self._collections[1]

    @property
    def collections(self) -> dict[str, Collection]:
        """By photo, the COCO or CreateML file that lists it."""
        return self._collections[0]

    @property
    def labelme_files(self) -> dict[str, Path]:
        """By photo."""
        return {keys[0]: Path(self._paths[label]) for label, keys in self._labelme.items() if len(keys) == 1}

    def _head(self, label: str) -> str:
        return head_of(self._paths[label]) or ""

    @cached_property
    def _labelme(self) -> dict[str, list[str]]:
        """Each file and the photos that it fits. A folder of sidecars is passed over after a few of them."""
        return {
            label: self._pairing.photos_named_by(label)
            for group in self._pairing.other_json
            if any(is_labelme(self._head(label)) for label in spread_of(group))
            for label in group
            if is_labelme(self._head(label))
        }

    @cached_property
    def _orphans(self) -> dict[str, str]:
        """Files for one photo that are named after none, each with what to say about it."""
        orphans = self._pairing.orphans
        in_use = {split_key(label)[::2] for label in self._pairing.label_of.values()} if orphans else ()
        messages = {}
        for label in orphans:
            (folder, _, suffix), head = split_key(label), self._head(label)
            if suffix == ".json":
                holds_labels = is_labelme(head)
            elif head.strip():
                holds_labels = resembles_labels(suffix, head)
            else:
                holds_labels = suffix == ".xml" or (folder, suffix) in in_use
            if holds_labels:
                messages[label] = _CONFLICT if "conflict" in label.lower() else _ORPHAN
            elif suffix == ".xml" and is_cvat(head):
                messages[label] = _CVAT
        return messages

    @cached_property
    def _collections(self) -> tuple[dict[str, Collection], list[Problem]]:
        by_photo: dict[str, Collection] = {}
        problems = []
        for label in sorted(self._pairing.orphans):
            folder, _, suffix = split_key(label)
            if suffix != ".json" or (
                (head := self._head(label)).strip() and not resembles_labels(suffix, head)
            ):
                continue
            path = Path(self._paths[label])
            try:
                collection = read_collection(path, self._photos, folder)
            except BadFile as error:
                problems.append(Problem(self._name_of(path), error.reason))
                continue
            faults = collection.faults + [
                f"{key} is also in {by_photo[key].path.name}, which is used"
                for key in collection.contents
                if by_photo.setdefault(key, collection) is not collection
            ]
            if faults:
                problems.append(Problem(self._name_of(path), f"Not used: {listed(faults)}."))
        return by_photo, problems
