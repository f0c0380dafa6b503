"""Changes label files. Each change is atomic, checks that nobody else made one, and keeps the old file."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np

from floragui.core.boxes import Boxes
from floragui.core.errors import FloraError
from floragui.core.limits import MAX_LABEL_FILE_BYTES
from floragui.formats import createml, voc, yolo
from floragui.formats.atomic import write_atomically
from floragui.formats.bad_file import BadFile
from floragui.formats.label_file import Change, LabelFile, Size, class_name, refuse_too_many
from floragui.formats.limited import read_limited
from floragui.formats.photos import photo_size
from floragui.project.folder import Project
from floragui.project.history import EarlierVersion, keep_version
from floragui.project.labels import Labels, as_shown, labels_in, parse, read_labels, version_of

_UNHELD = {".xml": (), ".txt": ("difficult", "verified"), ".json": ("difficult",)}
_SAME_PIXELS = 1e-3
_PHOTOS_REMEMBERED = 100


class ChangedOutside(FloraError):
    """Another program or person changed the label file after it was read. Nothing was written."""


def save_labels(
    project: Project,
    key: str,
    boxes: Boxes,
    *,
    verified: bool,
    based_on: Labels | None,
    source_rows: Sequence[int] | np.ndarray | None = None,
) -> Labels:
    """Make the photo's label file say `boxes`, in their order, and keep all else in it.

    `source_rows[i]` is the box of `based_on` that box i came from, or -1. Without it, boxes are known
    by their corners. A box that comes back after being deleted or changed gets its old record back.
    """
    with changing(project, key, based_on.version if based_on else None) as (path, old):
        size = photo_size(project.photo_path(key))
        boxes = _fit_to_save(boxes, size)
        if old is None:
            data = _new_file(project, key, path, boxes, verified, size)
        else:
            file = parse(project, key, path, old, size)
            if isinstance(file, yolo.YoloFile):
                file.names = _names_including(project, path, boxes)
            data = _edited(file, boxes, verified, source_rows, size, _memory(project, key), path) or old
        saved = labels_in(project, key, path, data, size)
        replace_file(project, key, path, old, data)
        return saved


def save_copy(project: Project, key: str, boxes: Boxes, verified: bool, path: Path) -> None:
    """Write the boxes to a file of the user's choosing, in the format that its extension names."""
    if path.suffix.lower() not in _UNHELD:
        raise FloraError(f"{path.name} must end in .xml (Pascal VOC), .txt (YOLO) or .json (CreateML).")
    size = photo_size(project.photo_path(key))
    write_atomically(path, _new_file(project, key, path, _fit_to_save(boxes, size), verified, size))


def delete_labels(project: Project, key: str, *, based_on: Labels | None) -> None:
    """Make the photo unlabelled again. The file is kept among its earlier versions."""
    with changing(project, key, based_on.version if based_on else None) as (path, old):
        replace_file(project, key, path, old, None)


def read_version(project: Project, key: str, earlier: EarlierVersion) -> Labels:
    path = Path(project.label_file(key) or project.new_label_path(key)).with_suffix(earlier.suffix)
    return labels_in(project, key, path, earlier.data())


def restore_version(project: Project, key: str, earlier: EarlierVersion) -> Labels:
    """Put an earlier file back, byte for byte. The present one is kept in turn, even if unreadable."""
    labels, data = read_version(project, key, earlier), earlier.data()
    own = project.label_file(key)
    with changing(project, key, current_version(project, key)) as (path, old):
        target = path if path.suffix.lower() == earlier.suffix else path.with_suffix(earlier.suffix)
        if target != path and target.exists():
            replace_file(project, key, target, read_limited(target, MAX_LABEL_FILE_BYTES), data)
        else:
            replace_file(project, key, target, old if target == path else None, data)
        if own and target != path:
            replace_file(project, key, path, old, None)
    return labels


def cannot_hold(project: Project, key: str) -> tuple[str, ...]:
    """Which of "difficult" and "verified" the photo's label file has no place for."""
    return _UNHELD[Path(project.label_file(key) or project.new_label_path(key)).suffix.lower()]


def current_version(project: Project, key: str) -> str | None:
    """The version that is on disk now, without parsing it."""
    if own := project.label_file(key):
        return version_of(read_limited(Path(own), MAX_LABEL_FILE_BYTES))
    labels = read_labels(project, key)
    return labels.version if labels else None


@contextmanager
def changing(project: Project, key: str, expected_version: str | None) -> Iterator[tuple[Path, bytes | None]]:
    """The photo's own label file and its bytes (None if it is yet to be made), if they are as expected."""
    project.require_writable()
    with project.saving:
        own = project.label_file(key)
        path = Path(own) if own else project.new_label_path(key)
        old = read_limited(path, MAX_LABEL_FILE_BYTES) if own else None
        if (current_version(project, key) if old is None else version_of(old)) != expected_version:
            raise ChangedOutside(f"{path.name} was changed by another program or person since it was read.")
        yield path, old


def replace_file(project: Project, key: str, path: Path, old: bytes | None, new: bytes | None) -> None:
    """None stands for no file."""
    if new == old:
        return
    if new is not None and len(new) > MAX_LABEL_FILE_BYTES:
        raise FloraError(f"{path.name} would be over the size limit for a label file, and was not saved.")
    if old is not None:
        keep_version(project, key, old, version_of(old), path.suffix)
    # Looked at once more, since parsing and keeping the old file gave another program time to write.
    if (read_limited(path, MAX_LABEL_FILE_BYTES) if path.exists() else None) != old:
        raise ChangedOutside(f"{path.name} was changed by another program or person during the save.")
    if new is not None:
        write_atomically(path, new)
        project.saved_versions[key] = version_of(new)
        return
    try:
        path.unlink()
    except OSError as error:
        raise FloraError(f"{path.name} could not be removed: {error.strerror}.") from error


