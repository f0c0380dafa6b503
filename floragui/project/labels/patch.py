"""Works out the smallest change to a parsed label file that makes it say the wanted boxes."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from floragui.core.boxes import Boxes
from floragui.formats.labels.label_file import Change, LabelFile
from floragui.formats.labels.label_format import EditableFormat
from floragui.project.labels.read import as_shown
from floragui.project.project import Project

_SAME_PIXELS = 0.005
_PHOTOS_REMEMBERED = 100

_Row = tuple[str, tuple[float, ...], bool]


def memory_of(project: Project, key: str) -> dict[Any, Any]:
    """The records that recent saves of this photo replaced, by format, class and corners."""
    remembered = project.replaced_records
    remembered[key] = remembered.pop(key, {})
    if len(remembered) > _PHOTOS_REMEMBERED:
        del remembered[next(iter(remembered))]
    return remembered[key]


def edited(
    file: LabelFile,
    label_format: EditableFormat,
    boxes: Boxes,
    verified: bool,
    source_rows: Sequence[int] | np.ndarray | None,
    memory: dict[Any, Any],
) -> bytes | None:
    """The label file's bytes after this edit, or None if they would not change."""
    content, size, suffix = file.content, file.context.size, label_format.suffix
    shown, visible = as_shown(content.xyxy, size)
    old = Boxes.of(shown, content.label, difficult=content.difficult)[visible]
    places = np.array(content.places, int)[visible].tolist()
    wanted = _rows(boxes, keep_difficult="difficult" not in label_format.lacks)
    had = _rows(old, keep_difficult=True)
    sources = _sources(had, wanted, source_rows)

    records = []
    for row, source in zip(wanted, sources, strict=True):
        before, record = (had[source], file.records[places[source]]) if source >= 0 else (None, None)
        if row != before:
            remembered = memory.get(_memory_key(suffix, row))
            if remembered and (before is None or remembered[0] == row):
                before, record = remembered
                # The meaning of the record's class number may have changed since.
                if label_format.class_numbers:
                    before = ("", remembered[0][1], False)
            if (change := _change(before, row)) != Change():
                record = file.changed(record, change)
        records.append(record)

    # Kept boxes fill their old places in the new order, so comments and unreadable objects stay put.
    kept = sorted({places[source] for source in sources if source >= 0})
    replaced = dict.fromkeys(places) | dict(zip(kept, records, strict=False))
    replaced = {place: record for place, record in replaced.items() if record is not file.records[place]}
    added = records[len(kept) :]
    if not replaced and not added and (verified == content.verified or "verified" in label_format.lacks):
        return None
    still_there = set(wanted)
    for row, place in zip(had, places, strict=True):
        if row not in still_there:
            memory.setdefault(_memory_key(suffix, row), (row, file.changed(file.records[place], Change())))
    if not content.label and content.size not in (None, size):
        file.record_photo_size()
    return file.rewritten(replaced, added, verified)


def _rows(boxes: Boxes, keep_difficult: bool) -> list[_Row]:
    difficult = (boxes.difficult & keep_difficult).tolist()
    return list(zip(boxes.label, map(tuple, boxes.xyxy.tolist()), difficult, strict=True))


def _memory_key(suffix: str, row: _Row) -> tuple[Any, ...]:
    return suffix, row[0], *map(round, row[1])


def _sources(
    had: list[_Row], wanted: list[_Row], source_rows: Sequence[int] | np.ndarray | None
) -> list[int]:
    """For each wanted row, the row of the file that it comes from, or -1."""
    if source_rows is not None:
        return [int(row) if 0 <= row < len(had) else -1 for row in source_rows]
    by_corners: dict[tuple[float, ...], list[int]] = {}
    for index in reversed(range(len(had))):
        by_corners.setdefault(had[index][1], []).append(index)
    return [rows.pop() if (rows := by_corners.get(row[1])) else -1 for row in wanted]


def _change(before: _Row | None, after: _Row) -> Change:
    if before is None:
        return Change(*after)
    moved = any(abs(a - b) > _SAME_PIXELS for a, b in zip(before[1], after[1], strict=True))
    return Change(
        after[0] if after[0] != before[0] else None,
        after[1] if moved else None,
        after[2] if after[2] != before[2] else None,
    )
