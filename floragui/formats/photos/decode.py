"""The only decoder, so that the canvas, the detector and the trainer all see the same upright picture."""

import io
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, BinaryIO

import numpy as np
import simplejpeg

from floragui.core.limits import MAX_PHOTO_BYTES, MAX_PHOTO_PIXELS
from floragui.formats.files import BadFile, blaming, read_limited
from floragui.formats.photos import deep, jpeg
from floragui.formats.photos.deep import CUT_OFF

if TYPE_CHECKING:
    from PIL.Image import Image

PHOTO_SUFFIXES = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".mpo", ".png", ".tif", ".tiff", ".bmp", ".webp", ".heic", ".heif"}
)

_HEIC_BRANDS = (b"ftyphei", b"ftyphev", b"ftypmif1", b"ftypmsf1")
_PNG_DEPTH_AT = 24
_EXIF_DETAILS, _TAKEN_AT = 0x8769, 0x9003
_MAKE, _MODEL = 0x010F, 0x0110


def photo_size(path: Path) -> tuple[int, int]:
    """Upright width and height, from the header alone."""
    with blaming(path), path.open("rb") as file:
        return _upright_size(*_header(file))


def photo_orientation(path: Path) -> int:
    """The EXIF orientation, 1 to 8, that `read_photo` applies."""
    with blaming(path), path.open("rb") as file:
        return _header(file)[2]


def whole_photo_size(path: Path) -> tuple[int, int]:
    """Like `photo_size`, but refuses a photo that is cut off. One that ends properly is not decoded."""
    with blaming(path), path.open("rb") as file:
        size = _upright_size(*_header(file))
        file.seek(max(file.seek(0, os.SEEK_END) - 8, 0))
        ends_properly = file.read().endswith((jpeg.END, b"IEND\xaeB`\x82"))
    if not ends_properly:
        with blaming(path):
            _decode(read_limited(path, MAX_PHOTO_BYTES), reduce=8, jpeg_colours="GRAY")
    return size


def read_photo(path: Path, reduce: int = 1) -> np.ndarray:
    """The upright picture as contiguous RGB bytes, each side divided by 1, 2, 4 or 8 and rounded up."""
    with blaming(path):
        return turn_upright(*_decode(read_limited(path, MAX_PHOTO_BYTES), reduce))


def photo_date(path: Path) -> datetime | None:
    """When the camera says that the photo was taken."""
    with blaming(path), path.open("rb") as file, _opened(file) as image:
        text = str(image.getexif().get_ifd(_EXIF_DETAILS).get(_TAKEN_AT, ""))
    with suppress(ValueError):
        return datetime.strptime(text[:19], "%Y:%m:%d %H:%M:%S")
    return None


def photo_camera(path: Path) -> str:
    """The make and model of the camera, where the photo says."""
    with blaming(path), path.open("rb") as file, _opened(file) as image:
        # Pillow would decode a whole PNG to look for EXIF after its pixels.
        exif = image.getexif() if image.format != "PNG" else {}
        return " ".join(str(exif.get(tag, "")).strip("\0 ") for tag in (_MAKE, _MODEL)).strip()


def encode_jpeg(picture: np.ndarray, quality: int = 95) -> bytes:
    return simplejpeg.encode_jpeg(np.ascontiguousarray(picture), quality, colorsubsampling="444")


def _header(file: BinaryIO) -> tuple[int, int, int]:
    """Stored width, stored height and orientation. The content decides the format, not the name."""
    start = file.read(4)
    if start.startswith(jpeg.START):
        width, height, orientation = jpeg.read_header(file)
    elif start in deep.TIFF_STARTS and (header := deep.tiff_header(file)):
        width, height, orientation = header
    else:
        with _opened(file) as image:
            width, height = image.size
            # Pillow itself turns TIFF upright, and pillow-heif HEIC.
            exif = image.info.get("exif", b"") if image.format in ("PNG", "WEBP") else b""
        orientation = jpeg.exif_orientation(exif) if isinstance(exif, bytes) else 1
    if width * height > MAX_PHOTO_PIXELS:
        raise BadFile(
            f"The photo is {width:,} × {height:,} pixels, over the limit of "
            f"{MAX_PHOTO_PIXELS // 10**6} megapixels. Cut it into smaller parts."
        )
    return width, height, orientation


