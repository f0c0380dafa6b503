import io
import struct
import sys
import zlib
from datetime import datetime

import numpy as np
import pytest
from PIL import Image

from floragui.core.errors import FloraError
from floragui.formats.photos.decode import photo_date, photo_size, read_photo, whole_photo_size
from tests.label_files import BUD, SIZE, noisy_jpeg, picture


@pytest.fixture
def saved(tmp_path):
    def save(data):
        (path := tmp_path / "照片.jpg").write_bytes(data)
        return path

    return save


def pale_patch(pixels):
    rows, columns = np.nonzero(pixels.min(axis=2) > 150)
    return columns.min(), rows.min(), columns.max() + 1, rows.max() + 1


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
def test_every_orientation_comes_out_upright(saved, kind, orientation):
    path = saved(picture(kind=kind, orientation=orientation))
    pixels = read_photo(path)

    assert photo_size(path) == SIZE == pixels.shape[1::-1]
    assert pale_patch(pixels) == BUD[1]
    assert pixels.flags.c_contiguous


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("JPEG", "CMYK"),
        ("JPEG", "L"),
        ("PNG", "I;16"),
        ("PNG", "LA"),
        ("TIFF", "F"),
        ("TIFF", "I"),
        ("BMP", "P"),
    ],
)
def test_every_colour_mode_becomes_rgb_bytes(saved, kind, mode):
    pixels = read_photo(saved(picture(kind=kind, mode=mode)))

    assert (pixels.dtype, pixels.shape, pale_patch(pixels)) == (np.uint8, (60, 80, 3), BUD[1])


@pytest.mark.parametrize("reduce", [2, 4, 8])
@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_reduced_sides_are_rounded_up(saved, kind, reduce):
    path = saved(picture((83, 61), kind, orientation=6))

    assert read_photo(path, reduce).shape == (-(-61 // reduce), -(-83 // reduce), 3)


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("ending", [b"", b"\xff\xd9", bytes(5000)], ids=["bare", "end marker", "zeros"])
def test_a_cut_off_jpeg_is_never_decoded_as_whole(saved, progressive, ending):
    whole = noisy_jpeg(progressive=progressive)
    for length in range(700, len(whole) - 20, 37):
        with pytest.raises(FloraError, match=r"照片\.jpg.*cut off"):
            read_photo(saved(whole[:length] + ending), 8)


def test_a_cut_off_jpeg_is_noticed_behind_a_harmless_oddity(saved):
    odd = noisy_jpeg()[:20] + b"pad" + noisy_jpeg()[20:]
    assert read_photo(saved(odd)).shape == (240, 320, 3)
    for ending in (b"", b"\xff\xd9"):
        with pytest.raises(FloraError, match="cut off"):
            read_photo(saved(odd[:3000] + ending))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "BMP", "WEBP"])
def test_the_quick_look_notices_a_short_file(saved, kind):
    whole = picture((400, 300), kind)
    with pytest.raises(FloraError):
        whole_photo_size(saved(whole[: len(whole) * 3 // 4]))


def test_too_many_pixels_are_refused_from_the_header(saved):
    png = picture(kind="PNG")
    header = b"IHDR" + struct.pack(">II", 60_000, 60_000) + png[24:29]
    jpeg = picture().replace(struct.pack(">HH", 60, 80), struct.pack(">HH", 60_000, 60_000), 1)
    for data in (png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:], jpeg):
        with pytest.raises(FloraError, match="limit of 250 megapixels"):
            read_photo(saved(data))


def test_the_date_is_the_camera_s(saved):
    exif = Image.Exif()
    exif.get_ifd(0x8769)[0x9003] = "2024:04:18 09:30:00"

    assert photo_date(saved(picture(exif=exif))) == datetime(2024, 4, 18, 9, 30)
    assert photo_date(saved(picture())) is None


def test_heic_without_its_extra_names_the_extra(saved, monkeypatch):
    monkeypatch.setitem(sys.modules, "pillow_heif", None)
    with pytest.raises(FloraError, match=r"floragui\[heic\]"):
        photo_size(saved(b"\0\0\0\x18ftypheic" + bytes(100)))


def test_heic_comes_out_upright(saved):
    pytest.importorskip("pillow_heif", reason="needs the heic extra").register_heif_opener()
    buffer = io.BytesIO()
    Image.open(io.BytesIO(picture(orientation=6))).save(buffer, "HEIF", quality=95)
    path = saved(buffer.getvalue())

    assert (photo_size(path), pale_patch(read_photo(path))) == (SIZE, BUD[1])
