"""Remembers what was read from files for as long as they stay the same. Losing it costs only time."""

import os
import time
from contextlib import suppress

from floragui.core.errors import FloraError
from floragui.project.project import Project
from floragui.project.storage.database import DamagedDatabase, Database

_MIGRATIONS = [["CREATE TABLE entries (key TEXT PRIMARY KEY, stamp TEXT, facts TEXT, arrays BLOB)"]]
# FAT sticks keep times to two seconds, so a file this fresh could change again without showing it.
_SETTLED_NS = 2_500_000_000
# A small project is read quickly enough, and is better left without files of ours.
_FEWEST_PHOTOS = 12
_ENTRIES_PER_WRITE = 2000

Entry = tuple[str, str, str, bytes]  # key, stamp, JSON, arrays


def stamp_of(*files: str | None) -> str | None:
    """Differs once any of the files has changed. None where that cannot be relied on."""
    parts = []
    for file in files:
        try:
            status = os.stat(file) if file else None  # noqa: PTH116
        except OSError:
            return None
        if status and abs(time.time_ns() - status.st_mtime_ns) < _SETTLED_NS:
            return None
        parts.append(f"{status.st_size},{status.st_mtime_ns},{status.st_ctime_ns}" if status else "")
    return ";".join(parts)


class Cache:
    """Put a new number in `name` whenever the meaning of what is stored changes."""

    def __init__(self, project: Project, name: str, always: bool = False) -> None:
        self._database = Database(project.state_dir / "cache" / f"{name}.sqlite", _MIGRATIONS)
        self._is_worthwhile = always or len(project.photos) >= _FEWEST_PHOTOS
        self._pending: list[Entry] = []

    def load(self) -> dict[str, Entry]:
        try:
            return {entry[0]: entry for entry in self._database.query("SELECT * FROM entries")}
        except DamagedDatabase:
            with suppress(OSError):
                self._database.path.unlink()
        except FloraError:
            pass
        return {}

    def add(self, entry: Entry) -> None:
        self._pending.append(entry)
        if len(self._pending) >= _ENTRIES_PER_WRITE:
            self.flush()

    def flush(self) -> None:
        entries, self._pending = self._pending, []
        if entries and self._is_worthwhile:
            with suppress(FloraError), self._database.transaction() as connection:
                connection.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", entries)