def _upright_size(width: int, height: int, orientation: int) -> tuple[int, int]:
    return (height, width) if orientation >= 5 else (width, height)


def _decode(data: bytes, reduce: int, jpeg_colours: str = "RGB") -> tuple[np.ndarray, int]:
    """The picture as stored, and its orientation."""
    width, height, orientation = _header(io.BytesIO(data))
    size = -(-width // reduce), -(-height // reduce)
    picture = _decode_jpeg(data, size, jpeg_colours) if data.startswith(jpeg.START) else None
    return _decode_other(data, size) if picture is None else picture, orientation


def _decode_jpeg(data: bytes, size: tuple[int, int], colours: str) -> np.ndarray | None:
    """None for a JPEG that is odd but not broken, which the more forgiving Pillow then reads."""
    try:
        # Only the strict mode tells missing rows from grey ones.
        return simplejpeg.decode_jpeg(data, colours, min_width=size[0], min_height=size[1], strict=True)
    except (ValueError, KeyError) as error:
        complaint = str(error).lower()
    if "premature end of jpeg" in complaint and not data.endswith(jpeg.END):
        # Some cameras leave out only the end marker. Zeros are what an interrupted copy leaves.
        return _decode_jpeg(data.rstrip(b"\0") + jpeg.END, size, colours)
    if any(sign in complaint for sign in ("premature end", "bad huffman", "instead of rst")):
        raise BadFile(CUT_OFF)
    # Only the first complaint is reported, and a harmless one could hide that the picture is cut off.
    if (plain := jpeg.without_oddities(data)) != data:
        _decode_jpeg(plain, (1, 1), "GRAY")
    return None


def _decode_other(data: bytes, size: tuple[int, int]) -> np.ndarray:
    if (picture := _decode_deep(data)) is not None:
        return _as_rgb(_pillow().fromarray(picture[..., 0] if picture.shape[2] == 1 else picture), size)
    with _opened(io.BytesIO(data)) as image:
        return _as_rgb(image, size)


def _decode_deep(data: bytes) -> np.ndarray | None:
    """Rows, columns and one or three bands. None for a photo of 8 bits."""
    if data.startswith(deep.TIFF_STARTS) and deep.tiff_header(io.BytesIO(data)):
        return deep.read_tiff(io.BytesIO(data))
    if data.startswith(deep.PNG_START) and data[_PNG_DEPTH_AT] == 16:
        return deep.read_png(data)
    return None


def _as_rgb(image: "Image", size: tuple[int, int]) -> np.ndarray:
    image.load()
    rgb = image if image.mode == "RGB" else image.convert("RGB")
    return np.array(rgb if rgb.size == size else rgb.resize(size, _pillow().Resampling.BOX))


def turn_upright(picture: np.ndarray, orientation: int) -> np.ndarray:
    if orientation == 1:
        return picture
    import cv2

    if orientation >= 5:
        picture = cv2.transpose(picture)
    flip_code = {2: 1, 3: -1, 4: 0, 6: 1, 7: -1, 8: 0}.get(orientation)
    return picture if flip_code is None else cv2.flip(picture, flip_code, dst=picture)


@contextmanager
def _opened(file: BinaryIO) -> Iterator["Image"]:
    file.seek(0)
    start = file.read(12)
    if not start:
        raise BadFile("The file is empty. Copy the photo again.")
    formats = (
        _heic_formats() if start[4:].startswith(_HEIC_BRANDS) else ("JPEG", "PNG", "BMP", "TIFF", "WEBP")
    )
    pillow = _pillow()
    try:
        with pillow.open(file, formats=formats) as image:
            yield image
    except pillow.UnidentifiedImageError as error:
        raise BadFile("The file is not a JPEG, PNG, TIFF, BMP or WebP photo, or is damaged.") from error
    except MemoryError:
        raise
    except Exception as error:  # Pillow's decoders report damage with a dozen kinds of exception.
        raise BadFile(CUT_OFF) from error


@cache
def _pillow() -> ModuleType:
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = None  # `_header` applies our own limit, with a clearer message.
    warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.")
    return Image


def _heic_formats() -> tuple[str, ...]:
    try:
        import pillow_heif
    except ImportError as error:
        raise BadFile('HEIC photos need an extra. Install it with: pip install "floragui[heic]"') from error
    pillow_heif.register_heif_opener()
    return ("HEIF",)
