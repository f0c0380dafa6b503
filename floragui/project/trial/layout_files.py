"""Which file holds the layout.

The window saves `layout.csv`, even where the layout began as `layout.xlsx`, and keeps a copy of the workbook
as it was then. What has been changed in the workbook since is laid over the CSV, so neither's edits are lost.
"""

from dataclasses import replace
from pathlib import Path

from floragui.core.errors import FloraError, Problem
from floragui.formats.files import FileStamp, stamp_of, write_atomically
from floragui.formats.photos.fingerprint import file_hash
from floragui.formats.tables.layout_sheet import Sheet, read_sheet
from floragui.project.discovery.photo_names import find_photos
from floragui.project.project import Project

LAYOUT_FILES = ("layout.csv", "layout.xlsx")

_SAVED_FROM = ("setting", "layout workbook")


def layout_paths(project: Project) -> list[Path]:
    """Those of `LAYOUT_FILES` that are there, in any usual letter case."""
    paths = []
    for name in LAYOUT_FILES:
        stem, extension = name.split(".")
        spellings = [name, f"{stem}.{extension.upper()}", name.capitalize(), name.upper()]
        paths += [path for spelling in spellings if (path := project.root / spelling).is_file()][:1]
    return paths


def layout_path(project: Project) -> Path | None:
    return next(iter(layout_paths(project)), None)


def layout_stamps(project: Project) -> list[FileStamp | None]:
    return [stamp_of(path) for path in layout_paths(project)]


def save_layout(project: Project, sheet: Sheet) -> None:
    """The earlier files are kept among the project's backups."""
    earlier = layout_paths(project)
    for path in earlier:
        write_atomically(_backup_of(project, path), path.read_bytes())
    csv = next((path for path in earlier if not _is_workbook(path)), project.root / LAYOUT_FILES[0])
    write_atomically(csv, sheet.as_csv())
    for workbook in filter(_is_workbook, earlier):
        project.state.put(*_SAVED_FROM, _backup_of(project, workbook).name)


def with_workbook_corrections(project: Project, sheet: Sheet) -> Sheet:
    workbook, before = _workbook_beside_csv(project), _workbook_as_it_was(project)
    if workbook is None or before is None or _backup_of(project, workbook) == before:
        return sheet
    try:
        corrected = read_sheet(workbook)
    except FloraError as error:
        raise FloraError(f"{workbook.name} has been changed, and cannot be read. {error}") from error
    was, now = _by_photo(read_sheet(before), project), _by_photo(corrected, project)
    changed = {photo for photo in was.keys() | now.keys() if was.get(photo) != now.get(photo)}
    rows = _by_photo(sheet, project)
    for photo in sorted(changed):
        if len(was.get(photo, ())) == len(now.get(photo, ())) == len(rows.get(photo, ())) == 1:
            (old,), (new,), (row,) = was[photo], now[photo], rows[photo]
            cells = {name: new.get(name, "") for name in old | new if old.get(name) != new.get(name)}
            rows[photo] = [{name: text for name, text in (row | cells).items() if text}]
        else:
            rows[photo] = now.get(photo, [])
    numbered = dict(enumerate((row for group in rows.values() for row in group), 2))
    return replace(sheet, columns=list(dict.fromkeys(sheet.columns + corrected.columns)), rows=numbered)


def unused_workbook(project: Project) -> list[Problem]:
    """A workbook that the CSV is not known to have come from may be the newer layout, or an older one."""
    workbook = _workbook_beside_csv(project)
    if workbook is None or _workbook_as_it_was(project):
        return []
    csv = layout_paths(project)[0]
    if workbook.stat().st_mtime_ns <= csv.stat().st_mtime_ns:
        return []
    return [
        Problem(workbook.name, f"It is newer than {csv.name}, which is the one used. Remove one of them.")
    ]


def _workbook_beside_csv(project: Project) -> Path | None:
    return next(iter(layout_paths(project)[1:]), None)


def _workbook_as_it_was(project: Project) -> Path | None:
    copies = [path for path in (project.state_dir / "backups").glob("layout-*") if _is_workbook(path)]
    name = project.state.get(*_SAVED_FROM) if copies else None
    # Version 0.2 kept the copy without noting its name.
    return max(copies, key=lambda path: (path.name == name, path.stat().st_mtime_ns), default=None)


def _backup_of(project: Project, path: Path) -> Path:
    return project.state_dir / "backups" / f"layout-{file_hash(path)}{path.suffix}"


def _is_workbook(path: Path) -> bool:
    return path.suffix.lower() == ".xlsx"


def _by_photo(sheet: Sheet, project: Project) -> dict[str, list[dict[str, str]]]:
    """A row that names no photo of the project goes by the name that it gives."""
    fits = find_photos((row.get("photo", "") for row in sheet.rows.values()), project.photos)
    by_photo: dict[str, list[dict[str, str]]] = {}
    for row in sheet.rows.values():
        name = row.get("photo", "")
        by_photo.setdefault(fits[name][0] if len(fits[name]) == 1 else name, []).append(row)
    return by_photo
