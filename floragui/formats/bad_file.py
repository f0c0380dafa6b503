"""The failure of one file, worded so that it can be shown alone or listed beside the file's path."""

from pathlib import Path
from typing import Self

from floragui.core.errors import FloraError


class BadFile(FloraError):
    """`reason` is whole sentences that do not name the file. Parsers of bytes give no `path`."""

    def __init__(self, reason: str, path: Path | None = None) -> None:
        super().__init__(f"{path.name}: {reason}" if path else reason)
        self.reason = reason
        self.path = path

    @classmethod
    def from_os(cls, error: OSError, path: Path) -> Self:
        return cls(f"The file cannot be read: {error.strerror or error}.", path)
