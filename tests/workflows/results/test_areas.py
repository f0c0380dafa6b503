import pytest
from PIL import Image
from pytest import approx

import floragui
from floragui.project.trial.settings import StudySettings, store_settings
from tests.trials import make_trial


def tiled(folder, tiles):
    """`tiles` gives each file's source photo. Each holds 20 buds."""
    layout = ["photo,plot,source_photo", *(f"{name},P,{source}" for name, source in tiles.items())]
    return make_trial(folder, dict.fromkeys(tiles, 20), "\n".join(layout))


def tiles_of(source, count):
    return {f"{source}{tile}.jpg": source for tile in range(count)}


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        (StudySettings(), {"area_m2": 0.1111}),
        (StudySettings(area_m2=0.1111), {}),
    ],
)
def test_tiles_share_the_area_of_their_photo(tmp_path, settings, options):
    store_settings(tiled(tmp_path, tiles_of("a", 4)), settings)
    assert floragui.count(tmp_path, **options).as_json()["plots"][0]["density"] == approx(720, abs=0.2)


def test_missing_tiles_other_cuts_and_whole_photos_each_get_their_own_area(tmp_path):
    tiled(tmp_path, tiles_of("a", 4) | tiles_of("b", 3) | tiles_of("c", 1) | tiles_of("h", 2) | {"w.jpg": ""})
    for half in tiles_of("h", 2):
        Image.new("RGB", (1200, 1600)).save(tmp_path / half)
    photos = floragui.count(tmp_path, area_m2=1).as_json()["photos"]
    areas = {key[0]: photo["area_m2"] for key, photo in photos.items()}
    assert areas == {"a": 0.25, "b": 0.25, "c": 0.25, "h": 0.5, "w": 1}
