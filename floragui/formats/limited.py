"""Reads a whole file, unless it is too large to be what it claims."""

import os
from pathlib import Path

from floragui.core.limits import MEGABYTE
from floragui.formats.bad_file import BadFile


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
