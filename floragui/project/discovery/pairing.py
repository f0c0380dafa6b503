"""Decides which photo each label file belongs to, and where a photo's first label file goes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PureWindowsPath

from floragui.core.limits import MAX_LABEL_FILE_BYTES
from floragui.formats.files import BadFile, read_limited
from floragui.formats.labels.label_format import EditableFormat
from floragui.formats.labels.registry import editable_formats
from floragui.formats.labels.sniffing import are_labels
from floragui.project.discovery.listing import Listing, as_key

_PHOTO_FOLDERS = frozenset({"images", "jpegimages", "image", "imgs", "img", "photos"})
_LABEL_FOLDERS = frozenset({"labels", "annotations", "label", "annotation"})
_BESIDE, _MIRRORED, _NEARBY, _ANYWHERE = range(4)


def split_key(key: str) -> tuple[str, str, str]:
    """Folder, stem, and lower-case suffix."""
    folder, _, name = key.rpartition("/")
    stem, _, suffix = name.rpartition(".")
    return folder, stem, f".{suffix.lower()}"


def join_key(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


class Pairing:
    """`labels` is the photos' own listing, or that of a separate label folder."""

    def __init__(self, photos: Listing, labels: Listing) -> None:
        self._photos, self._labels = photos, labels
        self.file_of: dict[str, str] = {}
        self.orphans: list[str] = []
        self.unused: dict[str, str] = {}  # label file -> why it is not used
        self.uneditable: list[list[str]] = []  # by folder: named after photos, but in no format that we edit
        self._formats = editable_formats()
        # Stems are compared without case, as Windows does.
        self._by_stem: dict[str, dict[str, list[str]]] = {}
        for key in photos.photos:
            folder, stem, _ = split_key(key)
            self._by_stem.setdefault(stem.lower(), {}).setdefault(folder, []).append(key)
        self._related: dict[str, list[tuple[int, list[str]]]] = {}
        self._pair()

    @cached_property
    def usual_format(self) -> EditableFormat:
        suffixes = Counter(file[file.rfind(".") :].lower() for file in self.file_of.values())
        return self._formats[max(self._formats, key=suffixes.__getitem__)]

    def place_for(self, key: str) -> tuple[str, str]:
        """Folder and stem for a new label file: with its neighbours', where it will be found again."""
        folder, stem, _ = split_key(key)
        namesakes = self._by_stem[stem.lower()]
        home = self._homes.get(folder, self._homes.get(None, folder))
        if len(namesakes) > 1 and self._folders_for(home, namesakes)[1] != [folder]:
            home = folder
        # Of `a.heic` and `a.jpg`, only one can have `a.xml`. The other gets `a.heic.xml`.
        name = key.rpartition("/")[2]
        for place in ((home, stem), (folder, stem)) if key == max(namesakes[folder]) else ():
            if self._taken.get(join_key(*place).lower(), key) == key:
                return place
        return home, name

    def has_twin(self, key: str) -> bool:
        folder, stem, _ = split_key(key)
        return len(self._by_stem[stem.lower()][folder]) > 1

    def photos_named_by(self, file: str) -> list[str]:
        return self._photos_for(*split_key(file)[:2])[1]

    def namesakes_of(self, files: Iterable[str]) -> set[str]:
        """The photos, in any folder, that any of these label files could be named after."""
        stems = {split_key(file)[1].lower() for file in files}
        stems |= {stem.rpartition(".")[0] for stem in stems}  # as in `a.jpg.xml`
        return {key for stem in stems for keys in self._by_stem.get(stem, {}).values() for key in keys}

    def _pair(self) -> None:
        claims: dict[str, list[tuple[tuple[int, int], str]]] = defaultdict(list)
        preference = list(self._formats)
        for file, folder, stem, suffix in self._named_after_photos():
            closeness, keys = self._photos_for(folder, stem)
            if len(keys) > 1:
                keys = self._narrowed(file, keys)
            if len(keys) == 1:
                claims[keys[0]].append(((preference.index(suffix), closeness), file))
            else:
                self.unused[file] = (
                    f"This label file fits {len(keys)} photos, such as {keys[0]} and {keys[1]}, so it is not "
                    "used. Put it beside its own photo, and give that photo a name of its own."
                )
        for key, rivals in claims.items():
            if len(rivals) == 1:
                self.file_of[key] = rivals[0][1]
            else:
                self._settle(key, sorted(rivals))

    def _named_after_photos(self) -> Iterator[tuple[str, str, str, str]]:
        groups = defaultdict(list)
        for file in self._labels.label_files:
            folder, stem, suffix = split_key(file)
            if stem.lower() in self._by_stem or self._by_full_name(stem):
                groups[folder, suffix].append((file, folder, stem, suffix))
            else:
                self.orphans.append(file)
        # Where a class list is in use, even a file that is damaged beyond recognition was meant as labels.
        lists = (*self._labels.class_lists, *self._photos.class_lists)
        has_list = any(key.lower().endswith(("classes.txt", "data.yaml")) for key in lists)
        owned = {suffix for suffix, each in self._formats.items() if each.owns_suffix}
        numbered = {suffix for suffix, each in self._formats.items() if each.class_numbers}
        trusted = owned | numbered if has_list and owned.isdisjoint(suffix for _, suffix in groups) else owned
        for (_, suffix), group in groups.items():
            paths = [self._labels.label_files[file] for file, *_ in group]
            if suffix in trusted or (suffix in self._formats and are_labels(suffix, paths)):
                yield from group
            else:
                self.uneditable.append([file for file, *_ in group])

    def _by_full_name(self, stem: str) -> dict[str, list[str]]:
        """The photos that a file such as `a.jpg.xml` is named after, by folder."""
        name = stem.lower()
        return {
            folder: named
            for folder, keys in self._by_stem.get(name.rpartition(".")[0], {}).items()
            if (named := [key for key in keys if key.rpartition("/")[2].lower() == name])
        }

    def _photos_for(self, folder: str, stem: str) -> tuple[int, list[str]]:
        namesakes = self._by_stem.get(stem.lower()) or self._by_full_name(stem)
        if folder in namesakes:
            return _BESIDE, namesakes[folder]
        closeness, folders = self._folders_for(folder, namesakes)
        return closeness, sorted(key for photo_folder in folders for key in namesakes[photo_folder])

    def _folders_for(self, label_folder: str, namesakes: dict[str, list[str]]) -> tuple[int, list[str]]:
        if label_folder in namesakes:
            return _BESIDE, [label_folder]
        for closeness, folders in self._related_to(label_folder):
            if fitting := [folder for folder in folders if folder in namesakes]:
                return closeness, fitting
        return _ANYWHERE, list(namesakes)

    def _related_to(self, label_folder: str) -> list[tuple[int, list[str]]]:
        """Photo folders whose path differs in one part: `train/images` for `train/labels`."""
        if label_folder not in self._related:
            mirrored, nearby = [], []
            is_photo_folder = self._labels is self._photos and label_folder in self._photo_folders
            for rest, part in () if is_photo_folder else _with_one_part_out(label_folder):
                for folder, photo_part in self._photo_folders_by_rest.get(rest, ()):
                    if part in _LABEL_FOLDERS and photo_part in _PHOTO_FOLDERS:
                        mirrored.append(folder)
                    elif any(rest) and folder not in nearby:
                        nearby.append(folder)
            self._related[label_folder] = [(_MIRRORED, mirrored), (_NEARBY, nearby)]
        return self._related[label_folder]

    @cached_property
    def _photo_folders(self) -> set[str]:
        return {folder for namesakes in self._by_stem.values() for folder in namesakes}

    @cached_property
    def _photo_folders_by_rest(self) -> dict[tuple[str, str], list[tuple[str, str]]]:
        by_rest = defaultdict(list)
        for folder in sorted(self._photo_folders):
            parts = folder.split("/") if folder else []
            with_a_gap = [(("/".join(parts[:at]), "/".join(parts[at:])), "") for at in range(len(parts) + 1)]
            for rest, part in [*_with_one_part_out(folder), *with_a_gap]:
                by_rest[rest].append((folder, part))
        return by_rest

    def _narrowed(self, file: str, keys: list[str]) -> list[str]:
        """Among photos of one folder, the one that the file names, or whose stem has the same case."""
        _, stem, suffix = split_key(file)
        if len({split_key(key)[0] for key in keys}) > 1:
            return keys
        keys = [key for key in keys if split_key(key)[1] == stem] or keys
        if len(keys) > 1 and (photo_named_in := self._formats[suffix].photo_named_in):
            with suppress(BadFile):
                data = read_limited(Path(self._labels.label_files[file]), MAX_LABEL_FILE_BYTES)
                name = as_key(PureWindowsPath(photo_named_in(data)).name).lower()
                return [key for key in keys if key.rpartition("/")[2].lower() == name] or keys
        return keys

    def _settle(self, key: str, rivals: list[tuple[tuple[int, int], str]]) -> None:
        (best_rank, best), (second_rank, second) = rivals[:2]
        if best_rank != second_rank:
            self.file_of[key] = best
        for rank, file in rivals:
            if rank == best_rank == second_rank:
                self.unused[file] = (
                    f"Both this file and {second if file == best else best} could be the labels of {key}, "
                    "so neither is used. Remove one, or choose the label folder."
                )
            # The same labels in a second format are common and harmless; a second copy is not.
            elif file != best and rank[0] == best_rank[0]:
                self.unused[file] = f"This label file is not used, because {key} has a closer one: {best}."

    @cached_property
    def _homes(self) -> dict[str | None, str]:
        """Photo folder -> the folder that holds most of its label files. None stands for any other."""
        pairs = Counter(
            (key.rpartition("/")[0], file.rpartition("/")[0]) for key, file in self.file_of.items()
        )
        homes: dict[str | None, str] = {}
        for (photo_folder, label_folder), _ in pairs.most_common():
            homes.setdefault(photo_folder, label_folder)
        shared = set(homes.values())
        if self._labels is not self._photos:
            if shared <= {""}:
                homes[None] = ""
            return homes
        if len(shared) == 1 and not shared & self._photo_folders:
            homes[None] = shared.pop()
        for label_folder in sorted(self._labels.folders):
            for photo_folder in self._related_to(label_folder)[0][1]:
                homes.setdefault(photo_folder, label_folder)
        return homes

    @cached_property
    def _taken(self) -> dict[str, str]:
        """Lower-case folder and stem of each label file -> its photo, or '' if it is not used."""
        owners = [
            *((file, key) for key, file in self.file_of.items()),
            *((file, "") for file in self.unused),
        ]
        return {file.rpartition(".")[0].lower(): key for file, key in owners}


def _with_one_part_out(folder: str) -> Iterator[tuple[tuple[str, str], str]]:
    parts = folder.split("/") if folder else []
    for at, part in enumerate(parts):
        yield ("/".join(parts[:at]), "/".join(parts[at + 1 :])), part.lower()
