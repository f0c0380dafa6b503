"""Writes a project's labels in another format, with its photos whole or in quadrants if wanted."""

import posixpath
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np

from floragui.core.boxes import Boxes, areas, clip
from floragui.core.errors import FloraError, Problem
from floragui.core.parallel import in_threads
from floragui.core.progress import SILENT, Progress
from floragui.core.translation import translate
from floragui.formats.files import BadFile
from floragui.formats.labels import class_list, coco, createml, voc, yolo
from floragui.formats.labels.label_file import Size
from floragui.formats.photos.decode import encode_jpeg, read_photo
from floragui.project.discovery.listing import EXPORT_MARKER
from floragui.project.project import Project
from floragui.workflows.exchange.export_plan import Exported, ExportPlan

# However a box lies on the cuts, one tile holds this much of it, so no box is lost.
_LEAST_SHARE = 0.25 - 1e-4


@dataclass(frozen=True)
class ExportResult:
    out: Path
    photos: int
    boxes: int
    problems: list[Problem]


@dataclass(frozen=True)
class _Picture:
    source: Exported
    stem: str
    size: Size
    boxes: Boxes


def export(project: Project, plan: ExportPlan, out: Path, progress: Progress = SILENT) -> ExportResult:
    """Replaces no file. If it fails or is stopped, what it wrote is removed, so no export is incomplete."""
    folder = _NewFiles(out.resolve())
    writer = _Writer(project, plan, folder)
    pictures: list[_Picture] = []
    problems = list(plan.problems)
    try:
        _keep_out_of(project, folder)
        has_photos = plan.options.with_photos or plan.options.quadrants
        written = (
            in_threads(writer.write, plan.photos) if has_photos else (writer.write(p) for p in plan.photos)
        )
        with closing(written):
            for done, result in enumerate(written, 1):
                if isinstance(result, Problem):
                    problems.append(result)
                else:
                    pictures += result
                progress.step(done, len(plan.photos), translate("Export", "Writing"))
        writer.finish(pictures)
    except BaseException as error:
        folder.remove_all()
        if isinstance(error, FileExistsError):
            raise FloraError(f"{error.filename} exists already. Export to a new or empty folder.") from error
        if isinstance(error, OSError):
            raise FloraError(
                f"The export to {out} failed, and was removed: {error.strerror or error}."
            ) from error
        raise
    return ExportResult(folder.root, len(pictures), sum(len(picture.boxes) for picture in pictures), problems)


