"""A JPEG's header, read without its picture: several times quicker than a general image library."""

import os
import struct
from typing import BinaryIO

from floragui.formats.bad_file import BadFile

START = b"\xff\xd8\xff"
END = b"\xff\xd9"

_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_BARE_MARKERS = frozenset([0x00, 0x01, *range(0xD0, 0xD9)])
_APP1, _SCAN = 0xE1, 0xDA
_ORIENTATION_TAG = 0x0112
_MAX_HEADER_STEPS = 100_000


def read_header(file: BinaryIO) -> tuple[int, int, int]:
    """Stored width, stored height and EXIF orientation."""
    file.seek(2)
    size, orientation = None, None
    for _ in range(_MAX_HEADER_STEPS):
        head = file.read(4)
        if len(head) < 4:
            break
        marker, length = head[1], int.from_bytes(head[2:]) - 2
        if head[0] != 0xFF or marker == 0xFF or marker in _BARE_MARKERS or length < 0:
            file.seek(-3, os.SEEK_CUR)  # Padding between segments, which decoders skip too.
        elif marker == _SCAN:
            if size is None or 0 in size:
                break
            return *size, orientation or 1
        elif marker in _FRAME_MARKERS and size is None:
            frame = file.read(length)
            size = int.from_bytes(frame[3:5]), int.from_bytes(frame[1:3])
        elif marker == _APP1 and orientation is None:
            segment = file.read(length)
            if segment.startswith(b"Exif\0"):
                orientation = exif_orientation(segment)
        else:
            file.seek(length, os.SEEK_CUR)
    raise BadFile("The photo is cut off or damaged before its picture starts. Copy it again.")


def exif_orientation(exif: bytes) -> int:
    """1 to 8. Damaged EXIF counts as 1, as it does in photo viewers."""
    tiff = exif[6:] if exif.startswith(b"Exif\0") else exif
    order = "<" if tiff.startswith(b"II") else ">"
    try:
        (directory,) = struct.unpack_from(f"{order}I", tiff, 4)
        (entries,) = struct.unpack_from(f"{order}H", tiff, directory)
        for entry in range(directory + 2, directory + 2 + 12 * entries, 12):
            tag, kind = struct.unpack_from(f"{order}HH", tiff, entry)
            if tag == _ORIENTATION_TAG:
                (value,) = struct.unpack_from(order + ("H" if kind == 3 else "I"), tiff, entry + 8)
                return value if 1 <= value <= 8 else 1
    except struct.error:
        pass
    return 1
