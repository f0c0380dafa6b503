"""Writes a project's labels in another format, with its photos whole or in quadrants if wanted."""

import posixpath
import shutil
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

import numpy as np

from floragui.core.boxes import Boxes, areas, clip
from floragui.core.errors import FloraError, Problem, logged
from floragui.core.parallel import in_threads
from floragui.core.progress import SILENT, Progress
from floragui.core.translation import translate
from floragui.formats.files import BadFile
from floragui.formats.labels.label_file import LabelContext, Size
from floragui.formats.labels.label_format import EditableFormat, ExportedPhoto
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


def export(project: Project, plan: ExportPlan, out: Path, progress: Progress = SILENT) -> ExportResult:
    """Replaces no file. If it fails or is stopped, what it wrote is removed, so no export is incomplete."""
    folder = _NewFiles(out.resolve())
    writer = _Writer(project, plan, folder)
    pictures: list[ExportedPhoto] = []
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
            with logged("A stopped export left a file", OSError):
                path.unlink()
        for path in sorted(self._made, reverse=True):
            with logged("A stopped export left a folder", OSError):
                path.rmdir()


class _Writer:
    def __init__(self, project: Project, plan: ExportPlan, folder: _NewFiles) -> None:
        self._project, self._plan, self._folder = project, plan, folder
        self._format = plan.options.label_format

    def write(self, photo: Exported) -> list[ExportedPhoto] | Problem:
        """The photo itself, or its quadrants."""
        labels, options = photo.labels, self._plan.options
        source = self._project.photo_path(photo.key)
        try:
            pixels = read_photo(source) if photo.redraw else None
        except BadFile as error:
            return Problem(photo.key, f"Not exported. {error.reason}")
        parts = [(photo.stem, (0, 0, *labels.photo_size), labels.boxes)]
        if options.quadrants:
            quadrants = enumerate(cut_into_quadrants(labels.boxes, labels.photo_size), 1)
            parts = [(f"{photo.stem}_q{number}", area, boxes) for number, (area, boxes) in quadrants]
        written = []
        for stem, (left, top, right, bottom), boxes in parts:
            # The labels refer to the photo's copy, or else to the original.
            name = stem + photo.suffix if photo.redraw or options.with_photos else photo.key
            copy = posixpath.join(self._format.photo_folder, photo.split, name)
            if pixels is not None:
                self._folder.write(copy, [encode_jpeg(pixels[top:bottom, left:right])])
            elif options.with_photos:
                # A copy and not a link, as some trainers rewrite photos in place.
                shutil.copyfile(source, self._folder.write(copy, []))
            size = right - left, bottom - top
            file = posixpath.join(self._format.label_folder, photo.split, stem + self._format.suffix)
            if isinstance(self._format, EditableFormat):
                context = LabelContext(PurePosixPath(name), size, self._plan.class_names)
                self._folder.write(file, [self._format.write(boxes, context, labels.verified)])
            written.append(ExportedPhoto(name, photo.split, posixpath.dirname(file), size, boxes))
        return written

    def finish(self, photos: list[ExportedPhoto]) -> None:
        if self._format.shared_files:
            for name, pieces in self._format.shared_files(photos, self._plan.class_names, self._folder.root):
                self._folder.write(name, pieces)
