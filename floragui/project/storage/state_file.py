"""One file of a project's state. Its seal, the sum of its rows' checksums, shows any row lost or changed."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from floragui.project.storage.database import DamagedDatabase, Database, checksum_of
from floragui.project.storage.released import fits_released_shape

_MIGRATIONS = [
    [
        "CREATE TABLE entries (kind TEXT, key TEXT, value TEXT NOT NULL,"
        " PRIMARY KEY (kind, key)) WITHOUT ROWID"
    ],
    ["CREATE TABLE seal (checksum INTEGER NOT NULL)"],
]
_FIRST_SEALED_VERSION = 2

Changes = Mapping[tuple[str, str], str | None]  # JSON by kind and key; None removes the row


class Contents:
    """JSON by kind and then by key."""

    def __init__(self, rows: Iterable[tuple[str, str, str]] = ()) -> None:
        self.by_kind: dict[str, dict[str, str]] = defaultdict(dict)
        self.seal = 0
        for kind, key, value in rows:
            self.by_kind[kind][key] = value
            self.seal += checksum_of(kind, key, value)

    def rows(self) -> list[tuple[str, str, str]]:
        return [(kind, key, value) for kind, values in self.by_kind.items() for key, value in values.items()]

    def seal_after(self, changes: Changes) -> int:
        seal = self.seal
        for (kind, key), new in changes.items():
            old = self.by_kind[kind].get(key)
            seal += (checksum_of(kind, key, new) if new else 0) - (checksum_of(kind, key, old) if old else 0)
        return seal

    def apply(self, changes: Changes) -> None:
        self.seal = self.seal_after(changes)
        for (kind, key), value in changes.items():
            if value is None:
                self.by_kind[kind].pop(key, None)
            else:
                self.by_kind[kind][key] = value


class StateFile(Database):
    def __init__(self, path: Path, durable: bool = True) -> None:
        super().__init__(path, _MIGRATIONS, durable)

    def read(self) -> Contents:
        """Raises `DamagedDatabase` unless every row is there, and as it was written."""
        with self.reading() as (connection, version):
            contents = all_rows(connection)
            if version >= _FIRST_SEALED_VERSION:
                is_whole = contents.seal == seal_in(connection)
            else:
                is_whole = all(_is_well_formed(*row) for row in contents.rows())
        if not is_whole:
            raise DamagedDatabase(self.path, "has lost or garbled entries")
        return contents

    def seal(self) -> int | None:
        """What it says of itself, which is quick to read. None if it says nothing."""
        with suppress(DamagedDatabase), self.reading() as (connection, version):
            return seal_in(connection) if version >= _FIRST_SEALED_VERSION else None
        return None

    def salvage(self) -> list[tuple[str, str, str]]:
        """The rows of a damaged file that still make sense."""
        rows = []
        with suppress(DamagedDatabase), self.reading() as (connection, _):
            for row in connection.execute("SELECT kind, key, value FROM entries"):
                if _is_well_formed(*row):
                    rows.append(row)
        return rows

    def write(self, contents: Contents) -> None:
        self.replace(partial(fill, contents=contents))


def all_rows(connection: sqlite3.Connection) -> Contents:
    return Contents(connection.execute("SELECT kind, key, value FROM entries"))


def seal_in(connection: sqlite3.Connection) -> int | None:
    return connection.execute("SELECT max(checksum) FROM seal").fetchone()[0]


def fill(connection: sqlite3.Connection, contents: Contents) -> None:
    connection.execute("DELETE FROM entries")
    store(connection, {(kind, key): value for kind, key, value in contents.rows()}, contents.seal)


def store(connection: sqlite3.Connection, changes: Changes, seal: int) -> None:
    kept = [(*place, value) for place, value in changes.items() if value is not None]
    gone = [place for place, value in changes.items() if value is None]
    connection.executemany("REPLACE INTO entries VALUES (?, ?, ?)", kept)
    connection.executemany("DELETE FROM entries WHERE kind = ? AND key = ?", gone)
    connection.execute("REPLACE INTO seal (rowid, checksum) VALUES (1, ?)", [seal])


def _is_well_formed(*row: str) -> bool:
    kind, key, value = row
    try:
        return all(isinstance(each, str) for each in row) and fits_released_shape(
            kind, key, json.loads(value)
        )
    except ValueError:
        return False
