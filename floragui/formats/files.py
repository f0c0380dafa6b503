"""The one way to tell that a file has changed, to read it within a limit, and to replace it safely."""

import hashlib
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from floragui.core.errors import FloraError
from floragui.core.limits import MEGABYTE

STATE_FOLDER = ".floragui"
UNFINISHED_PREFIX = ".floragui-saving-"
_TEXT_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030", "cp1252")
_RETRY_SECONDS = (0.02, 0.05, 0.1, 0.2, 0.4) if sys.platform == "win32" else ()


class BadFile(FloraError):
    """`reason` is whole sentences that do not name the file. Parsers of bytes give no `path`."""

    def __init__(self, reason: str, path: Path | None = None) -> None:
        super().__init__(f"{path.name}: {reason}" if path else reason)
        self.reason = reason
        self.path = path


@contextmanager
def blaming(path: Path) -> Iterator[None]:
    """Whatever goes wrong while reading the file becomes a `BadFile` that names it."""
    try:
        yield
    except BadFile as error:
        raise type(error)(error.reason, path) from error
    except OSError as error:
        raise BadFile(f"The file cannot be read: {error.strerror or error}.", path) from error
    except MemoryError as error:
        raise BadFile("There is not enough free memory to open the file.", path) from error


class FileStamp(NamedTuple):
    size: int
    mtime_ns: int
    ctime_ns: int


def stamp_of(file: str | Path) -> FileStamp | None:
    """Differs once the file has changed. None if it is not there."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return FileStamp(status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def version_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:20]


def read_limited(path: Path, max_bytes: int) -> bytes:
    with blaming(path), path.open("rb", buffering=0) as file:
        size = os.fstat(file.fileno()).st_size
        if size > max_bytes:
            limit = max_bytes // MEGABYTE
            raise BadFile(f"The file is {size / MEGABYTE:,.0f} MB, over the limit of {limit:,} MB.")
        return file.readall()


def decode_text(data: bytes) -> str:
    """Text that a person saved: in Unicode, or as Excel and Notepad do on Chinese or Western Windows."""
    import chardet

    # A short list of Chinese names that repeats its characters matches no language.
    detected = chardet.detect(
        data, max_bytes=len(data) + 1, include_encodings=_TEXT_ENCODINGS, no_match_encoding="gb18030"
    )
    try:
        return data.decode(detected["encoding"] or "")
    except (UnicodeDecodeError, LookupError) as error:
        raise BadFile("The file is not text in UTF-8, GBK or Windows-1252. Save it as UTF-8.") from error


def write_atomically(path: Path, data: bytes) -> None:
    """The old file or the new is always there. Makes the folder if need be. Raises `FloraError`."""
    temporary = path.with_name(f"{UNFINISHED_PREFIX}{os.urandom(6).hex()}.tmp")
    try:
        _make_folder(path.parent)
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


def _make_folder(folder: Path) -> None:
    """But none above a project's state folder: a project that was moved must not grow again where it was."""
    if STATE_FOLDER in folder.parent.parts:
        _make_folder(folder.parent)
    folder.mkdir(parents=STATE_FOLDER not in folder.parts, exist_ok=True)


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
