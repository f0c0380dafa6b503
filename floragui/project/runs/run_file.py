"""The SQLite file of one run: a row for each photo, and some facts.

Each row has a checksum, and the file a seal over its facts and its rows' keys, so that damage shows. Format 1
has neither, and its rows are only looked at for sense.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from floragui.project.storage.database import DamagedDatabase, Database, checksum_of

BOX = np.dtype([("xyxy", "<f4", 4), ("score", "<f4"), ("class_id", "<i4")])

_MIGRATIONS = [
    [
        "CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE photos (key TEXT PRIMARY KEY, size INTEGER NOT NULL, mtime_ns INTEGER NOT NULL,"
        " fingerprint TEXT NOT NULL, boxes BLOB NOT NULL)",
    ],
    ["ALTER TABLE photos ADD checksum INTEGER", "CREATE TABLE seal (checksum INTEGER NOT NULL)"],
]
_FIRST_SEALED_VERSION = 2


class Row(NamedTuple):
    key: str
    size: int
    mtime_ns: int
    fingerprint: str
    boxes: bytes  # of `BOX`


class RunFile(Database):
    """Reading raises `DamagedDatabase` if the file is missing or not whole."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, _MIGRATIONS)

    def facts(self) -> dict[str, Any]:
        with self.reading() as (connection, version):
            is_whole = version < _FIRST_SEALED_VERSION or _is_sealed(connection)
            texts = connection.execute("SELECT name, value FROM facts").fetchall()
        try:
            if is_whole:
                return {name: json.loads(value) for name, value in texts}
        except (ValueError, TypeError):
            pass
        raise DamagedDatabase(self.path, "has lost or garbled entries")

    def rows(self, keys: Sequence[str], classes: int) -> tuple[list[Row], bool]:
        """The sound rows of these photos, and whether any had to be left out."""
        with self.reading() as (connection, _):
            select = f"SELECT * FROM photos WHERE key IN ({', '.join('?' * len(keys))})"
            stored = connection.execute(select, keys).fetchall()
        sound = [Row._make(row[:5]) for row in stored if row[5:] and row[5] == checksum_of(*row[:5])]
        unchecked = [Row._make(row[:5]) for row in stored if row[5:] in ((), (None,))]
        if not _make_sense(unchecked, classes):
            unchecked = [row for row in unchecked if _make_sense([row], classes)]
        return sound + unchecked, len(sound) + len(unchecked) < len(stored)

    def note(self, facts: dict[str, Any]) -> None:
        rows = [(name, json.dumps(value, default=sorted)) for name, value in facts.items()]
        with self._changing() as connection:
            connection.executemany("REPLACE INTO facts VALUES (?, ?)", rows)

    def write(self, rows: Iterable[Row], removing: Iterable[str] = ()) -> None:
        checked = [(*row, checksum_of(*row)) for row in rows]
        with self._changing() as connection:
            connection.executemany("DELETE FROM photos WHERE key = ?", [(key,) for key in removing])
            connection.executemany("REPLACE INTO photos VALUES (?, ?, ?, ?, ?, ?)", checked)

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        with self.transaction() as connection:
            # A new seal would hide what the broken one shows.
            if connection.execute("SELECT 1 FROM seal").fetchone() and not _is_sealed(connection):
                raise DamagedDatabase(self.path, "has lost or garbled entries")
            yield connection
            connection.execute("REPLACE INTO seal (rowid, checksum) VALUES (1, ?)", [_seal_for(connection)])


def _seal_for(connection: sqlite3.Connection) -> int:
    facts = connection.execute("SELECT name, value FROM facts ORDER BY name").fetchall()
    (keys,) = connection.execute(
        "SELECT group_concat(key) FROM (SELECT key FROM photos ORDER BY key)"
    ).fetchone()
    return checksum_of(*(text for fact in facts for text in fact), keys)


def _is_sealed(connection: sqlite3.Connection) -> bool:
    return connection.execute("SELECT checksum FROM seal").fetchall() == [(_seal_for(connection),)]


def _make_sense(rows: Sequence[Row], classes: int) -> bool:
    if not all(isinstance(row.boxes, bytes) and len(row.boxes) % BOX.itemsize == 0 for row in rows):
        return False
    boxes = np.frombuffer(b"".join(row.boxes for row in rows), BOX)
    score, class_id = boxes["score"], boxes["class_id"].view("<u4")
    return not len(boxes) or bool(score.min() > 0 and score.max() <= 1 and class_id.max() < classes)
