"""A JPEG's header, read without its picture: several times quicker than a general image library."""

import io
import struct
from collections.abc import Iterator
from typing import BinaryIO

from floragui.formats.files import BadFile

START = b"\xff\xd8\xff"
END = b"\xff\xd9"

_FRAME_MARKERS = frozenset(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_BARE_MARKERS = frozenset([0x00, 0x01, *range(0xD0, 0xD9)])
_SEQUENTIAL_FRAMES = (0xC0, 0xC1)
_APP0, _APP1, _COMMENT, _SCAN = 0xE0, 0xE1, 0xFE, 0xDA
_WHOLE_SPECTRUM = bytes([0, 63, 0])
_NO_HEADER = "The photo is cut off or damaged before its picture starts. Copy it again."
_ORIENTATION_TAG = 0x0112
_MAX_HEADER_STEPS = 100_000


def read_header(file: BinaryIO) -> tuple[int, int, int]:
    """Stored width, stored height and EXIF orientation. Leaves `file` where the picture starts."""
    size, orientation = (0, 0), None
    for marker, length in _segments(file):
        if marker in _FRAME_MARKERS and size == (0, 0):
            frame = file.read(length)
            size = int.from_bytes(frame[3:5]), int.from_bytes(frame[1:3])
        elif marker == _APP1 and orientation is None and (segment := file.read(length)).startswith(b"Exif\0"):
            orientation = exif_orientation(segment)
    if 0 in size:
        raise BadFile(_NO_HEADER)
    return *size, orientation or 1


def comment_spans(file: BinaryIO) -> list[tuple[int, int]]:
    """Where each comment starts and ends."""
    return [
        (file.tell() - 4, file.tell() + length) for marker, length in _segments(file) if marker == _COMMENT
    ]


def without_oddities(data: bytes) -> bytes:
    """Only what the picture is decoded from, without the harmless faults that cameras put in headers."""
    file, parts, is_sequential = io.BytesIO(data), [START[:2]], False
    for marker, length in _segments(file):
        segment = data[file.tell() - 4 : file.tell() + length]
        is_sequential |= marker in _SEQUENTIAL_FRAMES
        if marker == _SCAN:
            parts += [
                segment[:-3] + _WHOLE_SPECTRUM if is_sequential else segment,
                data[file.tell() + length :],
            ]
        elif marker < _APP0:
            parts.append(segment)
    return b"".join(parts)


def _segments(file: BinaryIO) -> Iterator[tuple[int, int]]:
    """The marker and length of each segment up to the first scan, with `file` at the segment's content."""
    position = 2
    for _ in range(_MAX_HEADER_STEPS):
        file.seek(position)
        head = file.read(4)
        if len(head) < 4:
            break
        marker, length = head[1], int.from_bytes(head[2:]) - 2
        if head[0] != 0xFF or marker == 0xFF or marker in _BARE_MARKERS or length < 0:
            position += 1  # Padding between segments, which decoders skip too.
            continue
        yield marker, length
        if marker == _SCAN:
            return
        position += 4 + length
    raise BadFile(_NO_HEADER)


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