def cut_into_quadrants(boxes: Boxes, size: Size) -> Iterator[tuple[tuple[int, int, int, int], Boxes]]:
    """Each quadrant in reading order, and its boxes in its own pixels."""
    width, height = size
    for top, bottom in ((0, height // 2), (height // 2, height)):
        for left, right in ((0, width // 2), (width // 2, width)):
            if right > left and bottom > top:
                inside = clip(boxes.xyxy - np.array([left, top] * 2, np.float32), right - left, bottom - top)
                kept = areas(inside) >= _LEAST_SHARE * areas(boxes.xyxy)
                yield (left, top, right, bottom), replace(boxes, xyxy=inside)[kept]


def _keep_out_of(project: Project, folder: "_NewFiles") -> None:
    """An export inside the project must not be taken for more of its photos and labels."""
    if any(home and folder.root.is_relative_to(home) for home in (project.root, project.labels_dir)):
        if folder.root.exists() and any(folder.root.iterdir()):
            raise FloraError(f"{folder.root} is part of the project and not empty. Export to a new folder.")
        folder.write(EXPORT_MARKER, [b"floragui does not look for photos or labels in this folder.\n"])


class _NewFiles:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._files: list[Path] = []
        self._folders: dict[str, Path] = {}
        self._made: list[Path] = []

    def write(self, name: str, pieces: Iterable[bytes]) -> Path:
        parent, _, file_name = name.rpartition("/")
        if parent not in self._folders:
            folder = self.root / parent
            self._made += [missing for missing in (folder, *folder.parents) if not missing.exists()]
            folder.mkdir(parents=True, exist_ok=True)
            self._folders[parent] = folder
        path = self._folders[parent] / file_name
        with path.open("xb") as file:
            self._files.append(path)
            file.writelines(pieces)
        return path

    def remove_all(self) -> None:
        for path in self._files:
            with suppress(OSError):
                path.unlink()
        for path in sorted(self._made, reverse=True):
            with suppress(OSError):
                path.rmdir()


class _Writer:
    def __init__(self, project: Project, plan: ExportPlan, folder: _NewFiles) -> None:
        self._project, self._plan, self._folder = project, plan, folder
        self._format = plan.options.format

    def write(self, photo: Exported) -> list[_Picture] | Problem:
        try:
            pictures = list(self._write_photo(photo))
        except BadFile as error:
            return Problem(photo.key, f"Not exported. {error.reason}")
        for picture in pictures:
            self._write_labels(picture)
        return pictures

    def finish(self, pictures: list[_Picture]) -> None:
        names = self._plan.class_names
        splits = sorted({picture.source.split for picture in pictures})
        if self._format == "coco":
            for split in splits:
                listed = [(self._name(p), p.size, p.boxes) for p in pictures if p.source.split == split]
                self._folder.write(posixpath.join(split, "annotations.json"), coco.write(listed, names))
        elif self._format == "yolo":
            # LabelImg wants a list beside the label files, and trainers want data.yaml.
            for folder in {posixpath.dirname(self._place(picture, "labels")) for picture in pictures}:
                self._folder.write(f"{folder}/classes.txt", [class_list.write_names(names)])
            folders = {split or "train": posixpath.join("images", split) for split in splits}
            described = {"path": self._folder.root.as_posix(), **folders}
            self._folder.write("data.yaml", [class_list.write_yaml(names, described)])

    def _write_photo(self, photo: Exported) -> Iterator[_Picture]:
        whole = _Picture(photo, photo.stem, photo.labels.photo_size, photo.labels.boxes)
        source = self._project.photo_path(photo.key)
        if self._plan.options.quadrants:
            pixels = read_photo(source)
            quadrants = cut_into_quadrants(whole.boxes, whole.size)
            for number, ((left, top, right, bottom), boxes) in enumerate(quadrants, 1):
                tile = _Picture(photo, f"{photo.stem}_q{number}", (right - left, bottom - top), boxes)
                self._new_photo(tile, encode_jpeg(pixels[top:bottom, left:right]))
                yield tile
            return
        if photo.redraw:
            self._new_photo(whole, encode_jpeg(read_photo(source)))
        elif self._plan.options.with_photos:
            # A copy and not a link, as some trainers rewrite photos in place.
            shutil.copyfile(source, self._new_photo(whole, b""))
        yield whole

    def _new_photo(self, picture: _Picture, data: bytes) -> Path:
        return self._folder.write(self._place(picture, "images") + picture.source.suffix, [data])

    def _write_labels(self, picture: _Picture) -> None:
        place, verified = self._place(picture, "labels"), picture.source.labels.verified
        photo = PurePosixPath(self._name(picture))
        match self._format:
            case "voc":
                self._folder.write(f"{place}.xml", [voc.write(picture.boxes, photo, picture.size, verified)])
            case "yolo":
                self._folder.write(
                    f"{place}.txt", [yolo.write(picture.boxes, self._plan.class_names, picture.size)]
                )
            case "createml":
                self._folder.write(f"{place}.json", [createml.write(picture.boxes, photo.name, verified)])

    def _name(self, picture: _Picture) -> str:
        """The photo that the labels refer to: its copy, or else the original."""
        options = self._plan.options
        return (
            picture.stem + picture.source.suffix
            if options.with_photos or options.quadrants
            else picture.source.key
        )

    def _place(self, picture: _Picture, yolo_folder: str) -> str:
        return posixpath.join(
            yolo_folder if self._format == "yolo" else "", picture.source.split, picture.stem
        )
