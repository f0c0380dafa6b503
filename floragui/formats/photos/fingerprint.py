"""Tells whether a file, or the picture in it, is the same one wherever it has been copied to."""

import hashlib
import io
import os
from pathlib import Path
from typing import BinaryIO

from floragui.formats.photos import jpeg

_SAMPLE_BYTES = 1 << 15


def photo_fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        return _sampled(file)


def picture_fingerprint(path: Path) -> str:
    """Leaves out a JPEG's metadata, which tagging, dating or turning it in a viewer changes."""
    with path.open("rb") as file:
        if file.read(3) != jpeg.START:
            return _sampled(file)
        width, height, _ = jpeg.read_header(file)
        return _sampled(file, start=file.tell(), prefix=f"{width}x{height} ")


def fingerprint_before_comments(path: Path) -> str:
    """The `photo_fingerprint` that a JPEG had before comments were added to it. Else empty.

    Runs and models of floragui 0.2 know their photos by that alone.
    """
    with path.open("rb") as file:
        comments = jpeg.comment_spans(file) if file.read(3) == jpeg.START else []
    if not comments:
        return ""
    data = bytearray(path.read_bytes())
    for start, end in reversed(comments):
        del data[start:end]
    return _sampled(io.BytesIO(data))


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:20]


def _sampled(file: BinaryIO, start: int = 0, prefix: str = "") -> str:
    """A hash of the length and of three samples: a photo is not edited without changing one of them."""
    length = file.seek(0, os.SEEK_END) - start
    digest = hashlib.sha256(f"{prefix}{length}".encode())
    for offset in (0, length // 2, max(length - _SAMPLE_BYTES, 0)):
        file.seek(start + offset)
        digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:20]
