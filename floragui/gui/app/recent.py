"""Recently opened projects, each with its own class file, label folder and last photo."""

from dataclasses import dataclass
from pathlib import Path

from floragui.settings import setting, store_setting

_REMEMBERED = 50


@dataclass(frozen=True)
class Recent:
    folder: Path
    class_file: Path | None = None
    labels: Path | None = None
    photo: str | None = None


def recent_projects() -> list[Recent]:
    """Newest first. The folders are not looked at: one on an absent network drive could take minutes."""
    stored: list = setting("recent", [])
    return [
        Recent(
            Path(folder), Path(classes) if classes else None, Path(labels) if labels else None, photo or None
        )
        for folder, classes, labels, photo in filter(_is_entry, stored)
    ]


def recall(folder: Path) -> Recent:
    return next((entry for entry in recent_projects() if entry.folder == folder), Recent(folder))


def remember(project: Recent) -> None:
    _store([project, *(entry for entry in recent_projects() if entry.folder != project.folder)])


def forget(folder: Path) -> None:
    _store([entry for entry in recent_projects() if entry.folder != folder])


def _is_entry(stored: object) -> bool:
    return isinstance(stored, list) and [type(field) for field in stored] == [str] * 4


def _store(projects: list[Recent]) -> None:
    entries = [[str(field or "") for field in vars(entry).values()] for entry in projects[:_REMEMBERED]]
    store_setting("recent", entries)
