"""Reading a file within a limit, and the one way to replace one: the old file or the new is always there."""

import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from floragui.core.errors import FloraError
from floragui.core.limits import MEGABYTE

UNFINISHED_PREFIX = ".floragui-saving-"
_RETRY_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4) if sys.platform == "win32" else ()


class BadFile(FloraError):
    """`reason` is whole sentences that do not name the file. Parsers of bytes give no `path`."""

    def __init__(self, reason: str, path: Path | None = None) -> None:
        super().__init__(f"{path.name}: {reason}" if path else reason)
        self.reason = reason
        self.path = path

    @classmethod
    def from_os(cls, error: OSError, path: Path) -> Self:
        return cls(f"The file cannot be read: {error.strerror or error}.", path)


def read_limited(path: Path, max_bytes: int) -> bytes:
    try:
        with path.open("rb", buffering=0) as file:
            size = os.fstat(file.fileno()).st_size
            if size > max_bytes:
                raise BadFile(
                    f"The file is {size / MEGABYTE:,.0f} MB, over the limit of {max_bytes // MEGABYTE:,} MB.",
                    path,
                )
            return file.readall()
    except OSError as error:
        raise BadFile.from_os(error, path) from error


def write_atomically(path: Path, data: bytes) -> None:
    """Write `data` to `path`, making its folder if need be. A failure raises `FloraError`."""
    temporary = path.with_name(f"{UNFINISHED_PREFIX}{os.urandom(6).hex()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        # Keeps a colleague's access. A new file has no mode to keep, and FAT sticks have none at all.
        with suppress(OSError):
            shutil.copymode(path, temporary)
        _replace(temporary, path)
    except OSError as error:
        raise FloraError(f"{path.name} could not be saved: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()
    _flush_folder(path.parent)


def _replace(temporary: Path, path: Path) -> None:
    # On Windows, sync clients and virus scanners hold a file open for a moment after each change.
    for seconds in _RETRY_SECONDS:
        with suppress(PermissionError):
            temporary.replace(path)
            return
        time.sleep(seconds)
    temporary.replace(path)


def _flush_folder(folder: Path) -> None:
    """Make the new name outlast a power cut. Windows and some shares cannot, and need not."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
