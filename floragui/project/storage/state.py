"""What a project remembers besides its label files: JSON values by kind and key."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from floragui.core.errors import FloraError
from floragui.project.storage.database import DamagedDatabase, Database

_MIGRATIONS = [
    ["CREATE TABLE entries (kind TEXT, key TEXT, value TEXT NOT NULL, PRIMARY KEY (kind, key)) WITHOUT ROWID"]
]
_DAILY_BACKUPS = 7


class State:
    """Safe from any thread. Reading makes no file. `require_writable` raises to forbid a change."""

    def __init__(self, folder: Path, require_writable: Callable[[], None]) -> None:
        self._database = Database(folder / "state.sqlite", _MIGRATIONS)
        self._backups = folder / "backups"
        self._require_writable = require_writable
        self._backed_up_on: date | None = None

    def get(self, kind: str, key: str, default: Any = None) -> Any:
        rows = self._query("SELECT value FROM entries WHERE kind = ? AND key = ?", kind, key)
        return json.loads(rows[0][0]) if rows else default

    def all(self, kind: str) -> dict[str, Any]:
        rows = self._query("SELECT key, value FROM entries WHERE kind = ?", kind)
        values = json.loads(f"[{','.join(value for _, value in rows)}]")
        return {key: value for (key, _), value in zip(rows, values, strict=True)}

    def put(self, kind: str, key: str, value: Any) -> None:
        row = kind, key, json.dumps(value)
        with self._changing() as connection:
            connection.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", row)

    def delete(self, kind: str, key: str) -> None:
        if self._query("SELECT 1 FROM entries WHERE kind = ? AND key = ?", kind, key):
            with self._changing() as connection:
                connection.execute("DELETE FROM entries WHERE kind = ? AND key = ?", (kind, key))

    def _query(self, sql: str, *parameters: str) -> list[Any]:
        with self._advising():
            return self._database.query(sql, parameters)

    @contextmanager
    def _changing(self) -> Iterator[sqlite3.Connection]:
        self._require_writable()
        with self._advising():
            self._back_up_daily()
            with self._database.transaction() as connection:
                yield connection

    @contextmanager
    def _advising(self) -> Iterator[None]:
        try:
            yield
        except DamagedDatabase as error:
            raise FloraError(
                f"{error} The label files are not affected. Replace it with the newest copy "
                f"in {self._backups}, or move it away to start without review marks and frames."
            ) from error

    def _back_up_daily(self) -> None:
        today = date.today()
        if self._backed_up_on == today:
            return
        target = self._backups / f"state-{today.isoformat()}.sqlite"
        if not target.exists() and self._database.query("SELECT 1 FROM entries LIMIT 1"):
            self._database.back_up(target)
            for old in sorted(self._backups.glob("state-*.sqlite"))[:-_DAILY_BACKUPS]:
                old.unlink(missing_ok=True)
        self._backed_up_on = today
