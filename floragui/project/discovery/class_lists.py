"""Finds the list that gives the class numbers in a YOLO file their names."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from floragui.core.limits import MAX_CLASS_LIST_BYTES
from floragui.formats.files import BadFile, FileStamp, read_limited, stamp_of, write_atomically
from floragui.formats.labels import class_list
from floragui.project.discovery.listing import Listing

_USUAL_NAMES = ("classes.txt", "data.yaml", "data.yml", "dataset.yaml")
_NOT_A_NAME = re.compile(r"\.(jpe?g|png|tiff?|bmp|txt|xml)\b|(\d[ ,;]+){2}[-.\d]|[{}]", re.IGNORECASE)


class BadClassList(BadFile):
    """A YOLO file cannot be read, through no fault of its own."""


class ClassLists:
    def __init__(self, listings: Sequence[Listing], roots: Sequence[Path], class_file: Path | None) -> None:
        self._roots = roots
        self._class_file = class_file
        self._read: dict[Path, tuple[FileStamp | None, list[str] | str]] = {}
        self._governing: dict[Path, Path] = {}
        files = {file for listing in listings for file in listing.class_lists.values()}
        paths = sorted(map(Path, files), key=lambda path: (_preference(path), len(path.parts), path))
        self.paths = [path for path in paths if self._is_class_list(path)]
        if not (self.paths or class_file or self._above()):
            files = {file for listing in listings for file in listing.possible_class_lists}
            self.paths = [path for path in sorted(map(Path, files)) if self._holds_names(path)]
        self._beside = {path.parent: path for path in reversed(self.paths)}
        if class_file:
            self.names_in(class_file)

    def all_names(self) -> list[str]:
        names = []
        for path in [self._class_file, *self.paths] if self._class_file else self.paths:
            with suppress(BadFile):
                names += self.names_in(path)
        return list(dict.fromkeys(filter(None, names)))

    def possible_paths(self) -> list[Path]:
        return [*self.paths, *([self._class_file] if self._class_file else []), *self._above()]

    def names_in(self, path: Path) -> list[str]:
        """Read again whenever the file has changed, as LabelImg rewrites it at each save."""
        stamp, known = stamp_of(path), self._read.get(path)
        if known is None or known[0] != stamp:
            data = read_limited(path, MAX_CLASS_LIST_BYTES)
            try:
                known = stamp, class_list.read_names(data, _is_yaml(path))
            except BadFile as error:
                known = stamp, error.reason  # Remembered too, as every label file asks.
            self._read[path] = known
        if isinstance(known[1], str):
            raise BadFile(known[1], path)
        return known[1]

    def names_for(self, folder: Path) -> list[str] | None:
        """None if the label files in `folder` have no class list."""
        path = self.list_for(folder)
        try:
            return self.names_in(path) if path else None
        except BadFile as error:
            raise BadClassList(f"Its class list cannot be read. {error}") from error

    def key_point_values_for(self, folder: Path) -> int:
        """By the folder's own list or a data.yaml above it, though a classes.txt may give the names."""
        for path, values in self.key_point_values.items():
            if path == self.list_for(folder) or folder.is_relative_to(path.parent):
                return values
        return 0

    @cached_property
    def key_point_values(self) -> dict[Path, int]:
        by_path = {}
        for path in filter(_is_yaml, self.possible_paths()):
            with suppress(BadFile):  # It is among the project's problems.
                by_path[path] = class_list.key_point_values(read_limited(path, MAX_CLASS_LIST_BYTES))
        return {path: values for path, values in by_path.items() if values}

    def list_for(self, folder: Path) -> Path | None:
        if folder not in self._governing and (path := self._find(folder)):
            self._governing[folder] = path
        return self._governing.get(folder)

    def extend(self, folder: Path, more: Sequence[str]) -> None:
        """Add names at the end, so that every number in use keeps its meaning."""
        path = self.list_for(folder)
        if path and any(path.is_relative_to(root) for root in self._roots):
            data = class_list.with_more_names(read_limited(path, MAX_CLASS_LIST_BYTES), _is_yaml(path), more)
        else:
            # A list outside the project may serve other projects, so this one gets its own.
            known = self.names_for(folder) or []
            data = class_list.write_names([*(name or str(at) for at, name in enumerate(known)), *more])
            path = self._governing[folder] = folder / "classes.txt"
        write_atomically(path, data)
        self._read.pop(path, None)
        if path not in self.paths:
            self.paths.append(path)

    def _find(self, folder: Path) -> Path | None:
        for parent in (folder, *folder.parents):
            if parent in self._beside:
                return self._beside[parent]
            if parent == folder and (folder / "classes.txt").is_file():  # Made since the project opened.
                self.paths.append(folder / "classes.txt")
                return folder / "classes.txt"
        if self._class_file:
            return self._class_file
        with suppress(BadFile):
            if len({tuple(self.names_in(path)) for path in self.paths}) == 1:
                return self.paths[0]
        return next(iter(self._above()), None)

    def _above(self) -> list[Path]:
        """Someone who opens only `train` of a Roboflow export leaves its list outside."""
        above = (parent / "data.yaml" for root in self._roots for parent in root.parents[:2])
        return [path for path in above if path.is_file()]

    def _holds_names(self, path: Path) -> bool:
        """And not boxes, a table or a list of files, which also go by the name of labels.txt."""
        try:
            names = self.names_in(path)
        except BadFile:
            return False
        return bool(names) and not any(map(_NOT_A_NAME.search, names))

    def _is_class_list(self, path: Path) -> bool:
        if not _is_yaml(path) or path.name.lower() in _USUAL_NAMES:
            return True
        try:
            return b"names" in read_limited(path, MAX_CLASS_LIST_BYTES) and bool(self.names_in(path))
        except BadFile:
            return False


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in class_list.YAML_SUFFIXES


def _preference(path: Path) -> int:
    return [*_USUAL_NAMES, path.name.lower()].index(path.name.lower())
