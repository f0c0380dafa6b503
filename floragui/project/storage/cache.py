"""Remembers what was read from files for as long as they stay the same. Losing it costs only time."""

import logging
import time
from pathlib import Path

from floragui.core.errors import FloraError, logged
from floragui.formats.files import stamp_of
from floragui.project.storage.database import DamagedDatabase, Database, checksum_of

_MIGRATIONS = [
    ["CREATE TABLE entries (key TEXT PRIMARY KEY, stamp TEXT, facts TEXT, arrays BLOB)"],
    ["ALTER TABLE entries ADD checksum INTEGER"],
]
# FAT sticks keep times to two seconds, so a file this fresh could change again without showing it.
_SETTLED_NS = 2_500_000_000
# A small project is read quickly enough, and is better left without files of ours.
_FEWEST_PHOTOS = 12
_ENTRIES_PER_WRITE = 2000

Entry = tuple[str, str, str, bytes]  # key, stamp, JSON, arrays


def settled_stamp(*files: str) -> str | None:
    """The files' stamps as text. None if one is missing, or too fresh for its stamp to be relied on."""
    text = ""
    for stamp in map(stamp_of, files):
        if stamp is None or abs(time.time_ns() - stamp.mtime_ns) < _SETTLED_NS:
            return None
        text += f"{stamp.size},{stamp.mtime_ns},{stamp.ctime_ns};"
    return text


class Cache:
    """Put a new number in `name` whenever the meaning of what is stored changes."""

    def __init__(self, folder: Path, name: str, photos: int) -> None:
        self._folder = folder
        self._database = Database(folder / "cache" / f"{name}.sqlite", _MIGRATIONS)
        self._is_worthwhile = photos >= _FEWEST_PHOTOS
        self._pending: list[Entry] = []

    def load(self, mentioning: str = "") -> dict[str, Entry]:
        """Without the entries that have been garbled."""
        if not self._database.path.exists():
            return {}
        try:
            with self._database.reading() as (connection, _):
                rows = connection.execute("SELECT * FROM entries WHERE facts LIKE ?", [f"%{mentioning}%"])
                return {row[0]: row[:4] for row in rows if row[4:] == (checksum_of(*row[:4]),)}
        except FloraError as error:
            logging.getLogger(__name__).warning("The cache is not used: %s", error)
            if isinstance(error, DamagedDatabase):
                with logged("The damaged cache was not removed", FloraError):
                    self._database.remove()
        return {}

    def add(self, entry: Entry) -> None:
        self._pending.append(entry)
        if len(self._pending) >= _ENTRIES_PER_WRITE:
            self.flush()

    def flush(self, even_if_small: bool = False) -> None:
        entries, self._pending = self._pending, []
        if entries and (self._is_worthwhile or even_if_small or self._database.path.exists()):
            rows = [(*entry, checksum_of(*entry)) for entry in entries]
            with logged("Nothing was cached", FloraError, OSError):
                self._folder.mkdir(exist_ok=True)
                with self._database.transaction() as connection:
                    connection.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?, ?)", rows)
