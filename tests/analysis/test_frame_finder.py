import cv2
import numpy as np
import pytest

from floragui.analysis.frame_finder import find_frame
from floragui.core.frame import Frame
from floragui.formats.photos.decode import read_photo
from floragui.workflows.demo.canopy import draw_canopy

UPRIGHT = [(160, 50), (750, 60), (775, 630), (140, 620)]
TURNED = [(390, 70), (720, 270), (530, 610), (190, 420)]
STEEP = [(260, 110), (660, 110), (770, 600), (150, 600)]


def canopy(frame=None):
    return draw_canopy(912, 684, 150, seed=1, scale=0.25, frame=frame)[0]


def painted(picture, corners, colour, closed=True):
    return cv2.polylines(picture, [np.array(corners)], closed, colour, 10, cv2.LINE_AA)


def miss_px(found, corners):
    return np.abs(np.subtract(found.corners, Frame(corners).corners)).max()


@pytest.mark.parametrize("corners", [UPRIGHT, TURNED, STEEP])
def test_finds_the_inner_corners_under_leaves_that_hide_parts_of_the_frame(corners):
    assert miss_px(find_frame(canopy(Frame(corners))), corners) < 2.5


def test_corners_are_in_the_pixels_that_were_given():
    large = cv2.resize(canopy(Frame(UPRIGHT)), None, fx=3, fy=3)
    assert miss_px(find_frame(large), np.multiply(UPRIGHT, 3)) < 7


@pytest.mark.parametrize("colour", [(210, 30, 30), (245, 200, 20), (30, 80, 210), (170, 172, 175)])
def test_finds_frames_of_other_colours(colour):
    assert 3 < miss_px(find_frame(painted(canopy(), UPRIGHT, colour)), UPRIGHT) < 9  # half a bar further in


def test_a_dividing_cross_does_not_shrink_the_frame():
    picture = painted(canopy(), UPRIGHT, (240, 240, 240))
    for line in ([(455, 55), (457, 625)], [(150, 335), (762, 345)]):
        painted(picture, line, (240, 240, 240))
    assert miss_px(find_frame(picture), UPRIGHT) < 9


def test_no_frame_is_proposed_without_one():
    trellis = canopy()
    for line in (
        [(300, 0), (300, 683)],
        [(620, 0), (620, 683)],
        [(0, 200), (911, 200)],
        [(0, 500), (911, 500)],
    ):
        painted(trellis, line, (240, 240, 240))
    three_sides = painted(canopy(), UPRIGHT, (240, 240, 240), closed=False)
    noise = np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)
    blank = np.full((300, 400, 3), 255, np.uint8)
    for picture in (canopy(), trellis, three_sides, noise, blank, blank[:1, :1]):
        assert find_frame(picture) is None


def test_real_photos_have_no_frame_until_one_is_laid_on_them(real_data):
    photos = (
        sorted((real_data / "tea").glob("*.jpg"))[::32] + sorted((real_data / "tomato").rglob("*.[jJ]*"))[:2]
    )
    corners = [(90, 60), (560, 75), (545, 570), (70, 550)]
    for path in photos:
        picture = cv2.resize(read_photo(path, 2), (640, 640), interpolation=cv2.INTER_AREA)
        assert find_frame(picture) is None, path.name
        assert miss_px(find_frame(painted(picture, corners, (30, 80, 210))), corners) < 9, path.name
