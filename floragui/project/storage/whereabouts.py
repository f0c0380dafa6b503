"""Tells a project from its path: it may be renamed while it is open, or be on a drive that is pulled."""

import secrets
from contextlib import suppress
from pathlib import Path

from floragui.core.errors import FloraError
from floragui.core.translation import translate
from floragui.formats.files import write_atomically

_ID_BYTES = 16


def project_id(state_dir: Path) -> str | None:
    """A random name that moves with the project. It is given with the state's first change."""
    with suppress(OSError, ValueError), (state_dir / "id").open() as file:
        stored = bytes.fromhex(file.read(2 * _ID_BYTES))
        return stored.hex() if len(stored) == _ID_BYTES else None
    return None


class Whereabouts:
    def __init__(self, state_dir: Path) -> None:
        self._state_dir = state_dir
        self.id = project_id(state_dir)
        self.is_new = self.id is None  # or its id was lost

    def give_id(self) -> None:
        """Also puts back one whose file was damaged while the project was open."""
        stored = project_id(self._state_dir)
        self.id = stored or self.id or secrets.token_hex(_ID_BYTES)
        if stored is None:
            write_atomically(self._state_dir / "id", self.id.encode())

    def require_in_place(self) -> None:
        """An empty folder may be left where a drive was, or another stick may have taken its letter."""
        if self.id and not (self._state_dir.is_dir() and project_id(self._state_dir) in (None, self.id)):
            raise gone(self._state_dir.parent)


def gone(path: Path) -> FloraError:
    text = translate(
        "Project",
        "{path} has been moved or renamed, or its drive is gone. Put it back, or open the project anew.",
    )
    return FloraError(text.format(path=path))
