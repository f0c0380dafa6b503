"""A photo looks the same to a model, however many bits and bands it is stored in."""

import imagecodecs
import numpy as np
import pytest
import tifffile

from floragui.formats.files import BadFile
from floragui.formats.photos.decode import photo_size, read_photo, whole_photo_size

RGB = np.random.default_rng(0).integers(0, 240, (30, 40, 3), np.uint8)


def scaled(white, dtype=np.uint16, picture=RGB):
    values = picture * (white / 255)
    return (values if np.dtype(dtype).kind == "f" else values.round()).astype(dtype)


def planes(picture):
    return np.moveaxis(picture, -1, 0)


STORED = {
    "12 bits in 16": (scaled(4095), {}),
    "14 bits, compressed": (scaled(16383), {"compression": "lzw", "predictor": True}),
    "16 bits, big-endian, in tiles": (scaled(65535), {"byteorder": ">", "tile": (16, 16)}),
    "planar 16 bits": (planes(scaled(65535)), {"planarconfig": "separate"}),
    "fractions": (scaled(1, np.float32), {}),
    "floats to 255": (scaled(255, np.float64), {}),
    "with near infrared": (scaled(4095, picture=RGB[..., [0, 1, 2, 0, 1]]), {"extrasamples": [0, 0]}),
    "three unnamed bands": (scaled(4095), {"photometric": "minisblack", "planarconfig": "contig"}),
}


@pytest.mark.parametrize("name", STORED)
def test_a_deep_tiff_gives_the_eight_bit_picture(tmp_path, name):
    values, options = STORED[name]
    tifffile.imwrite(path := tmp_path / "a.tif", values, **{"photometric": "rgb", **options})

    assert photo_size(path) == (40, 30)
    assert np.array_equal(read_photo(path), RGB)
    assert read_photo(path, reduce=2).shape == (15, 20, 3)


def test_a_twelve_bit_png_is_not_dark(tmp_path):
    (path := tmp_path / "a.png").write_bytes(imagecodecs.png_encode(scaled(4095)))
    assert np.array_equal(read_photo(path), RGB)


def test_the_empty_margin_of_a_mosaic_does_not_darken_it(tmp_path):
    values = scaled(1, np.float32)
    values[:10], values[10] = 9999, np.nan
    tifffile.imwrite(
        path := tmp_path / "a.tif", values, photometric="rgb", extratags=[(42113, "s", 0, "9999")]
    )

    assert np.array_equal(read_photo(path)[11:], RGB[11:]) and not read_photo(path)[:11].any()


@pytest.mark.parametrize(
    ("values", "options", "cause"),
    [
        (RGB[..., [0, 1, 2, 0, 1]], {"planarconfig": "contig"}, "5 bands"),
        (planes(scaled(4095)), {}, "3 grey pages"),
        (RGB[..., 0].astype(np.complex64), {}, "not a brightness"),
    ],
)
def test_what_is_no_colour_photo_is_refused_by_its_cause(tmp_path, values, options, cause):
    tifffile.imwrite(path := tmp_path / "a.tif", values, photometric="minisblack", **options)
    with pytest.raises(BadFile, match=cause):
        read_photo(path)


def test_a_cut_deep_tiff_is_named_as_cut(tmp_path):
    tifffile.imwrite(path := tmp_path / "a.tif", scaled(4095), photometric="rgb")
    path.write_bytes(path.read_bytes()[:4000])
    with pytest.raises(BadFile, match="cut off"):
        whole_photo_size(path)
