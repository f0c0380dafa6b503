"""Photos with more than 8 bits a sample or more than three bands, which Pillow misreads or refuses."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np

from floragui.formats.files import BadFile

TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
PNG_START = b"\x89PNG"
CUT_OFF = "The picture is cut off or damaged part of the way through. Copy the photo again."

_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB = 0, 1, 2
_SENSOR_DATA = (32803, 34892)
_ALPHA = (1, 2)
_ORIENTATION, _GDAL_NO_DATA = 274, 42113
# What a camera's white may be. The file rarely says: 12 bits are stored in 16, and floats run to anything.
_WHITES = (255, 1023, 4095, 16383, 65535)
_BRIGHTEST_PERCENTILE = 99.9  # Hot pixels and glints lie above it.
_MOST_SAMPLES = 1_000_000_000


def tiff_header(file: BinaryIO) -> tuple[int, int, int] | None:
    """Stored width, stored height and orientation. None for an ordinary TIFF, which Pillow reads."""
    with _first_page(file) as page:
        _refuse_stacked_bands(page)
        if not _is_deep(page):
            return None
        _colour_bands(page)
        orientation = int(page.tags.valueof(_ORIENTATION, 1))
        return page.imagewidth, page.imagelength, orientation if 1 <= orientation <= 8 else 1


def read_tiff(file: BinaryIO) -> np.ndarray:
    """A TIFF that has a `tiff_header`, as 8-bit grey or RGB."""
    with _first_page(file) as page:
        planes = page.asarray(squeeze=False)[:, 0]  # bands stored apart, rows, columns, bands stored together
        picture = np.moveaxis(planes[..., 0], 0, -1) if len(planes) > 1 else planes[0]
        picture = picture[..., : _colour_bands(page)]
        if (no_data := page.tags.valueof(_GDAL_NO_DATA)) is not None and float(no_data) not in _WHITES[:-1]:
            picture = np.where(picture == float(no_data), 0, picture)
        eight_bits = _as_eight_bits(picture)
        return 255 - eight_bits if page.photometric == _WHITE_IS_ZERO else eight_bits


def read_png(data: bytes) -> np.ndarray:
    """A 16-bit PNG, as 8-bit grey or RGB."""
    import imagecodecs

    try:
        picture = np.atleast_3d(imagecodecs.png_decode(data))
    except imagecodecs.PngError as error:
        raise BadFile(CUT_OFF) from error
    return _as_eight_bits(picture[..., : 3 if picture.shape[2] >= 3 else 1])


def _as_eight_bits(picture: np.ndarray) -> np.ndarray:
    """Scaled so that the least usual white that holds the picture becomes 255. Colours keep their balance."""
    step = max(min(picture.shape[:2]) // 500, 1)
    sample = picture[::step, ::step]
    # The largest 16-bit number often fills the margins of a 12-bit mosaic.
    sample = sample[np.isfinite(sample) & (sample != _WHITES[-1])]
    brightest = float(np.percentile(sample, _BRIGHTEST_PERCENTILE)) if sample.size else _WHITES[-1]
    is_fractions = picture.dtype.kind == "f" and brightest < 2
    white = 1 if is_fractions else next((white for white in _WHITES if brightest <= white), brightest)
    scaled = np.nan_to_num(picture.astype(np.float32), copy=False).clip(0, white)
    scaled *= 255 / white
    return scaled.round().astype(np.uint8)


def _is_deep(page: Any) -> bool:
    if page.photometric in _SENSOR_DATA:
        raise BadFile("This is a camera's raw sensor data. Develop it, and save it as JPEG or RGB TIFF.")
    is_rgb = page.photometric == _RGB
    if not (is_rgb or page.photometric in (_WHITE_IS_ZERO, _BLACK_IS_ZERO)):
        return False
    has_more_bands = page.samplesperpixel > (3 if is_rgb else 1)
    return bool(np.max(page.bitspersample) > 8 or has_more_bands)


def _refuse_stacked_bands(page: Any) -> None:
    """Some programs store each band as a grey page. The first alone would pass for the photo."""
    pages = page.parent.pages
    is_band = page.photometric == _BLACK_IS_ZERO and pages.is_multipage
    if is_band and pages[1].shape == page.shape:
        raise BadFile(
            f"The TIFF has {len(pages)} grey pages or bands, and does not say which are red, green and blue. "
            "Save those as RGB."
        )


def _colour_bands(page: Any) -> int:
    """How many of the first bands are the picture: 1 or 3."""
    if page.imagewidth * page.imagelength * page.samplesperpixel > _MOST_SAMPLES:
        raise BadFile(f"The TIFF is over the limit of {_MOST_SAMPLES:,} values. Cut it into smaller parts.")
    if page.dtype is None or page.dtype.kind not in "uif":
        raise BadFile("The TIFF holds a kind of number that is not a brightness. Save it as 8 or 16 bits.")
    bands = page.samplesperpixel - sum(extra in _ALPHA for extra in page.extrasamples)
    if page.photometric == _RGB:
        return 3
    if bands not in (1, 3):
        raise BadFile(
            f"The TIFF has {bands} bands, and does not say which are red, green and blue. Save those as RGB."
        )
    return int(bands)


@contextmanager
def _first_page(file: BinaryIO) -> Iterator[Any]:
    import tifffile

    file.seek(0)
    try:
        with tifffile.TiffFile(file) as tiff:
            yield tiff.pages.first
    except (BadFile, MemoryError):
        raise
    except Exception as error:  # Each codec reports damage with an exception of its own.
        raise BadFile(CUT_OFF) from error