def _fit_to_save(boxes: Boxes, size: Size) -> Boxes:
    refuse_too_many(len(boxes))
    for name in boxes.counts():
        if not class_name(name):
            raise FloraError(
                f"{name[:40]!r} cannot be a class name: it is empty, too long, or not plain text."
            )
    shown, visible = as_shown(boxes.xyxy, size)
    if not visible.all():
        raise FloraError("A box that has no area or lies outside the photo cannot be saved.")
    return Boxes.of(shown, map(class_name, boxes.labels), difficult=boxes.difficult)


def _new_file(project: Project, key: str, path: Path, boxes: Boxes, verified: bool, size: Size) -> bytes:
    photo = project.photo_path(key)
    match path.suffix.lower():
        case ".txt":
            return yolo.write(boxes, _names_including(project, path, boxes), size)
        case ".json":
            return createml.write(boxes, photo.name, verified)
        case _:
            return voc.write(boxes, photo, size, verified)


def _names_including(project: Project, path: Path, boxes: Boxes) -> list[str]:
    """The class list of a YOLO file, after adding the classes of `boxes` that it lacks."""
    lists = project.class_lists
    names = lists.names_for(path.parent) or []
    if all(name in names for name in boxes.names):
        return names
    # Rows whose number is past the end of the list must not turn into the new class.
    highest = len(names) - 1
    governing = lists.list_for(path.parent)
    for other in map(Path, filter(None, map(project.label_file, project.photos))):
        if other.suffix.lower() == ".txt" and lists.list_for(other.parent) == governing:
            with suppress(BadFile):
                highest = max([highest, *yolo.class_numbers(read_limited(other, MAX_LABEL_FILE_BYTES))])
    more = [str(number) for number in range(len(names), highest + 1)]
    lists.extend(path.parent, more + [name for name in boxes.names if name not in names + more])
    return lists.names_for(path.parent) or []


def _memory(project: Project, key: str) -> dict[Any, Any]:
    """The records that recent saves of this photo replaced, by format, class and corners."""
    remembered = project.replaced_records
    remembered[key] = remembered.pop(key, {})
    if len(remembered) > _PHOTOS_REMEMBERED:
        del remembered[next(iter(remembered))]
    return remembered[key]


def _edited(
    file: LabelFile,
    boxes: Boxes,
    verified: bool,
    source_rows: Sequence[int] | np.ndarray | None,
    size: Size,
    memory: dict[Any, Any],
    path: Path,
) -> bytes | None:
    """None if the file already says all this."""
    content = file.content
    shown, visible = as_shown(content.xyxy, size)
    old = Boxes.of(shown, content.labels, difficult=content.difficult)[visible]
    places = np.array(content.places, int)[visible].tolist()
    unheld = _UNHELD[path.suffix.lower()]
    wanted = _rows(boxes, keep_difficult="difficult" not in unheld)
    had = _rows(old, keep_difficult=True)
    sources = _sources(had, wanted, source_rows)

    records = []
    for row, source in zip(wanted, sources, strict=True):
        before, record = (had[source], file.records[places[source]]) if source >= 0 else (None, None)
        if row != before:
            remembered = memory.get(_memory_key(path, row))
            if remembered and (before is None or remembered[0] == row):
                before, record = remembered
            if (change := _change(before, row)) != Change():
                record = file.changed(record, change)
        records.append(record)

    # Kept boxes fill their old places in the new order, so comments and unreadable objects stay put.
    kept = sorted(places[source] for source in sources if source >= 0)
    replaced = dict.fromkeys(places) | dict(zip(kept, records, strict=False))
    replaced = {place: record for place, record in replaced.items() if record is not file.records[place]}
    added = records[len(kept) :]
    if not replaced and not added and (verified == content.verified or "verified" in unheld):
        return None
    still_there = set(wanted)
    for row, place in zip(had, places, strict=True):
        if row not in still_there:
            memory.setdefault(_memory_key(path, row), (row, file.changed(file.records[place], Change())))
    if isinstance(file, voc.VocFile) and not content.labels and content.size not in (None, size):
        file.record_photo_size()
    return file.rewritten(replaced, added, verified)


_Row = tuple[str, tuple[float, ...], bool]


def _rows(boxes: Boxes, keep_difficult: bool) -> list[_Row]:
    difficult = (boxes.difficult & keep_difficult).tolist()
    return list(zip(boxes.labels, map(tuple, boxes.xyxy.tolist()), difficult, strict=True))


def _memory_key(path: Path, row: _Row) -> tuple[Any, ...]:
    return path.suffix.lower(), row[0], *map(round, row[1])


def _sources(
    had: list[_Row], wanted: list[_Row], source_rows: Sequence[int] | np.ndarray | None
) -> list[int]:
    if source_rows is not None:
        return [int(row) if 0 <= row < len(had) else -1 for row in source_rows]
    by_corners: dict[tuple[float, ...], list[int]] = {}
    for index in reversed(range(len(had))):
        by_corners.setdefault(had[index][1], []).append(index)
    return [found.pop() if (found := by_corners.get(row[1])) else -1 for row in wanted]


def _change(before: _Row | None, after: _Row) -> Change:
    if before is None:
        return Change(*after)
    moved = any(abs(a - b) > _SAME_PIXELS for a, b in zip(before[1], after[1], strict=True))
    return Change(
        after[0] if after[0] != before[0] else None,
        after[1] if moved else None,
        after[2] if after[2] != before[2] else None,
    )
