"""A versioned SQLite file that is safe on sticks, shares and synced folders."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from floragui.core.errors import FloraError

_BUSY_SECONDS = 15


class NewerFormat(FloraError):
    """The file was written by a later floragui, and is left untouched."""


class DamagedDatabase(FloraError):
    """The file is not a database any more."""


class Database:
    """`migrations[n]` holds the statements that take the file from version n to n + 1.

    Each call has its own connection, so any thread or process may call, and no file stays open.
    """

    def __init__(self, path: Path, migrations: Sequence[Sequence[str]], durable: bool = True) -> None:
        self.path = path
        self._migrations = migrations
        self._durable = durable

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[Any]:
        """The rows of a SELECT. There are none while the file does not exist, and it is not made."""
        if not self.path.exists():
            return []
        with self._connected() as connection:
            version = self._version(connection)
            if version == 0:
                return []
            if version < len(self._migrations):
                self._migrate(connection)
            return connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All of the block's changes are stored, or none. Makes the file if need be."""
        with self._connected() as connection:
            if self._version(connection) < len(self._migrations):
                self._migrate(connection)
            with connection:
                connection.execute("BEGIN IMMEDIATE")
                yield connection

    def back_up(self, target: Path) -> None:
        with self._connected() as connection:
            target.parent.mkdir(exist_ok=True)
            unfinished = target.with_suffix(".tmp")
            unfinished.unlink(missing_ok=True)
            with closing(sqlite3.connect(unfinished)) as copy:
                connection.backup(copy)
            unfinished.replace(target)

    @contextmanager
    def _connected(self) -> Iterator[sqlite3.Connection]:
        # The default rollback journal is kept: WAL does not work on shares, and syncs as two files.
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self.path, _BUSY_SECONDS, isolation_level=None)) as connection:
                connection.execute("PRAGMA synchronous=" + ("FULL" if self._durable else "OFF"))
                yield connection
        except (sqlite3.OperationalError, OSError) as error:
            raise FloraError(f"{self.path} cannot be used: {error}.") from error
        except sqlite3.DatabaseError as error:
            if type(error) is not sqlite3.DatabaseError:  # Its subclasses are mistakes in our own SQL.
                raise
            raise DamagedDatabase(f"{self.path} is damaged: {error}.") from error

    def _version(self, connection: sqlite3.Connection) -> int:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version > len(self._migrations):
            raise NewerFormat(
                f"{self.path} was written by a newer floragui, and was left as it is. Update floragui."
            )
        return version

    def _migrate(self, connection: sqlite3.Connection) -> None:
        if version := self._version(connection):
            self.back_up(self.path.parent / "backups" / f"{self.path.stem}.version{version}.sqlite")
        with connection:
            connection.execute("BEGIN IMMEDIATE")
            # Read again under the lock: another process may have got here first.
            for statements in self._migrations[self._version(connection) :]:
                for statement in statements:
                    connection.execute(statement)
            connection.execute(f"PRAGMA user_version={len(self._migrations)}")
