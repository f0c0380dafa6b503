import pytest

from floragui.core.text import amount, shared_ends
from floragui.core.translation import translate


def test_one_of_a_thing_is_singular_and_the_users_text_is_left_alone():
    text = translate("", "{name}: {photos} labelled photos with {boxes} boxes")
    assert text.format(name="1 photos", photos=1, boxes="1") == "1 photos: 1 labelled photo with 1 box"
    assert text.format(name="a", photos=21, boxes="1,001") == "a: 21 labelled photos with 1,001 boxes"
    assert [amount(1, "boxes"), amount(1200, "photos")] == ["1 box", "1,200 photos"]


@pytest.mark.parametrize(
    ("names", "parts"),
    [
        (["IMG_1001_a", "IMG_1002_a"], ["1001", "1002"]),
        (["a_1", "a_1_1"], ["1", "1_1"]),
        (["only"], ["only"]),
    ],
)
def test_the_part_that_tells_names_apart_keeps_whole_numbers(names, parts):
    start, end = shared_ends(names)
    assert [name[start : len(name) - end] for name in names] == parts
