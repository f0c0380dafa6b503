import numpy as np
import pytest

from floragui.core.errors import FloraError
from floragui.core.frame import OUTSIDE, Frame, quadrants

CORNERS = [(1000, 400), (2600, 400), (3000, 2400), (600, 2400)]


def test_quadrants_follow_the_perspective():
    centres = np.array([(1800, 1200), (1500, 1100), (1500, 1300), (700, 500)])
    expected = np.array([(0.5, 0.5), (0.3404, 0.4468), (0.3469, 0.5510)])
    assert Frame(CORNERS).to_unit(centres[:3]) == pytest.approx(expected, abs=1e-4)
    assert quadrants(centres, (3648, 2736), Frame(CORNERS)).tolist() == [3, 0, 2, OUTSIDE]


def test_the_top_and_left_sides_are_inside_and_the_others_outside():
    assert quadrants(np.array(CORNERS), (3648, 2736), Frame(CORNERS)).tolist() == [0, *[OUTSIDE] * 3]


def test_without_a_frame_every_box_counts():
    assert quadrants(np.zeros((0, 2)), (100, 80), None).tolist() == []
    assert quadrants(np.array([(0, 0), (50, 39), (49, 40), (100, 80)]), (100, 80), None).tolist() == [
        0,
        1,
        2,
        3,
    ]


def test_corners_may_start_anywhere_and_go_either_way():
    assert Frame(CORNERS[::-1]) == Frame(CORNERS[2:] + CORNERS[:2]) == Frame(CORNERS)


@pytest.mark.parametrize(
    "corners",
    [
        [(0, 0), (9, 9), (9, 0), (0, 9)],
        [(0, 0), (9, 0), (2, 2), (0, 9)],
        [(0, 0), (5, 0), (9, 0), (0, 9)],
        CORNERS[:3],
    ],
)
def test_crossed_concave_or_flat_frames_are_refused(corners):
    with pytest.raises(FloraError):
        Frame(corners)
