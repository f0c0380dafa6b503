"""Files that hold labels but are no photo's own: orphans, files for many photos, and other tools' formats."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from floragui.core.errors import Problem
from floragui.core.text import listed
from floragui.formats.files import BadFile
from floragui.formats.labels.label_format import LabelFormat
from floragui.formats.labels.registry import editable_formats
from floragui.formats.labels.sniffing import head_of, sniff, spread_of, why_unread
from floragui.project.discovery.collection import Collection, collection_formats, read_collection
from floragui.project.discovery.listing import Listing
from floragui.project.discovery.pairing import Pairing, split_key

_ORPHAN = "This label file has no photo of the same name, so its boxes are not used."
_CONFLICT = (
    "A sync service kept this second copy because two people changed the labels at once. "
    "Its boxes are not used. Compare it with the photo's own label file, then remove it."
)
_IMPORT_FIRST = (
    "This is {title}'s format, whose boxes are used only once imported. "
    "Import its folder, from the File menu or with floragui import."
)


class Strays:
    """Nothing is opened until it is asked about."""

    def __init__(
        self, files: Listing, pairing: Pairing, photos: Sequence[str], name_of: Callable[[Path | str], str]
    ) -> None:
        self._paths, self._pairing, self._photos, self._name_of = files.label_files, pairing, photos, name_of

    @property
    def problems(self) -> list[Problem]:
        messages = self._pairing.unused | self._orphans
        for file, (label_format, keys) in self._for_import.items():
            # Beside labels that are in use, it is only the same work in a second format.
            if not all(key in self._pairing.file_of or key in self.collections for key in keys):
                messages[file] = _IMPORT_FIRST.format(title=label_format.title)
        problems = [Problem(self._name_of(self._paths[file]), text) for file, text in messages.items()]
        return problems + self._collections[1]

    @property
    def collections(self) -> dict[str, Collection]:
        """By photo, the collection that lists it."""
        return self._collections[0]

    @property
    def files_to_import(self) -> dict[str, tuple[Path, LabelFormat]]:
        """By photo, its file in a format that is used only once imported."""
        return {
            keys[0]: (Path(self._paths[file]), label_format)
            for file, (label_format, keys) in self._for_import.items()
            if len(keys) == 1
        }

    @property
    def has_orphans(self) -> bool:
        return bool(self._orphans)

    def _format_of(self, file: str) -> LabelFormat | None:
        return sniff(split_key(file)[2], head_of(self._paths[file]))

    @cached_property
    def _for_import(self) -> dict[str, tuple[LabelFormat, list[str]]]:
        return {file: named for file, named in self._named_after_photos.items() if named[0].read_for_import}

    @cached_property
    def _named_after_photos(self) -> dict[str, tuple[LabelFormat, list[str]]]:
        """Each file's format and photos. A folder of sidecars is passed over after a few of them."""
        return {
            file: (label_format, self._pairing.photos_named_by(file))
            for group in self._pairing.uneditable
            if any(map(self._format_of, spread_of(group)))
            for file in group
            if (label_format := self._format_of(file))
        }

    @cached_property
    def _orphans(self) -> dict[str, str]:
        """Files for one photo that are named after none, each with what to say about it."""
        orphans = self._pairing.orphans
        in_use = {split_key(file)[::2] for file in self._pairing.file_of.values()} if orphans else ()
        owned = {suffix for suffix, each in editable_formats().items() if each.owns_suffix}
        messages = {}
        for file in orphans:
            (folder, _, suffix), head = split_key(file), head_of(self._paths[file])
            if self._is_collection(suffix, head):
                continue
            if sniff(suffix, head) or (not head.strip() and (suffix in owned or (folder, suffix) in in_use)):
                messages[file] = _CONFLICT if "conflict" in file.lower() else _ORPHAN
            elif reason := why_unread(head):
                messages[file] = reason
        return messages

    @staticmethod
    def _is_collection(suffix: str, head: str) -> bool:
        formats = collection_formats(suffix)
        return sniff(suffix, head) in formats if head.strip() else bool(formats)

    @cached_property
    def _collections(self) -> tuple[dict[str, Collection], list[Problem]]:
        by_photo: dict[str, Collection] = {}
        problems = []
        for file, named_after in self._collection_files():
            path = Path(self._paths[file])
            try:
                collection = read_collection(path, self._photos, self._pairing.places, file, named_after)
            except BadFile as error:
                problems.append(Problem(self._name_of(path), error.reason))
                continue
            faults = list(collection.faults)
            for key, content in collection.contents.items():
                # A file that merely lists a photo gives way to one that has boxes for it.
                if key not in by_photo or by_photo[key].contents[key].may_be_unlabelled:
                    by_photo[key] = collection
                elif not content.may_be_unlabelled:
                    faults.append(f"{key} is also in {by_photo[key].path.name}, which is used")
            if faults:
                problems.append(Problem(self._name_of(path), f"Not used: {listed(faults)}."))
        return by_photo, problems

    def _collection_files(self) -> Iterator[tuple[str, str | None]]:
        """Each with the photo that it is named after. A photo's own file comes before those for many."""
        for file, (label_format, keys) in self._named_after_photos.items():
            if label_format.read_collection:
                yield file, keys[0] if len(keys) == 1 else None
        for file in sorted(self._pairing.orphans):
            suffix = split_key(file)[2]
            if collection_formats(suffix) and self._is_collection(suffix, head_of(self._paths[file])):
                yield file, None
