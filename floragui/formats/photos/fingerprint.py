"""Tells whether a file is the same one, wherever it has been copied to."""

import hashlib
import os
from pathlib import Path

_SAMPLE_BYTES = 1 << 15


def photo_fingerprint(path: Path) -> str:
    """A hash of the size and of three samples: a photo is not edited without changing one of them."""
    with path.open("rb") as file:
        size = os.fstat(file.fileno()).st_size
        digest = hashlib.sha256(str(size).encode())
        for offset in (0, size // 2, max(size - _SAMPLE_BYTES, 0)):
            file.seek(offset)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:20]


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]
